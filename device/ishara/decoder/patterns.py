"""The shapes of a site's codes, such as `@##` for the gate B12."""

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

    def allows(self, position: int, letter: str) -> bool:
        wanted = self.text[position]
        if wanted in (ANY_LETTER, ANY_DIGIT):
            return letter.isdigit() == (wanted == ANY_DIGIT)
        return letter.upper() == wanted.upper()
