"""Which parts of the scene have changed since they were last searched for hands."""

from collections.abc import Iterable

import cv2
import numpy as np

from ishara.observation import Pixels
from ishara.vision.region import Region

CELLS = 64  # along the frame's longer side
MIN_CHANGE = 7  # grey levels
CHANGE_PER_NOISE = 6  # times the mean difference between two frames of a still scene
COOLING = 0.85  # a frame; past movement still hints where a hand came to rest
SUSPECT_HEAT = 3  # against 1 for a changed cell
CORE = 0.8  # the share of a window in which the palm net sees a whole hand


class MotionMap:
    def __init__(self, bgr: Pixels) -> None:
        self._height_px, self._width_px = bgr.shape[:2]
        self._cell_px = max(bgr.shape[:2]) / CELLS
        self._size = [max(round(side_px / self._cell_px), 1) for side_px in (self._width_px, self._height_px)]
        self._now = self._shrink(bgr)
        self._searched = self._now.copy()
        self._heat = np.zeros_like(self._now, np.float32)
        self._noise = 1.0

    def update(self, bgr: Pixels, explained: Iterable[Region]) -> int:
        """The number of changed cells, leaving out what the tracked hands explain."""
        before, self._now = self._now, self._shrink(bgr)
        # Noise is the floor under the differences: movement lifts them only for a while.
        difference = cv2.norm(before, self._now, cv2.NORM_L1) / before.size
        self._noise = min(difference, self._noise * 1.01 + 0.002) if difference else self._noise
        for region in explained:
            self.mark_searched(region)
        limit = max(MIN_CHANGE, CHANGE_PER_NOISE * self._noise)
        changed = cv2.threshold(cv2.absdiff(self._now, self._searched), limit, 1, cv2.THRESH_BINARY)[1]
        self._heat = np.maximum(self._heat * COOLING, changed)
        self._heat[self._heat < 0.01] = 0  # or it would sink to denormal numbers, which are slow
        return cv2.countNonZero(changed)

    def mark_searched(self, region: Region) -> None:
        cells = self._cells(region, 1.0)
        self._searched[cells] = self._now[cells]

    def suspect(self, hand: Region) -> None:
        """Draws the search to a place where a hand may be, moving or not."""
        self._heat[self._cells(hand, 0.6)] = SUSPECT_HEAT

    def busiest(self, side_px: float) -> Region:
        """The square of this side that is centred on the most change, and hardly leaves the frame."""
        reach = int(side_px * CORE / self._cell_px) | 1
        sums = cv2.boxFilter(self._heat, -1, (reach, reach), normalize=False, borderType=cv2.BORDER_CONSTANT)
        column, row = cv2.minMaxLoc(sums)[3]
        top, left = max(row - reach // 2, 0), max(column - reach // 2, 0)
        moments = cv2.moments(self._heat[top : row + reach // 2 + 1, left : column + reach // 2 + 1])
        mass = moments["m00"] or 1.0
        x_px = (left + moments["m10"] / mass + 0.5) * self._cell_px
        y_px = (top + moments["m01"] / mass + 0.5) * self._cell_px
        margin_px = side_px * CORE / 2
        return Region(
            _inside(x_px, margin_px, self._width_px), _inside(y_px, margin_px, self._height_px), side_px
        )

    def _cells(self, region: Region, share: float) -> tuple[slice, slice]:
        reach_px = region.side_px * share / 2
        top, bottom, left, right = (
            max(round((centre_px + offset_px) / self._cell_px), 0)
            for centre_px in (region.y_px, region.x_px)
            for offset_px in (-reach_px, reach_px)
        )
        return slice(top, bottom), slice(left, right)

    def _shrink(self, bgr: Pixels) -> np.ndarray:
        # A few samples a cell average the sensor's noise away; reading every pixel would cost far more.
        sampled = cv2.resize(bgr, [cells * 2 for cells in self._size], interpolation=cv2.INTER_LINEAR)
        grey = cv2.resize(cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY), self._size, interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(grey, (3, 3), 0)


def _inside(place_px: float, margin_px: float, length_px: float) -> float:
    margin_px = min(margin_px, length_px / 2)
    return min(max(place_px, margin_px), length_px - margin_px)
