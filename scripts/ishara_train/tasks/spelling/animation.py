"""From keyframes to a hand in motion, and from that to what a tracker would report."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from ishara.core.observation import Floats
from ishara.readers.moments import STEP_S
from ishara_train.tasks.spelling.shapes import DEEPENING, Shapes
from ishara_train.tasks.still.geometry import from_bones, normal

# What the hand does where it shows no sign. A sign is its place among the net's labels.
BETWEEN, NOT_SPELLING, ABSENT = -2, -1, -3
HELD_SHARE = 0.25  # of the way into and out of a sign, which still counts as that sign
NOWHERE = complex("nan+nanj")


class Key(NamedTuple):
    time_s: float
    scene: int  # one person, before one camera
    shape: int
    doing: int
    on_the_way: int  # what the hand does before it arrives
    place: complex  # of the wrist, in palm lengths
    turn: tuple[float, float, float]  # of the shape: towards the camera, about the upright, then clockwise
    zoom: float
    other: complex  # the other hand's place
    ease: float  # 1 starts and stops smoothly, and 0 keeps a steady speed


@dataclass(frozen=True, eq=False)
class Footage:
    points: Floats  # (moments, 2, 21, 3)
    doing: NDArray[np.intp]
    scenes: NDArray[np.intp]


def animate(keys: list[Key], shapes: Shapes, depth: bool, rng: np.random.Generator) -> Footage:
    times_s, scenes, rows, doing, on_the_way, places, turns, zooms, others, ease = map(
        np.array, zip(*keys, strict=True)
    )
    moments_s = np.arange(0, times_s[-1], STEP_S)

    def between_keys(at_s: Floats) -> tuple[NDArray[np.intp], Floats]:
        position = np.interp(at_s, times_s, np.arange(len(keys)))
        before = np.minimum(position.astype(np.intp), len(keys) - 2)
        share = position - before
        return before, (share + ease[before + 1] * (share**2 * (3 - 2 * share) - share)).astype(np.float32)

    before, share = between_keys(moments_s)
    scene = scenes[before]

    def mixed(values: np.ndarray) -> np.ndarray:
        start, end = values[before], values[before + 1]
        weight = share.reshape(-1, *[1] * (values.ndim - 1))
        blend = start + (end - start) * weight
        return np.where(np.isnan(blend), np.where(weight < 0.5, start, end), blend)

    # Each finger is a little early or late.
    lags_s = 0.025 * _wander(rng, len(moments_s), 5, 6)
    bones = _blend_fingers(shapes.bones[rows], *between_keys(moments_s[:, None] + lags_s))
    # In quick spelling the fingers never quite arrive.
    blur = (rng.uniform(-0.3, 0.3, scenes[-1] + 1).clip(0).astype(np.float32)[scene])[
        1:-1, None, None, None, None
    ]
    bones[1:-1] += (bones[:-2] + bones[2:] - 2 * bones[1:-1]) * blur
    sway = Rotation.from_rotvec(0.07 * _wander(rng, len(moments_s), 3, 12)).as_matrix()
    view = (_cameras(scenes[-1] + 1, depth, rng)[scene] @ sway).astype(np.float32)
    points = np.full((len(moments_s), 2, 21, 3), np.nan, np.float32)
    wrists = mixed(shapes.wrists[rows])
    for slot in range(bones.shape[1]):
        quaternions = (
            Rotation.from_euler("xyz", turns) * Rotation.from_quat(shapes.turns[rows, slot])
        ).as_quat()
        # A quaternion and its negative are one turn; neighbours must agree, to go the short way round.
        quaternions[1:] *= np.cumprod(np.copysign(1, (quaternions[1:] * quaternions[:-1]).sum(axis=1)))[
            :, None
        ]
        turn = view @ Rotation.from_quat(mixed(quaternions)).as_matrix().astype(np.float32)
        points[:, slot] = from_bones(bones[:, slot].transpose(3, 1, 2, 0)) @ turn.swapaxes(1, 2)
        points[:, slot] += wrists[:, slot, None]
    points *= mixed(zooms)[:, None, None, None] / DEEPENING
    if bones.shape[1] == 1:  # such a net sees only where the other hand is
        points[:, 1] = _vectors(mixed(others) - mixed(places))[:, None]
        points[:, 1, :, :2] += 0.1 * _wander(rng, len(moments_s), 2, 8)[:, None]
    drift = _wander(rng, len(moments_s), 2, 16) * rng.uniform(0, 0.2, scenes[-1] + 1)[scene, None]
    wrist = _vectors(mixed(places) + drift @ [1, 1j])
    labels = _labels(moments_s, before, share, times_s, doing, on_the_way)
    points = _as_tracked(points, wrist, scene, labels == ABSENT, rng)
    return Footage(points * np.array([1, 1, depth], np.float32), labels, scene)


def _vectors(places: np.ndarray) -> Floats:
    return np.stack([places.real, places.imag, 0 * places.real], axis=1).astype(np.float32)


def _wander(rng: np.random.Generator, count: int, width: int, period: int) -> Floats:
    """Smooth noise of unit size, which forgets itself in `period` steps."""
    knots = normal(rng, count // period + 2, width)
    share = np.linspace(0, 1, period, endpoint=False, dtype=np.float32)[:, None]
    return (knots[:-1, None] + np.diff(knots, axis=0)[:, None] * share).reshape(-1, width)[:count]


def _blend_fingers(bones: Floats, before: NDArray[np.intp], share: Floats) -> Floats:
    """(moments, hands, 5, 4, 3). Bones keep their length on the way."""
    start, end = (bones[keys, :, np.arange(5)] for keys in (before, before + 1))
    weight = share[..., None, None, None]
    blend = start + (end - start) * weight

    def lengths(vectors: Floats) -> Floats:
        return np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]

    wanted = lengths(start) * (1 - weight) + lengths(end) * weight
    return (blend * ((wanted + 0.03) / (lengths(blend) + 0.03))).swapaxes(1, 2)


def _cameras(count: int, depth: bool, rng: np.random.Generator) -> Floats:
    """Where each scene's camera stands, and how it distorts."""
    strength = rng.uniform(0.3, 1.3, (count, 1))
    matrices = Rotation.from_rotvec(normal(rng, count, 3) * (0.3, 0.4, 0.16) * strength).as_matrix()
    return matrices * (np.exp(normal(rng, count, 3) * (0.12, 0, 0.35) * strength) * (1, 1, depth))[..., None]


def _labels(
    moments_s: Floats,
    before: NDArray[np.intp],
    share: Floats,
    times_s: Floats,
    doing: NDArray[np.intp],
    on_the_way: NDArray[np.intp],
) -> NDArray[np.intp]:
    way = on_the_way[before + 1]
    nearest = doing[before + (share > 0.5)]
    labels = np.where((way == BETWEEN) & (abs(share - 0.5) > 0.5 - HELD_SHARE), nearest, way)
    # However quick the spelling, each letter has a moment, and so has each change.
    changes = np.flatnonzero(on_the_way[1:] == BETWEEN)
    for at_s, label in (
        (times_s[changes + 1], doing[changes + 1]),
        ((times_s[changes] + times_s[changes + 1]) / 2, BETWEEN),
    ):
        labels[np.minimum(np.rint(at_s / STEP_S).astype(np.intp), len(moments_s) - 1)] = label
    return np.where(way == ABSENT, ABSENT, labels)


def _as_tracked(
    points: Floats,
    wrist: Floats,
    scene: NDArray[np.intp],
    absent: NDArray[np.bool_],
    rng: np.random.Generator,
) -> Floats:
    """With jitter, shapes that are not read afresh, slips, and frames that a slow camera never took."""
    count, steps = len(points), np.arange(len(points))

    def by_scene(low: float, high: float) -> Floats:
        return rng.uniform(low, high, scene[-1] + 1).astype(np.float32)[scene]

    jitter = (by_scene(0.05, 1) ** 2 * 0.03)[:, None, None, None]
    points += (normal(rng, count, 1, 21, 3) + normal(rng, count, 1, 1, 3)) * jitter
    points *= np.exp(normal(rng, count, 1, 1, 3) * jitter * (1, 1, 4))
    slips = np.flatnonzero(rng.random(count) < by_scene(-0.02, 0.02))
    points[slips, 0] += (points[rng.integers(count, size=len(slips)), 0] - points[slips, 0]) * 0.6
    edge = absent | np.roll(absent, 1) | np.roll(absent, -1)
    points = points[np.maximum.accumulate(steps * (edge | (rng.random(count) < by_scene(0.6, 1.6))))]
    points += wrist[:, None, None]
    taken = np.flatnonzero(edge | (rng.random(count) < by_scene(0.45, 2)))
    position = np.interp(steps, taken, np.arange(len(taken)))
    first = position.astype(np.intp)
    start, end = points[taken[first]], points[taken[np.minimum(first + 1, len(taken) - 1)]]
    blend = start + (end - start) * (position - first).astype(np.float32)[:, None, None, None]
    points = np.where(np.isnan(blend), start, blend)
    points[absent] = np.nan
    return points
