"""Telling still signs from moving ones."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ishara.core.observation import palm_length_px
from ishara.hands.attention import choose_hands
from ishara.packs.manifest import NONE
from ishara_train.sample import Sample

MOVING_PALMS = 0.3  # a held hand drifts less than this
MOVING_SHARE = 0.25  # of the signs; an alphabet has fewer that move
SAMPLES_A_SIGN = 30


def travel_palms(sample: Sample) -> float:
    """How far the leading hand's points range in the middle of a clip, apart from raising and lowering."""
    points = [each.points_px(choose_hands(each, 1)[0]) for each in sample.observations if each.hands]
    middle = np.array(points[len(points) // 5 : len(points) - len(points) // 5])
    if len(middle) < 3:
        return 0.0
    low, high = np.percentile(middle[..., :2], [10, 90], axis=0)
    palm_px = max(float(np.percentile([palm_length_px(each) for each in middle], 80)), 1e-6)
    return float(np.sort(np.hypot(*(high - low).T))[-5:].mean()) / palm_px


def moving_labels(samples: Sequence[Sample]) -> list[str]:
    by_label = defaultdict(list)
    for sample in samples:
        if sample.label != NONE:
            by_label[sample.label].append(sample)
    moving = []
    for label, own in sorted(by_label.items()):
        spread = own[:: max(1, len(own) // SAMPLES_A_SIGN)]
        votes = [travel_palms(each) > MOVING_PALMS if each.moving is None else each.moving for each in spread]
        if sum(votes) > len(votes) / 2:
            moving.append(label)
    return moving


def is_moving(samples: Sequence[Sample]) -> bool:
    signs = {sample.label for sample in samples} - {NONE}
    return len(moving_labels(samples)) > MOVING_SHARE * len(signs)
