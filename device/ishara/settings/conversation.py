"""The `[conversation]` table of the settings file."""

from typing import Annotated

import msgspec

from ishara.settings.section import Section


class ConversationSettings(Section, frozen=True, kw_only=True):
    speak_after_s: Annotated[float, msgspec.Meta(ge=0.5, le=30)] = 3.0  # from lowering the hand
    idle_s: Annotated[float, msgspec.Meta(ge=1, le=3600)] = 8.0  # before the warning that text will clear
    warning_s: Annotated[float, msgspec.Meta(ge=1, le=600)] = 5.0
    # Hands whose palm is a smaller share of the picture's side are too far away to be the visitor's.
    min_palm_share: Annotated[float, msgspec.Meta(ge=0, le=0.5)] = 0.035
    site_words_file: str | None = None
    patterns: tuple[str, ...] = ()  # added to the usual numbers and codes: "@" is a letter, "#" a digit
