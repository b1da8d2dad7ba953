"""What staff can send to a terminal, by the console or the broker."""

import unicodedata
from typing import Annotated

import msgspec

from ishara.settings.console import MAX_REPLY_CHARACTERS
from ishara.staff.calls import MAX_OPEN_CALLS, CallId


class ReplyRequest(msgspec.Struct):
    text: str

    def __post_init__(self) -> None:
        # A control character could steer the terminal that stands in for a display.
        shown = "".join(" " if unicodedata.category(symbol) == "Cc" else symbol for symbol in self.text)
        self.text = " ".join(shown.split())
        if not 0 < len(self.text) <= MAX_REPLY_CHARACTERS:
            raise ValueError(f"a reply needs 1 to {MAX_REPLY_CHARACTERS} characters")


class AcknowledgeRequest(msgspec.Struct):
    call_ids: Annotated[tuple[CallId, ...], msgspec.Meta(max_length=MAX_OPEN_CALLS)]


class MarkRequest(msgspec.Struct):
    word_id: str
    right: bool
