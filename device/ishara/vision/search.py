"""When and where to run the palm net, which MediaPipe runs on every frame that lacks a hand."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ishara.observation import Frame
from ishara.vision.motion import MotionMap
from ishara.vision.palms import Palm, PalmFinder
from ishara.vision.region import Region, whole_frame

MIN_PALM_SCORE = 0.4  # low, since the landmark net confirms each palm
MIN_CHANGED_CELLS = 4
STILL_EVERY_S = 2.0  # a whole search even when nothing moves, for a hand that was missed and has stopped


class Pace(NamedTuple):
    """The least time between searches while something moves."""

    window_s: float
    whole_s: float


HAND_JUST_LOST = Pace(0.0, 1.0)
NO_HAND = Pace(0.06, 0.4)
HAND_MISSING = Pace(0.06, 1.0)
ALL_FOUND = Pace(0.4, 2.0)  # someone nearer may still step in


class Search:
    def __init__(self, frame: Frame, whole: PalmFinder, window: PalmFinder) -> None:
        self._whole, self._window = whole, window
        self._motion = MotionMap(frame.bgr)
        self._whole_s = self._window_s = -math.inf

    def palms(
        self, frame: Frame, pace: Pace, tracked: Sequence[Region], lost: Sequence[Region]
    ) -> list[Palm]:
        now_s, whole = frame.time_s, whole_frame(frame.bgr)
        moving = self._motion.update(frame.bgr, tracked) >= MIN_CHANGED_CELLS or pace is HAND_JUST_LOST
        for region in lost:
            self._motion.suspect(region)
        if now_s - self._whole_s >= (pace.whole_s if moving else STILL_EVERY_S):
            self._whole_s = self._window_s = now_s
            self._motion.mark_searched(whole)
            return self._whole.find(frame.bgr, whole, MIN_PALM_SCORE)
        if moving and now_s - self._window_s >= pace.window_s:
            # The smaller net sees its part of the frame at the scale at which the large one sees all of it.
            window = self._motion.busiest(whole.side_px * self._window.side_px / self._whole.side_px)
            self._window_s = now_s
            self._motion.mark_searched(window)
            return self._window.find(frame.bgr, window, MIN_PALM_SCORE)
        return []
