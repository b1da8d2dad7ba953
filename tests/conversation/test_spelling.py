import string

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.core.events import Cancel, Rejection, Sign, Speech, Undo, Visit, Word
from ishara.settings import Settings
from ishara.settings.conversation import ConversationSettings
from tests.conversation.fakes import DIGITS, GREEK, HOME, LETTERS, Visitor


def test_a_held_sign_is_given_once_and_lowering_the_hand_speaks_the_word():
    visitor = Visitor().spell("GATE", hold_s=2)
    assert (visitor.view.word, visitor.words) == ("GATE", [])
    visitor.lower()
    assert [type(event) for event in visitor.events] == [Visit, *[Sign] * 4, Word, Speech]
    assert (visitor.signs, visitor.words) == ("GATE", ["GATE"])
    assert [speech.text for speech in visitor.of(Speech)] == ["gate"]
    assert (visitor.view.word, visitor.view.message, visitor.view.spoken) == ("", "GATE", "GATE")
    msgspec.json.encode(visitor.events)


@settings(max_examples=40)
@given(
    st.text(sorted(set(string.ascii_uppercase) - set("JZ")), min_size=2, max_size=6),
    st.sampled_from([10, 15, 30]),
    st.sampled_from([0.4, 1.2]),
    st.booleans(),
)
def test_any_word_at_any_rate_and_pace_with_either_hand(text, frames_per_s, hold_s, left):
    visitor = Visitor(frames_per_s=frames_per_s, left=left).spell(text, hold_s).lower()
    assert ["".join(word.labels) for word in visitor.of(Word)] == [text]
    assert visitor.signs == text
    assert not any(view.control or view.menu for view in visitor.views)


def test_the_end_of_a_file_ends_the_word_even_of_one_letter():
    assert Visitor().hold("B", 1).end().words == ["B"]


@pytest.mark.parametrize("frames_per_s", [10, 30])
def test_a_letter_is_on_the_screen_within_400_ms(frames_per_s):
    assert Visitor(frames_per_s=frames_per_s).hold("A").hold("B", 0.4).view.word == "AB"


def test_a_countdown_comes_before_speech_and_raising_the_hand_resumes_the_word():
    visitor = Visitor().spell("TA").lower(2)
    assert 1 < visitor.view.speak_in_s < 2
    visitor.spell("XI")
    assert visitor.view.speak_in_s is None
    assert visitor.lower().words == ["TAXI"]


def test_a_word_is_spoken_even_if_the_camera_is_lost():
    assert Visitor().spell("TAXI").wait(5).words == ["TAXI"]


def test_a_hand_that_stays_up_and_signs_nothing_ends_the_word():
    visitor = Visitor().spell("TAXI").hold("raise", 8)
    assert visitor.words == ["TAXI"]
    assert len(visitor.of(Rejection)) == 1


def test_a_word_in_no_list_is_also_spelled_aloud():
    assert Visitor().spell("OKO").lower().of(Speech)[0].text == "oko. O, K, O"


def test_a_letter_is_doubled_by_a_bounce_or_by_relaxing():
    assert (
        Visitor().spell("AL").move(0.15, wrist=HOME + 0.8j).move(0.15, wrist=HOME).move(0.8).end().signs
        == "ALL"
    )
    assert Visitor().spell("AL").move(0.1, "S").hold("L").end().signs == "ALL"


def test_drift_and_short_gaps_double_nothing():
    visitor = Visitor().spell("AL").move(4, wrist=HOME + 2.5).move(0.6, seen=False).move(1)
    assert visitor.lower().words == ["AL"]


def test_a_stalled_camera_doubles_nothing():
    assert Visitor().spell("TA").wait(1.5).move(1).spell("XI").lower().words == ["TAXI"]


def test_a_moments_misreading_does_not_double_a_letter():
    visitor = Visitor().hold("B", 2).hold("U", 2).hold("V", 0.25).hold("U", 2).hold("S", 2)
    assert visitor.lower().words == ["BUS"]


@pytest.mark.parametrize(("start", "word"), [("GA", "GATE"), ("KI", "KISTE")])
def test_a_half_formed_letter_is_dropped_only_where_that_leaves_a_listed_word(start, word):
    assert Visitor().spell(start, 3).hold("S", 0.7).move(0.3, "T").move(3).hold("E", 3).end().words == [word]


def test_a_pause_on_the_way_between_two_slow_letters_is_taken_back():
    visitor = Visitor().hold("B", 2).hold("E", 0.3).hold("A", 2).hold("R", 2)
    assert visitor.lower(7).words == ["BAR"]


def test_a_quick_speller_who_lingers_on_one_letter_loses_none():
    assert Visitor().hold("H", 3).spell("ELP", 0.35).lower().words == ["HELP"]
    assert Visitor().hold("H", 0.35).hold("I", 3).lower().words == ["HI"]


def test_with_no_spelling_net_a_drawn_letter_comes_only_from_the_word_list(tmp_path):
    (tmp_path / "site.txt").write_text("Jaipur\n")
    site = Settings(conversation=ConversationSettings(site_words_file=str(tmp_path / "site.txt")))
    assert Visitor(settings=site).spell("IAIPUR").lower().signs == "JAIPUR"
    assert Visitor(settings=site).spell("IRIS").lower().signs == "IRIS"


def test_a_run_of_letters_with_no_end_is_cut_into_words():
    visitor = Visitor(frames_per_s=10).spell("AB" * 25, 0.4)
    assert (visitor.words, visitor.view.word) == (["AB" * 20], "AB" * 5)


@pytest.mark.parametrize("code", ["B12", "F9", "V2"])
def test_site_patterns_settle_letters_and_digits(code):
    site = Settings(conversation=ConversationSettings(patterns=("@#", "@##")))
    visitor = Visitor([LETTERS, DIGITS], site).hold(code[0])
    for digit in code[1:]:
        visitor.move(0.25, wrist=visitor.wrist + 1).hold(digit)
    assert visitor.lower(7).words == [code]


def test_look_alikes_are_otherwise_settled_on_the_screen():
    visitor = Visitor([LETTERS, DIGITS]).spell("VV")
    assert visitor.view.word == "22"
    assert visitor.choose("offer", "V2").words == ["V2"]


def test_the_sites_own_words_are_offered(tmp_path):
    (tmp_path / "site.txt").write_text("Euston\n")
    site = Settings(conversation=ConversationSettings(site_words_file=str(tmp_path / "site.txt")))
    assert Visitor(settings=site).spell("EU").view.offers[0] == "EUSTON"


def test_a_packs_own_signs_for_space_and_undo():
    visitor = Visitor([GREEK]).spell("AB").hold("del").hold("A").hold("space").spell("B", 1.5).lower()
    assert visitor.words == ["αα", "β"]
    assert [undo.removed for undo in visitor.of(Undo)] == ["β"]
    assert not visitor.of(Cancel)
