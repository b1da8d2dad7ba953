"""Calls for staff, kept from the moment they are made until somebody acknowledges them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from ishara.core.events import Event, StaffAcknowledged, StaffCalled
from ishara.outputs.log.clock import WallClock
from ishara.outputs.state import store

FORMAT = 1
MAX_OPEN_CALLS = 200

CallId = Annotated[str, msgspec.Meta(min_length=1, max_length=64)]


class Call(msgspec.Struct, frozen=True):
    call_id: CallId
    at: float | None = None  # Unix time, where the terminal's clock was set


class _Stored(msgspec.Struct):
    format: int
    calls: tuple[Call, ...]


class CallBook:
    """The frame loop writes; any thread may read `calls`, which is replaced and never changed."""

    def __init__(self, path: Path) -> None:
        self._path, self._clock = path, WallClock()
        self.calls: tuple[Call, ...] = ()
        with suppress(OSError, ValueError):
            self.calls = msgspec.json.decode(path.read_bytes(), type=_Stored).calls

    def follow(self, events: Sequence[Event]) -> None:
        calls = self.calls
        for event in events:
            if isinstance(event, StaffCalled) and all(call.call_id != event.call_id for call in calls):
                now_s, is_set = self._clock.read()
                calls = (*calls, Call(event.call_id, round(now_s) if is_set else None))
            elif isinstance(event, StaffAcknowledged):
                calls = tuple(call for call in calls if call.call_id != event.call_id)
        if calls != self.calls:
            # The first tells how long the terminal has been calling, and the last who is there now.
            self.calls = calls[:1] + calls[1:][1 - MAX_OPEN_CALLS :]
            with suppress(OSError):  # the call still goes out, and the log reports a failing card
                store(self._path, msgspec.json.encode(_Stored(FORMAT, self.calls)))


def waited_min(calls: Sequence[Call], now_s: float) -> int | None:
    since_s = calls[0].at if calls else None
    return None if since_s is None else int(max(now_s - since_s, 0) // 60)
