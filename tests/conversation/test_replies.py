import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from ishara.core import events
from ishara.core.commands import EndVisit, PartState, Presence, Press, Reply, Shutdown
from ishara.core.errors import IsharaError
from ishara.dialogue.conversation import Conversation
from ishara.settings import Settings
from ishara.settings.answers import AnswerSettings
from ishara.settings.display import DisplaySettings
from tests.conversation.fakes import LETTERS, Visitor
from tests.screen.test_design import read

LONG = " ".join(f"word{number:02}" for number in range(42))


def states(visitor):
    return [(each.state, each.problem) for each in visitor.view.replies]


def test_two_replies_a_second_apart_are_both_shown_whole():
    visitor = Visitor().send(Reply("Gate 4")).wait(1).send(Reply("Upstairs"))
    assert (visitor.view.reply, states(visitor)) == ("Gate 4", [("showing", ""), ("waiting", "")])
    assert (visitor.wait(5).view.reply, states(visitor)) == ("Upstairs", [("read", ""), ("showing", "")])
    assert (visitor.wait(15).view.reply, states(visitor)) == ("", [("read", "")] * 2)


def test_a_reply_waits_for_the_visitors_word_and_a_long_one_resumes():
    visitor = Visitor(frames_per_s=10).spell("GA").send(Reply(LONG))
    assert states(visitor) == [("waiting", "The visitor is signing.")]
    share = visitor.spell("TE").lower().send(Presence(False)).wait(33).view.reply_share
    assert visitor.spell("TAXI").lower().wait(3).view.reply_share == pytest.approx(share + 0.03, abs=0.04)
    assert visitor.view.message == "GATE TAXI"
    assert states(visitor.wait(20)) == [("read", "")]


def test_staff_are_told_when_nobody_can_see_a_reply():
    blind = Visitor(settings=Settings(display=DisplaySettings(kind="none"))).send(Reply("Hello"))
    assert states(blind) == [("not_delivered", "The terminal has no display.")]
    broken = Visitor().send(PartState("display", "Loose.")).send(Reply("Hello")).wait(60)
    assert states(broken) == [("waiting", "The display has failed.")]
    assert states(broken.wait(61)) == [("not_delivered", "The display has failed.")]


def test_a_reply_that_is_late_repeated_or_for_another_visitor_is_not_shown():
    visitor = Visitor(frames_per_s=10).spell("GATE").lower()
    first = visitor.view.visit_id
    visitor.send(Reply("Late", expires_s=0.0)).send(EndVisit()).send(Reply("Gone", visit_id=first))
    visitor.spell("TAXI").lower().send(Reply("Code X7", visit_id=first))
    assert [problem for _, problem in states(visitor)] == [
        "It came too late.",
        "The visitor has gone.",
        "Another visit has begun.",
    ]
    assert not any(view.reply for view in visitor.views)
    assert len(visitor.send(Reply("Once", "r1")).send(Reply("Once", "r1")).view.replies) == 4


@pytest.mark.parametrize(("thumb", "word"), [("yes", "Yes"), ("no", "No")])
def test_a_thumb_answers_a_question(thumb, word):
    visitor = Visitor().spell("GATE").lower().wait(4).send(Reply("Do you need a wheelchair?")).wait(2)
    assert visitor.hold(thumb, 3).lower().words == ["GATE", word]
    assert (visitor.view.reply, states(visitor), visitor.of(events.Undo)) == ("", [("read", "")], [])


def test_with_no_question_or_in_mid_word_a_thumb_is_no_answer():
    assert "Yes" not in Visitor().send(Reply("Wait here.")).hold("yes", 2).lower().words
    assert Visitor().send(Reply("Your name?")).spell("TAB").hold("undo").view.word == "TA"


def test_the_site_answers_by_itself_with_a_picture_and_follows_up(tmp_path):
    Image.new("RGB", (30, 20), "red").save(tmp_path / "map.jpg")
    answers = (
        AnswerSettings(words=("taxi", "cab"), text="Outside.", picture_file=str(tmp_path / "map.jpg")),
        AnswerSettings(words=("gate taxi",), text="A buggy?", if_yes="It is on its way."),
    )
    site = Settings(answers=answers)
    view = Visitor(settings=site).spell("TAXI").lower().view
    assert (view.reply, view.reply_is_automatic, view.reply_picture[:4]) == ("Outside.", True, b"\x89PNG")
    assert Visitor(settings=site).spell("GATE").lower().view.reply == ""
    visitor = Visitor(settings=site).spell("TAXI").lower(1).spell("GATE").lower()
    assert (visitor.view.reply, visitor.hold("yes", 1).lower(1).view.reply) == (
        "A buggy?",
        "It is on its way.",
    )
    (tmp_path / "map.jpg").unlink()
    with pytest.raises(IsharaError, match=r"map\.jpg"):
        Visitor(settings=site)


HAPPENINGS = st.sampled_from(
    [
        *["short", LONG[:140]] * 2,
        *"AB",
        "undo",
        "options",
        1.0,
        6.0,
        30.0,
        "reload",
        "restart",
        EndVisit(),
        Press("clear"),
        PartState("display", "Loose."),
        PartState("display", None),
    ]
)


@settings(max_examples=40)
@given(st.lists(HAPPENINGS, max_size=12))
def test_every_reply_is_shown_whole_or_reported_as_not_shown(happenings):
    visitor, sent = Visitor(frames_per_s=5), {}
    for happening in happenings:
        if happening in ("reload", "restart"):
            old = visitor.send(Shutdown() if happening == "restart" else None).conversation
            visitor.conversation = Conversation([LETTERS], Settings())
            if happening == "reload":
                visitor.conversation.take_over(old)
        elif happening in ("short", LONG[:140]):
            sent[str(len(sent))] = text = f"n{len(sent)} {happening}"
            visitor.send(Reply(text, str(len(sent) - 1)))
        elif isinstance(happening, str):
            visitor.hold(happening, 1)
        elif isinstance(happening, float):
            visitor.lower(0.6).wait(math.floor(happening))
        else:
            visitor.send(happening)
    visitor.send(PartState("display", None)).lower(1).wait(15 + 27 * len(sent))
    ended = visitor.of(events.ReplyEnded)
    assert sorted(event.reply_id for event in ended) == sorted(sent)
    for text in (sent[event.reply_id] for event in ended if not event.problem):
        shown = {view.reply_share: view for view in visitor.views if view.reply == text and not view.faults}
        seen = "".join(read(view, (128, 64), [0]) for view in list(shown.values())[::4])
        assert all(word in seen for word in text.split())
