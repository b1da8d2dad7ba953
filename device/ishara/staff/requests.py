"""What staff can send to a terminal, by the console or the broker."""

import math
from collections.abc import Iterator
from typing import Annotated

import msgspec

from ishara.core.commands import Acknowledge, Command, EndVisit, Reopen, Reply
from ishara.settings.console import reply_text
from ishara.staff.calls import MAX_OPEN_CALLS, CallBook, CallId

Id = Annotated[str, msgspec.Meta(max_length=64)]
CallIds = Annotated[tuple[CallId, ...], msgspec.Meta(max_length=MAX_OPEN_CALLS)]


class ReplyRequest(msgspec.Struct, omit_defaults=True):
    text: str
    reply_id: Id = ""
    visit_id: Id = ""
    expires_s: float | None = None  # on the monotonic clock of whoever gets it

    def __post_init__(self) -> None:
        self.text = reply_text(self.text)

    def command(self) -> Reply:
        return Reply(self.text, self.reply_id, self.visit_id, self.expires_s or math.inf)


class AcknowledgeRequest(msgspec.Struct, omit_defaults=True):
    """It also carries staff's other two actions, so that a broker needs no new rights for them."""

    call_ids: CallIds
    reopen: CallIds = ()
    end_visit: Id = ""

    def commands(self, book: CallBook) -> Iterator[Command]:
        yield from (Acknowledge(call.call_id) for call in book.calls if call.call_id in self.call_ids)
        yield from (Reopen(call.call_id) for call in book.answered if call.call_id in self.reopen)
        if self.end_visit:
            yield EndVisit(self.end_visit)


class MarkRequest(msgspec.Struct):
    word_id: str
    right: bool | None
