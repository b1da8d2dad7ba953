"""Hands as bones. Arrays here have samples last, (3, ..., N), which makes numpy several times faster."""

import numpy as np

from ishara.core.observation import BONES, Floats
from ishara.readers.features.pose import TINY, spans

_TO_BONES = spans(BONES)
_FROM_BONES = np.vstack([np.zeros(20), np.linalg.inv(_TO_BONES[:, 1:])]).astype(np.float32)


def to_bones(hand: Floats) -> Floats:
    """(3, 5 fingers, 4 bones from the wrist outwards, N) from (N, 21, 3)."""
    return (_TO_BONES @ np.ascontiguousarray(hand.T)).reshape(3, 5, 4, -1)


def from_bones(bones: Floats) -> Floats:
    """(N, 21, 3), with the wrist at the origin."""
    return (_FROM_BONES @ bones.reshape(3, 20, -1)).T


def cross(a: Floats, b: Floats) -> Floats:
    return np.stack([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def length(vectors: Floats) -> Floats:
    return np.sqrt((vectors * vectors).sum(axis=0)) + TINY


def palm_axes(bones: Floats) -> Floats:
    """(3 axes, 3, N): across the knuckles towards the thumb, along the palm, and out of it."""
    along = bones[:, 1:, 0].sum(axis=1)
    along /= length(along)
    out = cross(bones[:, 1, 0] - bones[:, 4, 0], along)
    out /= length(out)
    return np.stack([cross(along, out), along, out])


def transform(matrices: Floats, bones: Floats) -> Floats:
    """Each hand's bones through its own matrix, (3, 3, N)."""
    return np.einsum("ijn,jfbn->ifbn", matrices, bones)


def in_palm(hand: Floats) -> tuple[Floats, Floats]:
    """Bones in the palm's own axes, with fingers curling towards +z on either hand, and the way back."""
    bones = to_bones(hand)
    axes = palm_axes(bones)
    local = transform(axes, bones)
    curl = np.copysign(np.float32(1), local[2, :, 1:3].sum(axis=(0, 1)))
    local[2] *= curl
    axes[2] *= curl
    return local, axes.transpose(1, 0, 2)


def normal(rng: np.random.Generator, *shape: int) -> Floats:
    return rng.standard_normal(shape, np.float32)
