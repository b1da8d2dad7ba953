"""When a visitor has gone, so that their text is cleared for the next."""

import math

from ishara.dialogue.countdown import Countdown
from ishara.settings.conversation import ConversationSettings

LEFT_S = 8.0  # the whole warning, once the presence sensor finds nobody


class VisitClock:
    def __init__(self, settings: ConversationSettings) -> None:
        self._settings = settings
        self._warn_at_s = math.inf
        self._warning_s = settings.warning_s

    @property
    def open(self) -> bool:
        return self._warn_at_s < math.inf

    def extend(self, now_s: float) -> None:
        self._warn_at_s, self._warning_s = now_s + self._settings.idle_s, self._settings.warning_s

    def postpone(self, now_s: float) -> None:
        """The warning is not to begin yet."""
        self._warn_at_s = max(self._warn_at_s, now_s + 1)

    def hurry(self, now_s: float) -> None:
        if self.open and self._warn_at_s + self._warning_s > now_s + LEFT_S:
            self._warn_at_s, self._warning_s = now_s, LEFT_S

    def close(self) -> None:
        self._warn_at_s = math.inf

    def over(self, now_s: float) -> bool:
        return now_s >= self._warn_at_s + self._warning_s

    def countdown(self, now_s: float) -> Countdown | None:
        if now_s < self._warn_at_s:
            return None
        return Countdown.of(self._warn_at_s + self._warning_s - now_s, self._warning_s)
