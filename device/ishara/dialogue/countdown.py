"""When the open words end by themselves."""

import math
from dataclasses import dataclass

from ishara.decoder.hypothesis import Hypothesis

STALLED_S = 4.0  # a hand that stays up so long with no sign is as good as lowered
WORD_SIGN_STALLED_S = 0.5
CHOICE_S = 10.0
DOUBT_FACTOR = 2  # look-alikes that are not settled leave time to choose


@dataclass(frozen=True, slots=True)
class Countdown:
    left_s: float
    share: float

    @classmethod
    def of(cls, left_s: float, length_s: float) -> "Countdown":
        """In tenths of a second, so that screens are not redrawn for every frame."""
        left_s = round(max(left_s, 0.0), 1)
        return cls(left_s, min(left_s / length_s, 1.0))


class SpeechCountdown:
    def __init__(self, speak_after_s: float) -> None:
        self._speak_after_s = speak_after_s
        self._signed_s = -math.inf
        self._began_s = math.inf
        self.shown: Countdown | None = None  # only where speech will follow

    def hold_back(self, now_s: float) -> None:
        self._signed_s, self._began_s = now_s, math.inf

    def step(self, now_s: float, hypothesis: Hypothesis, hand_up: bool) -> bool:
        """Whether the words are to end now."""
        self.shown = None
        meant = hypothesis.meant
        stalled_s = WORD_SIGN_STALLED_S if meant and meant[-1].word_sign else STALLED_S
        if not (meant or hypothesis.is_open) or (hand_up and now_s - self._signed_s < stalled_s):
            self._began_s = math.inf
            return False
        self._began_s = min(self._began_s, now_s)
        passed_s = now_s - self._began_s
        if not meant:
            return passed_s >= (CHOICE_S if hypothesis.awaits_choice else self._speak_after_s)
        length_s = self._speak_after_s * (DOUBT_FACTOR if hypothesis.in_doubt else 1)
        if passed_s < length_s:
            self.shown = Countdown.of(length_s - passed_s, length_s)
        return self.shown is None
