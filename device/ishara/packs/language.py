"""How a pack's signs are written and spoken."""

import re
from typing import Literal

import msgspec

from ishara.packs.prompts import Prompts

Pairs = tuple[tuple[str, str], ...]


class Language(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    # Packs with the same sign language work together; a visitor switches between the others.
    sign_language: str
    code: str = "en"
    direction: Literal["ltr", "rtl"] = "ltr"
    font: str = "NotoSans-Bold.ttf"
    voice: str = "en"
    words_file: str | None = None
    # Regular expressions and their replacements, in order: from the letters signed to the written word.
    rewrite_rules: Pairs = ()
    # Plain replacements, in order, that go the other way: from a listed word to the letters signed for it.
    folds: Pairs = ()
    silent_letters: tuple[str, ...] = ()  # may be signed inside a word without being written
    twins: Pairs = ()  # a digit and a letter that share one hand shape
    prompts: Prompts = Prompts()

    def __post_init__(self) -> None:
        for pattern, replacement in self.rewrite_rules:
            try:
                re.sub(pattern, replacement, "")
            except re.error as error:
                raise ValueError(f"the rewrite rule {pattern!r} is wrong: {error}") from error
