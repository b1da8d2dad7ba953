"""What a desk knows of one terminal."""

import math
import time
from collections import deque

import msgspec
from msgspec.structs import replace

from ishara.core.view import ReplyStatus
from ishara.staff.calls import Call, call_card
from ishara.staff.fleet.messages import Calls, TerminalState

MAX_WORDS, MAX_REPLIES = 40, 30
SILENT_BEATS = 2.5  # status messages that may be missed before a terminal counts as offline
TEXT_KEPT_S = 300.0
REPLY_NOTED_S = 60.0


class Heard(msgspec.Struct):
    event: str
    text: str = ""
    removed: str = ""
    legible: bool = True


class TerminalRecord:
    def __init__(self) -> None:
        self.status = TerminalState(name="", online=False)
        self.name = ""
        self.acknowledged: set[str] = set()  # by staff, though the terminal still lists them
        self.clock_lead_s: float | None = None  # of its monotonic clock over ours
        self._online_until_s = -math.inf
        self._calls: tuple[Call, ...] = ()
        self._answered: tuple[Call, ...] = ()
        self._words: deque[str] = deque(maxlen=MAX_WORDS)
        self._reply_texts: dict[str, str] = {}
        self._worded_s = self._replied_s = -math.inf
        self._reply_legible = True

    @property
    def online(self) -> bool:
        return time.monotonic() < self._online_until_s

    def lose_touch(self) -> None:
        self._online_until_s, self.clock_lead_s = -math.inf, None
        self._words.clear()

    def take_status(self, status: TerminalState, retained: bool) -> None:
        self.status, self.name = status, status.name
        self._online_until_s = (
            time.monotonic() + SILENT_BEATS * status.every_s if status.online else -math.inf
        )
        # A retained status is of unknown age.
        self.clock_lead_s = None if retained or status.clock_s is None else status.clock_s - time.monotonic()

    def take_calls(self, listed: Calls) -> None:
        """A call from a terminal with no clock is timed from when it was first heard."""
        heard_at = {call.call_id: call.at for call in (*self._calls, *self._answered)}
        self.name = listed.name
        self._calls, self._answered = (
            tuple(replace(call, at=call.at or heard_at.get(call.call_id) or time.time()) for call in calls)
            for calls in (listed.calls, listed.answered)
        )
        self.acknowledge(self.acknowledged)

    def acknowledge(self, call_ids: set[str], reopened: tuple[str, ...] = ()) -> None:
        self.acknowledged = (self.acknowledged | call_ids).difference(reopened) & {
            call.call_id for call in self._calls
        }

    def note_reply(self, reply_id: str, text: str) -> None:
        """A terminal reports only each reply's state."""
        self._replied_s = -math.inf
        self._reply_texts = dict([*self._reply_texts.items(), (reply_id, text)][-MAX_REPLIES:])

    def hear(self, heard: Heard) -> None:
        if heard.event == "word" and heard.text:
            self._words.append(heard.text)
            self._worded_s = time.monotonic()
        elif heard.event == "undo" and self._words and heard.removed == self._words[-1]:
            self._words.pop()
        elif heard.event in ("visit", "cleared"):
            self._words.clear()
        elif heard.event == "reply":
            self._replied_s, self._reply_legible = time.monotonic(), heard.legible

    def row(self, terminal_id: str) -> dict[str, object]:
        waiting = [call for call in self._calls if call.call_id not in self.acknowledged]
        unconfirmed = [call for call in self._calls if call.call_id in self.acknowledged]
        if time.monotonic() - self._worded_s > TEXT_KEPT_S:
            self._words.clear()
        status = self.status
        return {
            "terminal_id": terminal_id,
            "name": self.name or terminal_id,
            "online": self.online,
            "faults": status.faults,
            "problems": status.problems,
            **call_card(waiting, [*self._answered, *unconfirmed]),
            "unconfirmed": bool(unconfirmed),
            "text": " ".join(self._words),
            "visit_id": status.visit_id,
            "visit_open": status.visit_open,
            "replies": [
                ReplyStatus(each.reply_id, self._reply_texts[each.reply_id], each.state, each.problem)
                for each in status.replies
                if each.reply_id in self._reply_texts
            ],
            "reply_legible": self._reply_legible
            if time.monotonic() - self._replied_s < REPLY_NOTED_S
            else None,
        }
