"""The staff desk's side of the fleet: every terminal's state and calls, as heard from the broker."""

import math
import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from ishara.core.errors import IsharaError
from ishara.settings.fleet import FleetSettings
from ishara.staff.fleet.broker import Connection, Outgoing
from ishara.staff.fleet.messages import Calls, TerminalState
from ishara.staff.fleet.terminal_record import Heard, TerminalRecord
from ishara.staff.requests import AcknowledgeRequest, ReplyRequest

MAX_TERMINALS = 2000
# A broker that withholds messages from a user says nothing of it, so the desk listens for its own.
ECHO_EVERY_S, ECHO_LIMIT_S = 2.0, 5.0


def _by_location(name: str) -> list[str]:
    """Gate 2 comes before Gate 10."""
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


class Roster:
    def __init__(self, settings: FleetSettings) -> None:
        self._settings, self._id = settings, f"desk-{secrets.token_hex(4)}"
        self._connection_problem: str | None = f"Connecting to the broker {settings.broker}."
        self._terminals: dict[str, TerminalRecord] = {}
        self._outbox: deque[Outgoing] = deque()
        self._lock = threading.Lock()
        self._heard_s = self._asked_s = -math.inf
        self._echoed = False
        topics = ["+/status", "+/calls", "+/events", "+/acknowledge"]
        self._connection = Connection(settings, self, f"ishara-{self._id}", topics)
        self._connection.start()

    @property
    def problem(self) -> str | None:
        if self._connection_problem or time.monotonic() - self._heard_s < ECHO_LIMIT_S:
            return self._connection_problem
        broker, user = self._settings.broker, self._settings.username
        if self._echoed:
            return f"The broker {broker} has stopped answering: check that it runs."
        return (
            f"The broker {broker} passes on nothing from {f'the user {user!r}' if user else 'this desk'}: "
            "set fleet.username to the desk's own user, who may read and write every topic."
        )

    def close(self) -> None:
        self._connection.close()

    def rows(self) -> list[dict[str, object]]:
        with self._lock:
            named = sorted(self._terminals.items(), key=lambda item: _by_location(item[1].name or item[0]))
            return [terminal.row(terminal_id) for terminal_id, terminal in named]

    def acknowledge(self, terminal_id: str, request: AcknowledgeRequest) -> None:
        with self._lock:
            terminal = self._known(terminal_id)
            if not terminal.online and (request.end_visit or set(request.reopen) - terminal.acknowledged):
                raise IsharaError("That terminal is offline and cannot hear this: go there.")
            terminal.acknowledge(set(request.call_ids), request.reopen)
            self._outbox.append(Outgoing(terminal_id, "acknowledge", request))

    def reply(self, terminal_id: str, request: ReplyRequest) -> None:
        with self._lock:
            terminal = self._known(terminal_id)
            if not terminal.online:  # a reply is never kept for later, when somebody else may stand there
                raise IsharaError("That terminal is offline and cannot show a reply: go there.")
            lead_s, expires_s = terminal.clock_lead_s, request.expires_s
            request = replace(
                request,
                reply_id=request.reply_id or secrets.token_hex(8),
                expires_s=None if lead_s is None or expires_s is None else expires_s + lead_s,
            )
            terminal.note_reply(request.reply_id, request.text)
            self._outbox.append(Outgoing(terminal_id, "reply", request))

    def _known(self, terminal_id: str) -> TerminalRecord:
        if terminal_id not in self._terminals:
            raise IsharaError("No such terminal: reload the page.")
        return self._terminals[terminal_id]

    def connection_changed(self, problem: str | None) -> None:
        """Calls stay listed through an outage, whatever the broker remembers of them."""
        with self._lock:
            self._connection_problem, self._heard_s, self._echoed = problem, time.monotonic(), False
            self._outbox.clear()
            for terminal in self._terminals.values():
                terminal.lose_touch()

    def outgoing(self) -> Iterator[Outgoing]:
        if time.monotonic() - self._asked_s >= ECHO_EVERY_S:
            self._asked_s = time.monotonic()
            yield Outgoing(self._id, "acknowledge", AcknowledgeRequest(()))
        while self._outbox:
            yield self._outbox.popleft()

    def receive(self, terminal_id: str, kind: str, payload: bytes, retained: bool) -> None:
        with self._lock:
            if terminal_id == self._id:
                self._heard_s, self._echoed = time.monotonic(), True
                return
            if kind == "status" and not payload:  # how a site retires a terminal
                self._terminals.pop(terminal_id, None)
                return
            terminal = self._terminals.get(terminal_id) or TerminalRecord()
            if kind == "status":
                terminal.take_status(msgspec.json.decode(payload, type=TerminalState), retained)
                if terminal.online and terminal.acknowledged:  # again, until its own list drops them
                    request = AcknowledgeRequest(tuple(terminal.acknowledged))
                    self._outbox.append(Outgoing(terminal_id, "acknowledge", request))
            elif kind == "calls":
                terminal.take_calls(msgspec.json.decode(payload, type=Calls))
            elif kind == "acknowledge":  # from this desk or another
                request = msgspec.json.decode(payload, type=AcknowledgeRequest)
                terminal.acknowledge(set(request.call_ids), request.reopen)
            elif not retained:
                terminal.hear(msgspec.json.decode(payload, type=Heard))
            if kind in ("status", "calls") and len(self._terminals) < MAX_TERMINALS:
                self._terminals[terminal_id] = terminal
