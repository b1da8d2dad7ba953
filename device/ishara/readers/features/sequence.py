"""The input of a net for moving signs: hand shape, place and movement at each of a fixed number of steps.

Everything works on batches, for the trainer's sake. Coordinates come before joints, (..., 3, 21), so that
one matrix product gives all the vectors between joints.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ishara.core.observation import BONES, INDEX_TIP, THUMB_TIP, TIPS, WRIST, Floats
from ishara.readers.features.pose import spans

KIND = "sequence-1"
STEPS = 16
LIMIT = 2.0  # features are clipped to this, which fixes the int8 input's resolution
PALM_CORNERS = (5, 9, 17)


@dataclass(frozen=True, slots=True, eq=False)
class Movements:
    points: Floats  # (clips, steps, 2 hands, 3, 21): in palm lengths from the face, y down
    present: Floats  # (clips, steps, 2 hands): 1 or 0
    has_face: Floats  # (clips,): 0 where the origin is only the face's usual place in the frame

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: NDArray[np.generic] | slice) -> "Movements":
        return Movements(self.points[rows], self.present[rows], self.has_face[rows])  # type: ignore[index]

    @classmethod
    def join(cls, parts: Sequence["Movements"]) -> "Movements":
        return cls(
            np.concatenate([part.points for part in parts]),
            np.concatenate([part.present for part in parts]),
            np.concatenate([part.has_face for part in parts]),
        )


def combine(points: Floats, matrix: Floats) -> Floats:
    return (points.reshape(-1, len(matrix)) @ matrix).reshape(*points.shape[:-1], -1)


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...ck,...ck->...k", vectors, vectors))


def cross(a: Floats, b: Floats) -> Floats:
    """As `np.cross`, at a fraction of its overhead."""
    return a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]


_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_PALM = spans([(WRIST, knuckle) for knuckle in PALM_CORNERS]).T
_CURL = spans([(WRIST, joint) for joint in (1, 2, 3, *TIPS)]).T.mean(axis=1, keepdims=True)
_CENTRE = np.eye(21, dtype=np.float32)[[WRIST, *PALM_CORNERS]].mean(axis=0)[:, None]
_SIDE_AND_CENTRE = np.hstack([_PALM, _CURL, _CENTRE])
_GAPS = [(WRIST, tip) for tip in TIPS] + [(4, 8), (4, 12), (4, 16), (4, 20), (8, 12), (12, 16), (16, 20)]
_VECTORS = spans([*BONES, *_GAPS]).T
_PLACES = np.hstack([_CENTRE, np.eye(21, dtype=np.float32)[:, [INDEX_TIP, THUMB_TIP]]])
_PALM_BONES = [BONES.index((WRIST, knuckle)) for knuckle in PALM_CORNERS]


def palm_lengths(points: Floats) -> Floats:
    return lengths(combine(points, _PALM)).mean(axis=-1)


def mean_while_present(values: Floats, present: Floats) -> Floats:
    """(clips, steps, hands, ...) to (clips, 1, hands, ...)."""
    weights = present / np.maximum(present.sum(axis=1, keepdims=True), 1)
    return np.einsum("nth...,nth->nh...", values, weights)[:, None]


def right_handed(movements: Movements, doubt: Floats | float = 0.0) -> Movements:
    """Puts the dominant hand first, and mirrors the clip if that is a left hand.

    The trainer adds `doubt`, (2, clips), to the two verdicts, so that nets learn close calls both ways.
    """
    points, present = movements.points, movements.present
    vectors = combine(points, _SIDE_AND_CENTRE)
    centre = vectors[..., :2, 4]
    step = np.diff(centre, axis=1)
    travel = (np.hypot(step[..., 0], step[..., 1]) * present[:, 1:] * present[:, :-1]).sum(axis=1)
    mean_centre = mean_while_present(centre, present)[:, 0]
    seen = present.mean(axis=1)
    # The dominant hand is seen for longer, held higher and moved further.
    merit = 2 * seen + 0.15 * np.minimum(travel, 8)
    higher = (mean_centre[:, 1, 1] - mean_centre[:, 0, 1]).clip(-1.5, 1.5) * np.sqrt(seen.min(axis=1))
    dominance_doubt, side_doubt = np.broadcast_to(doubt, (2, len(points)))
    second = (merit[:, 0] - merit[:, 1] + higher + dominance_doubt * (seen.min(axis=1) > 0) < 0).astype(
        np.intp
    )

    # Thumb and fingers lie on the palm's side of the hand, which tells a right hand from a left one.
    volume = (cross(vectors[..., 0], vectors[..., 2]) * vectors[..., 3]).sum(axis=-1)
    rightness = mean_while_present(volume / (lengths(vectors[..., 1:2])[..., 0] ** 3 + 1e-6), present)[:, 0]
    clips = np.arange(len(points))
    # The other hand is of the other side; and with no depth, only the side of the body is left to go by.
    side = (
        rightness[clips, second]
        - 0.5 * (rightness * seen)[clips, 1 - second]
        - 0.005 * mean_centre[clips, second, 0].clip(-2, 2)
    )
    swap = second.astype(bool)
    points, present = points.copy(), present.copy()
    points[swap], present[swap] = points[swap, :, ::-1], present[swap, :, ::-1]
    points[side + side_doubt < 0, :, :, 0] *= -1
    return Movements(points, present, movements.has_face)


def sequence_features(movements: Movements, doubt: Floats | float = 0.0) -> Floats:
    """(clips, steps, features), the same for either dominant hand and either order of the hands."""
    movements = right_handed(movements, doubt)
    points, present = movements.points, movements.present
    flat = (*present.shape, -1)
    vectors = combine(points, _VECTORS)
    sizes = lengths(vectors) + np.float32(1e-6)
    palm = sizes[..., _PALM_BONES].mean(axis=-1, keepdims=True)
    bones = vectors[..., : len(BONES)] / sizes[..., None, : len(BONES)]
    fingers = bones.reshape(*bones.shape[:-1], 5, 4)
    bends = np.einsum("...cfb,...cfb->...fb", fingers[..., 1:], fingers[..., :-1])
    facing = cross(bones[..., _PALM_BONES[0]], bones[..., _PALM_BONES[-1]])

    places = combine(points[..., :2, :], _PLACES)
    path = np.concatenate([places[..., :2].reshape(flat), 3 * np.log(palm)], axis=-1)  # nearer is larger
    velocity = np.zeros_like(path)
    velocity[:, 1:] = np.diff(path, axis=1) * present[:, :-1, :, None]
    to_other = places - places[:, :, ::-1, :, :1]
    each_hand = np.concatenate(
        [
            bones.reshape(flat),
            bends.reshape(flat) - 0.5,
            2 * facing,
            1.5 * (sizes[..., len(BONES) :] / palm - 1),
            places.reshape(flat) / 3,
            np.tanh(places[..., 1]),  # finer near the face, where places lie closer together
            1.5 * (path - mean_while_present(path, present)),
            LIMIT * np.tanh(2 * velocity),
            LIMIT * np.tanh(to_other / 2).reshape(flat) * present[:, :, ::-1, None],
            np.ones_like(palm),
            np.broadcast_to(movements.has_face[:, None, None, None], palm.shape),
        ],
        axis=-1,
    )
    each_hand *= present[..., None]
    return each_hand.reshape(*present.shape[:2], -1).clip(-LIMIT, LIMIT)
