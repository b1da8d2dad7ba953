"""Reading letters from the attended hand: still ones by the nets, moving ones by their stroke."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ishara.core.errors import IsharaError
from ishara.core.observation import Hand, Observation
from ishara.hands.posture import Posture
from ishara.hands.trail import Trail
from ishara.packs.pack import Pack
from ishara.recognition.alphabet import Alphabet, Glance
from ishara.recognition.hold import Hold
from ishara.recognition.smoother import REJECTED_S, Smoother
from ishara.recognition.strokes import STROKES, Pen

# Once its sign is decided, a hand that has changed less than this is not read again for this long.
UNCHANGED = 0.04
FRESH_S = 0.15
PICTURED_SHARE = 0.7  # some people's I leans as far, so the word list may still settle it
STROKE_WORTH_S = 2.0  # a drawn letter is as deliberate as a still one held so long
LEFT_SHAPE = 0.5  # palm lengths
LEFT_REACH = 0.4


@dataclass(frozen=True, slots=True)
class Letter:
    verdict: Literal["given", "revised", "rejected"]
    hold: Hold
    drawn_since_s: float | None = None  # when a moving letter's stroke began


class Fingerspelling:
    def __init__(self, packs: Sequence[Pack], hold_s: float) -> None:
        self.alphabet = Alphabet(packs)
        self.smoother = Smoother(hold_s)
        self._pens: dict[int, Pen] = {}  # by the sign that each draws
        for number, sign in enumerate(self.alphabet.signs):
            if sign.stroke in STROKES:
                self._pens[number] = Pen(STROKES[sign.stroke])
            elif sign.stroke:
                raise IsharaError(f"The sign {sign.label} needs the stroke '{sign.stroke}': upgrade Ishara.")
        self._last_read: tuple[Posture, Glance] | None = None
        self._passing_over: Posture | None = None
        self._rested: Posture | None = None
        self._just_drawn: int | None = None  # until another letter is given

    def may_become_stroke(self, hold: Hold) -> bool:
        signs = self.alphabet.signs
        return any(
            pen.down and signs[sign].shape == signs[hold.sign].label for sign, pen in self._pens.items()
        )

    def restart(self, passing_over: Posture | None = None) -> None:
        """A hand in the shape `passing_over` is ending a control or another sign, and makes no letter."""
        self.smoother.release()
        for pen in self._pens.values():
            pen.lift()
        self._last_read, self._passing_over, self._rested = None, passing_over, None
        self._just_drawn = None

    def step(
        self, elapsed_s: float, observation: Observation, hands: Sequence[Hand], trail: Trail
    ) -> Letter | None:
        posture = trail.postures[-1]
        if self._passing_over and not self._has_left(self._passing_over, trail):
            return None
        self._passing_over = None
        for sign, pen in self._pens.items():
            if len(trail.postures) == 1:  # another hand
                pen.lift()
            pen.add(posture, trail.still)
            if (since_s := pen.drawn()) is not None:
                return self._drawn(sign, posture, since_s)
        glance = self._read(observation, hands, posture) if trail.still else None
        if (judged := self.smoother.step(elapsed_s, trail, glance)) is None:
            return None
        verdict, hold = judged
        if hold.sign == self._just_drawn:  # the stroke ends in the pose that a chart pictures
            return None
        self._just_drawn = None
        return Letter(verdict, hold, hold.start_s if self.alphabet.signs[hold.sign].stroke else None)

    def _has_left(self, shape: Posture, trail: Trail) -> bool:
        """Whether the fingers have changed, or the hand has come to rest and moved on."""
        posture = trail.postures[-1]
        if (
            trail.still
            and max(abs(a - b) for a, b in zip(posture.reach, shape.reach, strict=True)) > LEFT_REACH
        ):
            return True
        if self._rested is None:
            self._rested = posture if trail.still else None
            return False
        return max(posture.reshaped(self._rested), posture.moved(self._rested)) > LEFT_SHAPE

    def _drawn(self, sign: int, posture: Posture, since_s: float) -> Letter:
        hold = Hold.begin(self.alphabet.moving_sign(sign, 1.0), posture, STROKE_WORTH_S)
        hold.start_s = posture.time_s
        hold.sure = hold.drawn = hold.repeatable = True
        self.restart(passing_over=posture)
        self._just_drawn = sign
        return Letter("given", hold, since_s)

    def _read(self, observation: Observation, hands: Sequence[Hand], posture: Posture) -> Glance:
        forming = self.smoother.forming
        if self._last_read and (forming is None or forming.held_s > REJECTED_S):
            earlier, glance = self._last_read
            if posture.time_s - earlier.time_s < FRESH_S and posture.reshaped(earlier) < UNCHANGED:
                return glance
        glance = self.alphabet.read(observation, hands)
        read = self.alphabet.signs[glance.best]
        for sign, pen in self._pens.items():
            # Geometry never overrules a net that is sure of another letter, such as a G that points upwards.
            undisputed = (
                glance.sureness < 1 or read.label == self.alphabet.signs[sign].shape or read.role == "digit"
            )
            if undisputed and pen.stroke.is_pictured(posture):
                glance = self.alphabet.moving_sign(sign, PICTURED_SHARE)
        self._last_read = posture, glance
        return glance
