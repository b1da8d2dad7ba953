"""The last few words and replies, which staff can read back and mark."""

import time
from collections import deque
from typing import Literal

import msgspec

from ishara.core.errors import IsharaError
from ishara.core.events import Event, Marked, Replied, Visit, Word
from ishara.outputs.privacy import disclose

MAX_LINES = 30
KEPT_S = 300.0


class TranscriptLine(msgspec.Struct, omit_defaults=True):
    event: Literal["word", "reply", "visit"]
    number: int
    text: str = ""
    word_id: str = ""
    right: bool | None = None


class Transcript:
    def __init__(self) -> None:
        self._lines: deque[tuple[float, TranscriptLine]] = deque(maxlen=MAX_LINES)
        self._count = 0

    @property
    def lines(self) -> list[TranscriptLine]:
        while self._lines and time.monotonic() - self._lines[0][0] > KEPT_S:
            self._lines.popleft()
        return [line for _, line in self._lines]

    def add(self, event: Event) -> None:
        if isinstance(event, Word | Replied | Visit):
            self._count += 1
            line = msgspec.convert(disclose(event, "predictions") | {"number": self._count}, TranscriptLine)
            self._lines.append((time.monotonic(), line))
        elif isinstance(event, Marked):
            for line in self.lines:
                if line.word_id == event.word_id:
                    line.right = event.right

    def require_word(self, word_id: str) -> None:
        if not any(line.event == "word" and line.word_id == word_id for line in self.lines):
            raise IsharaError("That word is no longer listed, so it cannot be marked.")
