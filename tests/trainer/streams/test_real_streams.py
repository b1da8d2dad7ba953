"""What the shipped packs make of real people. A change may lower these limits, and never raise them."""

import pytest

from ishara.packs.pack import load_pack
from ishara_train.measuring.checking import Conditions, check_pack

KIOSK = ("asl-digits", "asl-words")


def played(folder, pack="asl", **conditions):
    return check_pack(load_pack(pack), [folder], Conditions(**conditions)).streams


@pytest.mark.parametrize(
    ("pack", "others", "data", "most_error"),
    [
        ("asl", KIOSK, "check/asl-fluent-spelling.npz", 0.741),
        ("asl", KIOSK, "check/asl-spelled-videos", 0.097),  # of which 0.077 is AM and ARE, swapped
        ("asl", (), "check/asl-letter-videos", 0.135),
        ("asl-words", ("asl", "asl-digits"), "check/asl-words.npz", 0.286),
    ],
)
def test_character_error(shared_data, pack, others, data, most_error):
    assert played(shared_data / data, pack, with_packs=others).character_error <= most_error


def test_people_who_talk(shared_data):
    scores = played(shared_data / "check/talking.npz", with_packs=KIOSK, silent=True)
    assert scores.false_words <= 70
    assert scores.controls_fired <= 6
