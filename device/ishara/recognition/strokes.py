"""Letters that one finger draws in the air, such as J and Z in ASL. Either hand may draw them."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ishara.core.observation import WRIST
from ishara.hands.posture import FINGER_ROOTS, INDEX, LITTLE, MIDDLE, THUMB, TIPS, Posture

MAX_STROKE_S = 2.5
MIN_POSTURES = 4
MIN_MOVING_S = 0.2  # less is a jump of the tracker's
ZIGZAG_POINTING_SHARE = 0.5
MIN_MOVING_SHARE = 0.4  # swaying can trace any shape, but slowly
# A finger that points at the camera is hard to see, so a moving hand's shape may lapse for long.
MOVING_LAPSE_S = 1.2
STILL_LAPSE_S = 0.25
# In palm lengths.
AT_START, AT_TOP = 0.4, 0.1
HOOK_DROP = 0.6
HOOK_SWEEP = 0.8
HOOK_TURN = 0.9
HOOK_WRIST_DROP = 1.5
HOOK_END_SPEED = 2.5  # a second
ZIGZAG_LEG = 0.5
ZIGZAG_DROP = 0.4
THUMB_TUCKED, THUMB_OUT = 0.6, 0.8
# The lean of the finger in a chart's picture, in degrees from upright.
HOOK_LEAN = (45, 180)
ZIGZAG_LEAN = (25, 50)
UPRIGHT_DEG = 60
TIGHT_REACH = 1.05
FULL_REACH = 1.65


def _path(postures: Sequence[Posture], point: int) -> list[complex]:
    size_px = statistics.median(posture.size_px for posture in postures)
    return [posture.at(point) / size_px for posture in postures]


def _thumb_gap(posture: Posture) -> float:
    return posture.span(TIPS[THUMB], FINGER_ROOTS[MIDDLE] + 1)


def _thumb_stays_in(postures: Sequence[Posture]) -> bool:
    """Many word signs move a hand like Y or L, which differ only by the thumb."""
    return statistics.median(map(_thumb_gap, postures)) < THUMB_OUT


def _find_hook(postures: Sequence[Posture]) -> int | None:
    """Down, then across, as the wrist turns. A lowered hand takes its wrist along and does not stop."""
    if any(posture.lone_finger != LITTLE for posture in postures[-2:]):
        return None
    tip, wrist = _path(postures, TIPS[LITTLE]), _path(postures, WRIST)
    top = lowest = highest = 0
    for i, point in enumerate(tip):  # the longest descent, since the hand may have been raised in this shape
        highest = i if point.imag < tip[highest].imag else highest
        if (point - tip[highest]).imag > (tip[lowest] - tip[top]).imag:
            top, lowest = highest, i
    top = max(i for i in range(top, lowest + 1) if (tip[i] - tip[top]).imag < AT_TOP)
    rises = tip[lowest].imag - tip[-1].imag > HOOK_DROP / 2
    stops = abs(tip[-1] - tip[-2]) < HOOK_END_SPEED * (postures[-1].time_s - postures[-2].time_s)
    turns = stops and abs((tip[-1] - wrist[-1]) - (tip[top] - wrist[top])) > HOOK_TURN
    found = (
        tip[lowest].imag - tip[top].imag > HOOK_DROP
        and abs(tip[-1].real - tip[top].real) > HOOK_SWEEP
        and (rises or (turns and wrist[-1].imag - wrist[top].imag < HOOK_WRIST_DROP))
    )
    return top if found else None


def _corners(path: Sequence[complex]) -> list[int]:
    """The ends of the legs that a path makes to left and right."""
    corners: list[int] = []
    left = right = heading = 0
    for i, point in enumerate(path):
        left = i if point.real <= path[left].real else left
        right = i if point.real >= path[right].real else right
        if heading <= 0 and point.real - path[left].real > ZIGZAG_LEG:
            corners.append(left)
            heading, right = 1, i
        elif heading >= 0 and path[right].real - point.real > ZIGZAG_LEG:
            corners.append(right)
            heading, left = -1, i
    return [*corners, right if heading > 0 else left]


def _find_zigzag(postures: Sequence[Posture]) -> int | None:
    """Across, back and down, across. A wagging finger does not go down."""
    tip = _path(postures, TIPS[INDEX])
    if len(corners := _corners(tip)[-4:]) < 4:
        return None
    first, second, third, last = (tip[corner] for corner in corners)
    if (third - second).imag < ZIGZAG_DROP / 2 or (last - second).imag < ZIGZAG_DROP:
        return None
    start = max(i for i in range(corners[0], corners[1]) if abs((tip[i] - first).real) < AT_START)
    pointing = statistics.fmean(posture.lone_finger == INDEX for posture in postures[start:])
    return start if pointing > ZIGZAG_POINTING_SHARE else None


@dataclass(frozen=True, slots=True)
class Stroke:
    finger: int
    path: tuple[tuple[float, float], ...]  # in palm lengths, as a camera sees a right hand draw it
    find: Callable[[Sequence[Posture]], int | None]  # where it began, if it has just been drawn
    pictured_lean_deg: tuple[float, float]

    def starts_from(self, posture: Posture) -> bool:
        return (
            posture.lone_finger == self.finger
            and posture.finger_lean_deg(self.finger) < UPRIGHT_DEG
            and _thumb_stays_in([posture])
        )

    def is_pictured(self, posture: Posture) -> bool:
        """People who learnt from a chart draw nothing, but hold its picture: a leaning finger."""
        low, high = self.pictured_lean_deg
        return (
            posture.lone_finger == self.finger
            and low < posture.finger_lean_deg(self.finger) < high
            and posture.reach[self.finger] > FULL_REACH
            and sorted(posture.reach[INDEX:])[-2] < TIGHT_REACH
            and _thumb_gap(posture) < THUMB_TUCKED
        )


STROKES = {
    "hook": Stroke(LITTLE, ((0, 0), (0, 0.9), (0.3, 1.3), (0.9, 1.3), (1.3, 0.7)), _find_hook, HOOK_LEAN),
    "zigzag": Stroke(INDEX, ((0, 0), (-1.3, 0), (0, 1.1), (-1.3, 1.1)), _find_zigzag, ZIGZAG_LEAN),
}


class Pen:
    """Gathers the hand's postures from when a stroke's finger stands out alone."""

    def __init__(self, stroke: Stroke) -> None:
        self.stroke = stroke
        self.lift()

    @property
    def down(self) -> bool:
        return bool(self._postures)

    def lift(self) -> None:
        self._postures: list[Posture] = []
        self._moving: list[bool] = []
        self._seen_s = self._still_lapse_s = 0.0

    def add(self, posture: Posture, still: bool) -> None:
        if posture.lone_finger == self.stroke.finger:
            self._seen_s, self._still_lapse_s = posture.time_s, 0.0
        elif not self._postures:
            return
        else:
            self._still_lapse_s += still * (posture.time_s - self._postures[-1].time_s)
            if self._still_lapse_s > STILL_LAPSE_S or posture.time_s - self._seen_s > MOVING_LAPSE_S:
                self.lift()
                return
        self._postures.append(posture)
        self._moving.append(not still)
        while posture.time_s - self._postures[0].time_s > MAX_STROKE_S:
            del self._postures[0], self._moving[0]

    def drawn(self) -> float | None:
        """When the stroke began, if the hand has just finished it."""
        if len(self._postures) < MIN_POSTURES or not any(self._moving[-3:]):
            return None
        start = self.stroke.find(self._postures)
        if start is None:
            return None
        postures, moving_share = self._postures[start:], statistics.fmean(self._moving[start:])
        moving_s = moving_share * (postures[-1].time_s - postures[0].time_s)
        drawn = moving_share >= MIN_MOVING_SHARE and moving_s >= MIN_MOVING_S and _thumb_stays_in(postures)
        return postures[0].time_s if drawn else None
