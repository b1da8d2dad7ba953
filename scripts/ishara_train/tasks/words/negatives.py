"""Near misses made from real signs, so that a net can say "no sign" without ever being shown one.

A sign is a hand shape, a direction of the palm, a place and a movement. Change one of them enough, and it
is another word: ASL "please" with a fist is "sorry".
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ishara.core.observation import FINGERS, MIDDLE_KNUCKLE, TIPS, WRIST, Floats
from ishara.readers.features.sequence import Movements, cross, lengths, mean_while_present, palm_lengths
from ishara_train.tasks.words.augmentation import Rng, normal, turns, uniform

Changed = NDArray[np.bool_]
Way = Callable[[Rng, Movements, Movements], Changed]

OTHER_SHAPE_PALMS = 0.6  # a fingertip that moves this far makes another hand shape
MOVING_PALMS = 0.45  # a sign whose fingertips stray this far from their mean place is no held pose
TOUCHING_FACE_PALMS = 1.0
OPEN_PALMS = 1.1  # an open upright hand has every fingertip this far above its wrist
# Flat hands and fists are what most signs are made of, so they are the near misses that matter most.
WHOLE_HAND_SHARE = 0.6


def near_misses(rng: Rng, signs: Movements, donors: Movements, ways: Sequence[Way]) -> Changed:
    """Spoils `signs` in place, and says which changed enough. `donors` lend their hand shapes."""
    edges = np.linspace(0, len(signs), len(ways) + 1).astype(int)
    changed = [
        spoil(rng, signs[start:end], donors)
        for spoil, start, end in zip(ways, edges, edges[1:], strict=False)
    ]
    return np.concatenate(changed)


def run_together(rng: Rng, others: Movements, share: float) -> None:
    """Lets a share of the one-handed non-signs pass into another's shape, as letters do in spelling."""
    single = np.flatnonzero(
        (others.present[:, :, 0].min(axis=1) > 0) & (others.present[:, :, 1].max(axis=1) == 0)
    )
    rows = single[rng.random(len(single)) < share]
    own, following = others.points[rows, :, 0], others.points[rng.permutation(single)[: len(rows)], :, 0]
    following = following - following[..., WRIST : WRIST + 1] + own[..., WRIST : WRIST + 1]
    since = np.linspace(0, 1, own.shape[1], dtype=np.float32) - uniform(rng, 0.1, 0.9, len(rows), 1)
    changed = (0.5 + since / uniform(rng, 0.1, 0.5, len(rows), 1)).clip(0, 1)
    others.points[rows, :, 0] = own + changed[..., None, None] * (following - own)


def _palm_frames(hands: Floats) -> tuple[Floats, Floats]:
    """The palm's axes as columns, and the hand in them, in palm lengths from the wrist."""
    hands = hands - hands[..., WRIST : WRIST + 1]
    along = hands[..., MIDDLE_KNUCKLE]
    facing = cross(hands[..., 5], hands[..., 17])
    axes = np.stack([along, cross(facing, along), facing], axis=-1)
    axes /= lengths(axes)[..., None, :] + 1e-6
    sizes = palm_lengths(hands)[..., None, None] + 1e-6
    return axes * sizes, axes.swapaxes(-1, -2) @ hands / sizes


def _other_shape(rng: Rng, signs: Movements, donors: Movements) -> Changed:
    hands, count = signs.points[:, :, 0], len(signs)
    axes, own = _palm_frames(hands)
    # Half keep the donor's change of shape, and half hold one shape throughout.
    steps = np.where(rng.random((count, 1)) < 0.5, np.arange(hands.shape[1]), hands.shape[1] // 2)
    lent = _palm_frames(donors.points[rng.integers(len(donors), size=(count, 1)), steps, 0])[1]
    shapes = lent.copy()
    for finger in FINGERS:
        rows = np.flatnonzero(np.arange(count) >= WHOLE_HAND_SHARE * count)
        shapes[rows, ..., finger[0] : finger[-1] + 1] = lent[
            rng.permutation(count)[rows], ..., finger[0] : finger[-1] + 1
        ]
    hands[:] = hands[..., WRIST : WRIST + 1] + axes @ shapes
    reach, own_reach = lengths(shapes[..., TIPS[1:]]), lengths(own[..., TIPS[1:]])
    return abs(reach - own_reach).mean(axis=1).max(axis=1) > OTHER_SHAPE_PALMS


def _turned(rng: Rng, signs: Movements, donors: Movements) -> Changed:
    hands, count = signs.points[:, :, 0], len(signs)
    axes = normal(rng, 1, count, 1, 3)
    # Not about the hand's own length: learners and trackers both mix up the palm and the back of the hand.
    along = (hands[..., MIDDLE_KNUCKLE] - hands[..., WRIST]).mean(axis=1, keepdims=True)
    axes = cross(axes, along) + 1e-6
    axes *= uniform(rng, 1.6, np.pi, count, 1, 1) / np.linalg.norm(axes, axis=-1, keepdims=True)
    pivots = hands[..., MIDDLE_KNUCKLE : MIDDLE_KNUCKLE + 1]
    hands[:] = pivots + turns(axes) @ (hands - pivots)
    return np.ones(count, bool)


def _elsewhere(rng: Rng, signs: Movements, donors: Movements) -> Changed:
    """Only a sign that touches the face is sure to be tied to its place."""
    count = len(signs)
    nearest = lengths(signs.points[:, :, 0, :2][..., TIPS]).min(axis=(1, 2))
    shift = np.stack([normal(rng, 1.2, count), uniform(rng, 2.5, 4.5, count)], axis=-1)
    signs.points[..., :2, :] += shift[:, None, None, :, None]
    return (nearest < TOUCHING_FACE_PALMS) & (signs.has_face > 0)


def _frozen(rng: Rng, signs: Movements, donors: Movements) -> Changed:
    """A hand that rests on the chin or the chest, or holds a letter."""
    count, steps = signs.present.shape[:2]
    tips = signs.points[..., :2, :][..., TIPS]
    strays = lengths(tips - mean_while_present(tips, signs.present)).max(axis=-1) * signs.present
    moment = np.arange(count), rng.integers(steps, size=count)
    signs.points[:], signs.present[:] = signs.points[moment][:, None], signs.present[moment][:, None]
    return (np.quantile(strays[:, :, 0], 0.8, axis=1) > MOVING_PALMS) & (signs.present[:, 0, 0] > 0)


def _gesturing(rng: Rng, signs: Movements, donors: Movements) -> Changed:
    """As people talk: the sign's hand, slacker and turned, drifts and beats, often with the other."""
    count, steps = signs.present.shape[:2]
    held = signs[np.arange(count)]
    moves = _frozen(rng, held, donors)
    axes, own = _palm_frames(held.points[:, :, 0])
    lent = _palm_frames(donors.points[rng.integers(len(donors), size=(count, 1)), [[steps // 2]], 0])[1]
    shapes = own + (lent - own) * uniform(rng, 0, 0.5, count, 1, 1, 1)
    path, turn = (_wander(rng, count, steps) for _ in range(2))
    hands = turns(normal(rng, 0.6, count, 1, 3) + 0.3 * turn) @ axes @ shapes
    start = held.points[:, :, 0, :, WRIST] + normal(rng, 1, count, 1, 3) + (0, 1, 0)
    signs.points[:, :, 0] = (
        hands + ((start + path * uniform(rng, 0, 1.2, count, 1, 1)) * (1, 1, 0))[..., None]
    )
    other = signs.points[:, :, 0] * np.array([[-1], [1], [1]], np.float32)
    other[:, :, 0] += uniform(rng, 0.5, 5, count, 1, 1) + 2 * start[..., :1]
    signs.points[:, :, 1] = np.where(rng.random((count, 1, 1, 1)) < 0.5, other, other[:, :1])
    signs.present[:] = 1
    signs.present[:, :, 1] = rng.random((count, 1)) < 0.4
    return moves


def _waving(rng: Rng, signs: Movements, donors: Movements) -> Changed:
    """Everybody waves an open hand, so that must not be enough for a sign, whatever some signers do."""
    count, steps = signs.present.shape[:2]
    _frozen(rng, signs, donors)
    hands = signs.points[:, :, 0]
    wrists = hands[..., WRIST : WRIST + 1].copy()
    is_open = (wrists - hands)[:, 0, 1, list(TIPS[1:])].min(axis=1) > OPEN_PALMS * palm_lengths(hands[:, 0])
    progress = np.linspace(0, 1, steps, dtype=np.float32)
    swing = np.sin(uniform(rng, 4, 30, count, 1) * progress + uniform(rng, 0, 7, count, 1))[..., None]
    turn = normal(rng, (0.15, 0.3, 0), count, 1, 3) + uniform(rng, 0, 0.5, count, 1, 1) * (0, 0, 1)
    shift = uniform(rng, 0, 0.8, count, 1, 1) * (1, 0, 0) * swing + normal(rng, (0.7, 0.7, 0), count, 1, 3)
    hands[:] = wrists + shift[..., None] + turns(turn * swing) @ (hands - wrists)
    return is_open & (signs.present[:, 0, 0] > 0)


def _passing(rng: Rng, signs: Movements, donors: Movements) -> Changed:
    """From the end of one sign to the beginning of the next, as a stretch of a sentence may be."""
    count, steps = signs.present.shape[:2]
    clips, following = np.arange(count)[:, None], rng.integers(len(donors), size=(count, 1))
    since = np.linspace(0, 1, steps, dtype=np.float32) - uniform(rng, 0.3, 0.7, count, 1)
    pace = uniform(rng, 0.2, 0.5, count, 1)
    ending, beginning = (
        np.rint((start + pace * since).clip(0, 1) * (steps - 1)).astype(np.intp) for start in (0.92, 0.08)
    )
    share = (0.5 + since / uniform(rng, 0.2, 0.6, count, 1)).clip(0, 1)[..., None]
    before, after = signs.present[clips, ending], donors.present[following, beginning]
    blend = np.where(before * after > 0, share, after)[..., None, None]
    signs.points[:] = (1 - blend) * signs.points[clips, ending] + blend * donors.points[following, beginning]
    signs.present[:] = np.where(share < 0.5, before, after)
    return signs.present.max(axis=(1, 2)) > 0


def _wander(rng: Rng, count: int, steps: int) -> Floats:
    """(count, steps, 3): smooth noise, from one slow drift to a few beats."""
    progress = np.linspace(0, 1, steps, dtype=np.float32)[:, None, None]
    waves = np.sin(
        uniform(rng, 1, 4, count, 1, 3, 3) * (1, 2, 4) * progress + uniform(rng, 0, 7, count, 1, 3, 3)
    )
    return (waves * normal(rng, (0.8, 0.4, 0.2), count, 1, 3, 3)).sum(axis=-1)


OTHER_SIGNS = (*[_other_shape] * 3, _turned, _elsewhere, _frozen, *[_gesturing] * 2, *[_waving] * 4)
GESTURES = (_frozen, *[_gesturing] * 3, _waving, *[_passing] * 3)  # where the data has other signs enough
