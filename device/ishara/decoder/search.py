"""The beam search. Every score is in nats against the path on which nobody signs, which stays at 0.

A path is in one of three states: between words, holding a sign, or between two signs of a word.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ishara.core.observation import Floats
from ishara.decoder.alphabet import Alphabet, Letter
from ishara.decoder.lexicon import Lexicon, Spelling
from ishara.packs.decoding import Decoding
from ishara.readers.moments import Moment

BEAM = 24
MEMORY_S = 3.0  # the longest word sign, and the longest pause within a word
WHATEVER = "*"  # held in place of a sign that has been dealt with, so that it is not read again


class Candidate(NamedTuple):
    """A sign that this step speaks for."""

    letters: Sequence[Letter]
    gain: float
    probability: float
    leads: bool  # no sign of its pack is likelier
    alphabet: Alphabet
    scores: Floats  # of all its signs
    moment: Moment


class Mark(NamedTuple):
    """A sign on a path."""

    letter: Letter
    since_s: float
    until_s: float
    best: Candidate  # its clearest step

    def seen(self, candidate: Candidate) -> "Mark":
        best = candidate if candidate.probability > self.best.probability else self.best
        return Mark(self.letter, self.since_s, candidate.moment.time_s, best)


class Closed(NamedTuple):
    spelling: Spelling
    marks: tuple[Mark, ...]


class Path(NamedTuple):
    score: float = 0.0
    words: tuple[Closed, ...] = ()
    marks: tuple[Mark, ...] = ()  # of the open word
    key: str = ""
    listed_only: bool = False
    language: float = 0.0  # the part of the score that the open word has from the lexicon
    holding: str = ""  # a sign's label
    paused: float = 0.0  # what the present pause has cost
    waits: bool = False  # for the sign that replaces one undone, however long that takes
    alive: bool = True  # the open word's hand has stirred, so it is no picture
    signed_s: float = -math.inf  # when it last held a sign

    @property
    def letters(self) -> str:
        return "".join(mark.letter.text for mark in self.marks)

    @property
    def is_whole(self) -> bool:
        """Its open word is one sign, which no letter can follow."""
        return bool(self.marks) and self.marks[0].letter.sign.role == "word"


class Beat(NamedTuple):
    """One step's evidence, as gains."""

    time_s: float
    candidates: dict[str, Candidate]  # by label; only these can begin
    otherwise: float  # the gain of holding any other sign
    entering: float
    leaving: float
    pausing: float  # a cost
    alive: bool


class Search:
    def __init__(self, lexicon: Lexicon, decoding: Decoding) -> None:
        self._lexicon, self._decoding = lexicon, decoding

    def advance(self, paths: Iterable[Path], beat: Beat) -> Iterator[Path]:
        time_s, candidates = beat.time_s, beat.candidates
        for path in paths:
            if path.holding:
                if path.holding != WHATEVER or beat.leaving:
                    yield self._hold(path, beat)
                yield path._replace(score=path.score + beat.leaving, holding="")
                if path.marks:
                    yield from self._turn_into_stroke(path, beat)
                continue
            cost = min(beat.pausing, self._decoding.pause_cost - path.paused) * (
                bool(path.marks) > path.waits
            )
            yield path._replace(score=path.score - cost, paused=path.paused + cost) if cost else path
            entered = path._replace(score=path.score + beat.entering)
            for candidate in candidates.values():
                yield from self.begin(entered, candidate, time_s, time_s, beat.alive)

    def _hold(self, path: Path, beat: Beat) -> Path:
        if path.holding == WHATEVER:
            gain = max((each.gain for each in beat.candidates.values()), default=beat.otherwise)
            return path._replace(score=path.score + gain)
        if (candidate := beat.candidates.get(path.holding)) is None:
            return path._replace(score=path.score + beat.otherwise)
        return path._replace(
            score=path.score + candidate.gain,
            marks=(*path.marks[:-1], path.marks[-1].seen(candidate)),
            alive=path.alive or beat.alive,
            signed_s=beat.time_s,
        )

    def _turn_into_stroke(self, path: Path, beat: Beat) -> Iterator[Path]:
        """A drawn letter begins as a still one, as J does as I."""
        for candidate in beat.candidates.values():
            sign = candidate.letters[0].sign
            if sign.stroke and sign.shape == path.holding:
                before = self.without_last_sign(path, keep_score=False)
                yield from self.begin(before, candidate, path.marks[-1].since_s, beat.time_s, beat.alive)

    def begin(
        self, path: Path, candidate: Candidate, since_s: float, time_s: float, alive: bool
    ) -> Iterator[Path]:
        for letter in candidate.letters:
            is_silent = letter.listed_only and not letter.text
            if (path.is_whole or letter.sign.role == "word") if path.marks else is_silent:
                continue
            key, listed_only = path.key + letter.key, path.listed_only or letter.listed_only
            language = self._language(key, listed_only, len(path.marks) + 1)
            if language > -math.inf:
                yield Path(
                    path.score + candidate.gain + language - path.language,
                    path.words,
                    (*path.marks, Mark(letter, since_s, time_s, candidate)),
                    key,
                    listed_only,
                    language,
                    letter.sign.label,
                    0.0,
                    False,
                    alive or (path.alive and bool(path.marks)),
                    time_s,
                )

    def _language(self, key: str, listed_only: bool, signs: int) -> float:
        if not key:
            return 0.0
        decoding = self._decoding
        return (
            decoding.language_weight * self._lexicon.beginning(key, listed_only) + decoding.sign_bonus * signs
        )

    def without_last_sign(self, path: Path, keep_score: bool) -> Path:
        marks = path.marks[:-1]
        key = "".join(mark.letter.key for mark in marks)
        listed_only = any(mark.letter.listed_only for mark in marks)
        language = self._language(key, listed_only, len(marks))
        score = path.score if keep_score else path.score + language - path.language
        return path._replace(score=score, marks=marks, key=key, listed_only=listed_only, language=language)

    def close(self, path: Path) -> list[Path]:
        """Each way in which its open word can end now."""
        if not path.marks:
            return [path._replace(holding="") if path.holding else path]
        decoding, letters = self._decoding, path.letters
        if not path.alive:
            return []
        score = path.score + path.paused  # a pause after the word was no part of it
        if not path.key:
            word = Closed(Spelling(0.0, letters, True), path.marks)
            return [Path(score - decoding.word_cost, (*path.words, word), signed_s=path.signed_s)]
        score += decoding.sign_bonus * len(path.marks) - path.language - decoding.word_cost
        score -= decoding.haste_weight * _haste(path.marks)
        return [
            Path(
                score + decoding.language_weight * spelling.log_chance,
                (*path.words, Closed(spelling, path.marks)),
                signed_s=path.signed_s,
            )
            for spelling in self._lexicon.spellings(path.key, letters, path.listed_only)
            # Nobody is made to swear by a correction.
            if not self._lexicon.is_barred(spelling.text) or all(mark.best.leads for mark in path.marks)
        ]


def _haste(marks: Sequence[Mark]) -> float:
    """Among a slow speller's letters, a brief one is a shape that the hand only passed through."""
    lengths_s = sorted(mark.until_s - mark.since_s for mark in marks)
    half_pace_s = lengths_s[len(marks) // 2] / 2 if len(marks) > 2 else 0.0
    return sum((half_pace_s - length_s) ** 2 for length_s in lengths_s if length_s < half_pace_s)


def best_of_each(paths: Iterable[Path], count: int) -> list[Path]:
    """Of paths that will fare alike from here, only the best can win. The last word's rivals are offers."""
    best: dict[tuple[str, str, bool], Path] = {}
    for path in sorted(paths, key=lambda path: -path.score):
        text = path.key if path.marks or not path.words else path.words[-1].spelling.text
        best.setdefault((text, path.holding, bool(path.marks)), path)
        if len(best) == count:
            break
    return list(best.values())
