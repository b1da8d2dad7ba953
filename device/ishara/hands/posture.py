"""The few measures of a hand that attention, controls and strokes share."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ishara.core.observation import MIDDLE_KNUCKLE, TIPS, WRIST, Floats

THUMB, INDEX, MIDDLE, RING, LITTLE = range(5)
FINGER_ROOTS = (2, 5, 9, 13, 17)
PALM_LENGTH_PER_WIDTH = 1.4
# A fingertip's distance from the wrist, over its knuckle's.
STRAIGHT_REACH = 1.45
FOLDED_REACH = 1.25
LONE_LEAD = 1.25


def _lone_finger(reach: tuple[float, ...]) -> int | None:
    """The finger that stands out from a fist, if just one does. The thumb is not counted."""
    *_, second, first = sorted(range(INDEX, LITTLE + 1), key=reach.__getitem__)
    stands_out = reach[first] > max(FOLDED_REACH, LONE_LEAD * reach[second])
    return first if stands_out and reach[second] < STRAIGHT_REACH else None


@dataclass(frozen=True, slots=True, eq=False)
class Posture:
    """Plain lists, since numpy is slower than Python on so few numbers."""

    time_s: float
    points: list[list[float]]  # pixels
    centre: complex  # of the palm, as x + iy
    size_px: float  # the palm's length, however it is turned
    tips: tuple[complex, ...]  # from the centre, in palm lengths
    reach: tuple[float, ...]
    lone_finger: int | None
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
        return cls(time_s, points, centre, size_px, tips, reach, _lone_finger(reach), rightness)

    def beside(self, other: "Posture") -> "Posture":
        """In a two-handed sign, where the other hand points is part of the shape."""
        places = (other.centre, other.at(TIPS[INDEX]))
        return replace(self, tips=(*self.tips, *((place - self.centre) / self.size_px for place in places)))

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
        *_, second, first = sorted(abs(a - b) for a, b in zip(self.tips, other.tips, strict=False))
        return (first + second) / 2

    def moved(self, other: "Posture") -> float:
        return abs(self.centre - other.centre) / self.size_px
