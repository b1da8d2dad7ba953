"""How much confidence a sign needs."""

from collections.abc import Sequence

import numpy as np

from ishara.core.observation import Floats
from ishara.packs.manifest import NONE
from ishara.readers.reading import Reading

MIN_READINGS = 30  # fewer say nothing about a share of a few percent


def lowest_safe_level(
    levels: Floats,
    readings: Sequence[Reading],
    truths: Sequence[str],
    most_wrong: float,
    most_non_signs: float,
) -> float:
    """The lowest level at which few signs are given wrongly and few non-signs accepted; else the highest."""
    accepted = np.array([reading.confidence for reading in readings])[:, None] >= levels
    is_sign = np.array(truths) != NONE
    wrong = np.array([reading.label for reading in readings]) != np.array(truths)
    safe = accepted[is_sign & wrong].sum(axis=0) <= most_wrong * is_sign.sum()
    if (~is_sign).sum() >= MIN_READINGS:
        safe &= accepted[~is_sign].mean(axis=0) <= most_non_signs
    return float(levels[safe.argmax() if safe.any() else -1])
