"""How a pack's signs are written and spoken."""

from typing import Literal

import msgspec

from ishara.packs.prompts import Prompts


class Language(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # Packs with the same sign language work together; a visitor switches between the others.
    sign_language: str
    code: str = "en"
    direction: Literal["ltr", "rtl"] = "ltr"
    font: str = "NotoSans-Bold.ttf"
    voice: str = "en"
    prompts: Prompts = Prompts()
    words_file: str | None = None
    rewrite_rules: tuple[tuple[str, str], ...] = ()
