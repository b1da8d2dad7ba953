"""Replies to the visitor, in turn. Each ends as read, which means shown whole, or as not delivered."""

import math
import secrets
from collections import deque
from dataclasses import dataclass

from ishara.core.commands import Reply
from ishara.core.events import Event, Replied, ReplyEnded
from ishara.core.view import ReplyState, ReplyStatus
from ishara.settings.console import QUESTION_MARKS

READING_S, READING_S_PER_CHARACTER, PICTURE_S = 4.0, 0.15, 8.0
LEAST_S = 12.0  # that it stays unless another waits: the visitor may be looking elsewhere
ANSWER_S = 10.0  # that a question stays once it is read
SPOKEN_S = 3.0  # it steps aside this long for words that are spoken
MAX_WAIT_S = 120.0  # out of view at the head of the queue
MAX_WAITING, MAX_LISTED, LISTED_S = 10, 30, 300.0


@dataclass(slots=True)
class _Entry:
    reply: Reply
    reply_id: str
    state: ReplyState = "waiting"
    problem: str = ""
    shown_s: float = 0.0  # a small display has room for it or for the visitor's words, so only this counts
    hidden_s: float = 0.0
    ended_s: float = math.inf

    @property
    def reading_s(self) -> float:
        return (
            READING_S + READING_S_PER_CHARACTER * len(self.reply.text) + PICTURE_S * bool(self.reply.picture)
        )

    @property
    def asks(self) -> bool:
        return any(mark in self.reply.text for mark in QUESTION_MARKS)

    @property
    def stay_s(self) -> float:
        return max(self.reading_s + ANSWER_S * self.asks, LEAST_S)

    def end(self, now_s: float, problem: str = "") -> list[Event]:
        if self.ended_s < math.inf:
            return []
        self.state, self.problem, self.ended_s = "not_delivered" if problem else "read", problem, now_s
        return [ReplyEnded(time_s=now_s, reply_id=self.reply_id, problem=problem)]


class Replies:
    def __init__(self) -> None:
        self._queue: deque[_Entry] = deque()
        self._listed: deque[_Entry] = deque()
        self._now_s = 0.0
        self._aside_until_s = -math.inf

    @property
    def pending(self) -> bool:
        return bool(self._queue)

    @property
    def current(self) -> _Entry | None:
        """The one for the display."""
        return self._queue[0] if self._queue and self._now_s >= self._aside_until_s else None

    @property
    def statuses(self) -> tuple[ReplyStatus, ...]:
        return tuple(
            ReplyStatus(each.reply_id, each.reply.text, each.state, each.problem) for each in self._listed
        )

    def receive(self, now_s: float, reply: Reply, refusal: str = "", unseen: str = "") -> list[Event]:
        """A reply that is `unseen` takes its turn in the view, but staff are told that nobody can read it."""
        if any(entry.reply_id == reply.reply_id for entry in self._listed):  # sent twice
            return []
        entry = _Entry(reply, reply.reply_id or secrets.token_hex(8))
        refusal = refusal or ("Too many replies are waiting." if len(self._queue) >= MAX_WAITING else "")
        self._listed.append(entry)
        if len(self._listed) > MAX_LISTED:
            self._listed.remove(next(each for each in self._listed if each.ended_s < math.inf))
        received = Replied(time_s=now_s, text=reply.text, reply_id=entry.reply_id, automatic=reply.automatic)
        if not refusal:
            self._queue.append(entry)
        if len(self._queue) == 1:
            self._aside_until_s = -math.inf
        return [received, *(entry.end(now_s, refusal or unseen) if refusal or unseen else [])]

    def step_aside(self, now_s: float) -> None:
        """The visitor has spoken. A reply that was read has done its work; any other resumes."""
        self._aside_until_s = now_s + SPOKEN_S
        if self._queue and self._queue[0].shown_s >= self._queue[0].reading_s:
            self._queue.popleft()

    def answered(self, now_s: float) -> list[Event]:
        """Whoever answers a question has read it."""
        return self._queue.popleft().end(now_s)

    def drop(self, now_s: float, problem: str) -> list[Event]:
        events = [event for entry in self._queue for event in entry.end(now_s, problem)]
        self._queue.clear()
        return events

    def tick(self, now_s: float, hidden_by: str) -> list[Event]:
        """`hidden_by` says why the display has no room for a reply just now."""
        elapsed_s, self._now_s = now_s - self._now_s, now_s
        while self._listed and now_s - self._listed[0].ended_s > LISTED_S:
            self._listed.popleft()
        if not self._queue:
            return []
        entry, events = self._queue[0], []
        in_view = not hidden_by and self.current is not None
        if entry.state != "waiting" and in_view:  # not the step in which it came into view
            entry.shown_s += elapsed_s
        elif not in_view:
            entry.hidden_s += elapsed_s
        if entry.ended_s == math.inf:
            entry.state, entry.problem = ("showing", "") if in_view else ("waiting", hidden_by)
        if entry.shown_s >= entry.reading_s:
            events = entry.end(now_s)
            has_stayed = max(entry.shown_s, now_s - entry.ended_s) >= entry.stay_s
            if has_stayed or (len(self._queue) > 1 and not entry.asks):
                self._queue.popleft()
        elif entry.hidden_s >= MAX_WAIT_S:
            events = self._queue.popleft().end(now_s, hidden_by or "The visitor kept signing.")
        return events
