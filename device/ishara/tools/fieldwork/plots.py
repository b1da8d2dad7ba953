"""The geometry of the report's plots, which its template draws as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from ishara.tools.fieldwork.report import Day, Report
from ishara.tools.fieldwork.times import UNSET

GRID_LINES = 4
MAX_LABEL_CHARACTERS = 56  # across the whole axis
MAX_PLOTTED_DAYS = 1100


@dataclass(frozen=True)
class Plot:
    title: str
    labels: Sequence[str]
    values: Sequence[float | None]
    dots: bool = False  # for levels; counts are bars

    @property
    def grid(self) -> list[float]:
        """Round values from zero to at least the highest."""
        highest = max([GRID_LINES, *filter(None, self.values)])
        power = 10 ** math.floor(math.log10(highest / GRID_LINES))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * GRID_LINES >= highest)
        return [step * line for line in range(math.ceil(highest / step) + 1)]

    @property
    def label_every(self) -> int:
        return math.ceil(len(self.labels) * (max(map(len, self.labels)) + 3) / MAX_LABEL_CHARACTERS)


def plots(report: Report) -> list[Plot]:
    dated = {row.day: row for row in report.by_day if row.day != UNSET}
    days: list[Day] = []
    if dated:  # with the days on which nothing was logged
        first, last = date.fromisoformat(min(dated)), date.fromisoformat(max(dated))
        span = min((last - first).days + 1, MAX_PLOTTED_DAYS)
        names = [str(last - timedelta(back)) for back in reversed(range(span))]
        days = [dated.get(name) or Day(day=name) for name in names]
    dates = [row.day for row in days]
    steps = len(report.confidence_counts)
    candidates = [
        Plot("Signs a day", dates, [row.signs for row in days]),
        Plot("Visits a day", dates, [row.visits for row in days]),
        Plot("Words by hour of the day", [f"{hour:02d}" for hour in range(24)], report.words_by_hour),
        Plot(
            "Signs by confidence", [f"{step / steps:.2f}" for step in range(steps)], report.confidence_counts
        ),
        Plot("Slowest frames a day, ms", dates, [row.max_frame_ms for row in days], dots=True),
        Plot("Highest temperature a day, °C", dates, [row.max_temperature_c for row in days], dots=True),
    ]
    return [plot for plot in candidates if any(plot.values)]
