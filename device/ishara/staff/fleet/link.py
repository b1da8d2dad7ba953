"""A terminal's side of the fleet. The frame loop only leaves notes here; the connection's thread sends."""

import math
import time
from collections import deque
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from ishara import __version__
from ishara.core.events import Cleared, Event, Fault, Health, Recovered, Replied, Undo, Visit, Word
from ishara.core.view import View
from ishara.outputs import PartReporter, Post
from ishara.outputs.privacy import disclose
from ishara.outputs.screen.fonts import undrawable
from ishara.outputs.state import state_file
from ishara.settings import Settings
from ishara.settings.log import Detail
from ishara.staff.calls import CallBook
from ishara.staff.fleet.broker import Connection, Outgoing
from ishara.staff.fleet.messages import Calls, ReplyNote, TerminalState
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
        self._book = CallBook(state_file(f"fleet-calls-{terminal_id}.json"), settings.fleet.share_text)
        self._offline = TerminalState(
            name=settings.name, online=False, every_s=settings.fleet.keepalive_s, version=__version__
        )
        self._view: View | None = None
        self._events: deque[Event] = deque(maxlen=MAX_WAITING_EVENTS)
        self._replies_s = deque([-math.inf] * MAX_REPLIES_PER_S, maxlen=MAX_REPLIES_PER_S)
        self._sent_calls: Calls | None = None
        self._sent_status: TerminalState | None = None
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
        self._view = view
        if events:
            self._book.follow(events, view)
            if self._broker.works:  # words from before an outage would pass for the present visitor's
                self._events.extend(event for event in events if isinstance(event, SENT_EVENTS))

    def close(self) -> None:
        self._connection.close()

    def connection_changed(self, problem: str | None) -> None:
        self._sent_calls = self._sent_status = None  # a restarted broker may have forgotten them
        self._events.clear()
        self._broker.report(problem)

    def outgoing(self) -> Iterator[Outgoing]:
        calls = Calls(name=self._offline.name, calls=self._book.calls, answered=self._book.answered)
        if calls != self._sent_calls:
            self._sent_calls = calls
            yield Outgoing(self._id, "calls", calls, retain=True)
        if (status := self._status()) != self._sent_status or time.monotonic() >= self._status_due_s:
            self._sent_status, self._status_due_s = status, time.monotonic() + self._offline.every_s
            yield Outgoing(self._id, "status", replace(status, clock_s=time.monotonic()), retain=True)
        while self._events:
            fields = disclose(event := self._events.popleft(), self._detail)
            if isinstance(event, Replied):  # only the terminal knows its fonts
                fields["legible"] = not undrawable(event.text)
            yield Outgoing(self._id, "events", fields)

    def _status(self) -> TerminalState:
        if (view := self._view) is None:
            return replace(self._offline, online=True)
        faults = {
            part: problem for part, problem in zip(view.faults, view.problems, strict=True) if part != PART
        }
        return replace(
            self._offline,
            online=True,
            faults=tuple(faults),
            problems=tuple(faults.values()),
            visit_id=view.visit_id,
            visit_open=view.visit_open,
            replies=tuple(ReplyNote(each.reply_id, each.state, each.problem) for each in view.replies),
        )

    def receive(self, terminal_id: str, kind: str, payload: bytes, retained: bool) -> None:
        if kind == "acknowledge":
            for command in msgspec.json.decode(payload, type=AcknowledgeRequest).commands(self._book):
                self._post(command)
        # A retained reply was meant for an earlier visitor.
        elif kind == "reply" and not retained and time.monotonic() - self._replies_s[0] >= 1:
            self._post(msgspec.json.decode(payload, type=ReplyRequest).command())
            self._replies_s.append(time.monotonic())
