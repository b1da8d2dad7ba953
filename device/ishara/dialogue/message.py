"""The words that a visitor has ended, kept to be shown and said again."""

import secrets
from collections import deque
from dataclasses import dataclass
from itertools import groupby

from ishara.core.events import Event, Speech, Word

MAX_WORDS = 40


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    spoken: str
    voice: str
    labels: tuple[str, ...]
    spelled: bool = True


class Message:
    def __init__(self) -> None:
        self._words: deque[Utterance] = deque(maxlen=MAX_WORDS)
        self.text = ""
        self.spoken = ""  # what was said last, as it is written

    def add(self, now_s: float, word: Utterance) -> list[Event]:
        self._words.append(word)
        self._rewrite(spoken=word.text)
        word_id = secrets.token_hex(6)
        return [
            Word(time_s=now_s, word_id=word_id, text=word.text, labels=word.labels, spelled=word.spelled),
            Speech(time_s=now_s, text=word.spoken, voice=word.voice),
        ]

    def repeat(self, now_s: float) -> list[Event]:
        self.spoken = self.text
        return [
            Speech(time_s=now_s, text=" ".join(word.spoken for word in words), voice=voice)
            for voice, words in groupby(self._words, key=lambda word: word.voice)
        ]

    def remove_last(self) -> str:
        removed = self._words.pop().text if self._words else ""
        self._rewrite(spoken="")
        return removed

    def _rewrite(self, spoken: str) -> None:
        self.text = " ".join(word.text for word in self._words)
        self.spoken = spoken
