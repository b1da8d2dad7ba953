"""What has happened. `msgspec.json.encode` gives each event's line, with its kind under `event`."""

from typing import Literal

import msgspec

Ranking = tuple[tuple[str, float], ...]
Outcome = Literal["right", "wrong", "rejected", "skipped"]


class Event(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="event"):
    time_s: float  # on the frames' clock


class Visit(Event, frozen=True, tag="visit"):
    """Somebody has begun to use the terminal."""


class Sign(Event, frozen=True, tag="sign"):
    """One sign of the word that follows. They come when it ends, since until then any of them can change."""

    pack: str
    label: str
    confidence: float
    top: Ranking = ()
    began_s: float = 0.0  # when the hand formed it
    delay_s: float = 0.0  # from then until it was on the screen
    aspect: float | None = None
    hands: tuple[list[list[float]], ...] = ()  # normalised points of the hands that made it


class Rejection(Event, frozen=True, tag="rejection"):
    """A hand was held still, but made no sign that the pack is sure of."""

    pack: str
    top: Ranking = ()


class Word(Event, frozen=True, tag="word"):
    word_id: str
    text: str
    labels: tuple[str, ...] = ()
    spelled: bool = True  # False for a word sign


class Speech(Event, frozen=True, tag="speech"):
    text: str  # as the voice should get it
    voice: str


class Undo(Event, frozen=True, tag="undo"):
    removed: str = ""
    word_id: str = ""  # where it is a word that had been spoken
    pack: str = ""  # with `label`, the sign that it takes out of a word that had not
    label: str = ""


class Cancel(Event, frozen=True, tag="cancel"):
    """The open word was dropped unspoken."""


class Cleared(Event, frozen=True, tag="cleared"):
    """The message is gone, speech stops, and the terminal is ready for the next visitor."""


class PackChanged(Event, frozen=True, tag="pack"):
    pack: str


class StaffCalled(Event, frozen=True, tag="call"):
    call_id: str


class StaffAcknowledged(Event, frozen=True, tag="acknowledged"):
    call_id: str
    untold: bool = False  # the caller's screen was no longer waiting, so it promised nobody anything


class CallReopened(Event, frozen=True, tag="reopened"):
    """Staff took back their answer."""

    call_id: str


class Replied(Event, frozen=True, tag="reply"):
    """A reply has reached the terminal."""

    text: str
    reply_id: str = ""
    automatic: bool = False


class ReplyEnded(Event, frozen=True, tag="reply_ended"):
    reply_id: str
    problem: str = ""  # why it was not shown whole


class Marked(Event, frozen=True, tag="mark"):
    word_id: str
    right: bool | None


class ClipFrame(msgspec.Struct, frozen=True, array_like=True):
    time_s: float
    hands: tuple[list[list[float]], ...]
    face: list[list[float]] | None = None


class Trial(Event, frozen=True, tag="trial"):
    """A field test has asked a participant for the sign `target`."""

    participant: str
    pack: str
    target: str
    outcome: Outcome
    result: str = ""  # the sign that was given
    top: Ranking = ()
    took_s: float = 0.0  # from the prompt
    aspect: float | None = None
    hands: tuple[list[list[float]], ...] = ()
    clip: tuple[ClipFrame, ...] = ()  # in place of `hands`, for a word sign


class Fault(Event, frozen=True, tag="fault"):
    part: str
    problem: str


class Recovered(Event, frozen=True, tag="recovered"):
    part: str


class Health(Event, frozen=True, tag="health"):
    frames_per_s: float
    frame_ms: float
    temperature_c: float | None = None
    under_voltage: bool = False
