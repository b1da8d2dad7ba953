"""Whether the time of day can be believed. Most Pis have no clock, and start at the last time they saved."""

import time
from pathlib import Path

EARLIEST_S = 1_735_689_600  # the start of 2025, before Ishara existed
BOARD_MODEL = Path("/proc/device-tree/model")
NETWORK_TIME = Path("/run/systemd/timesync/synchronized")
CLOCK_MODULE = Path("/sys/class/rtc/rtc0/since_epoch")
MODULE_TOLERANCE_S = 120
RECHECK_S = 60.0
JUMP_S = 2.0


def clock_is_set(now_s: float) -> bool:
    if now_s < EARLIEST_S:
        return False
    if not BOARD_MODEL.exists() or NETWORK_TIME.exists():  # a PC keeps its own time
        return True
    try:  # with a flat battery the module restarts in 1970 or 2000, and systemd moves only the system on
        return abs(int(CLOCK_MODULE.read_text()) - now_s) < MODULE_TOLERANCE_S
    except (OSError, ValueError):
        return False


class WallClock:
    def __init__(self) -> None:
        self._offset_s = self._checked_s = float("-inf")
        self._is_set = False

    def read(self) -> tuple[float, bool]:
        """Unix time, and whether the clock has been set."""
        now_s, steady_s = time.time(), time.monotonic()
        jumped = abs(now_s - steady_s - self._offset_s) > JUMP_S
        if jumped or (not self._is_set and steady_s - self._checked_s > RECHECK_S):
            self._offset_s, self._checked_s = now_s - steady_s, steady_s
            self._is_set = clock_is_set(now_s)
        return now_s, self._is_set
