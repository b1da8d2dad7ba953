"""When to run the palm net, which MediaPipe runs on every frame that lacks a hand."""

import math
from collections.abc import Sequence

from ishara.core.observation import Frame
from ishara.vision.nets.palms import Palm, PalmFinder
from ishara.vision.region import Region, whole_frame
from ishara.vision.tracking.motion import MotionMap

MIN_PALM_SCORE = 0.4  # low, since the landmark net confirms each palm
MIN_CHANGED_CELLS = 4
# The time between searches while something moves...
HAND_MISSING_S = 0.09
ALL_FOUND_S = 0.5  # someone nearer may still step in
# ...and while nothing does, for a hand that was missed and has stopped.
STILL_S = 2.0


class PalmSearch:
    def __init__(self, frame: Frame, finder: PalmFinder) -> None:
        self._finder = finder
        self._motion = MotionMap(frame.bgr)
        self._searched_s = -math.inf

    def palms(self, frame: Frame, tracked: Sequence[Region], all_found: bool, just_lost: bool) -> list[Palm]:
        """Empty on the frames that give no reason to search."""
        moving = self._motion.update(frame.bgr, tracked) >= MIN_CHANGED_CELLS
        if just_lost and not all_found:
            gap_s = 0.0
        else:
            gap_s = STILL_S if not moving else ALL_FOUND_S if all_found else HAND_MISSING_S
        if frame.time_s - self._searched_s < gap_s:
            return []
        self._searched_s = frame.time_s
        self._motion.mark_searched()
        return self._finder.find(frame.bgr, whole_frame(frame.bgr), MIN_PALM_SCORE)
