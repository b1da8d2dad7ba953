"""Between a written word and the letters that are signed for it."""

import re
import unicodedata
from collections.abc import Iterable

from ishara.packs.language import Language


def write(letters: Iterable[str], language: Language) -> str:
    text = unicodedata.normalize("NFC", "".join(letters))
    for pattern, replacement in language.rewrite_rules:
        text = re.sub(pattern, replacement, text)
    return text


def fold(text: str, language: Language) -> str:
    """The letters signed for `text`: no case, spaces or punctuation, and no accents on Latin letters."""
    text = unicodedata.normalize("NFC", text).upper()
    if text.isascii() and text.isalnum() and not language.folds:
        return text
    for written, signed in language.folds:
        text = text.replace(written, signed)
    return "".join(_bare(char) for char in text if unicodedata.category(char)[0] in "LMN")


def _bare(char: str) -> str:
    base = unicodedata.normalize("NFD", char)[0]
    return base if base.isascii() else char
