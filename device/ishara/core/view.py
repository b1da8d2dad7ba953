"""All that a screen or the console may show, as one immutable value."""

from dataclasses import dataclass
from typing import Literal

from ishara.core.observation import Floats, Trouble
from ishara.packs.pack import Pack

Status = Literal["idle", "come_closer", "hand_seen", "out_of_service"]
Staff = Literal["unavailable", "available", "confirm", "called", "coming"]
Control = Literal["", "undo", "cancel", "options", "choose"]
OptionAction = Literal[
    "offer", "speak", "repeat", "cancel", "clear", "next_pack", "call_staff", "confirm_call"
]


@dataclass(frozen=True, slots=True)
class Option:
    action: OptionAction
    text: str = ""  # the word offered, or the name of the next sign language


@dataclass(frozen=True, slots=True)
class Skeleton:
    points: Floats  # (21, 2), normalised
    attended: bool  # the hand that is being read
    __hash__ = None  # type: ignore[assignment]

    def __eq__(self, other: object) -> bool:
        return self is other


@dataclass(frozen=True, slots=True)
class View:
    pack: Pack  # gives the language, the prompts and the chart of signs
    packs: tuple[Pack, ...] = ()  # all of that sign language
    status: Status = "idle"
    trouble: Trouble = ""  # why nothing is read
    held: str = ""  # the sign being held, as written
    control: Control = ""  # or the hand control
    held_progress: float = 0.0  # of either
    word: str = ""  # the words that have not ended
    message: str = ""  # the words ended so far
    spoken: str = ""  # what the speaker said last
    offers: tuple[str, ...] = ()  # completions or close signs
    offers_urgent: bool = False  # the reading is in doubt, so the visitor should look at them
    menu: tuple[Option, ...] = ()  # empty while it is closed
    chosen_option: int = 0
    speak_in_s: float | None = None  # the countdown before speech
    clear_in_s: float | None = None  # the warning before the text is cleared
    countdown_share: float = 0.0  # what is left of either, from 1 to 0
    staff: Staff = "unavailable"
    reply: str = ""  # from staff
    reply_age_s: float = 0.0  # screens page a long reply by this
    faults: tuple[str, ...] = ()  # names of the failed parts
    other_languages: tuple[str, ...] = ()  # the sign languages to switch to, as their users write them
    # Guided modes (aiming, recording, field tests) show these in place of the invitation.
    instruction: str = ""
    target_label: str = ""
    skeletons: tuple[Skeleton, ...] = ()
    aspect: float = 4 / 3
