"""What a view says, in the pack's words. This is the same at every size of screen."""

from dataclasses import dataclass
from typing import Literal

from ishara.core.view import Option, View
from ishara.packs.manifest import SignSpec
from ishara.packs.prompts import Prompts

Icon = Literal["", "hand", "tick", "clock", "sound", "person", "bubble", "warning"]
Tone = Literal["calm", "good", "notice", "staff", "alarm"]
Subject = Literal[
    "out_of_service", "menu", "confirm", "reply", "guide", "choice", "advice", "text", "trouble",
    "come_closer", "invitation",
]  # fmt: skip

# The faults of all other parts are no visitor's business, and share the line "Needs service".
PART_PROMPTS = {"camera": "camera_fault", "speaker": "speaker_fault"}


@dataclass(frozen=True, slots=True)
class Note:
    """A line with an icon, so that its colour is never the only cue."""

    text: str
    icon: Icon = ""
    tone: Tone = "calm"


def prompts_of(view: View) -> Prompts:
    return view.pack.manifest.language.prompts


def language_name(view: View) -> str:
    return prompts_of(view).sign_language or view.pack.manifest.language.sign_language


def subject(view: View) -> Subject:
    """What the middle of the screen is about."""
    if view.menu:
        return "menu"
    if view.staff == "confirm":
        return "confirm"
    if view.reply and (not view.covers_reply or view.control in ("yes", "no")):
        return "reply"
    if view.status == "out_of_service":
        return "out_of_service"
    if view.instruction or view.target_label:
        return "guide"
    if view.offers and not (view.word or view.control):
        return "choice"
    if view.advice and not view.word:
        return "advice"
    if view.trouble and not (view.word or view.message):
        return "trouble"
    if view.word or view.message or view.spoken or view.status == "hand_seen":
        return "text"
    return "come_closer" if view.status == "come_closer" else "invitation"


def headline(view: View) -> tuple[Note, str]:
    """The one thing to know now, and what the visitor can do about it."""
    prompts, about = prompts_of(view), subject(view)
    if about == "confirm":
        return Note(prompts.confirm_call, "person", "notice"), ""
    if about == "menu":
        return Note(prompts.options, "hand", "notice"), prompts.choose_hint
    if view.control:
        return Note(getattr(prompts, view.control), "hand", "notice"), ""
    if view.speak_in_s is not None:
        return Note(
            prompts.about_to_speak if has_sound(view) else prompts.about_to_finish, "clock", "notice"
        ), prompts.resume_hint
    if view.clear_in_s is not None:
        return Note(prompts.about_to_clear, "clock", "alarm"), prompts.keep_hint
    if about == "reply":
        return Note(prompts.answer if view.reply_is_automatic else prompts.reply, "bubble", "staff"), ""
    if about == "advice":
        return Note(prompts.not_read, "warning", "notice"), ""
    if about == "choice":
        return Note(prompts.offers, "hand", "notice"), ""
    if about == "out_of_service":
        return Note(prompts.out_of_service, "warning", "alarm"), ""
    if view.trouble:
        return Note(
            prompts.ask_staff if about == "trouble" else getattr(prompts, view.trouble), "warning", "alarm"
        ), ""
    if view.status == "come_closer" and about != "come_closer":
        return Note(prompts.come_closer, "person", "notice"), ""
    if view.target_label:
        tone: Tone = "good" if view.status == "hand_seen" else "calm"
        return Note(view.instruction or prompts.make_sign, "hand", tone), ""
    if view.status == "hand_seen":
        hint = prompts.finish_hint if has_sound(view) else prompts.silent_finish_hint
        return Note(prompts.hand_seen, "hand", "good"), hint if view.word else ""
    if call := call_note(view):
        return call, ""
    if view.spoken and not view.word:
        return spoken_note(view), ""
    # The tracker does not find a gloved hand, so nothing could prompt this later.
    return Note(language_name(view)), prompts.gloves if about == "invitation" else ""


def has_sound(view: View) -> bool:
    """Without it, the screen never claims that something is said."""
    return view.has_voice and "speaker" not in view.faults


def spoken_note(view: View) -> Note:
    if not has_sound(view):
        return Note(prompts_of(view).show_screen, "person", "notice")
    return Note(prompts_of(view).spoken, "sound", "good")


def call_note(view: View) -> Note | None:
    """Staff are said to be coming only once they have acknowledged the call."""
    if view.staff == "coming":
        return Note(prompts_of(view).staff_coming, "tick", "good")
    return Note(prompts_of(view).staff_called, "clock", "staff") if view.staff == "called" else None


def notices(view: View) -> list[Note]:
    """What stays true whatever the visitor does: a call for staff, and faults."""
    prompts, call = prompts_of(view), call_note(view)
    faults = dict.fromkeys(getattr(prompts, PART_PROMPTS.get(part, "other_fault")) for part in view.faults)
    notes = [Note(text, "warning", "alarm") for text in faults]
    return [call, *notes] if call and call != headline(view)[0] else notes


def menu_preview(view: View) -> list[str]:
    """What a newcomer could not guess that the menu holds."""
    if subject(view) not in ("invitation", "text", "advice") or view.word or view.clear_in_s is not None:
        return []
    calling = [prompts_of(view).call_staff] if view.staff == "available" else []
    return [*view.other_languages, *calling]


def option_text(option: Option, view: View) -> str:
    name = "finish" if option.action == "speak" and not has_sound(view) else option.action
    return option.text or getattr(prompts_of(view), name)


def seconds_left(view: View) -> float | None:
    return view.speak_in_s if view.speak_in_s is not None else view.clear_in_s


def progress(view: View) -> float:
    """A bar that fills while a sign is held, and empties during a countdown."""
    return view.held_progress if seconds_left(view) is None else view.countdown_share


def written(sign: SignSpec) -> str:
    return next(filter(str.strip, sign.written), sign.label)
