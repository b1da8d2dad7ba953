"""The shapes of a site's codes, such as `@##` for the gate B12."""

import string
from dataclasses import dataclass

from ishara.core.errors import IsharaError

ANY_LETTER, ANY_DIGIT = "@", "#"


@dataclass(frozen=True, slots=True)
class Pattern:
    """One character for each sign."""

    text: str

    def __post_init__(self) -> None:
        if not self.text.replace(ANY_LETTER, "A").replace(ANY_DIGIT, "1").isalnum():
            raise IsharaError(
                f"Cannot use the pattern {self.text!r}: write {ANY_LETTER} for any letter, {ANY_DIGIT} for"
                ' any digit, or the letter or digit itself, as in "@##" or "BA###".'
            )

    def share_beginning(self, key: str, letter_count: int) -> float:
        """The chance that a code of this shape begins with `key`."""
        share = float(len(key) <= len(self.text))
        for wanted, char in zip(self.text, key, strict=False):
            if wanted not in (ANY_LETTER, ANY_DIGIT):
                share *= char == wanted.upper()
            else:
                share *= (char.isdigit() == (wanted == ANY_DIGIT)) / choices_like(char, letter_count)
        return share


def choices_like(char: str, letter_count: int) -> int:
    return len(string.digits) if char.isdigit() else letter_count
