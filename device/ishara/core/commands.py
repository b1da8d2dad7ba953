"""What can enter the conversation besides frames: buttons, staff, faults and the end of a file."""

from dataclasses import dataclass
from typing import Literal

Action = Literal["speak", "undo", "clear", "next_pack", "call_staff"]


@dataclass(frozen=True, slots=True)
class Press:
    """A button, or the console acting as one. `speak` repeats the message when no word is open."""

    action: Action


@dataclass(frozen=True, slots=True)
class Presence:
    present: bool


@dataclass(frozen=True, slots=True)
class Reply:
    text: str


@dataclass(frozen=True, slots=True)
class Acknowledge:
    """Staff have seen a call; with no id, the open one."""

    call_id: str | None = None


@dataclass(frozen=True, slots=True)
class Mark:
    """Staff's verdict on a recognised word."""

    word_id: str
    right: bool


@dataclass(frozen=True, slots=True)
class PartState:
    """A part (camera, display, speaker, log, ...) has failed with `problem`, or works again with None."""

    part: str
    problem: str | None


@dataclass(frozen=True, slots=True)
class EndOfInput:
    """A file has ended, and with it the open word."""


Command = Press | Presence | Reply | Acknowledge | Mark | PartState | EndOfInput
