"""Counts frames, reads the board's sensors, and decides when a `Health` event is worth a write."""

from ishara.daemon import board
from ishara.daemon.pace import Pace
from ishara.events import Health

SENSOR_GAP_S = 2.0  # the firmware's under-voltage alarm lasts this long
BUSY_GAP_S = 60.0
IDLE_GAP_S = 900.0


class HealthMeter:
    def __init__(self, pace: Pace, now_s: float) -> None:
        self._pace = pace
        self._next_reading_s = now_s + SENSOR_GAP_S
        self._since_s = now_s
        self._frames, self._work_s = 0, 0.0
        self._sagged = False
        self._reported: tuple[float, bool] | None = None

    def note_frame(self, work_s: float) -> None:
        self._frames += 1
        self._work_s += work_s

    def poll(self, now_s: float, event_time_s: float) -> tuple[Health, ...]:
        if now_s < self._next_reading_s:
            return ()
        self._next_reading_s = now_s + SENSOR_GAP_S
        temperature_c = board.temperature_c()
        self._pace.note_temperature(temperature_c)
        self._sagged |= board.under_voltage()
        span_s = now_s - self._since_s
        due = span_s >= (BUSY_GAP_S if self._pace.active_at_s > self._since_s else IDLE_GAP_S)
        # That a sag has ended can wait, or a weak supply would cause a write every few seconds.
        urgent = (
            self._reported is None
            or self._pace.heat_limit_per_s != self._reported[0]
            or self._sagged > self._reported[1]
        )
        if not due and not urgent:
            return ()
        health = Health(
            time_s=event_time_s,
            frames_per_s=round(self._frames / span_s, 1),
            frame_ms=round(1000 * self._work_s / max(self._frames, 1), 2),
            temperature_c=temperature_c,
            under_voltage=self._sagged,
        )
        self._reported = (self._pace.heat_limit_per_s, self._sagged)
        self._since_s, self._frames, self._work_s, self._sagged = now_s, 0, 0.0, False
        return (health,)
