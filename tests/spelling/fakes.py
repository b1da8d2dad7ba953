from string import ascii_uppercase, digits

from ishara.decoder.wordlist import ListedWord, encode_word_list
from ishara.packs.language import Language
from ishara.packs.manifest import Manifest, SignSpec
from ishara.packs.pack import Pack
from tests.spelling.signs import signs_for

WORDS = {
    "NO": 6.4, "NOT": 6.7, "OF": 7.4, "HELLO": 4.7, "NAME": 5.6, "SAME": 5.8, "TICK": 3.8, "TICKET": 4.6,
    "TICKETS": 4.5, "TICKLE": 3.3, "DUCK": 4.2, "FULL": 5.5, "HAND": 5.4, "CV": 3.9, "FUCK": 0, "FAG": 0,
}  # fmt: skip
TWINS = (("0", "O"), ("2", "V"), ("6", "W"), ("9", "F"))


def pack_of(language, signs, files=None):
    return Pack(Manifest(format=1, name="test", language=language, nets=(), signs=tuple(signs)), files or {})


LETTERS = pack_of(
    Language(sign_language="ASL", twins=TWINS, words_file="words"),
    [SignSpec(label=letter, written=(letter,)) for letter in ascii_uppercase],
    {"words": encode_word_list([ListedWord(word, word, zipf) for word, zipf in WORDS.items()], "for tests")},
)
DIGITS = pack_of(
    Language(sign_language="ASL", twins=TWINS),
    [SignSpec(label=digit, role="digit", written=(digit,)) for digit in digits],
)
PACKS = [LETTERS, DIGITS]
SIGNS = {sign.label: sign for pack in PACKS for sign in pack.manifest.signs}


def slots(*signs):
    """Each is a run of confident signs, or a mapping from label to probability."""
    return [
        [(SIGNS[label], probability) for label, probability in slot.items()]
        for each in signs
        for slot in ([{label: 0.97} for label in each] if isinstance(each, str) else [each])
    ]


def spelled(word, packs):
    return [[(sign, 0.97)] for sign in signs_for(word, packs)]
