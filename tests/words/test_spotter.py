"""The shipped pack on made-up signers. They show that the logic works, and nothing about accuracy."""

import tracemalloc

import numpy as np
import pytest

from ishara.packs.pack import load_pack
from ishara.readers.clips import ClipReader
from ishara.recognition.words.spotter import Spotter
from tests.words.signing import perform, without_hands

DOWN = (None, 1)


@pytest.fixture(scope="module")
def pack():
    return load_pack("asl-words")


def spot(pack, observations):
    spotter = Spotter(pack)
    return list(filter(None, [*(spotter.step(each, each.hands) for each in observations), spotter.finish()]))


def words(pack, observations):
    return ["/".join(sign.label for sign, _ in each.choices) for each in spot(pack, observations)]


@pytest.mark.parametrize(
    "how", [{}, {"left": True}, {"frames_per_s": 8}, {"rest": True}, {"face": False}], ids=str
)
def test_a_sign_is_found_once_and_where_it_was_made(pack, how):
    (spotted,) = spot(pack, perform(DOWN, ("please", 1.5), DOWN, **how))
    assert [sign.label for sign, _ in spotted.choices] == ["please"]
    assert 1 <= spotted.start_s < spotted.end_s <= 2.7


def test_a_sign_that_goes_on_is_given_once_without_waiting_for_its_end(pack):
    (spotted,) = spot(pack, perform(*[("please", 1.5)] * 5))
    assert spotted.end_s < 2


def test_losing_the_hand_for_a_moment_does_not_repeat_the_sign(pack):
    assert words(pack, without_hands(perform(("iloveyou", 4)), 2, 2.3)) == ["iloveyou"]


def test_lowering_the_hand_lets_the_same_sign_come_again(pack):
    assert words(pack, perform(("please", 1.5), DOWN, ("please", 1.5))) == ["please", "please"]


def test_signs_follow_each_other_with_the_hand_up(pack):
    stream = perform(("please", 1.5), ("iloveyou", 1.5), ("please", 1.5))
    assert words(pack, stream) == ["please", "iloveyou", "please"]


def test_a_quick_sign_is_given_when_the_hand_drops(pack):
    assert words(pack, perform(("iloveyou", 0.5), DOWN)) == ["iloveyou"]


def test_other_movements_and_glimpses_give_nothing(pack):
    assert words(pack, perform(("sorry", 2), DOWN, ("rise", 1), ("fall", 1), DOWN, ("iloveyou", 0.2))) == []


def test_close_signs_are_offered_rather_than_guessed(pack, monkeypatch):
    labels = ClipReader(pack).labels
    torn = np.array([{"no": 0.5, "help": 0.4}.get(label, 0.01) for label in labels])
    monkeypatch.setattr(ClipReader, "scores", lambda self, track, spans_s: np.tile(torn, (len(spans_s), 1)))
    assert words(pack, perform(("rise", 3))) == ["no/help"]


def test_a_clock_that_goes_back_starts_afresh(pack):
    assert words(pack, perform(("please", 1.5)) + perform(("iloveyou", 1.5))) == ["please", "iloveyou"]


def test_memory_stays_flat_while_a_hand_stays_up(pack):
    spotter, stream = Spotter(pack), perform(("rise", 40), frames_per_s=15)
    tracemalloc.start()
    used = []
    for half in (stream[:300], stream[300:]):
        for each in half:
            spotter.step(each, each.hands)
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 30_000


def test_a_cut_clip_is_read_or_rejected(pack):
    reader = ClipReader(pack)
    reading = reader.read(perform(DOWN, ("please", 1.5), DOWN))
    assert (reading.label, reading.accepted) == ("please", True)
    assert reading.probabilities.sum() == pytest.approx(1)
    assert not reader.read(perform(("sorry", 1.5))).accepted
    assert not reader.read(perform(DOWN, rest=True)).accepted
    assert reader.read(perform(DOWN)) is None
