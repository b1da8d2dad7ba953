"""Other forms of a sign that nobody in the data makes, put together from signs that they do make."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import msgspec
import numpy as np
from scipy.spatial.transform import Rotation

from ishara.errors import IsharaError
from ishara.observation import Floats, Hand, Observation
from ishara_train.poses.gathering import gather
from ishara_train.poses.geometry import from_bones, in_palm, transform
from ishara_train.sample import Sample

Finger = Literal["thumb", "index", "middle", "ring", "little"]


class Form(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    hand: str  # the sign that it starts from
    fingers: dict[Finger, str] = {}  # those that are held as in another sign
    tipped_deg: tuple[float, float] = (0, 0)  # forwards from the wrist, at least and at most


def _make(form: Form, samples: Sequence[Sample], count: int, rng: np.random.Generator) -> Floats:
    def hands_of(label: str) -> Floats:
        poses = gather([sample for sample in samples if sample.label == label], hands=1, depth=True)
        return poses.points[poses.draw(count, rng), 0]

    bones, back = in_palm(hands_of(form.hand))
    for finger, label in form.fingers.items():
        index = get_args(Finger).index(finger)
        bones[:, index, 1:] = in_palm(hands_of(label))[0][:, index, 1:]
    tips = Rotation.from_rotvec(rng.uniform(*form.tipped_deg, (count, 1)) * [1, 0, 0], degrees=True)
    return (from_bones(transform(back, bones)) @ tips.as_matrix().transpose(0, 2, 1)).astype(np.float32)


def add_forms(samples: Sequence[Sample], forms: Sequence[Form]) -> list[Sample]:
    """Each form becomes one more variant of its sign's samples, made of that same signer's hands.

    So it is learned from but never scored, and is held out with its signer.
    """
    rng = np.random.default_rng(0)
    result = list(samples)
    rows_of = defaultdict(list)
    for row, sample in enumerate(samples):
        if sample.has_hand:
            rows_of[sample.signer].append(row)
    for form in forms:
        needed = {form.label, form.hand, *form.fingers.values()}
        able = [rows for rows in rows_of.values() if needed <= {samples[row].label for row in rows}]
        if not able:
            raise IsharaError(f"A form of {form.label} needs one signer's {', '.join(sorted(needed))}.")
        for rows in able:
            own = [row for row in rows if samples[row].label == form.label]
            for row, points in zip(
                own, _make(form, [samples[row] for row in rows], len(own), rng), strict=True
            ):
                variant = Observation(0.0, 1, 1, (Hand(0, points),))
                result[row] = replace(result[row], variants=(*result[row].variants, variant))
    return result
