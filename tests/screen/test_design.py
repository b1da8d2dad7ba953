import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.core.commands import Reply
from ishara.core.view import Option, Skeleton, View
from ishara.dialogue.conversation import Conversation
from ishara.drawing.poses import asl_pose
from ishara.outputs.screen.composer import Composer
from ishara.outputs.screen.fonts import LATIN
from ishara.outputs.screen.layout import lay_out
from ishara.outputs.screen.panels import Banner, Choices, PicturedHands, Text, WordPage
from ishara.outputs.screen.renderer import Renderer
from ishara.outputs.screen.surface import COLOURS, DARK
from ishara.outputs.screen.text import Type
from ishara.packs.pack import load_pack
from ishara.settings import Settings
from tests.screen.helpers import ARABIC, ENGLISH

SIZES = [(128, 64), (240, 240), (1920, 1080)]
ODD_SIZES = [(64, 128), (64, 64), (240, 135), (320, 240), (170, 320), (800, 480), (480, 800), (400, 400)]
SURNAME = "PAPADIMITRAKOPOULOUS"
IDLE = View(ENGLISH)
SEEN = replace(IDLE, status="hand_seen")
SKELETON = Skeleton(asl_pose("Y")[:, :2] * 0.2 + 0.6, attended=True)
MENU = (
    Option("offer", "GATE"),
    Option("speak"),
    Option("cancel"),
    Option("call_staff"),
    Option("next_pack", "ISL"),
)

words = st.sampled_from(["", "", "GATE", SURNAME, "القاهرة B12", "চট্টগ্রাম " * 9]) | st.text(max_size=6)
views = st.builds(
    View,
    pack=st.sampled_from([ENGLISH, ARABIC]),
    status=st.sampled_from(["idle", "come_closer", "hand_seen", "out_of_service"]),
    held=st.sampled_from(["", "A", "hello"]),
    control=st.sampled_from(["", "", "undo", "cancel", "options", "choose", "yes"]),
    held_progress=st.floats(0, 1),
    word=words,
    message=words,
    spoken=words,
    offers=st.sampled_from([(), ("GATE", "GATES", SURNAME)]),
    offers_urgent=st.booleans(),
    menu=st.sampled_from([(), (), MENU]),
    chosen_option=st.integers(0, 4),
    speak_in_s=st.none() | st.floats(0, 3),
    clear_in_s=st.none() | st.floats(0, 600),
    countdown_share=st.floats(0, 1),
    staff=st.sampled_from(["unavailable", "available", "confirm", "called", "coming"]),
    reply=st.just("") | words,
    reply_share=st.floats(0, 1, exclude_max=True),
    reply_asks=st.booleans(),
    reply_picture=st.sampled_from([b"", cv2.imencode(".png", np.full((3, 4, 3), 99, np.uint8))[1].tobytes()]),
    advice=st.sampled_from(["", "", "slower"]),
    faults=st.sampled_from([(), ("camera", "speaker", "log", "broker")]),
    instruction=st.just("") | words,
    target_label=st.sampled_from(["", "", "J", "toilet"]),
    skeletons=st.sampled_from([(), (SKELETON,)]),
    aspect=st.sampled_from([4 / 3, 9 / 16]),
)


def panels(view, size, shown_s=0.0):
    return Composer(view, lay_out(*size), Type(LATIN, size == (128, 64)), shown_s).panels()


def read(view, size, times_s=range(0, 24, 2)):
    """All that a visitor could read, given time, with line breaks left out."""
    said = []
    for panel in itertools.chain.from_iterable(panels(view, size, time_s).values() for time_s in times_s):
        match panel:
            case Banner(note, _, counter):
                said += [note.text, f"#{counter}"]
            case Text(block):
                said += block.lines
            case Choices(texts):
                said += texts
            case PicturedHands(named):
                said += [name for _, name in named]
    return "".join(said).replace(" ", "")


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("view", "wanted", "unwanted"),
    [
        (IDLE, ["ASL", "Raise your hand to sign", "Undo", "Options"], ["Call"]),
        (replace(IDLE, status="come_closer"), ["Come closer"], []),
        (replace(IDLE, status="come_closer", word="GA"), ["Come closer", "GA"], []),
        (replace(SEEN, word="GAT", offers=("GATE",)), ["I see your hand", "Lower hand", "GATE"], []),
        (replace(IDLE, word=SURNAME, speak_in_s=1.4), ["About to speak", "#2", SURNAME, "to go on"], []),
        (replace(IDLE, message=SURNAME, spoken=SURNAME), ["Said aloud", SURNAME], []),
        (replace(IDLE, message="HI", spoken="HI", faults=("speaker",)), ["No sound", "Show this"], ["Said"]),
        (replace(IDLE, message="HI", clear_in_s=12), ["About to clear", "#12", "to keep", "HI"], []),
        (replace(SEEN, word="HI", control="cancel"), ["Cancel word", "HI"], []),
        (replace(SEEN, menu=MENU, chosen_option=4), ["ISL", "#5/5", "Close hand"], []),
        (replace(IDLE, offers=("please", "help")), ["Did you mean", "please", "help", "Options"], []),
        (replace(IDLE, staff="available", other_languages=("ISL",)), ["Call staff", "ISL", "Raise your"], []),
        (replace(IDLE, staff="confirm"), ["Call staff?", "Yes, call", "No"], ["Calling", "Cancel"]),
        (replace(IDLE, reply="Alone?", reply_asks=True, reply_share=0.9), ["Yes", "No"], []),
        (replace(SEEN, advice="slower"), ["Not read", "Sign more slowly"], ["I see"]),
        (replace(IDLE, advice="spell_it"), ["Not read", "Spell the word"], []),
        (replace(IDLE, message="HI", spoken="HI", has_voice=False), ["Show this"], ["Said", "sound"]),
        (replace(IDLE, word="HI", speak_in_s=1, has_voice=False), ["About to finish"], ["speak"]),
        (replace(SEEN, staff="called"), ["Calling staff"], ["coming"]),
        (replace(IDLE, staff="coming", reply="Gate 4"), ["Staff are coming", "Staff say", "Gate 4"], []),
        (
            replace(IDLE, status="out_of_service", faults=("camera",)),
            ["Out of service", "No camera"],
            ["Raise"],
        ),
        (replace(IDLE, faults=("log",)), ["Needs service", "Raise your hand"], ["Out of"]),
        (replace(IDLE, instruction="Tilt it up"), ["Tilt it up"], ["Raise"]),
        (replace(IDLE, instruction="3 of 26", target_label="toilet"), ["3 of 26", "toilet"], []),
    ],
)
def test_every_size_says_the_same(view, wanted, unwanted, size):
    said = read(view, size)
    assert [text for text in wanted if text.replace(" ", "") not in said] == []
    assert [text for text in unwanted if text.replace(" ", "") in said] == []


@pytest.mark.parametrize("size", SIZES)
def test_every_page_of_a_reply_is_shown_before_it_may_be_cleared(size):
    reply = " ".join(f"word{number:02}" for number in range(100))
    conversation, said = Conversation([load_pack("asl")], Settings()), ""
    conversation.step(0, Reply(reply))
    for now_s in range(130):
        said += read(conversation.step(now_s, None).view, size, [0])
    assert all(word in said for word in reply.split())


@settings(max_examples=60)
@given(views, views, st.sampled_from(SIZES[:2] + ODD_SIZES))
def test_redrawing_only_changes_gives_the_picture_that_a_fresh_start_would(before, after, size):
    used, fresh = Renderer(size, min(size) == 64), Renderer(size, min(size) == 64)
    used.draw(before, 0)
    patched = used.picture.copy()
    for area in used.draw(after, 0):
        patched.paste(used.picture.crop(area), area)
    fresh.draw(after, 0)
    assert np.array_equal(patched, fresh.picture)
    assert used.draw(replace(after), 0) == []


@settings(max_examples=60)
@given(views, st.sampled_from(SIZES + ODD_SIZES))
def test_panels_neither_overlap_nor_leave_the_screen(view, size):
    covered = np.zeros(size[::-1], np.uint8)
    for left, top, right, bottom in panels(view, size):
        assert 0 <= left < right <= size[0] and 0 <= top < bottom <= size[1]
        covered[top:bottom, left:right] += 1
    assert covered.max() == 1


def test_a_large_screen_pages_through_the_vocabulary_by_topic():
    packs, layout = (load_pack("asl"), load_pack("asl-travel")), lay_out(1920, 1080)
    view = View(packs[0], packs)
    shown = [
        Composer(view, layout, Type(LATIN, False), 0, now_s).panels()[layout.chart]
        for now_s in range(0, 60, 5)
    ]
    pages = {page.heading: page.words for page in shown if isinstance(page, WordPage)}
    assert {word for words in pages.values() for word in words} == {s.label for s in packs[1].manifest.signs}
    assert "where" in pages["Signs I know: Questions"]


def test_a_moving_hand_repaints_a_small_part_of_a_large_screen():
    renderer = Renderer((1920, 1080))
    renderer.draw(replace(SEEN, held_progress=0.1), 0)
    changed = renderer.draw(replace(SEEN, held_progress=0.5, skeletons=(SKELETON,)), 0.1)
    assert 0 < sum((right - left) * (bottom - top) for left, top, right, bottom in changed) < 1920 * 1080 / 8


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation_turns_the_whole_picture_clockwise(degrees):
    upright, turned = (
        Renderer((240, 320) if degrees % 180 else (320, 240)),
        Renderer((320, 240), False, degrees),
    )
    for renderer in (upright, turned):
        renderer.draw(replace(SEEN, word="GATE"), 0)
    assert np.array_equal(turned.picture, upright.picture.rotate(-degrees, expand=True))


def test_a_right_to_left_pack_mirrors_the_layout():
    bars = []
    for pack in (ENGLISH, ARABIC):
        renderer = Renderer((128, 64), True)
        renderer.draw(View(pack, status="hand_seen", held_progress=0.3), 0)
        bars.append(np.asarray(renderer.picture)[60])
    assert bars[0][:30].any() and np.array_equal(bars[0], bars[1][::-1])


def test_colours_have_a_contrast_of_seven_to_one():
    def luminance(role):
        shares = np.array(COLOURS[role]) / 255
        linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    pairs = [(light, "card") for light in COLOURS if light not in DARK] + [("ink", "calm")]
    assert min(luminance(light) / luminance(dark) for light, dark in pairs) >= 7
