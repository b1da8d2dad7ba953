from dataclasses import replace

import numpy as np
import pytest

from ishara.core.errors import IsharaError
from ishara.drawing.poses import asl_pose
from ishara_train.tasks.still.augmentation import Variation, vary
from ishara_train.tasks.still.forms import Form, add_forms
from ishara_train.tasks.still.gathering import frames_of, gather, hands_needed
from ishara_train.tasks.still.summary import rehearse, summarise
from ishara_train.tasks.still.typical import typical_poses
from tests.trainer.poses.people import signed


def test_one_keen_signer_does_not_outvote_the_others():
    poses = gather(signed("A", people=1, repeats=400) + signed("A", people=3, seed=1), 1, True)
    assert (poses.draw(2000, np.random.default_rng(0)) < 400).mean() < 0.5


def test_a_clip_gives_its_held_frames():
    on_the_way, held = (signed(letter)[0] for letter in "BA")
    clip = replace(
        held, observations=on_the_way.observations * 4 + held.observations * 14 + on_the_way.observations * 2
    )
    assert set(frames_of(clip)) == set(held.observations)


def test_a_second_hand_now_and_then_makes_no_two_handed_pack():
    assert hands_needed(signed("A") + signed(["AB"], people=1, label="A")) == 1
    assert hands_needed(signed(["A", "AB"])) == 2


def test_variations_differ_and_keep_a_missing_hand_missing():
    points = gather(signed(["A", "BV"]), 2, True).points
    varied = vary(points, Variation(), True, np.random.default_rng(0))
    assert np.array_equal(np.isnan(varied), np.isnan(points))
    assert 0.05 < np.nanmean(np.abs(varied - points)) < 0.4


def test_the_typical_pose_is_the_usual_form_and_no_blend_of_two():
    poses = typical_poses(signed("L", people=6) + signed("B", people=2, seed=1, label="L"))
    assert np.array(poses["L"][0]) == pytest.approx(asl_pose("L"), abs=0.25)


def test_rehearsed_poses_resemble_the_real_ones_with_one_hand_or_two():
    rng = np.random.default_rng(0)
    real = gather(signed(["L", "BV"], people=10), 2, True)
    made = rehearse(summarise(real, rng), 1.0, rng)
    for label in ("L", "BV"):
        ours, theirs = (poses.points[poses.labels == label] for poses in (made, real))
        assert ours.mean(axis=0) == pytest.approx(theirs.mean(axis=0), abs=0.05, nan_ok=True)
        assert np.nanmean(ours.std(axis=0)) == pytest.approx(np.nanmean(theirs.std(axis=0)), rel=0.25)


def test_a_form_is_learned_from_but_never_scored():
    samples = signed("ALI")
    formed = add_forms(samples, [Form("A", "L", {"little": "I"})])
    assert [each.observations for each in formed] == [each.observations for each in samples]
    assert {each.label for each in formed if each.variants} == {"A"}
    reach = np.linalg.norm(formed[0].variants[0].hands[0].points[[8, 12, 20]], axis=1)
    assert (reach > 1.3).tolist() == [True, False, True]
    with pytest.raises(IsharaError, match="no 'L'"):
        add_forms(samples, [Form("A", "L", dangling=True)])
