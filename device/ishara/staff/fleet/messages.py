"""What terminals publish under `<topic>/<terminal id>/`."""

from typing import Annotated

import msgspec

from ishara.core.view import ReplyState
from ishara.staff.calls import MAX_OPEN_CALLS, Call

FORMAT = 1
MAX_PAYLOAD_BYTES = 32_000

Format = Annotated[int, msgspec.Meta(le=FORMAT)]


class ReplyNote(msgspec.Struct, frozen=True, omit_defaults=True):
    reply_id: str
    state: ReplyState
    problem: str = ""


class TerminalState(msgspec.Struct, frozen=True, kw_only=True):
    """Retained at `status`, and repeated: a broker that is down cannot send a last will."""

    format: Format = FORMAT
    name: str
    online: bool
    every_s: float = 15.0
    version: str = ""
    faults: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    visit_id: str = ""
    visit_open: bool = False
    replies: tuple[ReplyNote, ...] = ()
    clock_s: float | None = None  # monotonic, by which a desk says when a reply expires


class Calls(msgspec.Struct, frozen=True, kw_only=True):
    """Retained at `calls`. It lists every open call, so a lost or repeated message does no harm."""

    format: Format = FORMAT
    name: str
    calls: Annotated[tuple[Call, ...], msgspec.Meta(max_length=MAX_OPEN_CALLS)]
    answered: Annotated[tuple[Call, ...], msgspec.Meta(max_length=MAX_OPEN_CALLS)] = ()
