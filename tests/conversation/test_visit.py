from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.core import commands, events
from ishara.core.commands import Acknowledge, Mark, PartState, Presence, Press, Reply
from ishara.dialogue.conversation import Conversation
from ishara.settings import Settings
from tests.conversation.fakes import DIGITS, GREEK, LETTERS, WORD_PACK, Visitor


def test_an_idle_terminal_keeps_one_view_and_says_nothing():
    visitor = Visitor().move(1).wait(100)
    assert visitor.events == []
    assert all(view is visitor.views[0] for view in visitor.views)


def test_text_clears_after_a_warning_that_can_be_extended():
    visitor = Visitor([LETTERS, GREEK]).send(Press("next_pack")).spell("AB").lower().wait(30)
    assert 5 < visitor.view.clear_in_s < 15
    visitor.hold("raise", 0.3).lower(1)
    assert visitor.view.clear_in_s is None
    assert visitor.wait(35).view.message == "αβ"
    assert (visitor.wait(100).view.message, visitor.view.pack) == ("", LETTERS)
    assert len(visitor.of(events.Visit)) == len(visitor.of(events.Cleared)) == 1


def test_a_false_hand_that_comes_and_goes_does_not_keep_text_for_ever():
    visitor = Visitor(frames_per_s=10).spell("GATE").lower()
    for _ in range(20):
        visitor.hold("raise", 0.3).lower(1).wait(5)
    assert visitor.view.message == ""


def test_text_clears_sooner_once_the_sensor_finds_nobody():
    visitor = Visitor().spell("GATE").lower().send(Presence(False))
    assert visitor.view.clear_in_s == 8
    assert visitor.send(Presence(True)).wait(9).view.message == ""


def test_faults_are_reported_once_and_only_the_camera_is_vital():
    visitor = Visitor().send(PartState("speaker", None)).send(PartState("speaker", "hung"))
    assert (visitor.view.status, visitor.view.faults) == ("idle", ("speaker",))
    visitor.send(PartState("speaker", "hung")).send(PartState("camera", "gone"))
    assert visitor.view.status == "out_of_service"
    assert visitor.send(PartState("camera", None)).view.status == "idle"
    assert [type(event) for event in visitor.events] == [events.Fault, events.Fault, events.Recovered]


def test_staff_are_offered_only_where_a_call_can_be_carried():
    visitor = Visitor().send(Press("call_staff")).spell("GATE").hold("options", 1.2)
    assert (visitor.view.staff, visitor.of(events.StaffCalled)) == ("unavailable", [])
    assert "call_staff" not in [option.action for option in visitor.view.menu]


def test_staff_are_coming_only_once_they_acknowledge_this_call():
    visitor = (
        Visitor(can_call_staff=True).send(Acknowledge()).send(Press("call_staff")).send(Press("call_staff"))
    )
    (call,) = visitor.of(events.StaffCalled)
    assert visitor.send(Acknowledge("older")).send(Reply("Hello")).wait(100).view.staff == "called"
    assert visitor.send(Press("call_staff")).of(events.StaffCalled)[1].call_id == call.call_id
    assert visitor.send(Acknowledge(call.call_id)).view.staff == "coming"
    assert [event.call_id for event in visitor.of(events.StaffAcknowledged)] == ["older", call.call_id]
    assert visitor.wait(200).view.staff == "available"


def test_the_next_visitor_can_call_straight_after_an_answered_call():
    visitor = Visitor(can_call_staff=True).send(Press("call_staff")).send(Acknowledge()).wait(5)
    first, second = visitor.send(Press("call_staff")).of(events.StaffCalled)
    assert first.call_id != second.call_id


def test_a_long_reply_stays_until_it_can_have_been_read():
    text = " ".join(["Platform 4 is closed."] * 20)
    for visitor in (Visitor(), Visitor().spell("GATE").lower()):
        assert visitor.send(Reply(text)).send(Presence(False)).wait(120).view.reply == text
        assert visitor.view.reply_age_s == 120
        assert visitor.wait(70).view.reply == ""


def test_a_reply_gives_way_to_the_visitors_answer_but_not_before_it_was_seen():
    visitor = Visitor().spell("GA").send(Reply("Which gate?")).spell("TE", 4).lower()
    assert (visitor.view.reply, visitor.view.spoken) == ("", "GATE")
    assert visitor.wait(10).view.reply == "Which gate?"
    assert visitor.spell("AB").lower().wait(10).view.reply == ""


def test_marks_are_recorded():
    assert Visitor().send(Mark("w1", False)).events == [events.Marked(time_s=0, word_id="w1", right=False)]


def test_a_reload_keeps_the_call_the_message_and_the_open_word():
    visitor = Visitor(can_call_staff=True).spell("GATE").lower().send(Press("call_staff")).spell("TAXI")
    old, visitor.conversation = visitor.conversation, Conversation([LETTERS, DIGITS], Settings(), {"console"})
    visitor.conversation.take_over(old)
    assert (visitor.move(1).lower().view.message, visitor.view.staff) == ("GATE TAXI", "called")
    visitor.send(Acknowledge())
    assert visitor.of(events.StaffAcknowledged)[0].call_id == visitor.of(events.StaffCalled)[0].call_id
    assert visitor.wait(60).view.message == ""


COMMANDS = [
    *map(Press, ("speak", "undo", "clear", "next_pack", "call_staff")),
    *(Presence(False), Reply("Yes"), Acknowledge(), commands.EndOfInput()),
]


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from([*COMMANDS, *"ABIDV2", "undo", "options", "choose", "del", 0.5, 5.0]), max_size=14
    )
)
def test_whatever_happens_the_terminal_ends_up_clear_and_ready(happenings):
    visitor = Visitor([LETTERS, DIGITS, WORD_PACK, GREEK], can_call_staff=True, frames_per_s=10)
    for happening in happenings:
        if isinstance(happening, str):
            visitor.hold(happening, 1)
        elif isinstance(happening, float):
            visitor.lower(happening)
        else:
            visitor.send(happening)
    view = visitor.lower(1).wait(75).view
    assert (view.word, view.message, view.reply, view.menu, view.offers, view.pack) == (
        "",
        "",
        "",
        (),
        (),
        LETTERS,
    )
    assert visitor.spell("GATE").lower().view.message == "GATE"
