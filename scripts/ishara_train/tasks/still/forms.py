"""Other forms of a sign that nobody in the data makes, put together from hands that are in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import msgspec
import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.observation import FINGERS, MIDDLE_KNUCKLE, Floats, Hand, Observation
from ishara_train.sample import Sample
from ishara_train.tasks.still.gathering import gather
from ishara_train.tasks.still.geometry import from_bones, in_palm, transform

Finger = Literal["thumb", "index", "middle", "ring", "little"]


class Form(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    hand: str  # the label whose hands it starts from
    fingers: dict[Finger, str] = {}  # those that are held as under another label
    # Only hands that dangle from a bent wrist. The tracker distorts these, so turning others will not do.
    dangling: bool = False


def _dangles(hands: Floats) -> np.ndarray:
    knuckle, tip = hands[:, MIDDLE_KNUCKLE], hands[:, FINGERS[2][-1]]
    return (knuckle[:, 2] < -0.4) & (tip[:, 1] - knuckle[:, 1] > 1)


def _make(form: Form, samples: Sequence[Sample], count: int, rng: np.random.Generator) -> Floats:
    def hands_of(label: str) -> Floats:
        poses = gather([sample for sample in samples if sample.label == label], hands=1, depth=True)
        if form.dangling:
            poses = poses[_dangles(poses.points[:, 0])]
        if not len(poses):
            raise IsharaError(f"The data has no '{label}' to make a form of '{form.label}' from.")
        return poses.points[poses.draw(count, rng), 0]

    bones, back = in_palm(hands_of(form.hand))
    for finger, label in form.fingers.items():
        index = get_args(Finger).index(finger)
        bones[:, index, 1:] = in_palm(hands_of(label))[0][:, index, 1:]
    return from_bones(transform(back, bones))


def add_forms(samples: Sequence[Sample], forms: Sequence[Form]) -> list[Sample]:
    """Each form becomes one more variant of its sign's samples, so it is learned from but never scored."""
    rng = np.random.default_rng(0)
    result = list(samples)
    for form in forms:
        rows = [row for row, sample in enumerate(samples) if sample.label == form.label]
        for row, points in zip(rows, _make(form, samples, len(rows), rng), strict=True):
            variant = Observation(0.0, 1, 1, (Hand(0, points),))
            result[row] = replace(result[row], variants=(*result[row].variants, variant))
    return result
