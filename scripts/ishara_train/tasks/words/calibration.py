"""From readings of held-out clips to the confidence that a moving sign must reach."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.packs.spotting import Spotting
from ishara.readers.features.paths import FaceUse
from ishara.readers.reading import Reading
from ishara_train.tasks.thresholds import MIN_READINGS, lowest_safe_level

LEVELS = np.arange(20, 96, 5) / 100
MANY_NON_SIGNS = 500  # fewer cannot vouch for a level below a half
MAX_WRONG_SHARE = 0.03  # of signs given as another sign
MAX_UNKNOWN_SHARE = 0.05  # of other movements given as a sign


def first_spotting(face_use: FaceUse, base: Pack | None) -> Spotting:
    """Before anything is measured."""
    inherited = base.manifest.spotting if base else None
    return inherited or Spotting(face=face_use != "none", face_is_unit=face_use != "origin")


def calibrate_spotting(
    spotting: Spotting, readings: Sequence[Reading], truths: Sequence[str], extending: bool
) -> Spotting:
    """The lowest level that keeps both kinds of mistake rare, on clips that hold one sign each."""
    if len(readings) < MIN_READINGS:
        return spotting
    floor = (
        spotting.min_confidence if extending else LEVELS[0] if truths.count(NONE) >= MANY_NON_SIGNS else 0.5
    )
    levels = np.unique(np.maximum(LEVELS, floor))
    level = lowest_safe_level(levels, readings, truths, MAX_WRONG_SHARE, MAX_UNKNOWN_SHARE)
    return replace(spotting, min_confidence=level)
