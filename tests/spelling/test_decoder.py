from string import ascii_uppercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.core.errors import IsharaError
from ishara.packs.pack import load_pack
from ishara.spelling.decoder import Decoded, Decoder
from tests.spelling.fakes import DIGITS, LETTERS, PACKS, SIGNS, slots
from tests.spelling.signs import signs_for

PLAIN = Decoder(PACKS)
AIRPORT = Decoder(PACKS, ["King's Cross", "Ticknall", "Zürich"], ["@#", "@##", "BA###"])


def test_no_signs_are_no_word():
    assert PLAIN.decode([]) == Decoded()


def test_the_word_list_settles_a_near_tie_and_the_correction_can_be_turned_down():
    word = PLAIN.decode(slots("NA", {"N": 0.55, "M": 0.4}, "E"))
    assert (word.text, word.known, word.spoken) == ("NAME", True, "name")
    assert word.offers[0] == "NANE"


def test_a_confident_letter_stays_and_the_listed_word_is_only_offered():
    word = PLAIN.decode(slots("NA", {"N": 0.82, "M": 0.17}, "E"))
    assert (word.text, word.offers, word.unsure) == ("NANE", ("NAME",), False)


def test_a_name_in_no_list_comes_out_as_spelled_and_is_spelled_aloud():
    word = PLAIN.decode(slots("RA", {"M": 0.5, "N": 0.45}, "I"))
    assert (word.text, word.known, word.spoken) == ("RAMI", False, "rami. R, A, M, I")


def test_completions_come_by_frequency_with_the_sites_words_first():
    assert PLAIN.decode(slots("TICK")).offers == ("TICKET", "TICKETS", "TICKLE")
    assert AIRPORT.decode(slots("TICK")).offers == ("TICKNALL", "TICKET", "TICKETS")
    assert PLAIN.decode(slots("T")).offers == ()


def test_a_sites_name_keeps_its_spaces_and_accents():
    assert AIRPORT.decode(slots("KINGSCROSS")).text == "KING'S CROSS"
    assert AIRPORT.decode(slots("CROSS")).known
    assert AIRPORT.decode(slots("ZURICH")).text == "ZÜRICH"
    assert AIRPORT.accept("KING'S CROSS") == Decoded("KING'S CROSS", "king's cross", True)


@pytest.mark.parametrize(
    ("signed", "text"),
    [
        ("B1V", "B12"),
        ("FF", "F9"),
        ("99", "F9"),
        ("VV", "V2"),
        ("22", "V2"),
        ("CV", "C2"),
        ("BAVWO", "BA260"),
    ],
)
def test_patterns_settle_twins(signed, text):
    word = AIRPORT.decode(slots(signed))
    assert (word.text, word.known, word.spoken) == (text, True, ", ".join(text))


@pytest.mark.parametrize(("signed", "text"), [("N0", "NO"), ("09", "OF"), ("HELL0", "HELLO")])
def test_a_common_word_outweighs_a_pattern(signed, text):
    assert AIRPORT.decode(slots(signed)).text == text


def test_without_patterns_neighbours_settle_twins_or_the_signer_is_asked():
    assert PLAIN.decode(slots("B1V")).text == "B12"
    assert PLAIN.decode(slots("VO5")).text == "205"
    assert PLAIN.decode(slots("VOO")).offers[0] == "200"
    assert PLAIN.decode(slots("I2AN0V")).text == "IVANOV"
    for twins, code in ("FF", "F9"), ("VV", "V2"):
        word = PLAIN.decode(slots(twins))
        assert word.unsure
        assert code in word.offers


def test_twins_that_share_the_probability_are_one_confident_shape():
    assert PLAIN.decode(slots({"F": 0.42, "9": 0.4, "D": 0.18}, "UCK")).text != "DUCK"


def test_a_digit_is_never_written_without_its_pack():
    word = Decoder([LETTERS], patterns=["@#"]).decode(slots("VV"))
    assert (word.text, word.offers) == ("VV", ())


def test_digits_alone_are_a_number():
    assert Decoder([DIGITS]).decode(slots("120")) == Decoded("120", "120")


def test_a_digit_that_nearly_ties_with_a_letter_yields_inside_a_word():
    assert PLAIN.decode(slots("RAN", {"1": 0.55, "D": 0.4}, "I")).text == "RANDI"


def test_a_barred_word_is_written_only_if_it_was_spelled():
    assert PLAIN.decode(slots("FUCK")).text == "FUCK"
    for signs in (
        slots("FU"),
        slots("FUC", {"P": 0.5, "K": 0.49}),
        slots("9AG"),
        slots({"F": 0.5, "D": 0.45}, "UCK"),
    ):
        word = PLAIN.decode(signs)
        assert not {word.text, *word.offers} & {"FUCK", "9UCK", "FAG"}


slot = st.dictionaries(st.sampled_from(sorted(SIGNS)), st.floats(0, 1), min_size=1, max_size=5).map(
    lambda scores: {label: score / (sum(scores.values()) or 1) for label, score in scores.items()}
)


@given(st.lists(slot, min_size=1, max_size=40))
def test_any_signs_give_a_text_and_few_distinct_offers(signs):
    word = AIRPORT.decode(slots(*signs))
    assert word.text
    assert word.spoken
    assert len({word.text, *word.offers}) == 1 + len(word.offers) <= 4


@given(st.lists(st.permutations(ascii_uppercase), min_size=1, max_size=8), st.floats(0.8, 1))
def test_confident_letters_are_never_overwritten(orders, probability):
    signs = [{order[0]: probability, order[1]: 1 - probability} for order in orders]
    assert Decoder([LETTERS]).decode(slots(*signs)).text == "".join(order[0] for order in orders)


@pytest.mark.parametrize("pattern", ["", "[A-Z]\\d+", "B #"])
def test_a_bad_pattern_says_how_to_write_one(pattern):
    with pytest.raises(IsharaError, match="any letter"):
        Decoder(PACKS, patterns=[pattern])


def test_signs_for_names_the_letter_that_has_no_sign():
    assert [sign.label for sign in signs_for("b-12", PACKS)] == ["B", "1", "2"]
    with pytest.raises(IsharaError, match="No sign for '1'"):
        signs_for("B12", [LETTERS])


def test_with_the_shipped_packs_d_may_be_1_and_a_number_is_always_on_offer():
    packs = [load_pack("asl"), load_pack("asl-digits")]
    signs = {sign.label: sign for sign in packs[0].manifest.signs}
    decoder = Decoder(packs, (), ["@#", "@##"])
    gate, word = (decoder.decode([[(signs[label], 1.0)] for label in shapes]) for shapes in ("BDV", "DO"))
    assert (gate.text, word.text) == ("B12", "DO")
    assert "10" in word.offers
