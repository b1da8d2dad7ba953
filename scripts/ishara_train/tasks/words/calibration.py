"""From readings of held-out clips to the confidence that a moving sign must reach."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ishara.core.events import Sign
from ishara.dialogue.conversation import Conversation
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.packs.spotting import Spotting
from ishara.readers.features.paths import FaceUse
from ishara.readers.reading import Reading
from ishara.settings import Settings
from ishara_train.architectures import MANY_SIGNS
from ishara_train.measuring.streams import play
from ishara_train.sample import Sample, at_most
from ishara_train.tasks.thresholds import MIN_READINGS, lowest_safe_level

LEVELS = np.arange(20, 96, 5) / 100
MANY_NON_SIGNS = 500  # fewer cannot vouch for a level below a half
MAX_PLAYED = 600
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


def calibrate_in_streams(spotting: Spotting, rounds: Sequence[tuple[Pack, Sequence[Sample]]]) -> Spotting:
    """A stream reads a sign many times over, and so is surer of its mistakes than one look at a cut clip.

    Each round's pack plays its held-out clips through the device's conversation, speaking whatever it finds.
    """
    lenient = replace(spotting, sure_confidence=float(LEVELS[0]))
    readings, truths = [], []
    for pack, held in rounds:
        trying = Pack(replace(pack.manifest, spotting=lenient), pack.files)
        signs, unknown = [each for each in held if each.label != NONE], [each for each in held if each.other]
        if len(signs) < MIN_READINGS or len({each.other for each in unknown}) < MANY_SIGNS:
            return spotting  # a few kinds of unknown sign cannot vouch for the rest
        for sample in (*at_most(MAX_PLAYED, signs), *at_most(MAX_PLAYED, unknown)):
            events = play(Conversation([trying], Settings()), sample.observations).events
            given = [event for event in events if isinstance(event, Sign)]
            worst = max(given, key=lambda sign: (sign.label != sample.label, sign.confidence), default=None)
            label, confidence = (worst.label, worst.confidence) if worst else (sample.label, 0.0)
            readings.append(Reading((label,), np.ones(1), confidence, accepted=True))
            truths.append(sample.label)
    if not readings:
        return spotting
    levels = LEVELS[spotting.min_confidence <= LEVELS]
    return replace(
        spotting,
        sure_confidence=lowest_safe_level(levels, readings, truths, MAX_WRONG_SHARE, MAX_UNKNOWN_SHARE),
    )
