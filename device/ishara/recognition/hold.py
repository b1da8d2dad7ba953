"""One sign of a word, as it was held."""

from dataclasses import dataclass

import numpy as np

from ishara.core.observation import Floats
from ishara.hands.posture import Posture
from ishara.recognition.alphabet import Glance

ALIKE_SHARE = 0.5  # a frame suits a sign that scores at least this share of its best


@dataclass(slots=True, eq=False)
class Hold:
    """A hand kept in one shape. Its evidence grows for as long as it is kept."""

    sign: int
    posture: Posture
    start_s: float
    end_s: float
    evidence: Floats
    held_s: float = 0.0
    sure_s: float = 0.0
    confidence_sum: float = 0.0
    sureness_sum: float = 0.0
    sure: bool = False  # the pack has accepted it for a whole hold's time
    repeatable: bool = False  # the hand left it in a way that lets the same sign follow
    travel: float = 0.0  # palm lengths that the hand drifted meanwhile
    glided: bool = False  # it became the next sign with no visible movement
    drawn: bool = False  # made by a stroke, so its length is only nominal
    company_s: float = 0.0  # how long a hand that the sign does not need was beside it

    @classmethod
    def begin(cls, glance: Glance, posture: Posture, elapsed_s: float) -> "Hold":
        hold = cls(
            glance.best, posture, posture.time_s - elapsed_s, posture.time_s, np.zeros_like(glance.scores)
        )
        hold.add(glance, posture.time_s, elapsed_s)
        return hold

    @property
    def confidence(self) -> float:
        return self.confidence_sum / self.held_s

    @property
    def sureness(self) -> float:
        return self.sureness_sum / self.held_s

    def add(self, glance: Glance, time_s: float, elapsed_s: float) -> None:
        self.evidence += glance.scores * (elapsed_s * max(glance.confidence, 0.05))
        self.end_s = time_s
        self.held_s += elapsed_s
        self.sure_s += elapsed_s * (glance.sureness >= 1)
        self.confidence_sum += glance.confidence * elapsed_s
        self.sureness_sum += glance.sureness * elapsed_s

    def absorb(self, earlier: "Hold") -> None:
        self.start_s = earlier.start_s
        self.evidence += earlier.evidence
        self.held_s += earlier.held_s
        self.sure_s += earlier.sure_s
        self.confidence_sum += earlier.confidence_sum
        self.sureness_sum += earlier.sureness_sum
        self.travel += earlier.travel
        self.sure |= earlier.sure

    def suits(self, glance: Glance) -> bool:
        return bool(glance.scores[self.sign] >= ALIKE_SHARE * glance.scores[glance.best])
