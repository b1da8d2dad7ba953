"""A terminal's side of the fleet. The frame loop only leaves notes here; the connection's thread sends."""

import math
import time
from collections import deque
from collections.abc import Iterator, Sequence

import msgspec

from ishara import __version__
from ishara.core.commands import Acknowledge, Reply
from ishara.core.events import Cleared, Event, Fault, Health, Recovered, Replied, Undo, Visit, Word
from ishara.core.view import View
from ishara.outputs import PartReporter, Post
from ishara.outputs.privacy import disclose
from ishara.outputs.screen.fonts import undrawable
from ishara.outputs.state import state_file
from ishara.settings import Settings
from ishara.settings.log import Detail
from ishara.staff.calls import Call, CallBook
from ishara.staff.fleet.broker import Connection, Outgoing
from ishara.staff.fleet.messages import Calls, TerminalState
from ishara.staff.requests import AcknowledgeRequest, ReplyRequest

PART = "broker"
SENT_EVENTS = (Visit, Word, Undo, Cleared, Replied, Fault, Recovered, Health)
MAX_WAITING_EVENTS = 100
MAX_REPLIES_PER_S = 5


class FleetLink:
    def __init__(self, settings: Settings, post: Post, terminal_id: str) -> None:
        self._post, self._id = post, terminal_id
        self._broker = PartReporter(PART, post)
        self._detail: Detail = "predictions" if settings.fleet.share_text else "counts"
        self._book = CallBook(state_file(f"fleet-calls-{terminal_id}.json"))
        self._offline = TerminalState(
            name=settings.name, online=False, every_s=settings.fleet.keepalive_s, version=__version__
        )
        self._faults: tuple[str, ...] = ()
        self._events: deque[Event] = deque(maxlen=MAX_WAITING_EVENTS)
        self._replies_s = deque([-math.inf] * MAX_REPLIES_PER_S, maxlen=MAX_REPLIES_PER_S)
        self._sent_calls: tuple[Call, ...] | None = None
        self._sent_faults: tuple[str, ...] | None = None
        self._status_due_s = 0.0
        self._connection = Connection(
            settings.fleet,
            self,
            client_id=f"ishara-{terminal_id}",
            subscriptions=[f"{terminal_id}/reply", f"{terminal_id}/acknowledge"],
            last_will=Outgoing(terminal_id, "status", self._offline, retain=True),
        )
        self._connection.start()

    def publish(self, events: Sequence[Event], view: View) -> None:
        self._faults = view.faults
        if events:
            self._book.follow(events)
            if self._broker.works:  # words from before an outage would pass for the present visitor's
                self._events.extend(event for event in events if isinstance(event, SENT_EVENTS))

    def close(self) -> None:
        self._connection.close()

    def connection_changed(self, problem: str | None) -> None:
        self._sent_calls = self._sent_faults = None  # a restarted broker may have forgotten them
        self._events.clear()
        self._broker.report(problem)

    def outgoing(self) -> Iterator[Outgoing]:
        if (calls := self._book.calls) != self._sent_calls:
            self._sent_calls = calls
            yield Outgoing(self._id, "calls", Calls(name=self._offline.name, calls=calls), retain=True)
        faults = tuple(part for part in self._faults if part != PART)
        if faults != self._sent_faults or time.monotonic() >= self._status_due_s:
            self._sent_faults, self._status_due_s = faults, time.monotonic() + self._offline.every_s
            status = msgspec.structs.replace(self._offline, online=True, faults=faults)
            yield Outgoing(self._id, "status", status, retain=True)
        while self._events:
            fields = disclose(event := self._events.popleft(), self._detail)
            if isinstance(event, Replied):  # only the terminal knows its fonts
                fields["legible"] = not undrawable(event.text)
            yield Outgoing(self._id, "events", fields)

    def receive(self, terminal_id: str, kind: str, payload: bytes, retained: bool) -> None:
        if kind == "acknowledge":
            call_ids = msgspec.json.decode(payload, type=AcknowledgeRequest).call_ids
            for call in self._book.calls:
                if call.call_id in call_ids:
                    self._post(Acknowledge(call.call_id))
        # A retained reply was meant for an earlier visitor.
        elif kind == "reply" and not retained and time.monotonic() - self._replies_s[0] >= 1:
            self._post(Reply(msgspec.json.decode(payload, type=ReplyRequest).text))
            self._replies_s.append(time.monotonic())
