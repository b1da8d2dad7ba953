"""The few measures of a hand that attention and the controls share."""

import math
from dataclasses import dataclass

import numpy as np

from ishara.core.observation import MIDDLE_KNUCKLE, TIPS, WRIST, Floats

THUMB, INDEX, MIDDLE, RING, LITTLE = range(5)
FINGER_ROOTS = (2, 5, 9, 13, 17)
PALM_LENGTH_PER_WIDTH = 1.4
# A fingertip's distance from the wrist, over its knuckle's.
STRAIGHT_REACH = 1.45
FOLDED_REACH = 1.25


@dataclass(frozen=True, slots=True, eq=False)
class Posture:
    """Plain lists, since numpy is slower than Python on so few numbers."""

    time_s: float
    points: list[list[float]]  # pixels
    centre: complex  # of the palm, as x + iy
    size_px: float  # the palm's length, however it is turned
    tips: tuple[complex, ...]  # from the centre, in palm lengths
    reach: tuple[float, ...]
    rightness: float | None

    @classmethod
    def measure(cls, time_s: float, points_px: Floats, rightness: float | None = None) -> "Posture":
        points = np.asarray(points_px).tolist()
        wrist, index, little = points[WRIST], points[FINGER_ROOTS[INDEX]], points[FINGER_ROOTS[LITTLE]]
        knuckles_px = [max(math.dist(wrist, points[knuckle]), 1e-6) for knuckle in FINGER_ROOTS]
        size_px = max(knuckles_px[MIDDLE], PALM_LENGTH_PER_WIDTH * math.dist(index, little))
        centre = complex(wrist[0] + index[0] + little[0], wrist[1] + index[1] + little[1]) / 3
        tips = tuple((complex(*points[tip][:2]) - centre) / size_px for tip in TIPS)
        reach = tuple(math.dist(wrist, points[tip]) / px for tip, px in zip(TIPS, knuckles_px, strict=True))
        return cls(time_s, points, centre, size_px, tips, reach, rightness)

    def at(self, point: int) -> complex:
        return complex(*self.points[point][:2])

    def span(self, first: int, second: int) -> float:
        """The distance between two points, in palm lengths."""
        return math.dist(self.points[first], self.points[second]) / self.size_px

    def lean_deg(self, base: int = WRIST, tip: int = MIDDLE_KNUCKLE) -> float:
        """0 where the line points up in the picture, 90 to either side, 180 down."""
        line = self.at(tip) - self.at(base)
        return math.degrees(math.atan2(abs(line.real), -line.imag))

    def finger_lean_deg(self, finger: int) -> float:
        return self.lean_deg(FINGER_ROOTS[finger], TIPS[finger])

    def shows_back(self) -> bool:
        """False where it is not known which hand this is."""
        index, little = (self.at(FINGER_ROOTS[finger]) - self.at(WRIST) for finger in (INDEX, LITTLE))
        return self.rightness is not None and (index.conjugate() * little).imag * (self.rightness - 0.5) > 0

    def reshaped(self, other: "Posture") -> float:
        """How far the two fingertips that moved most did so against the palm, in palm lengths."""
        *_, second, first = sorted(abs(a - b) for a, b in zip(self.tips, other.tips, strict=True))
        return (first + second) / 2

    def strays_from(self, other: "Posture") -> float:
        """The mean distance between the two hands' wrists and fingertips, in palm lengths."""
        joints = (WRIST, *TIPS)
        return sum(abs(self.at(joint) - other.at(joint)) for joint in joints) / len(joints) / self.size_px

    def moved(self, other: "Posture") -> float:
        return abs(self.centre - other.centre) / self.size_px
