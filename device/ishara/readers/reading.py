"""What a pack makes of one pose or one movement."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ishara.core.events import Ranking
from ishara.core.observation import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    labels: tuple[str, ...]  # the pack's real signs
    probabilities: Floats  # among them, before rejection; sums to 1
    confidence: float  # calibrated: that the hand makes a sign at all, and the best one
    accepted: bool

    @property
    def label(self) -> str:
        return self.labels[int(self.probabilities.argmax())]

    def top(self) -> Ranking:
        return ranking(self.labels, self.probabilities)


def ranking(labels: Sequence[str], scores: Floats, count: int = 5) -> Ranking:
    return tuple((labels[i], round(float(scores[i]), 4)) for i in np.argsort(-scores, kind="stable")[:count])
