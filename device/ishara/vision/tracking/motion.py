"""How much of the scene has changed since it was last searched for hands."""

from collections.abc import Iterable

import cv2
import numpy as np

from ishara.core.observation import Pixels
from ishara.vision.region import Region

CELLS = 64  # along the frame's longer side
MIN_CHANGE = 7  # grey levels
CHANGE_PER_NOISE = 6  # times the mean difference between two frames of a still scene


class MotionMap:
    def __init__(self, bgr: Pixels) -> None:
        self._cell_px = max(bgr.shape[:2]) / CELLS
        self._size = [max(round(side_px / self._cell_px), 1) for side_px in bgr.shape[1::-1]]
        self._now = self._shrink(bgr)
        self._noise = 1.0
        self._searched = self._now.copy()

    def mark_searched(self, region: Region) -> None:
        cells = self._cells(region)
        self._searched[cells] = self._now[cells]

    def middle_px(self) -> tuple[float, float]:
        """Of what has changed."""
        row, column = (np.median(np.nonzero(self._changed), axis=1) + 0.5) * self._cell_px
        return column, row

    def update(self, bgr: Pixels, explained: Iterable[Region]) -> int:
        """The number of changed cells, leaving out what the tracked hands explain."""
        before, self._now = self._now, self._shrink(bgr)
        # Noise is the floor under the differences: movement lifts them only for a while.
        if difference := cv2.norm(before, self._now, cv2.NORM_L1) / before.size:
            self._noise = min(difference, self._noise * 1.01 + 0.002)
        for region in explained:
            self.mark_searched(region)
        limit = max(MIN_CHANGE, CHANGE_PER_NOISE * self._noise)
        self._changed = cv2.absdiff(self._now, self._searched) > limit
        return int(np.count_nonzero(self._changed))

    def _cells(self, region: Region) -> tuple[slice, slice]:
        top, bottom, left, right = (
            max(round((centre_px + offset_px) / self._cell_px), 0)
            for centre_px in (region.y_px, region.x_px)
            for offset_px in (-region.side_px / 2, region.side_px / 2)
        )
        return slice(top, bottom), slice(left, right)

    def _shrink(self, bgr: Pixels) -> np.ndarray:
        # A few samples a cell average the sensor's noise away; reading every pixel would cost far more.
        sampled = cv2.resize(bgr, [cells * 2 for cells in self._size], interpolation=cv2.INTER_LINEAR)
        grey = cv2.resize(cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY), self._size, interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(grey, (3, 3), 0)
