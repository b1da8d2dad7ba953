"""Leads a signer through one take. It has no I/O: observations go in, and instructions come out."""

import math
from dataclasses import dataclass, replace

from ishara.core.observation import Observation
from ishara.hands.attention import Hands
from ishara.hands.posture import Posture

NEW_SIGN_COUNTDOWN_S, COUNTDOWN_S = 3.0, 1.5
LOWERED_S = 0.4  # longer than the tracker loses a hand for
HOLD_S = 0.6
STEADY_PALMS = 0.25
UNSTEADY_HINT_S = 6.0
MIN_FRAMES = 3
MIN_MOVING_S, MAX_MOVING_S = 0.3, 5.0
EDGE = 0.02  # a point further outside the picture than this is a guess
# Takes that all look alike teach no more than one.
VARIETY = (
    "Turn it a little left",
    "Turn it a little right",
    "Tilt it a little",
    "Hold it higher",
    "Hold it lower",
)


@dataclass(frozen=True, slots=True)
class Cue:
    instruction: str
    progress: float = 0.0


class TakeGuide:
    """The hand must first go down between signs, or the last sign would be filed under the next."""

    def __init__(self, *, moving: bool, new_sign: bool, number: int, may_drift: bool = False) -> None:
        self._moving, self._may_drift = moving, may_drift
        self._must_lower = moving or new_sign
        self._countdown_s = NEW_SIGN_COUNTDOWN_S if new_sign else COUNTDOWN_S
        self._hint = "" if self._must_lower else VARIETY[(number - 1) % len(VARIETY)]
        self._hand_seen_s = -math.inf
        self._starts_s: float | None = None
        self._frames: list[Observation] = []
        self._held: Posture | None = None
        self.cue = Cue("Get ready")

    def step(self, observation: Observation, hands: Hands) -> list[Observation] | None:
        """The take's frames, once it is complete. They hold the signer's hands and nobody else's."""
        now_s = observation.time_s
        if hands.raised:
            self._hand_seen_s = now_s
        lowered = now_s - self._hand_seen_s >= LOWERED_S
        if self._starts_s is None:
            if self._must_lower and not lowered:
                self.cue = Cue("Lower your hand")
                return None
            self._starts_s = now_s + self._countdown_s
        if (left_s := self._starts_s - now_s) > 0:
            self.cue = Cue(self._hint or f"Ready in {math.ceil(left_s)}", left_s / self._countdown_s)
            return None
        own = replace(observation, hands=hands.own if self._moving else hands.raised, bgr=None)
        return self._follow(own, hands, lowered) if self._moving else self._hold(own, hands, -left_s)

    def _hold(self, observation: Observation, hands: Hands, waited_s: float) -> list[Observation] | None:
        if not hands.raised or abs(hands.raised[0].points[:, :2] - 0.5).max() > 0.5 + EDGE:
            self._frames, self._held = [], None
            absent = "Come closer" if hands.too_far else "Make the sign"
            self.cue = Cue("Show the whole hand" if hands.raised else absent)
            return None
        posture = hands.postures[0]
        if self._held is None or not (self._may_drift or self._is_steady(posture, self._held)):
            self._frames, self._held = [], posture
        self._frames.append(observation)
        held_s = posture.time_s - self._held.time_s
        self.cue = Cue("Hold it still" if waited_s > UNSTEADY_HINT_S else "Hold it", min(held_s / HOLD_S, 1))
        return self._frames if held_s >= HOLD_S and len(self._frames) >= MIN_FRAMES else None

    @staticmethod
    def _is_steady(posture: Posture, held: Posture) -> bool:
        return max(posture.moved(held), posture.reshaped(held)) < STEADY_PALMS

    def _follow(self, observation: Observation, hands: Hands, lowered: bool) -> list[Observation] | None:
        if not (self._frames or hands.raised):
            self.cue = Cue(self._hint or ("Come closer" if hands.too_far else "Sign now"))
            return None
        self._frames.append(observation)
        length_s = self._hand_seen_s - self._frames[0].time_s
        self.cue = Cue("Sign, then lower", min(length_s / MAX_MOVING_S, 1))
        if not lowered and length_s < MAX_MOVING_S:
            return None
        frames, self._frames = [each for each in self._frames if each.time_s <= self._hand_seen_s], []
        if not lowered and not self._may_drift:
            self._hint, self._starts_s = "Too long: again", None
        elif length_s < MIN_MOVING_S or sum(bool(each.hands) for each in frames) < MIN_FRAMES:
            self._hint = "Too short: again"
        else:
            return frames
        return None
