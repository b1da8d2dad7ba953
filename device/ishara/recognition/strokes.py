"""Letters that one finger draws in the air, such as J and Z in ASL. Either hand may draw them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ishara.observation import WRIST
from ishara.recognition.posture import INDEX, LITTLE, TIPS, Posture

MAX_STROKE_S = 2.5
OTHER_SHAPE_S = 0.25  # a finger that points at the camera is hard to see, so its shape may lapse this long
# In palm lengths.
HOOK_DROP = 0.6
HOOK_SWEEP = 0.8
HOOK_TURN = 0.9
HOOK_WRIST_DROP = 1.5
ZIGZAG_LEG = 0.5
ZIGZAG_DROP = 0.4


def _path(postures: Sequence[Posture], point: int) -> list[complex]:
    size_px = sorted(posture.size_px for posture in postures)[len(postures) // 2]
    return [posture.at(point) / size_px for posture in postures]


def _is_hook(postures: Sequence[Posture]) -> bool:
    """Down, then across, as the wrist turns. A hand that is only lowered takes its wrist along."""
    tip, wrist = _path(postures, TIPS[LITTLE]), _path(postures, WRIST)
    lowest = max(range(len(tip)), key=lambda i: tip[i].imag)
    top = min(range(lowest + 1), key=lambda i: tip[i].imag)
    rise = tip[lowest].imag - tip[-1].imag
    turn = abs((tip[-1] - wrist[-1]) - (tip[top] - wrist[top]))
    return (
        postures[top].finger_lean_deg(LITTLE) < 60
        and tip[lowest].imag - tip[top].imag > HOOK_DROP
        and max(abs(tip[-1].real - point.real) for point in tip[top:]) > HOOK_SWEEP
        and (
            rise > HOOK_DROP / 2 or (turn > HOOK_TURN and wrist[-1].imag - wrist[top].imag < HOOK_WRIST_DROP)
        )
    )


def _corners(path: Sequence[complex]) -> list[complex]:
    """The ends of the legs that a path makes to left and right."""
    left = right = path[0]
    corners: list[complex] = []
    heading = 0
    for point in path:
        left = point if point.real <= left.real else left
        right = point if point.real >= right.real else right
        if heading <= 0 and point.real - left.real > ZIGZAG_LEG:
            corners.append(left)
            heading, right = 1, point
        elif heading >= 0 and right.real - point.real > ZIGZAG_LEG:
            corners.append(right)
            heading, left = -1, point
    return [*corners, right if heading > 0 else left]


def _is_zigzag(postures: Sequence[Posture]) -> bool:
    """Across, back and down, across. A wagging finger does not go down."""
    corners = _corners(_path(postures, TIPS[INDEX]))
    for first in range(len(corners) - 3):
        over, back, again = (end - start for start, end in pairwise(corners[first : first + 4]))
        if back.imag > ZIGZAG_DROP / 2 and (over + back + again).imag > ZIGZAG_DROP:
            return True
    return False


def _is_tipped_over(posture: Posture) -> bool:
    return posture.finger_lean_deg(LITTLE) > 50


def _is_slanted_pointer(posture: Posture) -> bool:
    return 25 < posture.finger_lean_deg(INDEX) < 55


@dataclass(frozen=True, slots=True)
class Stroke:
    finger: int
    path: tuple[tuple[float, float], ...]  # in palm lengths, as a camera sees a right hand draw it
    is_drawn: Callable[[Sequence[Posture]], bool]
    # People who learnt from a chart hold the pose that it pictures, and draw nothing.
    is_pictured: Callable[[Posture], bool]


STROKES = {
    "hook": Stroke(LITTLE, ((0, 0), (0, 0.9), (0.3, 1.3), (0.9, 1.3), (1.3, 0.7)), _is_hook, _is_tipped_over),
    "zigzag": Stroke(INDEX, ((0, 0), (-1.3, 0), (0, 1.1), (-1.3, 1.1)), _is_zigzag, _is_slanted_pointer),
}


class Pen:
    """Gathers the postures in which one finger stands out alone."""

    def __init__(self) -> None:
        self.finger: int | None = None
        self.postures: list[Posture] = []
        self.since_s = 0.0

    def add(self, posture: Posture) -> None:
        finger = posture.lone_finger()
        if (
            self.postures
            and posture.time_s - self.postures[-1].time_s > OTHER_SHAPE_S
            and finger != self.finger
        ):
            self.lift()
        if self.finger is None:
            self.finger, self.since_s = finger, posture.time_s
        if finger is not None and finger == self.finger:
            self.postures.append(posture)
            while posture.time_s - self.postures[0].time_s > MAX_STROKE_S:
                del self.postures[0]

    def lift(self) -> None:
        self.finger, self.postures = None, []
