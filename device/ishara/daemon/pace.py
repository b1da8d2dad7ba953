"""How many frames to take: fewer when the board is hot or nobody is there."""

import math

# Temperature and the most frames a second from there on. The firmware slows the whole board from 80 °C,
# and spelling is still read at 10 frames a second.
HEAT_STEPS = ((80.0, 10.0), (75.0, 15.0))
COOLING_MARGIN_C = 3.0
IDLE_AFTER_S = 10.0
VACANT_FRAMES_PER_S = 4.0  # never none, or a broken presence sensor would blind the terminal


class Pace:
    def __init__(self, now_s: float) -> None:
        self.heat_limit_per_s = math.inf
        self.vacant = False  # by the presence sensor
        self.active_at_s = now_s

    def note_temperature(self, temperature_c: float | None) -> None:
        self.heat_limit_per_s = next(
            (
                limit
                for start_c, limit in HEAT_STEPS
                if (temperature_c or 0)
                >= start_c - (COOLING_MARGIN_C if self.heat_limit_per_s <= limit else 0)
            ),
            math.inf,
        )

    def is_idle(self, now_s: float) -> bool:
        return now_s - self.active_at_s > IDLE_AFTER_S

    def frame_gap_s(self, now_s: float, idle_frames_per_s: float) -> float:
        """The least time between frames; 0 takes all that the camera gives."""
        rate = self.heat_limit_per_s
        if self.is_idle(now_s):
            rate = min(rate, idle_frames_per_s, VACANT_FRAMES_PER_S if self.vacant else math.inf)
        return 1 / rate
