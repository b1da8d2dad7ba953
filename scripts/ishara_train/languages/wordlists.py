"""A pack's general word list, drawn from wordfreq."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

import wordfreq

from ishara.decoder.script import fold
from ishara.decoder.wordlist import BARRED, ListedWord, encode_word_list
from ishara_train.languages.offensive import is_offensive
from ishara_train.languages.profile import Profile

CREDIT = (
    "Words and frequencies: wordfreq by Robyn Speer (doi 10.5281/zenodo.7199437), CC BY-SA 4.0, shortened and"
    " filtered for Ishara and shared under the same licence. wordfreq draws on Wikipedia, OpenSubtitles,"
    " Google Books Ngrams, ParaCrawl, the Leeds Internet Corpus, Twitter and the freely available SUBTLEX"
    " lists of Marc Brysbaert and others."
)
MIN_ZIPF = 3.0  # once in a million words; rarer ones are mostly typing mistakes and names
# By number of letters. Nearly any letter, and any two or three Latin ones, are somebody's abbreviation;
# listed, they would swallow names, digits and gate numbers.
MIN_ZIPF_OF_SHORT = {"en": {1: 7.0, 2: 5.0, 3: 3.7}, "bn": {1: 6.0}, "ar": {1: 6.0}}
MIN_ZIPF_TO_BAR = 1.5


def _entries(profile: Profile) -> Iterator[ListedWord]:
    language = profile.language
    is_word = re.compile(profile.word).fullmatch
    for word, frequency in wordfreq.get_frequency_dict(language.code).items():  # the commonest first
        zipf = round(math.log10(frequency) + 9, 1)
        if zipf < MIN_ZIPF_TO_BAR:
            return
        if not is_word(word):
            continue
        text = unicodedata.normalize("NFC", word).upper()
        if is_offensive(text, language.code):
            yield ListedWord(fold(text, language), text, BARRED)
        elif zipf >= MIN_ZIPF:
            key = fold(text, language)
            if key and zipf >= MIN_ZIPF_OF_SHORT[language.code].get(len(key), MIN_ZIPF):
                yield ListedWord(key, text, zipf)


@cache
def build_word_list(profile: Profile) -> bytes:
    return encode_word_list(_entries(profile), CREDIT)
