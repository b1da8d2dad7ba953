"""How likely a row of letters is before any hand is seen: as a listed word, a site's code, or a name."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ishara.decoder.patterns import Pattern, choices_like
from ishara.decoder.script import fold, write
from ishara.decoder.site import site_entries
from ishara.decoder.wordlist import BARRED, WordList
from ishara.packs.pack import Pack

# Of all that is spelled: the general list's words, and each other kind (the site's words, its codes,
# names, and any mix of letters and digits).
LISTED_SHARE, OTHER_SHARE = 0.6, 0.1
# After any sign: that a name goes on with any letter, that a mix changes kind, and that a mix ends.
TURN_SHARE = 0.15
EDGE = " "
MAX_CACHED = 4096


class Spelling(NamedTuple):
    log_chance: float
    text: str
    known: bool  # a listed word, or a code of the site's


class Lexicon:
    def __init__(self, packs: Sequence[Pack], site_words: Iterable[str], patterns: Iterable[str]) -> None:
        listing = [(pack, name) for pack in packs if (name := pack.manifest.language.words_file)]
        self.language = (listing[0][0] if listing else packs[0]).manifest.language
        # Packs of one language often bring the same list.
        stored = {pack.files[name]: pack.manifest.name for pack, name in listing}
        general = [WordList.decode(*item) for item in stored.items()]
        self._lists = {WordList.of(site_entries(site_words, self.language)): OTHER_SHARE}
        self._lists |= {words: LISTED_SHARE / len(general) for words in general}
        self._patterns = [Pattern(text) for text in patterns]
        signs = [sign for pack in packs for sign in pack.manifest.signs]
        self._letter_count = len({sign.written[0] for sign in signs if sign.role == "letter"}) or 1
        self._letter_names = {sign.written[0]: sign.spoken for sign in signs if sign.spoken}
        keys = [key for words in general for key in words.sample_keys(MAX_CACHED)]
        self._pairs = Counter(pairwise(EDGE + EDGE.join(keys) + EDGE))
        self._singles = Counter(EDGE + EDGE.join(keys))
        self.beginning = lru_cache(MAX_CACHED)(self._beginning)
        self.spellings = lru_cache(MAX_CACHED)(self._spellings)
        self.completions = lru_cache(MAX_CACHED)(self._completions)
        self.is_barred = lru_cache(MAX_CACHED)(self._is_barred)

    def _beginning(self, key: str, listed_only: bool) -> float:
        """The logarithm of the chance that a word begins so."""
        chance = sum(share * words.share_beginning(key) for words, share in self._lists.items())
        if not listed_only:
            chance += self._as_code(key, self._patterns) + self._as_name(key) + self._as_mix(key)
        return math.log(chance) if chance > 0 else -math.inf

    def _spellings(self, key: str, letters: str, listed_only: bool) -> list[Spelling]:
        """The whole words that these letters may be, the likeliest first."""
        known: dict[str, float] = defaultdict(float)
        for words, share in self._lists.items():
            for word in words.words(key):
                known[word.text] += share * words.share(word)
        free: dict[str, float] = defaultdict(float)
        if not listed_only:
            known[letters] += self._as_code(
                key, [each for each in self._patterns if len(each.text) == len(key)]
            )
            mixed = self._as_mix(key) * TURN_SHARE if any(map(str.isdigit, key)) else 0.0
            # Where the letters write a listed word, being a name too must not lift it above a commoner one.
            text = write(letters, self.language)
            commonest = max(known, key=known.__getitem__) if known[text] else text
            free[commonest] = self._as_name(key + EDGE) + mixed
        chances = {text: known[text] + free[text] for text in {*known, *free}}
        found = [
            Spelling(math.log(chance), text, known[text] > 0) for text, chance in chances.items() if chance
        ]
        return sorted(found, reverse=True)

    def _as_code(self, key: str, patterns: Sequence[Pattern]) -> float:
        chance = sum(pattern.share_beginning(key, self._letter_count) for pattern in patterns)
        return chance and OTHER_SHARE * chance / len(self._patterns)

    def _as_name(self, key: str) -> float:
        """Letters follow each other as in the list's words, though any pair may occur."""
        chance = OTHER_SHARE * (not any(map(str.isdigit, key)))
        for pair in pairwise(EDGE + key):
            usual = (self._pairs[pair] + 1) / (self._singles[pair[0]] + self._letter_count + 1)
            chance *= (1 - TURN_SHARE) * usual + TURN_SHARE / (self._letter_count + 1)
        return chance

    def _as_mix(self, key: str) -> float:
        chance = OTHER_SHARE
        for before, char in pairwise(key[:1] + key):
            kind = 1 - 2 * TURN_SHARE if before.isdigit() == char.isdigit() else TURN_SHARE
            chance *= kind / choices_like(char, self._letter_count)
        return chance

    def _completions(self, key: str, count: int) -> list[str]:
        scored = [
            (share * words.share(word), word.text)
            for words, share in self._lists.items()
            for word in words.completions(key, count)
        ]
        return [text for _, text in sorted(scored, reverse=True)]

    def _is_barred(self, text: str) -> bool:
        for digit, letter in self.language.twins:
            text = text.replace(digit, letter)
        key = fold(text, self.language)
        return any(
            word.zipf == BARRED and word.text == text for words in self._lists for word in words.words(key)
        )

    def speak(self, text: str, letters: Sequence[str], known: bool) -> str:
        """The word as the voice should get it."""
        if text.isdigit():
            return text
        spelled = ", ".join(self._letter_names.get(letter, letter) for letter in letters if letter)
        if len(letters) == 1 == len(text) or (" " not in text and any(char.isdigit() for char in text)):
            return spelled
        # In lower case, or the voice takes short words for abbreviations.
        return text.lower() if known else f"{text.lower()}. {spelled}"
