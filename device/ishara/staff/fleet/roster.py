"""The staff desk's side of the fleet: every terminal's state and calls, as heard from the broker."""

import math
import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from ishara.core.errors import IsharaError
from ishara.settings.fleet import FleetSettings
from ishara.staff.calls import Call, waited_min
from ishara.staff.fleet.broker import Connection, Outgoing
from ishara.staff.fleet.messages import Calls, TerminalState
from ishara.staff.requests import AcknowledgeRequest, ReplyRequest

MAX_TERMINALS = 2000
MAX_WORDS = 40
SILENT_BEATS = 2.5  # status messages that may be missed before a terminal counts as offline
TEXT_KEPT_S = 300.0
REPLY_NOTED_S = 60.0


class Row(msgspec.Struct, kw_only=True):
    terminal_id: str
    name: str
    online: bool
    faults: tuple[str, ...]
    call_ids: list[str]  # that nobody has acknowledged
    waited_min: int | None
    unconfirmed: bool  # acknowledged, but the terminal has not heard so yet
    text: str
    reply_legible: bool | None  # None until the terminal has shown a reply


class _Heard(msgspec.Struct):
    event: str
    text: str = ""
    removed: str = ""
    legible: bool = True


@dataclass(slots=True)
class _Terminal:
    name: str = ""
    faults: tuple[str, ...] = ()
    online_until_s: float = -math.inf
    calls: tuple[Call, ...] = ()
    acknowledged: set[str] = field(default_factory=set)
    words: deque[str] = field(default_factory=lambda: deque(maxlen=MAX_WORDS))
    worded_s: float = -math.inf
    replied_s: float = -math.inf
    reply_legible: bool = True

    @property
    def online(self) -> bool:
        return time.monotonic() < self.online_until_s

    def take_calls(self, calls: tuple[Call, ...]) -> None:
        """A call from a terminal with no clock is timed from when it was first heard."""
        heard_at = {call.call_id: call.at for call in self.calls}
        self.calls = tuple(Call(c.call_id, c.at or heard_at.get(c.call_id) or time.time()) for c in calls)
        self.acknowledge(self.acknowledged)

    def acknowledge(self, call_ids: set[str]) -> None:
        self.acknowledged = (self.acknowledged | call_ids) & {call.call_id for call in self.calls}

    def hear(self, heard: _Heard) -> None:
        if heard.event == "word" and heard.text:
            self.words.append(heard.text)
            self.worded_s = time.monotonic()
        elif heard.event == "undo" and self.words and heard.removed == self.words[-1]:
            self.words.pop()
        elif heard.event in ("visit", "cleared"):
            self.words.clear()
        elif heard.event == "reply":
            self.replied_s, self.reply_legible = time.monotonic(), heard.legible

    def row(self, terminal_id: str) -> Row:
        waiting = [call for call in self.calls if call.call_id not in self.acknowledged]
        if time.monotonic() - self.worded_s > TEXT_KEPT_S:
            self.words.clear()
        return Row(
            terminal_id=terminal_id,
            name=self.name or terminal_id,
            online=self.online,
            faults=self.faults,
            call_ids=[call.call_id for call in waiting],
            waited_min=waited_min(waiting, time.time()),
            unconfirmed=bool(self.acknowledged),
            text=" ".join(self.words),
            reply_legible=self.reply_legible if time.monotonic() - self.replied_s < REPLY_NOTED_S else None,
        )


def _by_location(row: Row) -> list[str]:
    """Gate 2 comes before Gate 10."""
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", row.name.casefold())]


class Roster:
    def __init__(self, settings: FleetSettings) -> None:
        self.problem: str | None = f"Connecting to the broker {settings.broker}."
        self._terminals: dict[str, _Terminal] = {}
        self._outbox: deque[Outgoing] = deque()
        self._lock = threading.Lock()
        topics = ["+/status", "+/calls", "+/events", "+/acknowledge"]
        self._connection = Connection(settings, self, f"ishara-desk-{secrets.token_hex(4)}", topics)
        self._connection.start()

    def close(self) -> None:
        self._connection.close()

    def rows(self) -> list[Row]:
        with self._lock:
            return sorted((known.row(name) for name, known in self._terminals.items()), key=_by_location)

    def acknowledge(self, terminal_id: str, request: AcknowledgeRequest) -> None:
        with self._lock:
            self._known(terminal_id).acknowledge(set(request.call_ids))
            self._outbox.append(Outgoing(terminal_id, "acknowledge", request))

    def reply(self, terminal_id: str, request: ReplyRequest) -> None:
        with self._lock:
            terminal = self._known(terminal_id)
            if not terminal.online:  # a reply is never kept for later, when somebody else may stand there
                raise IsharaError("That terminal is offline and cannot show a reply: go there.")
            terminal.replied_s = -math.inf
            self._outbox.append(Outgoing(terminal_id, "reply", request))

    def _known(self, terminal_id: str) -> _Terminal:
        if terminal_id not in self._terminals:
            raise IsharaError("No such terminal: reload the page.")
        return self._terminals[terminal_id]

    def connection_changed(self, problem: str | None) -> None:
        """Calls stay listed through an outage, whatever the broker remembers of them."""
        with self._lock:
            self.problem = problem
            self._outbox.clear()
            for terminal in self._terminals.values():
                terminal.online_until_s = -math.inf
                terminal.words.clear()

    def outgoing(self) -> Iterator[Outgoing]:
        while self._outbox:
            yield self._outbox.popleft()

    def receive(self, terminal_id: str, kind: str, payload: bytes, retained: bool) -> None:
        with self._lock:
            if kind == "status" and not payload:  # how a site retires a terminal
                self._terminals.pop(terminal_id, None)
                return
            terminal = self._terminals.get(terminal_id) or _Terminal()
            if kind == "status":
                self._take_status(terminal_id, terminal, msgspec.json.decode(payload, type=TerminalState))
            elif kind == "calls":
                listed = msgspec.json.decode(payload, type=Calls)
                terminal.name = listed.name
                terminal.take_calls(listed.calls)
            elif kind == "acknowledge":  # from this desk or another
                terminal.acknowledge(set(msgspec.json.decode(payload, type=AcknowledgeRequest).call_ids))
            elif not retained:
                terminal.hear(msgspec.json.decode(payload, type=_Heard))
            if kind in ("status", "calls") and len(self._terminals) < MAX_TERMINALS:
                self._terminals[terminal_id] = terminal

    def _take_status(self, terminal_id: str, terminal: _Terminal, status: TerminalState) -> None:
        terminal.name, terminal.faults = status.name, status.faults
        terminal.online_until_s = (
            time.monotonic() + SILENT_BEATS * status.every_s if status.online else -math.inf
        )
        if status.online and terminal.acknowledged:  # again, until the terminal's own list drops them
            request = AcknowledgeRequest(tuple(terminal.acknowledged))
            self._outbox.append(Outgoing(terminal_id, "acknowledge", request))
