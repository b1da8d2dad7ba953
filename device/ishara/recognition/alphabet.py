"""The still signs of one sign language as one set, however many packs they come from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ishara.core.events import Ranking
from ishara.core.observation import Floats, Hand, Observation
from ishara.decoder.twins import twin_signs
from ishara.packs.manifest import SignSpec
from ishara.packs.pack import Pack
from ishara.readers.classifier import Classifier

RUNNERS_UP = 5
MIN_BELIEF = 0.55
STROKE_CONFIDENCE = 0.9
LATER_PACK_WEIGHT = 0.7  # where two packs are equally sure, the one named first leads


@dataclass(frozen=True, slots=True, eq=False)
class Glance:
    """One frame's reading."""

    scores: Floats  # for each sign of the alphabet; sums to 1
    best: int
    confidence: float
    sureness: float  # the confidence over what its pack asks for, so 1 or more is accepted


class Alphabet:
    def __init__(self, packs: Sequence[Pack]) -> None:
        self.classifiers = [Classifier(pack) for pack in packs]
        self.signs: list[SignSpec] = [sign for pack in packs for sign in pack.manifest.signs]
        self.pack_names = [pack.manifest.name for pack in packs for _ in pack.manifest.signs]
        self._thresholds = [max(pack.manifest.thresholds.min_confidence, 1e-3) for pack in packs]
        # Signs with one hand shape (V and 2) count as the first of them; the decoder settles which is meant.
        places = {sign.label: place for place, sign in reversed(list(enumerate(self.signs)))}
        places |= {label: min(places[label], places[twin.label]) for label, twin in twin_signs(packs).items()}
        self._places = [np.array([places[label] for label in each.labels]) for each in self.classifiers]

    def read(self, observation: Observation, hands: Sequence[Hand]) -> Glance:
        scores = np.zeros(len(self.signs))
        sureness, confidence, weight = 0.0, 0.0, 1.0
        for classifier, places, threshold in zip(
            self.classifiers, self._places, self._thresholds, strict=True
        ):
            reading = classifier.read(observation, hands[: classifier.needs.hands])
            shapes = np.bincount(places, reading.probabilities, len(self.signs))
            # Twins within one pack split a shape's probability, which is no doubt about the shape.
            belief = min(reading.confidence * float(shapes.max() / reading.probabilities.max()), 1.0)
            scores += shapes * (weight * belief + 1e-6)
            sureness, confidence = max((sureness, confidence), (belief / threshold, belief))
            weight = LATER_PACK_WEIGHT
        return Glance(scores / scores.sum(), int(scores.argmax()), confidence, sureness)

    def written(self, sign: int) -> str:
        """A sign for space or undo may have no written form."""
        return next(iter(self.signs[sign].written), "").strip() or self.signs[sign].label

    def moving_sign(self, sign: int, share: float) -> Glance:
        """A reading that geometry has made, and not a net. The rest of the belief is in its still shape."""
        scores = np.array([float(other.label == self.signs[sign].shape) for other in self.signs]) * (
            1 - share
        )
        scores[sign] = share
        return Glance(scores, sign, STROKE_CONFIDENCE, 1.0)

    def slot(
        self, given: int, evidence: Floats, confidence: float = 1.0
    ) -> tuple[tuple[SignSpec, float], ...]:
        """The sign given, then its runners-up.

        A net can be sure which sign fits best and yet doubt that it fits. That doubt goes to the runners-up.
        """
        shares = evidence / evidence.sum()
        if (belief := max(confidence, MIN_BELIEF)) < shares[given] < 1:
            shares *= (1 - belief) / (1 - shares[given])
            shares[given] = belief
        others = [sign for sign in np.argsort(-shares)[:RUNNERS_UP] if sign != given and shares[sign] > 1e-3]
        return tuple((self.signs[sign], float(shares[sign])) for sign in (given, *others))

    def top(self, given: int, evidence: Floats) -> Ranking:
        return tuple((sign.label, round(share, 4)) for sign, share in self.slot(given, evidence))
