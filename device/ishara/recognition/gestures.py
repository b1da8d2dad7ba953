"""The hand shapes of the controls. They are plain geometry, so that they are the same in every pack.

Each is a common shape turned to a direction that no alphabet gives it.
"""

from typing import Literal

from ishara.recognition.posture import (
    FOLDED_REACH,
    INDEX,
    KNUCKLES,
    LITTLE,
    MIDDLE,
    STRAIGHT_REACH,
    THUMB,
    TIPS,
    Posture,
)

# "undo" is a thumb down, "options" a spread hand that points sideways, "choose" a fist. A fist is also
# a letter, so it counts only while the menu is open.
Gesture = Literal["undo", "options", "choose"]

THUMB_DOWN_DEG = 140
THUMB_CLEARANCE = 0.3  # palm lengths below every finger
SIDEWAYS_DEG = (60, 120)
SPREAD = 1.35  # the fingertips' width over the knuckles'


def gesture_of(posture: Posture) -> Gesture | None:
    if max(posture.reach[INDEX:]) < FOLDED_REACH:
        return "undo" if _thumb_is_down(posture) else "choose"
    return "options" if is_open(posture) and _is_spread_sideways(posture) else None


def is_open(posture: Posture) -> bool:
    return min(posture.reach[INDEX:]) > STRAIGHT_REACH


def _thumb_is_down(posture: Posture) -> bool:
    if posture.finger_lean_deg(THUMB) < THUMB_DOWN_DEG:
        return False
    lowest_finger_px = max(point[1] for point in posture.points[KNUCKLES[INDEX] :])
    return posture.points[TIPS[THUMB]][1] - lowest_finger_px > THUMB_CLEARANCE * posture.size_px


def _is_spread_sideways(posture: Posture) -> bool:
    low, high = SIDEWAYS_DEG
    return (
        low < posture.lean_deg() < high
        and low < posture.finger_lean_deg(MIDDLE) < high
        and posture.span(TIPS[INDEX], TIPS[LITTLE]) > SPREAD * posture.span(KNUCKLES[INDEX], KNUCKLES[LITTLE])
    )
