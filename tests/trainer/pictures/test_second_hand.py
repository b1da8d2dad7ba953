import numpy as np

from ishara_train.sample import Sample
from ishara_train.tasks.still.second_hand import with_mishaps
from tests.pictures.scenes import scene


def test_two_handed_signs_lose_a_hand_and_one_handed_ones_gain_a_fist_that_keeps_clear():
    samples = [Sample(letters, None, "", (scene(letters),)) for letters in ("SB", "V")] * 60
    varied = with_mishaps(samples, np.random.default_rng(0))
    lost, idle = (
        [v for each in varied if each.label == label for v in each.variants] for label in ("SB", "V")
    )
    assert {len(frame.hands) for frame in lost} == {1}
    assert len(lost) < len(idle) < 60
    for frame in idle:
        signing, fist = (frame.points_px(hand)[:, 0] for hand in frame.hands)
        assert max(signing.min() - fist.max(), fist.min() - signing.max()) > 20
    assert [each.observations for each in varied] == [each.observations for each in samples]
