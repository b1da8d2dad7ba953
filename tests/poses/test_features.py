import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.packs.manifest import NetSpec
from ishara.readers.features.pose import KIND, canonical, pose_features, pose_input
from tests.poses.hands import letter_px, observe

letters = st.sampled_from("ABCDEFGHIKLMNOPQRSTUVWXY")


def features(*hands_px, hands=1, depth=True, size=(640, 480)):
    observation = observe(*hands_px, size=size)
    spec = NetSpec(file="", input=KIND, labels=(), hands=hands, depth=depth)
    return pose_input(observation, observation.hands, spec)


@given(
    pair=st.tuples(letters, letters),
    shown=st.sampled_from([(1, 1), (1, 2), (2, 2)]),
    depth=st.booleans(),
    mirror=st.sampled_from([1, -1]),
    order=st.sampled_from([1, -1]),
    zoom=st.floats(0.2, 5),
    shift=st.floats(-200, 200),
    size=st.sampled_from([(640, 480), (480, 640), (1920, 1080), (100, 100)]),
)
def test_only_the_pose_matters(pair, shown, depth, mirror, order, zoom, shift, size):
    seen, hands = shown
    original = [letter_px(pair[0]), letter_px(pair[1], (420, 420))][:seen]
    changed = [points * [mirror, 1, 1] * zoom + [shift, -shift, 0] for points in original][::order]
    expected = features(*original, hands=hands, depth=depth)
    assert features(*changed, hands=hands, depth=depth, size=size) == pytest.approx(expected, abs=1e-3)


def test_the_direction_of_the_hand_is_kept():
    upright = letter_px("U")
    assert np.abs(features(upright) - features(upright[:, [1, 0, 2]])).max() > 0.8


def test_depth_counts_only_where_asked_for():
    hand = letter_px("C")
    flat = hand * [1, 1, 0]
    assert np.array_equal(features(hand, depth=False), features(flat, depth=False))
    assert np.abs(features(hand) - features(flat)).max() > 0.1


def test_where_the_second_hand_is_counts():
    near, far = (features(letter_px("B"), letter_px("A", (x, 400)), hands=2) for x in (340, 520))
    assert np.abs(near - far).max() > 0.5


@pytest.mark.parametrize("hands", [1, 2])
def test_a_batch_gives_what_its_rows_do_and_any_input_stays_in_range(hands):
    points = np.random.default_rng(0).normal(0, 50, (20, hands, 21, 3)).astype(np.float32)
    points[0] = 7  # every point in one place
    points[1, 1:] = np.nan
    batch = pose_features(points, True)
    assert batch == pytest.approx(np.vstack([pose_features(row[None], True) for row in points]), abs=1e-4)
    assert np.abs(batch).max() <= 2


def test_a_left_hand_is_pictured_as_a_right_one():
    right = letter_px("L")
    pose = canonical(np.array([[right * [-1, 1, 1]]]))[0, 0]
    assert pose == pytest.approx((right - right[0]) / 80, abs=0.1)
