"""The one decoder that turns the signs of a word into text, for every language."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ishara.decoder.patterns import Pattern
from ishara.decoder.script import fold, write
from ishara.decoder.site import site_entries
from ishara.decoder.twins import twin_signs
from ishara.decoder.wordlist import BARRED, WordList
from ishara.packs.pack import Pack
from ishara.spelling import readings
from ishara.spelling.options import Slot, options_for
from ishara.spelling.readings import Path, Rows

__all__ = ["Decoded", "Decoder", "Slot"]

MAX_OFFERS = 3
MIN_SIGNS_TO_COMPLETE = 2
# What a reading gains, in nats, against the cost of its signs. A site's code outweighs a rare word,
# but not a common one: with gates such as N4, NO must stay NO.
WORD_GAIN_PER_ZIPF = 0.6
CODE_GAIN = 2.9
# How far a rival may trail the best reading.
OFFER_MARGIN = 3.0
UNSURE_MARGIN = 1.0
UNSURE_MARGIN_OF_WORDS = 0.3  # or every word with a common misspelling would be in doubt


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str = ""
    spoken: str = ""  # as the voice should get it
    known: bool = False  # a listed word, or a code of the site's
    offers: tuple[str, ...] = ()  # other readings, then completions
    unsure: bool = False  # the first offer is about as likely as the text


class _Candidate(NamedTuple):
    score: float
    text: str
    path: Path
    kind: Literal["word", "code", "spelled"]


class Decoder:
    """For the packs of one sign language."""

    def __init__(
        self, packs: Sequence[Pack], site_words: Iterable[str] = (), patterns: Iterable[str] = ()
    ) -> None:
        listing = [(pack, name) for pack in packs if (name := pack.manifest.language.words_file)]
        self._language = (listing[0][0] if listing else packs[0]).manifest.language
        self._lists = [WordList.of(site_entries(site_words, self._language))]
        # Packs of one language often bring the same list.
        stored = {pack.files[name]: pack.manifest.name for pack, name in listing}
        self._lists += [WordList.decode(*item) for item in stored.items()]
        self._patterns = [Pattern(text) for text in patterns]
        self._twins = twin_signs(packs)
        self._letter_names = {
            sign.written[0]: sign.spoken for pack in packs for sign in pack.manifest.signs if sign.spoken
        }

    def decode(self, slots: Sequence[Slot]) -> Decoded:
        if not slots:
            return Decoded()
        rows = [options_for(slot, self._twins, self._language) for slot in slots]
        beginnings = [(words, readings.listed_beginnings(rows, words)) for words in self._lists]
        candidates = sorted(self._candidates(rows, beginnings), key=lambda candidate: -candidate.score)
        as_given = write((options[0].letter for options in rows), self._language)
        best = next(
            candidate
            for candidate in candidates
            if not candidate.path.offer_only
            and (candidate.text == as_given or not self._barred(candidate.text))
        )
        rivals = [rival for rival in candidates if self._worth_offering(rival, best)]
        close = [rival.text for rival in rivals if self._in_doubt(rival, best)]
        completions = self._completions(beginnings) if len(slots) >= MIN_SIGNS_TO_COMPLETE else []
        # One place goes to the first of the other rivals, so that a correction can always be turned down.
        others = [rival.text for rival in rivals if rival.text not in close]
        numbers = filter(str.isdigit, others)  # a number of twins, such as 10, can be had in no other way
        offers = dict.fromkeys([*close, *others[:1], *numbers, *completions, *others[1:]])
        offers.pop(best.text, None)
        known = any(other.kind != "spelled" and other.text == best.text for other in candidates)
        spoken = self._speak(best.text, best.path.letters, known)
        return Decoded(best.text, spoken, known, tuple(offers)[:MAX_OFFERS], bool(close))

    def accept(self, offer: str) -> Decoded:
        """The word once the signer has chosen `offer`."""
        key = fold(offer, self._language)
        known = any(word.text == offer for words in self._lists for word in words.words(key))
        return Decoded(offer, self._speak(offer, tuple(key), known), known)

    def _candidates(self, rows: Rows, beginnings: list[tuple[WordList, list[Path]]]) -> Iterator[_Candidate]:
        for words, paths in beginnings:
            for path in paths:
                for word in words.words(path.key):
                    if word.zipf != BARRED:
                        yield _Candidate(WORD_GAIN_PER_ZIPF * word.zipf - path.cost, word.text, path, "word")
        for path in readings.codes(rows, self._patterns):
            yield _Candidate(CODE_GAIN - path.cost, "".join(path.letters), path, "code")
        for path in (*readings.as_spelled(rows), *readings.number(rows)):
            yield _Candidate(-path.cost, write(path.letters, self._language), path, "spelled")

    def _worth_offering(self, rival: _Candidate, best: _Candidate) -> bool:
        if rival.text == best.text or self._barred(rival.text):
            return False
        if rival.kind != "spelled":
            return best.score - rival.score < OFFER_MARGIN
        turns_down_correction = best.path.corrected and not rival.path.corrected
        # A listed word needs no rivals such as HELL0, but OF may well be 09.
        plausible = turns_down_correction or rival.text.isdigit() or best.kind != "word"
        return plausible and rival.path.cost - best.path.cost < readings.MIXING_COST

    @staticmethod
    def _in_doubt(rival: _Candidate, best: _Candidate) -> bool:
        margin = UNSURE_MARGIN_OF_WORDS if rival.kind == best.kind == "word" else UNSURE_MARGIN
        return best.score - rival.score < margin and not rival.path.offer_only

    def _completions(self, beginnings: list[tuple[WordList, list[Path]]]) -> list[str]:
        scored = [
            (path.cost - WORD_GAIN_PER_ZIPF * word.zipf, word.text)
            for words, paths in beginnings
            for path in paths
            if not path.offer_only
            for word in words.completions(path.key, MAX_OFFERS)
        ]
        return [text for _, text in sorted(scored)[: 3 * MAX_OFFERS] if not self._barred(text)]

    def _barred(self, text: str) -> bool:
        for digit, letter in self._language.twins:
            text = text.replace(digit, letter)
        key = fold(text, self._language)
        return any(
            word.zipf == BARRED and word.text == text for words in self._lists for word in words.words(key)
        )

    def _speak(self, text: str, letters: Sequence[str], known: bool) -> str:
        if text.isdigit():
            return text
        spelled = ", ".join(self._letter_names.get(letter, letter) for letter in letters if letter)
        if len(letters) == 1 == len(text) or (" " not in text and any(char.isdigit() for char in text)):
            return spelled
        # In lower case, or the voice takes short words for abbreviations.
        return text.lower() if known else f"{text.lower()}. {spelled}"
