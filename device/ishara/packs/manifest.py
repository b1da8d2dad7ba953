"""The contents of `pack.toml`."""

from typing import Literal

import msgspec

from ishara.packs.language import Language
from ishara.packs.spotting import Spotting
from ishara.packs.thresholds import Thresholds

FORMAT = 1
NONE = "none"  # the label of a hand that makes no sign of the pack
PREVIEW_BELOW = 0.9

Role = Literal["letter", "digit", "word", "space", "undo"]


class NetSpec(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    file: str
    sha256: str = ""  # filled in when the pack is written
    input: str  # a versioned kind, such as "pose-1" or "sequence-1"
    labels: tuple[str, ...]  # in the order of the net's logits; may include NONE
    hands: int = 1
    depth: bool = True
    weight: float = 1.0  # its share when several nets read the same sign
    temperature: float = 1.0


class SignSpec(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    label: str
    role: Role = "letter"
    written: tuple[str, ...]  # the letters or word it can stand for, the usual one first
    spoken: str = ""  # where it differs from the written form
    # A typical pose, hands x 21 x [x, y, z]: in palm lengths from the first hand's wrist, y down, as a
    # camera sees a right-handed signer.
    pose: list[list[list[float]]] = []
    # A moving letter (ASL J and Z) is the still sign `shape` carried along this `stroke`.
    shape: str = ""
    stroke: str = ""


class Score(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    top1: float
    samples: int
    unseen_people: bool
    method: str


class Manifest(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    format: int
    name: str
    language: Language
    score: Score | None = None
    credit: tuple[str, ...] = ()  # for the data and weights that it learned from
    thresholds: Thresholds = Thresholds()
    spotting: Spotting | None = None  # present in a pack of moving signs
    nets: tuple[NetSpec, ...]
    signs: tuple[SignSpec, ...]
    trainer_files: tuple[str, ...] = ()  # what the trainer needs to extend the pack; the device ignores them

    @property
    def is_preview(self) -> bool:
        """It has not been shown to read strangers well enough for use without staff at hand."""
        return self.score is None or not self.score.unseen_people or self.score.top1 < PREVIEW_BELOW
