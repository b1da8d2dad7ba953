"""The pose features, for device and trainer alike.

They do not change with the hand used, mirroring, distance, place in the frame, aspect ratio or the order of
two hands. They do keep the hand's direction, which is all that separates K from P and U from H.
"""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from ishara.core.observation import (
    BONES,
    FINGERS,
    KNUCKLES,
    MIDDLE_KNUCKLE,
    TIPS,
    WRIST,
    Floats,
    Hand,
    Observation,
)
from ishara.packs.manifest import NetSpec

KIND = "pose-1"

DEPTH_WEIGHT = 0.5  # the tracker guesses depth, and its guess varies more between cameras than the rest
TINY = np.float32(1e-6)


def spans(pairs: Sequence[tuple[int, int]]) -> Floats:
    """The matrix that takes 21 points to the vector from each pair's first point to its second."""
    starts, ends = np.array(pairs).T
    identity = np.eye(21, dtype=np.float32)
    return identity[ends] - identity[starts]


_PALM = spans([(WRIST, knuckle) for knuckle in KNUCKLES] + [(5, 17)] * 2)
_PALM_TO_LENGTH = np.float32(1.16 / np.sqrt(len(_PALM)))

# Where thumb and forefinger lie from the hand's outer edge. For a right hand this is to the picture's right,
# whether it points up, sideways or down, so few signs sit near the flip.
_THUMB_SIDE = spans([(17, 2), (17, 4), (17, 5), (17, 6), (WRIST, 5), (WRIST, 8)]).sum(axis=0)

_PLACES = [(MIDDLE_KNUCKLE, point) for point in range(21) if point != MIDDLE_KNUCKLE]
_GAPS = [
    *product([4], range(5, 21)),  # where the thumb lies is all that tells the fists apart
    *product([3], [5, 6, 7, 10, 11, 14]),
    *combinations(TIPS[1:], 2),
    *[(joint, joint + 4) for joint in (6, 7, 10, 11, 14, 15)],
    *[(finger[0], finger[-1]) for finger in FINGERS],
    *product([WRIST], TIPS),
]
_AXES = [(17, 5), (WRIST, MIDDLE_KNUCKLE)]
_VECTORS = spans([*BONES, *_AXES, *_PLACES, *_GAPS])
_DIRECTIONS_END = len(BONES) + len(_AXES)
_PLACES_END = _DIRECTIONS_END + len(_PLACES)
_TOUCHES = np.array([*TIPS, MIDDLE_KNUCKLE])


def stack_hands(observation: Observation, hands: Sequence[Hand], count: int) -> Floats:
    """(count, 21, 3) in pixels, with NaN for a hand that is not there."""
    points_px = np.full((count, 21, 3), np.nan, np.float32)
    for slot, hand in enumerate(hands[:count]):
        points_px[slot] = observation.points_px(hand)
    return points_px


def thumb_side(hand: Floats) -> Floats:
    """For (N, 21, 3): positive where the thumb is to the picture's right."""
    return hand[:, :, 0] @ _THUMB_SIDE


def palm_size(hand: Floats) -> Floats:
    """For (N, 21, 3). Taken over the whole palm, whose length alone vanishes when it points at the camera."""
    palm = _PALM @ hand
    return np.sqrt((palm * palm).sum(axis=(1, 2))) * _PALM_TO_LENGTH + TINY


def canonical(points: Floats, depth: bool = True) -> Floats:
    """Poses (N, hands, 21, 3) in palm lengths from the first wrist, as a camera sees a right-handed signer.

    Of two hands the higher comes first, and lies to the left.
    """
    if not depth:
        points = points * np.array([1, 1, 0], np.float32)
    if points.shape[1] == 1:
        side = thumb_side(points[:, 0])
    else:
        centres = points.mean(axis=2)
        swap = (centres[:, 1, 1] < centres[:, 0, 1]) | np.isnan(centres[:, 0, 1])
        points = np.where(swap[:, None, None, None], points[:, ::-1], points)
        apart = (centres[:, 1, 0] - centres[:, 0, 0]) * np.where(swap, -1, 1)
        side = np.where(np.isnan(apart), thumb_side(points[:, 0]), apart)
    poses = (points - points[:, :1, :1]) / palm_size(points[:, 0])[:, None, None, None]
    poses[..., 0] *= np.copysign(np.float32(1), side)[:, None, None]
    return poses


def _hand_features(hand: Floats) -> list[Floats]:
    """`hand` is (axes, 21, N): with samples last, every step below is one pass over memory."""
    vectors = _VECTORS @ hand
    lengths = np.sqrt((vectors * vectors).sum(axis=0))
    # A bone seen end-on has no steady direction, so short ones fade out.
    directions = vectors[:, :_DIRECTIONS_END] / (lengths[:_DIRECTIONS_END] + np.float32(0.03))
    bones, across, along = directions[:, :-2], directions[:, -2:-1], directions[:, -1:]
    gaps = vectors[:, _PLACES_END:]
    return [
        *directions,
        *vectors[:, _DIRECTIONS_END:_PLACES_END],
        lengths[_PLACES_END:] * 1.5 - 1,
        (bones[:, 1:] * bones[:, :-1]).sum(axis=0),
        (bones * along).sum(axis=0),
        # Signed, so that crossed fingers differ from fingers side by side.
        (gaps * across).sum(axis=0) * 1.5,
    ]


def pose_features(points: Floats, depth: bool) -> Floats:
    """(N, features) from (N, 1 or 2 hands, 21, 3) with one unit on every axis. All lie within ±2."""
    poses = np.ascontiguousarray(canonical(points, depth).transpose(1, 3, 2, 0)[:, : 3 if depth else 2])
    poses[:, 2:] *= DEPTH_WEIGHT
    parts = _hand_features(poses[0])
    if len(poses) == 2:
        first, second = poses[:, :2, _TOUCHES]  # each hand's depth has its own origin
        touches = (second[:, :, None] - first[:, None]).reshape(2, len(_TOUCHES) ** 2, -1)
        between = [*touches[:, :: len(_TOUCHES) + 1] / 2, np.hypot(*touches) - 2, second[0, :1] * 0 + 1]
        parts.append(np.nan_to_num(np.concatenate(_hand_features(poses[1]) + between)))
    features = np.concatenate(parts)
    return np.minimum(np.maximum(features, -2, out=features), 2, out=features).T


def pose_input(observation: Observation, hands: Sequence[Hand], spec: NetSpec) -> Floats:
    return pose_features(stack_hands(observation, hands, spec.hands)[None], spec.depth)[0]
