"""The ways to read a row of signs: as a listed word, as a site's code, or letter by letter."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ishara.decoder.patterns import Pattern
from ishara.decoder.wordlist import WordList
from ishara.spelling.options import Option

BEAM = 24  # keeps the work linear in the length of the word
# Letters and digits keep apart, but for a short prefix as in B12 or BA249.
CODE_LETTERS = 2
CODE_COST, MIXING_COST = 0.3, 2.0
TWINS_AS_NUMBER_COST = 0.35  # however many there are, so that VOO offers 200 first

Rows = Sequence[Sequence[Option]]  # each sign's options, the cheapest first


class Path(NamedTuple):
    """One option for each sign so far."""

    cost: float = 0.0
    key: str = ""
    letters: tuple[str, ...] = ()
    corrected: bool = False
    offer_only: bool = False

    def then(self, option: Option, extra_cost: float) -> "Path":
        return Path(
            self.cost + option.cost + extra_cost,
            self.key + option.key,
            (*self.letters, option.letter),
            self.corrected or option.runner_up,
            self.offer_only or option.offer_only,
        )


def _mixing_cost(path: Path, option: Option) -> float:
    is_digit = option.letter.isdigit()
    if not path.letters or path.letters[-1].isdigit() == is_digit:
        return 0.0
    return CODE_COST if is_digit and len(path.letters) <= CODE_LETTERS else MIXING_COST


def _search(
    rows: Rows,
    allowed: Callable[[Path], bool] = lambda path: True,
    step_cost: Callable[[Path, Option], float] = lambda path, option: 0.0,
) -> list[Path]:
    paths = [Path()]
    for options in rows:
        longer: dict[str, Path] = {}
        steps = (path.then(option, step_cost(path, option)) for path in paths for option in options)
        for path in sorted(steps, key=lambda path: (path.offer_only, path.cost)):
            if len(longer) < BEAM and path.key not in longer and allowed(path):
                longer[path.key] = path
        paths = list(longer.values())
    return paths


def listed_beginnings(rows: Rows, words: WordList) -> list[Path]:
    """The paths that spell a word of the list, or the start of one."""
    return _search(rows, lambda path: path.letters[0] != "" and words.has_prefix(path.key))


def codes(rows: Rows, patterns: Sequence[Pattern]) -> Iterator[Path]:
    for pattern in patterns:
        if len(pattern.text) == len(rows):
            fitting = [
                [option for option in options if option.letter and pattern.allows(position, option.letter)][
                    :1
                ]
                for position, options in enumerate(rows)
            ]
            yield from _search(fitting)


def as_spelled(rows: Rows) -> list[Path]:
    """Each sign stays as given, unless it may as well be a digit for a letter, or a letter for a digit."""
    narrowed = []
    for given, *others in rows:
        across = [
            other
            for other in others
            if other.letter and other.letter.isdigit() != given.letter.isdigit() and not other.offer_only
        ]
        narrowed.append([given, *across[:1]])
    # The beam may lose the signs just as they were given, which must always remain.
    given_only = _search([options[:1] for options in rows], step_cost=_mixing_cost)
    return _search(narrowed, step_cost=_mixing_cost) + given_only


def number(rows: Rows) -> Iterator[Path]:
    """Where every sign is a digit or a digit's twin. One plain digit among them makes it the likeliest."""
    shapes = [[option for option in options if not option.runner_up] for options in rows]
    digits = [
        next((option.letter for option in options if option.letter.isdigit()), "") for options in shapes
    ]
    if all(digits):
        plain = any(len(options) == 1 for options in shapes)
        yield Path(0.0 if plain else TWINS_AS_NUMBER_COST, "".join(digits), tuple(digits))
