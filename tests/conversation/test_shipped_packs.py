"""The real networks and packs, on drawn hands and on public videos."""

import pytest

from ishara.core.events import Undo, Word
from ishara.core.pipeline import Pipeline
from ishara.dialogue.conversation import Conversation
from ishara.drawing.poses import ASL, CONTROLS
from ishara.drawing.signer import LOWERED, RAISED, Move, perform
from ishara.hands.gestures import gestures_among
from ishara.packs.pack import load_pack
from ishara.settings import Settings
from ishara.tools.recognize import Recognizer


@pytest.fixture(scope="module")
def fake_nets():
    """In place of the folder's own."""


def hold(shape, seconds=0.8):
    return [Move(0.15, shape, RAISED), Move(seconds, shape, RAISED)]


def test_undo_a_pause_and_the_menu_work_through_the_camera():
    pause = [Move(0.2, ASL["X"], LOWERED), Move(2, ASL["I"], LOWERED), Move(0.3, ASL["I"], RAISED)]
    moves = [
        *(
            move
            for shape in (ASL["T"], ASL["A"], ASL["B"], CONTROLS["undo"], ASL["X"])
            for move in hold(shape)
        ),
        *pause,
        *hold(ASL["I"]),
        *hold(CONTROLS["options"], 1.3),
        *hold(CONTROLS["choose"]),
    ]
    pipeline = Pipeline(Conversation([load_pack("asl")], Settings()))
    steps = [pipeline.feed(frame.time_s, frame) for frame in perform(moves)]
    events = [event for step in steps for event in step.events]
    menu = next(step.view for step in steps if step.view.menu)
    assert [event.removed for event in events if isinstance(event, Undo)] == ["B"]
    assert menu.word == "TAXI"
    assert [event.text for event in events if isinstance(event, Word)] == [menu.menu[0].text or "TAXI"]


@pytest.mark.parametrize(
    ("video", "text"),
    [
        ("check/asl-spelled-videos/sakura-0/ALL/000.mp4", "ALL"),
        ("check/asl-letter-videos/sakura-2/J/000.mp4", "J"),
        ("video/signing/eat.mkv", ""),
        ("video/signing/yes.mkv", ""),
    ],
)
def test_real_videos(shared_data, video, text):
    assert Recognizer([load_pack("asl")]).recognize(str(shared_data / video)).text == text


@pytest.mark.parametrize(
    ("name", "shaken"), [("asl", set()), ("asl-digits", set()), ("arsl", {"undo"}), ("isl", {"undo"})]
)
def test_the_controls_that_each_pack_needs_shaken(name, shaken):
    assert gestures_among(load_pack(name).manifest.signs) == shaken
