"""All that a screen or the console may show, as one immutable value."""

from dataclasses import dataclass
from typing import Literal

from ishara.core.observation import Floats, Trouble
from ishara.packs.pack import Pack

Status = Literal["idle", "come_closer", "hand_seen", "out_of_service"]
Staff = Literal["unavailable", "available", "confirm", "called", "coming"]
Control = Literal["", "undo", "cancel", "options", "choose", "yes", "no"]
Advice = Literal["", "slower", "spell_it", "ask_staff"]
ReplyState = Literal["waiting", "showing", "read", "not_delivered"]
OptionAction = Literal["offer", "speak", "repeat", "cancel", "clear", "next_pack", "call_staff"]


@dataclass(frozen=True, slots=True)
class Option:
    action: OptionAction
    text: str = ""  # the word offered, or the name of the next sign language


@dataclass(frozen=True, slots=True)
class ReplyStatus:
    reply_id: str
    text: str
    state: ReplyState
    problem: str = ""  # why it waits, or was not delivered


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
    advice: Advice = ""  # what to try instead
    held: str = ""  # the sign being held, as written
    control: Control = ""  # or the hand control
    held_progress: float = 0.0  # of either
    word: str = ""  # the words that have not ended
    message: str = ""  # the words ended so far
    spoken: str = ""  # what the speaker said last
    has_voice: bool = True  # False where the settings give it no speaker
    offers: tuple[str, ...] = ()  # completions or close signs
    offers_urgent: bool = False  # the reading is in doubt, so the visitor should look at them
    menu: tuple[Option, ...] = ()  # empty while it is closed
    chosen_option: int = 0
    speak_in_s: float | None = None  # the countdown before speech
    clear_in_s: float | None = None  # the warning before the text is cleared
    countdown_share: float = 0.0  # what is left of either, from 1 to 0
    staff: Staff = "unavailable"
    reply: str = ""  # from staff, or one of the site's answers
    reply_picture: bytes = b""
    reply_is_automatic: bool = False
    reply_asks: bool = False  # a thumb up or down answers it
    reply_share: float = 0.0  # of its reading time, by which screens page it, so that each shows it whole
    replies: tuple[ReplyStatus, ...] = ()  # the recent ones, for staff
    visit_id: str = ""  # of the open visit, or else of the last
    visit_open: bool = False
    faults: tuple[str, ...] = ()  # names of the failed parts
    problems: tuple[str, ...] = ()  # for each, its cause and fix
    other_languages: tuple[str, ...] = ()  # the sign languages to switch to, as their users write them
    # Guided modes (aiming, recording, field tests) show these in place of the invitation.
    instruction: str = ""
    target_label: str = ""
    skeletons: tuple[Skeleton, ...] = ()
    aspect: float = 4 / 3

    @property
    def covers_reply(self) -> bool:
        """What the visitor is doing comes first."""
        return bool(self.word or self.offers or self.control or self.menu) or self.staff == "confirm"
