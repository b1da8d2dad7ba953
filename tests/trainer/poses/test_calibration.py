import numpy as np
import pytest
from scipy.special import softmax

from ishara.readers.reading import Reading
from ishara_train.tasks.still.calibration import Calibration, calibrate

LABELS = tuple("ABCD")


def reading(logits, is_sign=1.0):
    probabilities = softmax(logits)
    return Reading(LABELS, probabilities, probabilities.max() * is_sign, True)


def overconfident(factor):
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, (2000, 4))
    return [reading(row * factor) for row in logits], [rng.choice(LABELS, p=softmax(row)) for row in logits]


def test_it_undoes_overconfidence_and_keeps_mistakes_rare():
    readings, truths = overconfident(2)
    calibration = calibrate(readings, truths)
    assert calibration.temperature == pytest.approx(2, rel=0.1)
    after = [calibration.apply(each) for each in readings]
    wrong = np.mean(
        [each.accepted and each.label != truth for each, truth in zip(after, truths, strict=True)]
    )
    assert 0.02 < wrong <= 0.03


def test_non_signs_raise_the_threshold():
    signs, non_signs = [reading([9, 0, 0, 0])] * 50, [reading([9, 0, 0, 0], is_sign=0.75)] * 50
    assert calibrate(signs, ["A"] * 50).apply(non_signs[0]).accepted
    strict = calibrate(signs + non_signs, ["A"] * 50 + ["none"] * 50)
    assert not strict.apply(non_signs[0]).accepted
    assert strict.apply(signs[0]).accepted


def test_too_few_readings_give_a_careful_threshold():
    easy = [reading([9, 0, 0, 0])]
    few, many = (calibrate(easy * count, ["A"] * count).thresholds for count in (3, 50))
    assert few.min_confidence > many.min_confidence


def test_no_calibration_changes_nothing():
    before = reading([2, 1, 0, 0], is_sign=0.6)
    after = Calibration().apply(before)
    assert after.confidence == pytest.approx(before.confidence)
    assert after.probabilities == pytest.approx(before.probabilities)
