from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from ishara.core.errors import IsharaError
from ishara.core.view import View
from ishara.outputs.screen import check_fonts, fonts, runs, text
from ishara.outputs.screen.renderer import Renderer
from ishara.outputs.screen.text import Type, fit, paginate
from ishara.packs.prompts import Prompts
from tests.screen.helpers import ARABIC, BANGLA, ENGLISH, make_pack

TYPE = Type(fonts.LATIN, crisp=False)
MIXED = st.text("AWil 12.,()কষ্ত্রিোং বابلةء", min_size=1, max_size=120)
needs_noto = pytest.mark.skipif(
    bool(fonts.undrawable("কب")), reason="needs the Debian packages fonts-noto-core and libfribidi0"
)


@pytest.fixture
def fresh_caches():
    def clear():
        for cached in (
            fonts.font_for,
            fonts.has_glyph,
            fonts.load,
            runs.visual_runs,
            text.fit,
            text.paginate,
            text._width,
        ):
            cached.cache_clear()

    clear()
    yield
    clear()


def order(line, rtl):
    return [run.text.strip() for run in runs.visual_runs(line, rtl, fonts.LATIN) if run.text.strip()]


def ink(line):
    image = Image.new("L", (400, 80))
    fit(line, image.size, 40, 40, TYPE).draw(image, (0, 0, *image.size), 255, "centre")
    return np.asarray(image.crop(image.getbbox()))


@needs_noto
def test_each_script_gets_its_own_font():
    found = runs.visual_runs("Gate ১২ नमस्ते بوابة", False, fonts.LATIN)
    scripts = [run.font.removeprefix("NotoSans").removesuffix("-Bold.ttf") for run in found]
    assert scripts == ["", "Bengali", "Devanagari", "Arabic"]


@needs_noto
def test_mixed_directions_stand_in_reading_order():
    assert order("البوابة B12 الآن", rtl=True) == ["الآن", "B12", "البوابة"]
    assert order("Go to بوابة 12 now", rtl=False) == ["Go to", "12", "بوابة", "now"]


@needs_noto
@pytest.mark.parametrize(("word", "font"), [("ক্ষেত্রে", "Bengali"), ("القاهرة", "Arabic")])
def test_words_are_shaped_whole(word, font):
    whole = Image.new("L", (400, 120))
    ImageDraw.Draw(whole).text((20, 70), word, 255, fonts.load(f"NotoSans{font}-Bold.ttf", 40), "ls")
    assert np.array_equal(ink(word), whole.crop(whole.getbbox()))
    assert not np.array_equal(ink(word), ink("\u200c".join(word)))


@needs_noto
@pytest.mark.parametrize("preferred", [fonts.LATIN, "NotoSansBengali-Bold.ttf", "NotoSansArabic-Bold.ttf"])
def test_no_vowel_sign_is_lost_whatever_the_pack(preferred):
    reply = "চট্টগ্রাম যাবে। مَرْحَبًا، नमस्ते Zoë"
    assert runs.drawable(reply, preferred) == reply and not fonts.undrawable(reply, preferred)


@needs_noto
@pytest.mark.parametrize("word", ["السلام", "جع", "ঐক্য", "মৃত্যু", "Jigsaw"])
def test_no_tail_or_vowel_sign_leaves_a_box_that_the_text_just_fits(word):
    image = Image.new("L", (400, 300))
    fit(word, (400, 90), 100, 20, TYPE).draw(image, (0, 100, 400, 190), 255, "centre")
    _, top, _, bottom = image.getbbox()
    assert top >= 100 and bottom <= 190


def test_a_conjunct_and_its_vowel_are_never_cut_apart():
    assert runs.clusters("চট্টগ্রাম") == ["চ", "ট্ট", "গ্রা", "ম"]


def test_a_character_with_no_font_becomes_a_mark_and_not_a_box():
    assert fonts.undrawable("Gate \U0001f9ff 12") == "\U0001f9ff"
    assert runs.drawable("A\U0001f9ff\ufe0f\u202eB\n C", fonts.LATIN) in ("A\ufffdB C", "A?B C")


@needs_noto
def test_missing_raqm_is_a_clear_error_for_the_scripts_that_need_it(monkeypatch, fresh_caches):
    monkeypatch.setattr(fonts, "can_shape", lambda: False)
    for pack in (BANGLA, ARABIC):
        with pytest.raises(IsharaError, match="libfribidi0"):
            check_fonts([pack])
    assert check_fonts([ENGLISH]) == "NotoSans-Bold"
    assert fonts.undrawable("A কب") == "কب"


def test_missing_font_is_a_clear_error():
    with pytest.raises(IsharaError, match=r"Absent-Bold\.ttf.*fonts-noto-core"):
        check_fonts([make_pack(font="Absent-Bold.ttf")])
    with pytest.raises(IsharaError, match="No font draws '\U0001f9ff'"):
        check_fonts([make_pack(prompts=Prompts(invitation="\U0001f9ff"))])


def test_english_needs_no_installed_font(monkeypatch, fresh_caches):
    monkeypatch.setattr(fonts, "_find", lambda name: name if name == fonts.BUILT_IN else None)
    assert check_fonts([ENGLISH]) == fonts.BUILT_IN
    renderer, view = Renderer((128, 64), True), View(ENGLISH, message="A" * 60)
    renderer.draw(view, 0)
    assert renderer.draw(replace(view, message="A" * 60 + "B"), 0)
    assert not fonts.undrawable(text.ELLIPSIS + "·")


@settings(max_examples=40)
@given(MIXED)
def test_the_newest_letters_stay_visible(words):
    block, whole = fit(words, (96, 40), 32, 16, TYPE), runs.drawable(words, fonts.LATIN)
    shown = "".join(block.lines).replace(" ", "").removeprefix(text.ELLIPSIS)
    assert whole.replace(" ", "").endswith(shown) and bool(shown) == bool(whole)
    assert len(block.lines) <= 2


def test_a_long_message_loses_whole_words_from_its_start():
    lines = fit("WHERE IS THE FLIGHT TO DHAKA I NEED HELP NOW", (124, 40), 32, 16, TYPE).lines
    assert lines[0].startswith(text.ELLIPSIS) and lines[-1].endswith("HELP NOW")
    assert set(" ".join(lines)[1:].split()) <= {"FLIGHT", "TO", "DHAKA", "I", "NEED", "HELP", "NOW"}


@settings(max_examples=40)
@given(MIXED)
def test_pages_hold_the_whole_reply_in_order(reply):
    pages = paginate(reply, (124, 40), 21, 14, TYPE)
    shown = "".join(line for page in pages for line in page.lines)
    assert shown.replace(" ", "") == runs.drawable(reply, fonts.LATIN).replace(" ", "")
    assert all(page.width_px <= 124 for page in pages)
