"""Reading letters from the attended hand: still ones by the nets, moving ones by their stroke."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ishara.errors import IsharaError
from ishara.observation import Hand, Observation
from ishara.packs.pack import Pack
from ishara.recognition.alphabet import Alphabet, Glance
from ishara.recognition.posture import Posture
from ishara.recognition.smoother import Hold, Smoother
from ishara.recognition.strokes import STROKES, Pen
from ishara.recognition.trail import Trail

# A hand that has changed less than this is not read again, until its reading is so old.
UNCHANGED = 0.04
FRESH_S = 0.15
STROKE_CONFIDENCE = 0.9
STROKE_WORTH_S = 1.0  # a drawn letter is as deliberate as a still one held so long
LEFT_SHAPE = 0.5  # palm lengths


@dataclass(frozen=True, slots=True)
class Letter:
    verdict: Literal["given", "revised", "rejected"]
    hold: Hold
    drawn_since_s: float | None = None  # letters given from then on were only the start of this one


class Fingerspelling:
    def __init__(self, packs: Sequence[Pack], hold_s: float) -> None:
        self.alphabet = Alphabet(packs)
        self.smoother = Smoother(hold_s)
        self._pen = Pen()
        self._moving_signs = {}
        for number, sign in enumerate(self.alphabet.signs):
            if sign.stroke in STROKES:
                self._moving_signs[STROKES[sign.stroke].finger] = number
            elif sign.stroke:
                raise IsharaError(f"The sign {sign.label} needs the stroke '{sign.stroke}': upgrade Ishara.")
        self._last_read: tuple[Posture, Glance] | None = None
        self._passing_over = False
        self._passed_over: Posture | None = None
        self._was_moving = False

    def may_become_stroke(self, hold: Hold) -> bool:
        return (
            self._pen.finger in self._moving_signs
            and hold.end_s > self._pen.since_s
            and not self.alphabet.signs[hold.sign].stroke
        )

    def restart(self) -> None:
        self.smoother.restart()
        self._pen.lift()
        self._last_read, self._passing_over = None, False

    def pass_over(self) -> None:
        """The shape in which the hand next comes to rest ends a control or another sign, and is no letter."""
        self.restart()
        self._passing_over, self._passed_over = True, None

    def step(
        self, elapsed_s: float, observation: Observation, hands: Sequence[Hand], trail: Trail
    ) -> Letter | None:
        posture = trail.postures[-1]
        if self._passing_over and self._still_passing_over(trail):
            return None
        self._pen.add(posture)
        if drawn := self._drawn(trail):
            return drawn
        glance = self._read(observation, hands, posture) if trail.still else None
        if (judged := self.smoother.step(elapsed_s, trail, glance)) is None:
            return None
        verdict, hold = judged
        return Letter(verdict, hold, self._pen.since_s if self.alphabet.signs[hold.sign].stroke else None)

    def _still_passing_over(self, trail: Trail) -> bool:
        posture = trail.postures[-1]
        if self._passed_over is None:
            self._passed_over = posture if trail.still else None
        elif max(posture.reshaped(self._passed_over), posture.moved(self._passed_over) / 2) > LEFT_SHAPE:
            self._passing_over = False
        return self._passing_over

    def _drawn(self, trail: Trail) -> Letter | None:
        moving, self._was_moving = self._was_moving or not trail.still, not trail.still
        sign = self._moving_signs.get(self._pen.finger or 0)
        postures = self._pen.postures
        if sign is None or not moving or len(postures) < 4:
            return None
        if not STROKES[self.alphabet.signs[sign].stroke].is_drawn(postures):
            return None
        hold = Hold.begin(self.alphabet.certain(sign, STROKE_CONFIDENCE), postures[-1], STROKE_WORTH_S)
        hold.start_s, hold.sure = postures[-1].time_s, True
        letter = Letter("given", hold, drawn_since_s=self._pen.since_s)
        self.pass_over()
        return letter

    def _read(self, observation: Observation, hands: Sequence[Hand], posture: Posture) -> Glance:
        if self._last_read:
            earlier, glance = self._last_read
            if posture.time_s - earlier.time_s < FRESH_S and posture.reshaped(earlier) < UNCHANGED:
                return glance
        glance = self.alphabet.read(observation, hands)
        sign = self._moving_signs.get(posture.lone_finger() or 0)
        if sign is not None and STROKES[self.alphabet.signs[sign].stroke].is_pictured(posture):
            glance = self.alphabet.certain(sign, STROKE_CONFIDENCE)
        self._last_read = posture, glance
        return glance
