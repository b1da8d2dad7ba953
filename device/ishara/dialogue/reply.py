"""A reply from staff, kept until it can have been read.

A small display has room for the reply or for the visitor's own text, so only its time in view counts.
"""

import math

from ishara.core.events import Event, Replied

# Long enough for a slow reader to see every page of a small display twice.
READING_S = 15.0
READING_S_PER_CHARACTER = 0.3
SPOKEN_S = 3.0  # it steps aside this long for a word that is spoken


class StaffReply:
    def __init__(self) -> None:
        self.text = ""
        self.age_s = 0.0
        self._now_s = 0.0
        self._aside_until_s = -math.inf

    @property
    def shown(self) -> str:
        return "" if self._now_s < self._aside_until_s else self.text

    @property
    def unread(self) -> bool:
        return bool(self.text) and self.age_s < self._reading_s

    @property
    def _reading_s(self) -> float:
        return READING_S + READING_S_PER_CHARACTER * len(self.text)

    def receive(self, now_s: float, text: str) -> list[Event]:
        self.text, self.age_s, self._now_s, self._aside_until_s = text, 0.0, now_s, -math.inf
        return [Replied(time_s=now_s, text=text)]

    def step_aside(self, now_s: float) -> None:
        """The visitor has spoken. If that may have been an answer to it, the reply has done its work."""
        self._aside_until_s = now_s + SPOKEN_S
        if self.age_s >= self._reading_s / 3:
            self.drop()

    def drop(self) -> None:
        self.text, self.age_s = "", 0.0

    def tick(self, now_s: float, covered: bool) -> None:
        if self.shown and not covered:
            self.age_s += now_s - self._now_s
        self._now_s = now_s
