"""Making confidence mean what it says, and choosing how much of it a sign needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from ishara.core.observation import Floats
from ishara.packs.thresholds import Thresholds
from ishara.readers.reading import Reading
from ishara_train.tasks.thresholds import MIN_READINGS, lowest_safe_level

MAX_WRONG_SHARE = 0.03
MAX_NON_SIGN_SHARE = 0.08
# Where validation finds no fault, it has mostly shown that it was too easy, so neither may go very low.
TEMPERATURES = (0.8, 4.0)
CONFIDENCES = np.arange(60, 99) / 100
UNMEASURED_CONFIDENCE = 0.75


def _logits(reading: Reading) -> Floats:
    """The signs', then `none`'s, up to a constant."""
    is_sign = min(1.0, reading.confidence / float(reading.probabilities.max()))
    return np.log(np.maximum(np.append(reading.probabilities * is_sign, 1 - is_sign), 1e-30))


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0  # multiplies every net's own
    thresholds: Thresholds = field(default_factory=Thresholds)

    def apply(self, reading: Reading) -> Reading:
        """A reading made before calibration, as the calibrated pack would make it."""
        logits = _logits(reading) / self.temperature
        confidence = float(softmax(logits)[:-1].max())
        accepted = confidence >= self.thresholds.min_confidence
        return Reading(reading.labels, softmax(logits[:-1]), confidence, accepted)


def _temperature(readings: Sequence[Reading], truths: Sequence[str]) -> float:
    """Fitted on which sign it is; how often a hand is no sign at all depends on the site."""
    width = max(len(reading.labels) for reading in readings)
    logits = np.full((len(readings), width), -1e3)  # folds may know different signs
    for row, reading in zip(logits, readings, strict=True):
        row[: len(reading.labels)] = np.log(np.maximum(reading.probabilities, 1e-30))
    right = np.arange(len(readings)), [r.labels.index(t) for r, t in zip(readings, truths, strict=True)]

    def loss(temperature: float) -> float:
        # Bounded, or a few wrongly labelled samples would decide the result.
        return -np.logaddexp(log_softmax(logits / temperature, axis=1)[right], np.log(1e-3)).mean()

    return round(float(minimize_scalar(loss, bounds=TEMPERATURES, options={"xatol": 0.01}).x), 2)


def calibrate(readings: Sequence[Reading], truths: Sequence[str]) -> Calibration:
    """From readings of held-out samples. The threshold is the lowest that keeps mistakes rare."""
    signs = [index for index, reading in enumerate(readings) if truths[index] in reading.labels]
    if len(signs) < MIN_READINGS:
        return Calibration(TEMPERATURES[0], Thresholds(min_confidence=UNMEASURED_CONFIDENCE))
    scaled = Calibration(_temperature([readings[i] for i in signs], [truths[i] for i in signs]))
    level = lowest_safe_level(
        CONFIDENCES, list(map(scaled.apply, readings)), truths, MAX_WRONG_SHARE, MAX_NON_SIGN_SHARE
    )
    return Calibration(scaled.temperature, Thresholds(min_confidence=level))
