import msgspec
import pytest

from ishara.core.errors import IsharaError
from ishara.settings.words import WordSettings


def test_a_sign_stands_for_its_phrase_in_any_letter_case():
    words = WordSettings(phrases={"Help": "I need help, please"})
    assert words.phrase("help", "help") == "I need help, please"
    assert words.phrase("no", "no") == "no"


def test_help_calls_staff_unless_the_site_says_otherwise():
    assert WordSettings().calls_staff("help")
    assert not WordSettings().calls_staff("please")
    assert not WordSettings(call_staff=()).calls_staff("help")


@pytest.mark.parametrize("table", [{"phrases": {"halp": "I need help"}}, {"call_staff": ("halp",)}])
def test_a_mistyped_sign_is_named_with_the_nearest(table):
    with pytest.raises(IsharaError, match=r"'halp'.*'help'"):
        WordSettings(**table).check(["thanks", "help"])


def test_the_default_suits_a_pack_without_help():
    assert WordSettings().check(["toilet"]) is None


def test_an_empty_phrase_is_refused():
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({"phrases": {"help": " "}}, WordSettings)
