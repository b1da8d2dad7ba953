"""A report as CSV files that a spreadsheet opens safely."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from ishara.outputs.log.files import Header
from ishara.outputs.log.reader import Record
from ishara.tools.fieldwork.report import Report
from ishara.tools.fieldwork.times import local_time

MAX_SHEET_ROWS = 1_000_000  # a spreadsheet ends at 1,048,576
# Formulas, and codes such as 007 or 12E4 that would come back as other numbers.
_NOT_KEPT = re.compile(r"\s*[=+\-@]|[\t\r\n]|(0\d+|\d+[eE]\d+|\d{12,})$")
_AS_TEXT = (
    "pack",
    "label",
    "text",
    "removed",
    "participant",
    "target",
    "result",
    "outcome",
    "part",
    "problem",
)
_AS_NUMBERS = ("confidence", "delay_s", "took_s", "frames_per_s", "frame_ms", "temperature_c", "right")
EVENT_COLUMNS = (
    "terminal", "name", "file", "seq", "time", "clock_set", "event", *_AS_TEXT, "word_id", "runners_up",
    *_AS_NUMBERS, "call_id", "reply_id",
)  # fmt: skip


def safe_cell(value: object) -> object:
    return f"'{value}" if value and isinstance(value, str) and _NOT_KEPT.match(value) else value


@contextmanager
def _sheet(path: Path, columns: Iterable[str]) -> Iterator[Any]:
    # Excel needs the byte order mark to read Bangla or Arabic; quotes keep a semicolon inside its cell.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        sheet = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        sheet.writerow(columns)
        yield sheet


def _event_row(header: Header, record: Record) -> list[object]:
    runners_up = " ".join([f"{label}:{share}" for label, share in record.top])
    return [
        safe_cell(header.terminal),
        safe_cell(header.name),
        header.number,
        record.seq,
        local_time(record.at),
        record.clock_set,
        safe_cell(record.event),
        *[(text := getattr(record, name)) and safe_cell(text) for name in _AS_TEXT],
        safe_cell(record.word_id),
        safe_cell(runners_up),
        *[getattr(record, name) for name in _AS_NUMBERS],
        safe_cell(record.call_id),
        safe_cell(record.reply_id),
    ]


def write_events(records: Iterable[tuple[Header, Record]], folder: Path) -> Iterator[tuple[Header, Record]]:
    """Passes the records on while it writes them to events.csv, events-2.csv and so on."""
    for stale in folder.glob("events-*.csv"):
        if stale.stem.removeprefix("events-").isdecimal():
            stale.unlink()
    remaining = iter(records)
    ahead = list(itertools.islice(remaining, 1))
    for number in itertools.count(1):
        with _sheet(
            folder / ("events.csv" if number == 1 else f"events-{number}.csv"), EVENT_COLUMNS
        ) as sheet:
            for entry in itertools.islice(itertools.chain(ahead, remaining), MAX_SHEET_ROWS):
                sheet.writerow(_event_row(*entry))
                yield entry
        if not (ahead := list(itertools.islice(remaining, 1))):
            return


def _cells(row: msgspec.Struct) -> dict[str, object]:
    cells = msgspec.structs.asdict(row)
    if score := cells.pop("trials", None):
        cells |= msgspec.structs.asdict(score)
        cells["low_95"], cells["high_95"] = cells.pop("interval_95") or (None, None)
    leading = {name: cells[name] for name in ("day", "terminal", "name") if name in cells}
    return leading | cells


def write_tables(report: Report, folder: Path) -> None:
    tables: dict[str, Sequence[msgspec.Struct]] = {
        "terminals": report.by_terminal,
        "days": report.by_day,
        "signs": report.by_sign,
        "participants": report.by_participant,
        "confusions": report.confusions,
        "faults": report.by_fault,
    }
    for name, rows in tables.items():
        path = folder / f"{name}.csv"
        if not rows:
            path.unlink(missing_ok=True)  # from an earlier report
            continue
        with _sheet(path, _cells(rows[0])) as sheet:
            sheet.writerows(map(safe_cell, _cells(row).values()) for row in rows)
