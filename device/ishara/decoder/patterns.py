"""The shapes of numbers and codes, such as `@##` for B12, and the words that they follow."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ishara.core.errors import IsharaError

ANY_LETTER, ANY_DIGIT = "@", "#"
SEPARATORS = ":.-/"  # written, but not signed
# Where twins allow both, as for 26 and V6, a plain number is the likelier, and all the more with no word
# before it. What the site lists is likelier still.
NUMBER_WEIGHT, SITE_WEIGHT = 2, 30
DOUBLED_CHANCE = 0.05  # under a tenth, since a hand that settles on a digit looks like one that repeats it
LONGEST_NUMBER = 4  # among the shapes that need no word before them

_SHAPES_AFTER = {
    "": "# ## ### #### @# @## @@### @@####",
    "GATE": "# ## @# @## ##@",
    "PLATFORM TRACK STAND BAY": "# ## #@ ##@",
    "TERMINAL": "# @ #@",
    "SEAT": "#@ ##@ ##",
    "ROW CAR COACH DOOR EXIT LEVEL ZONE": "# ## @",
    "BUS TRAIN LINE ROOM NUMBER": "# ## ### ####",
    "FLIGHT": "@@ ### #### @@## @@### @@####",
    "TIME AT LEAVE LEAVES ARRIVE ARRIVES DEPARTS": "# #:## ##:##",
}
USUAL_PATTERNS = (
    *(
        f"{cue} {shape}".strip()
        for cues, shapes in _SHAPES_AFTER.items()
        for cue, shape in itertools.product(cues.split(" "), shapes.split())
    ),
    *(f"FLIGHT @@ {ANY_DIGIT * digits}" for digits in (1, 2, 3, 4)),
)


@dataclass(frozen=True)
class CodeShape:
    """Of one word."""

    text: str
    weight: float = 1.0

    @cached_property
    def signs(self) -> str:
        return "".join(char for char in self.text if char not in SEPARATORS)

    def share_beginning(self, key: str, letter_count: int) -> float:
        """The chance that a word of this shape begins with `key`."""
        if len(key) > len(self.signs) or (":" in self.text and not self._may_be_time(key)):
            return 0.0
        share = 1.0
        for wanted, char, before in zip(self.signs, key, f" {key}", strict=False):
            if wanted == ANY_DIGIT:
                share *= char.isdecimal() and self._digit_chance(int(char), before)
            else:
                share *= (not char.isdecimal()) / letter_count if wanted == ANY_LETTER else char == wanted
        return share

    def fits(self, key: str) -> bool:
        return len(key) == len(self.signs) and self.share_beginning(key, 1) > 0

    def write(self, letters: str) -> str:
        if len(letters) != len(self.signs):
            return letters
        rest = iter(letters)
        return "".join(char if char in SEPARATORS else next(rest) for char in self.text)

    def _may_be_time(self, key: str) -> bool:
        hours, _, minutes = self.write(key.ljust(len(self.signs), "0")).partition(":")
        return not (hours + minutes).isdecimal() or (int(hours) <= 24 and int(minutes) < 60)

    def _digit_chance(self, digit: int, before: str) -> float:
        if before.isdecimal():
            return DOUBLED_CHANCE if digit == int(before) else 0.1
        # Benford's law: more gates begin with 1 than with 9. Only a time often begins with 0.
        rare_zero = len(self.signs) > 1 and ":" not in self.text
        return math.log10(1 + 1 / digit) if digit else 0.003 if rare_zero else 0.1


class Patterns:
    def __init__(self, site_patterns: Iterable[str]) -> None:
        """The site's are added to the usual ones."""
        weights = dict.fromkeys(USUAL_PATTERNS, 1) | dict.fromkeys(site_patterns, SITE_WEIGHT)
        self._after: dict[tuple[CodeShape, ...], list[CodeShape]] = {}
        for text, weight in weights.items():
            *cues, last = _checked(text)
            is_number = set(last) <= {ANY_DIGIT, ":"}
            shape = CodeShape(
                last, weight * (NUMBER_WEIGHT if is_number else 1 if cues else 1 / NUMBER_WEIGHT)
            )
            self._after.setdefault(tuple(map(CodeShape, cues)), []).append(shape)
        self.anywhere = tuple(self._after.pop(()))
        self.longest_cue = max(map(len, self._after))

    def after(self, keys: Sequence[str]) -> tuple[CodeShape, ...]:
        """The shapes that these words, the last ones signed, lead one to expect."""
        return tuple(
            shape
            for cues, shapes in self._after.items()
            if len(cues) <= len(keys) and all(map(CodeShape.fits, cues, keys[-len(cues) :]))
            for shape in shapes
        )


def _checked(pattern: str) -> list[str]:
    words = pattern.upper().split()
    bare = [word.translate(str.maketrans(ANY_LETTER + ANY_DIGIT, "A1", SEPARATORS)) for word in words]
    if not words or not all(word.isalnum() for word in bare):
        raise IsharaError(
            f"Cannot use the pattern {pattern!r}: write {ANY_LETTER} for any letter, {ANY_DIGIT} for any "
            f'digit, the letter or digit itself, or one of {SEPARATORS}, as in "@##", "##:##" or "PIER #".'
        )
    return words


def chance_beginning(shapes: Sequence[CodeShape], key: str, letter_count: int) -> dict[CodeShape, float]:
    """For each shape that `key` can begin, the chance of both."""
    total = sum(shape.weight for shape in shapes)
    chances = {shape: shape.weight * shape.share_beginning(key, letter_count) / total for shape in shapes}
    return {shape: chance for shape, chance in chances.items() if chance}
