from dataclasses import replace

import numpy as np
import pytest

from ishara.core.events import Speech, Visit
from ishara.core.observation import Needs, Observation
from ishara.hands.attention import choose_hands
from ishara.readers.reading import Reading
from tests.conversation.fakes import HOME, PALM_PX, SHAPES, LikenessClassifier, Visitor, hand_at, points_of

HANGING = hand_at(points_of(SHAPES["hanging"]), 9 + 8j, identity=1)
PHONE = hand_at(points_of(SHAPES["raise"]), 9 + 3j, identity=1)
BEHIND = hand_at(points_of(SHAPES["Y"]), 11 + 2j, palm_px=22, identity=1)


def beside(hand):
    visitor = Visitor()
    visitor.other_hands = (hand,)
    return visitor


def test_a_resting_hand_is_not_read_and_does_not_hold_the_word_open():
    visitor = beside(HANGING).move(2)
    assert visitor.view.status == "idle"
    visitor.spell("GATE")
    assert [skeleton.attended for skeleton in visitor.view.skeletons] == [False, True]
    assert visitor.lower().words == ["GATE"]


@pytest.mark.parametrize("signs_first", [True, False])
def test_a_hand_that_lies_on_the_counter_is_not_read(signs_first):
    visitor = Visitor()
    if signs_first:  # where only the height of the signs shows it to be lowered
        visitor.move(0.3, wrist=HOME - 2j).spell("GA")
    visitor.other_hands = (hand_at(points_of(SHAPES["H"]), 9 + (7j if signs_first else 9j), identity=1),)
    visitor.spell("TE" if signs_first else "GATE").lower(8)
    visitor.other_hands = ()
    assert visitor.move(5).words == ["GATE"]


def test_two_handed_signs_may_differ_in_the_second_hand_alone(monkeypatch):
    class Pointing(LikenessClassifier):
        needs = Needs(hands=2)

        def read(self, observation, hands):
            label = "AEI"[round(min(hand.points[0, 0] for hand in hands) * 640 / 45) - 3]
            return Reading(self.labels, np.array([each == label for each in self.labels], float), 1.0, True)

    monkeypatch.setattr("ishara.readers.still.Classifier", Pointing)
    visitor = beside(hand_at(points_of(SHAPES["raise"]), 7 + 4j, identity=1))
    visitor.shape, visitor.wrist = SHAPES["1"], HOME
    for place in (HOME, HOME - 1, HOME - 2):
        visitor.move(0.1, wrist=place).move(1.5)
    assert visitor.end().words == ["IEA"]


def test_somebody_behind_does_not_take_over():
    visitor = Visitor().spell("GA")
    visitor.other_hands = (BEHIND,)
    assert visitor.spell("TE").lower().words == ["GATE"]


def test_a_raised_hand_that_signs_nothing_yields_to_one_that_does():
    assert beside(PHONE).move(3).spell("GATE").end().words == ["GATE"]


def test_a_far_hand_is_asked_to_come_closer_and_is_not_read():
    visitor = Visitor()
    visitor.palm_px = 15
    assert visitor.spell("GATE").view.status == "come_closer"
    assert visitor.lower().events == []
    assert visitor.view.status == "idle"


def test_a_wave_says_nothing():
    visitor = Visitor().hold("B", 0.1)
    for side in (1, -1) * 4:
        visitor.move(0.25, wrist=HOME + side).move(0.07)
    assert visitor.view.status == "hand_seen"
    assert not visitor.lower().of(Speech)


def test_gestures_that_pause_in_a_letter_say_nothing():
    visitor = Visitor()
    for shape in "BCLD":
        visitor.hold(shape, 0.3).move(0.5, "raise", HOME + 2).move(0.5, "raise", HOME)
    assert not visitor.lower().of(Speech)
    assert not any(view.speak_in_s for view in visitor.views)


def test_a_hand_that_holds_a_phone_or_a_strap_says_nothing():
    visitor = Visitor(frames_per_s=10).hold("C", 70)
    assert not visitor.lower().of(Speech)
    assert visitor.view.word == ""


def test_a_two_handed_word_sign_is_no_letter():
    visitor = Visitor().hold("A", 0.05)
    visitor.other_hands = (hand_at(points_of(SHAPES["raise"]), HOME + 1.8 + 0.5j, identity=1),)
    assert visitor.move(1.4).end().words == []
    assert Visitor().hold("A", 1.45).end().words == ["A"]


def test_the_hands_of_a_photo():
    signing = hand_at(points_of(SHAPES["A"]), HOME)

    def chosen(other, count):
        return choose_hands(Observation(0, 640, 480, (other, signing)), count)

    assert chosen(HANGING, 2) == chosen(BEHIND, 2) == chosen(HANGING, 1) == (signing,)
    assert set(chosen(PHONE, 2)) == {signing, PHONE}


def test_a_low_flat_hand_near_the_other_is_part_of_its_sign():
    above = hand_at(points_of(SHAPES["D"]), 5 + 6.3j)
    base = hand_at(points_of(SHAPES["H"]), 5 + 8.0j, identity=1)
    assert choose_hands(Observation(0, 640, 480, (base, above)), 2) == (above, base)


def spelling_beside(visitor, text, place, palm_px):
    """A neighbour's letters, a new one every 0.6 s."""
    send = visitor.send

    def with_neighbour(item):
        if isinstance(item, Observation) and item.time_s > 1:
            shape = points_of(SHAPES[text[int(item.time_s / 0.6) % len(text)]])
            hand = hand_at(shape, place + 0.1 * np.sin(item.time_s * 3), palm_px, identity=1)
            item = replace(item, hands=(hand, *item.hands))
        return send(item)

    visitor.send = with_neighbour
    return visitor


@pytest.mark.parametrize("hold_s", [0.5, 3])
@pytest.mark.parametrize("size", [0.7, 1.0, 1.2])
def test_a_neighbour_who_begins_to_spell_does_not_take_over(size, hold_s):
    visitor = spelling_beside(Visitor(), "HELP", HOME + 7 - 1j, PALM_PX * size)
    assert visitor.spell("GATE", hold_s).lower(3.5).words == ["GATE"]


def test_a_picture_is_never_read_even_when_people_pass_before_it():
    visitor = Visitor(frames_per_s=10)
    for seconds in (3, 12, 2, 4):
        visitor.other_hands = (hand_at(points_of(SHAPES["L"]), 10 + 4j, identity=seconds),)
        visitor.move(seconds).other_hands = ()
        visitor.move(2)
    assert not visitor.end().of(Speech) + visitor.of(Visit)


@pytest.mark.parametrize("hung_s", [2, 15])
def test_a_picture_beside_the_signer_adds_no_letter(hung_s):
    visitor = beside(hand_at(points_of(SHAPES["L"]), 9 + 3j, 55, identity=1)).move(hung_s)
    assert visitor.spell("GATE").lower(15).end().words == ["GATE"]


def test_a_hand_that_the_tracker_is_never_sure_of_is_none():
    visitor = Visitor().spell("GATE").lower()
    doubted = Visitor()
    for each in visitor.observations:
        doubted.now_s = each.time_s
        doubted.send(replace(each, hands=tuple(replace(hand, presence=0.75) for hand in each.hands)))
    assert (visitor.words, doubted.events, doubted.view.status) == (["GATE"], [], "idle")


def test_one_hand_reported_twice_is_one_hand():
    twice = Visitor()
    for number, each in enumerate(Visitor().spell("GATE").lower().observations):
        ghosts = tuple(
            replace(hand, identity=1, points=hand.points + 0.02) for hand in each.hands * (number % 3 > 0)
        )
        twice.now_s = each.time_s
        twice.send(replace(each, hands=ghosts + each.hands))
    assert twice.words == ["GATE"]
