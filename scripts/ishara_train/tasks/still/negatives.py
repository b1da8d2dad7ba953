"""Hands that make no sign, invented from those that do, so that any pack can reject."""

import numpy as np
from scipy.spatial.transform import Rotation

from ishara.core.observation import Floats
from ishara.packs.manifest import NONE
from ishara.readers.features.pose import pose_features
from ishara_train.tasks.still.augmentation import Variation, vary
from ishara_train.tasks.still.geometry import from_bones, in_palm, normal, to_bones, transform
from ishara_train.tasks.still.pose_set import PoseSet

ANCHORS = 3000
CANDIDATES_A_KIND = 4000
# An invented pose must lie farther from the signs than this share of the signs' own variations do.
CLEARANCE = 0.85
# Of a grown hand, in palm lengths: each finger's three bones, and how far it fans out when spread.
FINGER_LENGTHS = np.array([[0.4, 0.24, 0.2], [0.44, 0.27, 0.22], [0.41, 0.25, 0.21], [0.32, 0.2, 0.18]])
FAN_RAD = np.array([0.25, 0.0, -0.2, -0.55])


def _swapped_fingers(hand: Floats, other: Floats, rng: np.random.Generator) -> Floats:
    local, back = in_palm(hand)
    swapped = rng.random((5, 1, len(hand))) < 0.4
    local[:, :, 1:] = np.where(swapped, in_palm(other)[0], local)[:, :, 1:]
    return from_bones(transform(back, local))


def _between(hand: Floats, other: Floats, rng: np.random.Generator) -> Floats:
    bones, other_bones = to_bones(hand), to_bones(other)
    share = rng.uniform(0.3, 0.7, len(hand)).astype(np.float32)
    blend = bones + (other_bones - bones) * share
    lengths = np.linalg.norm(bones, axis=0) * (1 - share) + np.linalg.norm(other_bones, axis=0) * share
    return from_bones(blend * lengths / (np.linalg.norm(blend, axis=0) + 0.02))


def _random_fingers(hand: Floats, other: Floats, rng: np.random.Generator) -> Floats:
    """Half are loose hands whose fingers bend together; in the rest each finger is up or down."""
    count = len(hand)
    local, back = in_palm(hand)
    together = rng.random((1, 2, count)) ** 2 + normal(rng, 4, 2, count) * 0.08
    apart = (rng.random((4, 1, count)) < 0.35) * rng.uniform(0.4, 1, (4, 2, count))
    knuckle, middle = np.where(rng.random(count) < 0.5, together, apart).transpose(1, 0, 2)
    bends = np.cumsum(np.stack([knuckle * 1.4, middle * 1.7, middle * 0.9], axis=1), axis=1)
    fan = FAN_RAD[:, None, None] * rng.uniform(0, 1.2, count)
    directions = np.stack([np.sin(fan) * np.cos(bends), np.cos(fan) * np.cos(bends), np.sin(bends)])
    local[:, 1:, 1:] = directions * FINGER_LENGTHS[..., None]
    local[:, 0] = in_palm(other)[0][:, 0]
    out = rng.random(count) < 0.4
    thumb_rad = rng.uniform(0.6, 1.4, out.sum())
    local[:, 0, 1:, out] = 0.32 * np.stack([np.sin(thumb_rad), np.cos(thumb_rad), 0 * thumb_rad]).T[..., None]
    return from_bones(transform(back, local))


def _turned(hand: Floats, other: Floats, rng: np.random.Generator) -> Floats:
    angle = rng.uniform(1, 2 * np.pi - 1, (len(hand), 1))
    turned = (hand[..., 0] + 1j * hand[..., 1]) * np.exp(1j * angle)
    return np.stack([turned.real, turned.imag, hand[..., 2]], axis=-1)


def _tipped(hand: Floats, other: Floats, rng: np.random.Generator) -> Floats:
    """Pointing at the camera, or less often away from it."""
    turns = normal(rng, len(hand), 3) * 0.4
    turns[:, 0] = rng.uniform(1, 2, len(hand)) * rng.choice([1, 1, -1], len(hand))
    return hand @ Rotation.from_rotvec(turns).as_matrix().transpose(0, 2, 1)


KINDS = (_swapped_fingers, _between, _random_fingers, _turned, _tipped)


class Nearest:
    """Finds, for any pose, the most similar among variations of the signs."""

    def __init__(self, signs: PoseSet, depth: bool, rng: np.random.Generator) -> None:
        self._depth = depth
        rows = signs.draw(ANCHORS + 1000, rng)
        varied = vary(signs.points[rows], Variation(), depth, rng)
        self._anchors, self._labels = pose_features(varied[:ANCHORS], depth), signs.labels[rows]
        self._radius = np.quantile(self._squares(varied[ANCHORS:]).min(axis=1), CLEARANCE)

    def _squares(self, points: Floats) -> Floats:
        features = pose_features(points, self._depth)
        squares = features @ (-2 * self._anchors.T)
        squares += (self._anchors**2).sum(axis=1)
        squares += (features**2).sum(axis=1, keepdims=True)
        return squares

    def labels(self, points: Floats) -> np.ndarray:
        return self._labels[self._squares(points).argmin(axis=1)]

    def is_far(self, points: Floats) -> np.ndarray:
        return self._squares(points).min(axis=1) > self._radius


def invent(signs: PoseSet, depth: bool, rng: np.random.Generator) -> PoseSet:
    """Poses that no one would take for any of the signs."""
    nearest = Nearest(signs, depth, rng)
    invented = []
    for kind in KINDS:
        poses, others = signs.points[signs.draw(2 * CANDIDATES_A_KIND, rng).reshape(2, -1)]
        for slot in range(poses.shape[1]):
            wrist = poses[:, slot, :1]
            poses[:, slot] = wrist + kind(poses[:, slot] - wrist, others[:, 0], rng)
        invented.append(poses[nearest.is_far(poses)])
    points = np.concatenate(invented)
    return PoseSet(points, np.full(len(points), NONE), np.ones(len(points)))
