"""From readings of held-out clips to the confidence that a moving sign must reach."""

from collections.abc import Sequence

import numpy as np

from ishara.packs.pack import Pack
from ishara.packs.spotting import Spotting
from ishara.readers.reading import Reading
from ishara_train.sample import Sample
from ishara_train.tasks.words.clips import uses_face

LEVELS = np.arange(50, 96, 5) / 100
MAX_WRONG_SHARE = 0.03  # of signs given as another sign
MAX_UNKNOWN_SHARE = 0.05  # of other movements given as a sign
FEWEST_READINGS = 30


def calibrate_spotting(
    readings: Sequence[Reading], truths: Sequence[str], samples: Sequence[Sample], base: Pack | None = None
) -> Spotting:
    """The lowest level that keeps both kinds of mistake rare. `samples` are the training samples."""
    face = uses_face(samples, base)
    inherited = base.manifest.spotting if base else None
    floor = inherited.min_confidence if inherited else LEVELS[0]
    if len(readings) < FEWEST_READINGS:
        return inherited or Spotting(face=face)
    confidence = np.array([reading.confidence for reading in readings])
    known = np.array([truth in reading.labels for reading, truth in zip(readings, truths, strict=True)])
    wrong = np.array([reading.label != truth for reading, truth in zip(readings, truths, strict=True)])
    for level in LEVELS[floor <= LEVELS]:
        mistakes = wrong & (confidence >= level)
        if (
            mistakes[known].sum() <= MAX_WRONG_SHARE * known.sum()
            and mistakes[~known].sum() <= MAX_UNKNOWN_SHARE * (~known).sum()
        ):
            return Spotting(min_confidence=float(level), face=face)
    return Spotting(min_confidence=float(max(floor, LEVELS[-1])), face=face)
