"""What the decoder hands to the dialogue."""

import math
from dataclasses import dataclass

from ishara.core.events import Sign


@dataclass(frozen=True, slots=True)
class Guess:
    """One word."""

    text: str
    word_sign: str = ""  # its label, where it is not spelled


@dataclass(frozen=True, slots=True)
class Hypothesis:
    shown: tuple[Guess, ...] = ()  # the best reading so far, which may yet prove to be no signing
    meant: tuple[Guess, ...] = ()  # what would be said if the signer stopped here
    offers: tuple[Guess, ...] = ()  # for the last word: other readings, then completions
    in_doubt: bool = False  # the first offer is about as likely
    awaits_choice: bool = False  # a word sign or a number was unclear, and is said only if chosen
    held: str = ""  # the sign that the hand is in, as written
    held_progress: float = 0.0  # how sure that is
    signed_s: float = -math.inf  # when the hand last showed one of the signs
    signs: int = 0  # in `shown`

    @property
    def is_open(self) -> bool:
        return bool(self.shown or self.offers)


@dataclass(frozen=True, slots=True)
class Utterance:
    """A word that has ended."""

    text: str
    spoken: str  # as the voice should get it
    voice: str
    signs: tuple[Sign, ...]
    spelled: bool = True

    @property
    def label(self) -> str:
        """Of a word sign."""
        return self.signs[0].label if self.signs and not self.spelled else ""
