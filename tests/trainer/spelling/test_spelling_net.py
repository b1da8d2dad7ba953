"""On drawn hands, which show that the parts fit and nothing about accuracy."""

import itertools

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from ishara.core.errors import IsharaError
from ishara.drawing.poses import asl_pose
from ishara.packs.manifest import BETWEEN, NONE, NetSpec
from ishara.packs.pack import load_pack
from ishara.readers.features.pose import canonical
from ishara.readers.features.spelling import KIND, spelling_features
from ishara.readers.moments import LOOK_AHEAD, NO_POINTS, WINDOW
from ishara.readers.spelling import SpellingReader
from ishara_train.cli import main
from ishara_train.languages import describe
from ishara_train.sample import Sample
from ishara_train.silence import quieten
from ishara_train.tasks.spelling import animation
from ishara_train.tasks.spelling.alignment import align, signs_for
from ishara_train.tasks.spelling.footage import film, open_board, shoot
from ishara_train.tasks.spelling.lessons import features_of
from ishara_train.tasks.spelling.repertoire import Repertoire
from ishara_train.tasks.spelling.words import Speller
from ishara_train.tasks.still.pose_set import PoseSet
from tests.conversation.fakes import Visitor
from tests.trainer.data.builders import save_npz
from tests.words.signing import perform

LANGUAGE, SIGNS, _ = describe("ABDILW", "asl")


def repertoire(hands=1, depth=True):
    still = [sign.label for sign in SIGNS if not sign.stroke]
    points = np.array([[asl_pose(label), asl_pose("C") + np.array([2, 1, 0])][:hands] for label in still])
    points[0, 1:] = np.nan
    poses = PoseSet(canonical(points.astype(np.float32), depth), np.array(still), np.ones(len(still)))
    labels = (*(sign.label for sign in SIGNS), BETWEEN, NONE)
    spec = NetSpec(file="", input=KIND, labels=labels, hands=hands, depth=depth)
    return Repertoire(spec, SIGNS, poses).with_invented(np.random.default_rng(0))


@pytest.fixture(scope="module")
def one_handed():
    return repertoire()


@given(st.lists(st.integers(0, 5), min_size=1, max_size=8), st.floats(0.2, 2), st.integers(0, 99))
def test_each_letter_of_a_synthesised_word_has_its_own_moments(one_handed, signs, pace_s, seed):
    rng = np.random.default_rng(seed)
    board, _ = open_board(one_handed, rng)
    Speller(board, one_handed, pace_s).spell(signs)
    doing = shoot(board, one_handed, rng).doing
    assert [sign for sign, _ in itertools.groupby(doing) if sign >= 0] == signs


@pytest.mark.parametrize(("hands", "depth"), [(1, True), (1, False), (2, True)])
def test_any_alphabet_is_filmed_with_every_label_and_bounded_features(hands, depth):
    own = repertoire(hands, depth)
    footage = film(own, 300, np.random.default_rng(0))
    features = features_of(footage.points, own.spec)
    assert set(footage.doing) == set(range(animation.ABSENT, len(SIGNS)))
    assert np.array_equal(np.isnan(footage.points[:, 0]).any(axis=(1, 2)), footage.doing == animation.ABSENT)
    assert len(features) == len(footage.doing) + WINDOW - 1 and abs(features).max() <= 2


def test_the_features_are_the_same_for_either_hand_at_any_distance(one_handed):
    points = film(one_handed, 30, np.random.default_rng(0)).points
    other = points * np.array([-40, 40, 40], np.float32) + np.array([300, 200, 0], np.float32)
    assert spelling_features(other, 1, True) == pytest.approx(spelling_features(points, 1, True), abs=0.02)


def test_the_device_gives_its_net_the_window_that_the_trainer_does(one_handed):
    pack, windows = load_pack("asl"), []
    spec = pack.manifest.spelling
    reader = SpellingReader(
        pack, {spec.file: lambda window: windows.append(window.copy()) or [np.zeros(len(spec.labels))]}
    )
    points = film(one_handed, 10, np.random.default_rng(0)).points
    for each in [*points, *[NO_POINTS] * LOOK_AHEAD]:
        reader.add(each)
        reader.read(None)
    features = features_of(points, spec)
    expected = [features[start : start + WINDOW] for start in np.flatnonzero(~np.isnan(points[:, 0, 0, 0]))]
    assert np.array(windows) == pytest.approx(np.array(expected), abs=1e-3)


def test_a_clip_is_aligned_with_its_text_even_where_a_letter_is_misread():
    seen = [-1, 0, 0, -2, 2, 2, -2, 1, -2, 1, 1, -1]
    log_chances = np.log(np.eye(5)[seen] + 0.01)
    assert align(log_chances, [0, 1, 1, 1]).tolist().count(1) >= 4
    assert align(log_chances, [0, 2, 1, 1]).tolist() == seen
    assert align(log_chances[:3], [0, 2, 1, 1]) is None


def test_a_text_is_turned_into_signs_or_the_missing_one_is_named():
    assert [SIGNS[place].label for place in signs_for("ja-b", SIGNS, LANGUAGE)] == ["J", "A", "B"]
    with pytest.raises(IsharaError, match="No sign for '1'"):
        signs_for("B12", SIGNS, LANGUAGE)


def save_clips(path, clips):
    hands = [
        each.hands[0].points if each.hands else np.full((21, 3), np.nan)
        for _, visitor in clips
        for each in visitor.observations
    ]
    frames = [len(visitor.observations) for _, visitor in clips]
    np.savez(
        path,
        hands=np.array(hands)[:, None],
        frames=frames,
        label=[text for text, _ in clips],
        fps=30,
        aspect=4 / 3,
    )
    return path


def fit(*arguments):
    return CliRunner().invoke(main, ["fit", *map(str, arguments)], catch_exceptions=False)


def test_a_pack_learns_quick_spelling_from_stills_and_a_habit_from_spelled_clips(tmp_path):
    stills = save_npz(tmp_path / "stills.npz", "ABLW", count=12)
    habit = [
        (text, Visitor([load_pack("asl")]).spell(text.replace("L", "Y"), 0.3).lower(0))
        for text in ("BLA", "ALW", "WLB", "BLW")
    ]
    spelled = save_clips(tmp_path / "spelled.npz", habit)
    result = fit(stills, "--spelled", spelled, "--out", tmp_path / "pack", "--folds", 0, "--effort", 0.6)
    assert result.exit_code == 0, result.stderr
    pack = load_pack(tmp_path / "pack")
    assert pack.manifest.decoding
    assert Visitor([pack]).spell("BLAW", 0.15).lower(7).spell("BAYW", 0.3).lower(7).words == ["BLAW", "BALW"]


def test_spelled_data_that_cannot_be_used_is_refused_before_training(tmp_path):
    stills = save_npz(tmp_path / "stills.npz", "ABL")
    clips = save_clips(tmp_path / "clips.npz", [("CAB", Visitor([load_pack("asl")]).spell("CAB"))])
    for options, cause in (
        ([clips], "No sign for 'C'"),
        ([stills], "one frame"),
        ([clips, "--no-spelling"], "needs still"),
    ):
        result = fit(stills, "--out", tmp_path / "pack", "--spelled", *options)
        assert result.exit_code == 1 and cause in result.stderr


def test_the_threshold_for_silence_rises_only_for_the_sign_that_was_heard(monkeypatch):
    pack = load_pack("asl-words")
    scores = np.array([0.9 * (label == "iloveyou") for label in pack.manifest.nets[0].labels[:-1]])
    monkeypatch.setattr(
        "ishara.readers.words.WordReader._scores", lambda self, paths, spans_s: [scores] * len(spans_s)
    )
    before = pack.manifest.spotting
    after = quieten(pack, [Sample(NONE, None, "", tuple(perform(("rise", 2))))]).manifest.spotting
    assert before.sure_of("iloveyou") < 0.9 < after.sure_of("iloveyou") < 0.94
    assert after.sure_of("no") == before.sure_of("no")
