"""The `[[answers]]` tables of the settings file."""

from typing import Annotated

import msgspec

from ishara.settings.console import QUESTION_MARKS, reply_text
from ishara.settings.section import Section

Phrase = Annotated[str, msgspec.Meta(pattern=r"\S", max_length=200)]


class AnswerSettings(Section, frozen=True, kw_only=True):
    words: Annotated[tuple[Phrase, ...], msgspec.Meta(min_length=1)]  # any of these, spelled or signed
    text: str
    picture_file: str = ""
    if_yes: str = ""  # the replies that follow, where the text is a question
    if_no: str = ""

    def __post_init__(self) -> None:
        for text in (self.text, *filter(None, (self.if_yes, self.if_no))):
            reply_text(text)
        if (self.if_yes or self.if_no) and not set(self.text) & set(QUESTION_MARKS):
            raise ValueError("if_yes and if_no need a text with a question mark")
