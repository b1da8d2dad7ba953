import pytest

from ishara_train.measuring.streams import describe_streams, retime, score_streams
from ishara_train.sample import Sample
from tests.conversation.fakes import LETTERS, LikenessClassifier, Visitor


@pytest.fixture(autouse=True)
def fake_nets(monkeypatch):
    monkeypatch.setattr("ishara.readers.still.Classifier", LikenessClassifier)


def clip(label, visitor):
    return Sample(label, None, f"{label}.mp4", tuple(visitor.observations))


def test_character_error_exact_words_delay_and_false_words():
    samples = [
        clip("gate", Visitor().spell("GATE")),
        clip("TAXI", Visitor().spell("TABI").hold("undo")),
        clip("none", Visitor().spell("HELP")),
        clip("none", Visitor().move(60)),
    ]
    scores = score_streams([LETTERS], samples)
    assert (scores.videos, scores.characters, scores.character_error, scores.exact_words) == (2, 8, 0.25, 0.5)
    assert (scores.silent_videos, scores.false_words, scores.controls_fired) == (2, 1, 1)
    assert scores.minutes_observed == pytest.approx(1.22, abs=0.02)
    assert 0.1 < scores.median_delay_s < 0.4
    assert [(mistake.expected, mistake.text) for mistake in scores.mistakes] == [
        ("taxi", "tab"),
        ("", "help"),
    ]
    assert dict(describe_streams(scores))["False words"] == "1 in 1.2 minutes"


def test_words_that_go_unspoken_are_counted():
    samples = [clip("gate", Visitor().spell("GATE")), clip("taxi", Visitor().move(2))]
    assert score_streams([LETTERS], samples).unspoken == 0.5


def test_silent_videos_have_no_character_error():
    scores = score_streams([LETTERS], [clip("gate", Visitor().spell("GATE"))], silent=True)
    assert (scores.character_error, scores.median_delay_s, scores.false_words) == (None, None, 1)


def test_retiming_thins_and_hastens():
    observations = Visitor().move(6).observations
    assert len(retime(observations)) == 180
    assert len(retime(observations, frames_per_s=10)) == pytest.approx(60, abs=1)
    fast = retime(observations, speed=3, frames_per_s=30)
    assert (len(fast), fast[-1].time_s) == (pytest.approx(60, abs=1), pytest.approx(2))
