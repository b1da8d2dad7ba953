"""From readings of held-out clips to the confidence that a moving sign must reach."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ishara.packs.pack import Pack
from ishara.packs.spotting import Spotting
from ishara.readers.reading import Reading
from ishara_train.sample import Sample
from ishara_train.tasks.thresholds import MIN_READINGS, lowest_safe_level
from ishara_train.tasks.words.clips import uses_face

LEVELS = np.arange(50, 96, 5) / 100
MAX_WRONG_SHARE = 0.03  # of signs given as another sign
MAX_UNKNOWN_SHARE = 0.05  # of other movements given as a sign


def calibrate_spotting(
    readings: Sequence[Reading], truths: Sequence[str], samples: Sequence[Sample], base: Pack | None = None
) -> Spotting:
    """The lowest level that keeps both kinds of mistake rare. `samples` are the training samples."""
    face = uses_face(samples, base)
    inherited = base.manifest.spotting if base else None
    floor = inherited.min_confidence if inherited else LEVELS[0]
    if len(readings) < MIN_READINGS:
        return inherited or Spotting(face=face)
    levels = np.unique(np.maximum(LEVELS, floor))
    level = lowest_safe_level(levels, readings, truths, MAX_WRONG_SHARE, MAX_UNKNOWN_SHARE)
    return replace(inherited or Spotting(face=face), min_confidence=level)
