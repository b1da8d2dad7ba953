"""The Sign events of spelled letters, kept back while a letter may still turn out to be another."""

from dataclasses import replace

from ishara.core.events import Event, Sign
from ishara.core.observation import Hand, Observation
from ishara.recognition.alphabet import Alphabet
from ishara.recognition.hold import Hold


class Announcer:
    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._waiting: dict[Hold, Observation] = {}
        self._last: Hold | None = None
        self._last_withdrawn = False

    @property
    def newest_waiting(self) -> Hold | None:
        return next(reversed(self._waiting), None)

    def add(self, hold: Hold, observation: Observation, hands: tuple[Hand, ...]) -> None:
        self._waiting[hold] = replace(observation, hands=hands, bgr=None)

    def withdraw(self, holds: list[Hold]) -> None:
        for hold in holds:
            self._waiting.pop(hold, None)
        self._last_withdrawn |= self._last in holds

    def take_replacement(self) -> bool:
        """Whether the next Sign takes the place of the last."""
        replaces, self._last_withdrawn, self._last = self._last_withdrawn, False, None
        return replaces

    def release(self, now_s: float) -> list[Event]:
        events: list[Event] = []
        for hold, observation in self._waiting.items():
            events.append(
                Sign(
                    time_s=now_s,
                    pack=self._alphabet.pack_names[hold.sign],
                    label=self._alphabet.signs[hold.sign].label,
                    confidence=round(hold.confidence, 4),
                    top=self._alphabet.top(hold.sign, hold.evidence),
                    delay_s=round(observation.time_s - hold.start_s, 4),
                    replaces=self.take_replacement(),
                    aspect=round(observation.width_px / observation.height_px, 4),
                    hands=tuple(hand.points.astype(float).round(4).tolist() for hand in observation.hands),
                )
            )
            self._last = hold
        self._waiting.clear()
        return events
