"""Counts frames, reads the board's sensors, and decides when a `Health` event is worth a write."""

import math
from dataclasses import dataclass

from ishara.core.events import Health
from ishara.daemon import board
from ishara.daemon.pace import Pace

SENSOR_GAP_S = 2.0  # the firmware's under-voltage alarm lasts this long
BUSY_GAP_S = 60.0
IDLE_GAP_S = 900.0
FIRST_SPAN_S = 1.0  # of frames, before the first report
OUTAGE_S = 2.0  # a longer gap between frames is a fault, not a frame rate


@dataclass(slots=True)
class _Tally:
    frames: int = 0
    span_s: float = 0.0
    work_s: float = 0.0


class HealthMeter:
    """Its rate is that while the terminal was in use, if it was, since idle frames are thinned on purpose."""

    def __init__(self, pace: Pace, now_s: float) -> None:
        self._pace = pace
        self._next_reading_s = self._since_s = now_s
        self._frame_s = -math.inf
        self._in_use, self._idle = _Tally(), _Tally()
        self._sagged = False
        self._reported: tuple[float, bool] | None = None

    def note_frame(self, now_s: float, work_s: float) -> None:
        gap_s, self._frame_s = now_s - self._frame_s, now_s
        if gap_s < OUTAGE_S:
            tally = self._idle if self._pace.is_idle(now_s) else self._in_use
            tally.frames += 1
            tally.span_s += gap_s
            tally.work_s += work_s

    def poll(self, now_s: float, event_time_s: float) -> tuple[Health, ...]:
        if now_s < self._next_reading_s:
            return ()
        self._next_reading_s = now_s + SENSOR_GAP_S
        temperature_c = board.temperature_c()
        self._pace.note_temperature(temperature_c)
        self._sagged |= board.under_voltage()
        tally = self._in_use if self._in_use.span_s else self._idle
        due = now_s - self._since_s >= (BUSY_GAP_S if self._pace.active_at_s > self._since_s else IDLE_GAP_S)
        if self._reported is None:
            urgent = tally.span_s >= FIRST_SPAN_S
        else:  # that a sag has ended can wait, or a weak supply would cause a write every few seconds
            urgent = self._pace.heat_limit_per_s != self._reported[0] or self._sagged > self._reported[1]
        if not due and not urgent:
            return ()
        health = Health(
            time_s=event_time_s,
            frames_per_s=round(tally.frames / tally.span_s, 1) if tally.span_s else 0.0,
            frame_ms=round(1000 * tally.work_s / max(tally.frames, 1), 2),
            temperature_c=temperature_c,
            under_voltage=self._sagged,
        )
        self._reported = (self._pace.heat_limit_per_s, self._sagged)
        self._since_s, self._in_use, self._idle, self._sagged = now_s, _Tally(), _Tally(), False
        return (health,)
