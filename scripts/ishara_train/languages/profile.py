"""What the trainer knows of one sign language."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ishara.packs.language import Language
from ishara.packs.manifest import SignSpec


@dataclass(frozen=True, eq=False)
class Profile:
    language: Language
    word: str  # a regular expression for a word of its script, in lower case
    # By label in lower case. Other labels stand for themselves.
    signs: Mapping[str, SignSpec] = field(default_factory=dict)
    # Signs that no net needs to learn: each comes with the letter that is its `shape`.
    companions: tuple[SignSpec, ...] = ()


def letter(written: str, spoken: str = "") -> SignSpec:
    """`written` holds every letter that the sign stands for, between slashes."""
    letters = tuple(written.split("/"))
    return SignSpec(label=letters[0], written=letters, spoken=spoken)
