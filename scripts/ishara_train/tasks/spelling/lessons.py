"""Footage as a spelling net's examples."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ishara.core.observation import Floats
from ishara.packs.manifest import NetSpec
from ishara.readers.features.spelling import spelling_features
from ishara.readers.moments import LOOK_AHEAD, NO_POINTS, STEP_S, WINDOW
from ishara_train.tasks.spelling.animation import ABSENT, NOT_SPELLING
from ishara_train.tasks.spelling.footage import film
from ishara_train.tasks.spelling.repertoire import Repertoire
from ishara_train.tasks.teaching import Examples

SCORED_STEPS = 128  # of one example
STEPS = SCORED_STEPS + WINDOW - 1
CHUNK = 1024  # so many moments stay in the processor's cache


def features_of(points: Floats, spec: NetSpec) -> Floats:
    """With no hand before and after, so that a net gives logits for exactly these moments."""
    padded = np.concatenate([[NO_POINTS] * (WINDOW - LOOK_AHEAD), points, [NO_POINTS] * LOOK_AHEAD])
    starts = range(0, len(padded) - 1, CHUNK)
    return np.concatenate(
        [spelling_features(padded[start : start + CHUNK + 1], spec.hands, spec.depth) for start in starts]
    )


def feature_count(spec: NetSpec) -> int:
    return features_of(NO_POINTS[None], spec).shape[1]


def take(repertoire: Repertoire, rng: np.random.Generator, count: int) -> Examples:
    moments = count * SCORED_STEPS
    footage = film(repertoire, moments * STEP_S, rng)
    features = features_of(footage.points[:moments], repertoire.spec)
    doing = np.where(footage.doing == ABSENT, NOT_SPELLING, footage.doing)[:moments]
    targets = np.eye(len(repertoire.spec.labels), dtype=np.float32)[doing].reshape(count, SCORED_STEPS, -1)
    order = rng.permutation(count)
    return sliding_window_view(features, STEPS, axis=0)[::SCORED_STEPS].swapaxes(1, 2)[order], targets[order]
