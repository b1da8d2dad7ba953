"""The terminal's whole state. Time, frames and commands go in; events and a view come out.

It does no I/O once it is built, and takes no locks: one thread feeds it.
"""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from ishara.core.commands import Acknowledge, Command, EndOfInput, Mark, PartState, Presence, Press, Reply
from ishara.core.events import Cleared, Event, Fault, Marked, PackChanged, Recovered, Speech, Undo, Visit
from ishara.core.observation import Needs, Observation
from ishara.core.view import Option, View
from ishara.decoder.site import read_site_words
from ishara.dialogue.countdown import SpeechCountdown
from ishara.dialogue.message import Message, Utterance
from ishara.dialogue.reply import StaffReply
from ishara.dialogue.staff import StaffLine
from ishara.dialogue.visit import VisitClock
from ishara.hands.attention import LOST_S
from ishara.hands.controls import Fired
from ishara.packs.pack import Pack
from ishara.recognition.composer import Composer, Outcome
from ishara.recognition.watcher import Watcher
from ishara.settings import Settings

VITAL_PART = "camera"
# A poster that the tracker keeps finding and losing must not keep a visitor's text on the screen for ever.
MAX_IDLE_RAISES = 10


@dataclass(frozen=True, slots=True)
class Step:
    events: tuple[Event, ...]
    view: View


def _composers(packs: Sequence[Pack], settings: Settings) -> list[Composer]:
    """One for each sign language, in the order of the packs."""
    site_file = settings.conversation.site_words_file
    site_words = read_site_words(Path(site_file)) if site_file else ()
    languages: dict[str, list[Pack]] = {}
    for pack in packs:
        languages.setdefault(pack.manifest.language.sign_language, []).append(pack)
    settings.words.check(
        [sign.label for pack in packs if pack.manifest.spotting for sign in pack.manifest.signs]
    )
    return [Composer(group, settings, site_words) for group in languages.values()]


class Conversation:
    def __init__(
        self, packs: Sequence[Pack], settings: Settings, call_carriers: Set[str] = frozenset()
    ) -> None:
        self._word_settings = settings.words
        self._composers = _composers(packs, settings)
        self._composer = self._composers[0]
        self._watcher = Watcher(settings.conversation.min_palm_share)
        self._countdown = SpeechCountdown(settings.conversation.speak_after_s)
        self._visit = VisitClock(settings.conversation)
        self._message = Message()
        self._staff = StaffLine(bool(call_carriers))
        self._call_carriers = call_carriers
        self._reply = StaffReply()
        self._faults: dict[str, str] = {}
        self._idle_raises = 0
        self._now_s = 0.0
        self._frame_s = math.inf  # when the last frame came, while they are coming
        self._events: list[Event] = []
        self.view = self._draw()

    @property
    def needs(self) -> Needs:
        return self._composer.needs

    def take_over(self, old: "Conversation") -> None:
        """Carries on from the conversation that ran before a reload."""
        self._staff, self._reply = old._staff, old._reply
        self._message, self._faults = old._message, old._faults
        old._watcher.attention.min_palm_share = self._watcher.attention.min_palm_share
        self._watcher, self._now_s, self._frame_s = old._watcher, old._now_s, old._frame_s
        self._watcher.controls.show(())
        if old._visit.open:
            self._visit.extend(self._now_s)
            same = (composer for composer in self._composers if composer.language == old._composer.language)
            self._composer = next(same, self._composer)
            self._composer.take_over(old._composer, self._now_s)
        self._composer.start_afresh(self._watcher.posture)
        self.view = self._draw()

    def step(self, now_s: float, item: Observation | Command | None) -> Step:
        """None only lets time pass."""
        self._now_s, self._events = now_s, []
        if isinstance(item, Observation):
            self._see(item)
        elif item is not None:
            self._obey(item)
        self._pass_time()
        if (view := self._draw()) != self.view:
            self.view = view
        return Step(tuple(self._events), self.view)

    def _see(self, observation: Observation) -> None:
        self._frame_s = self._now_s
        sighting = self._watcher.see(self._now_s, observation, self._composer)
        self._idle_raises += sighting.raised
        signing = self._composer.signing and (self._composer.speakable or self._composer.awaits_choice)
        if signing or sighting.fired:
            self._note_visitor()
        if sighting.working or (sighting.raised and self._idle_raises <= MAX_IDLE_RAISES):
            self._countdown.hold_back(self._now_s)
            if self._visit.open and sighting.raised:
                self._visit.extend(self._now_s)
        self._record(sighting.outcomes)
        if sighting.fired:
            self._fire(sighting.fired)

    def _obey(self, command: Command) -> None:
        match command:
            case Press(action):
                self._note_visitor()
                self._countdown.hold_back(self._now_s)
                self._act(Option("confirm_call") if action == "call_staff" else action)
            case Presence(present=False):  # somebody's arrival extends nothing: it may be the next visitor
                self._visit.hurry(self._now_s)
            case Reply(text):
                self._record(self._reply.receive(self._now_s, text))
            case Acknowledge(call_id):
                self._record(self._staff.acknowledge(self._now_s, call_id))
            case Mark(word_id, right):
                self._events.append(Marked(time_s=self._now_s, word_id=word_id, right=right))
            case PartState(part, problem):
                self._note_part(part, problem)
            case EndOfInput():
                self._look_away(ended=True)
                self._record(self._composer.finish(self._now_s))

    def _note_part(self, part: str, problem: str | None) -> None:
        if problem is None:
            if self._faults.pop(part, None) is not None:
                self._events.append(Recovered(time_s=self._now_s, part=part))
        elif self._faults.get(part) != problem:
            self._faults[part] = problem
            self._events.append(Fault(time_s=self._now_s, part=part, problem=problem))

    def _fire(self, fired: Fired) -> None:
        if fired == "options":
            self._watcher.controls.show(self._menu())
        elif fired != "cancel" or self._composer.is_open:
            self._act(fired)

    def _menu(self) -> tuple[Option, ...]:
        """What the visitor can do just now, the likeliest first."""
        if self._staff.state == "confirm":
            return Option("confirm_call"), Option("cancel")
        menu = [Option("offer", offer) for offer in self._composer.offers]
        if self._composer.text:
            menu += [Option("speak"), Option("cancel")]
        elif menu:
            menu.append(Option("cancel"))
        elif self._message.text:
            menu += [Option("repeat"), Option("clear")]
        if len(self._composers) > 1:
            menu.append(Option("next_pack", self._next_composer().language))
        if self._staff.may_call(self._now_s):
            menu.append(Option("call_staff"))
        return tuple(menu)

    def _act(self, option: Option | str) -> None:
        now_s, composer = self._now_s, self._composer
        action, text = (option.action, option.text) if isinstance(option, Option) else (option, "")
        match action:
            case "undo" | "cancel" if self._staff.state == "confirm":
                self._staff.decline()
            case "undo" if composer.text or composer.offers:
                self._record(composer.undo(now_s))
            case "undo" if self._message.text:
                self._events.append(Undo(time_s=now_s, removed=self._message.remove_last()))
            case "cancel":
                self._record(composer.cancel(now_s))
            case "offer":
                self._record(composer.choose(now_s, text))
            case "speak" if composer.text:
                self._record(composer.finish(now_s, asked=True))
            case "speak" | "repeat":
                self._record(self._message.repeat(now_s))
            case "clear":
                self._clear()
            case "next_pack":
                self._record(composer.finish(now_s))
                self._switch(self._next_composer())
            case "call_staff":
                self._staff.ask(now_s)
            case "confirm_call":
                self._record(self._staff.call(now_s))

    def _next_composer(self) -> Composer:
        return self._composers[(self._composers.index(self._composer) + 1) % len(self._composers)]

    def _switch(self, composer: Composer) -> None:
        if composer is not self._composer:
            self._composer = composer
            composer.start_afresh(self._watcher.posture)
            self._events.append(PackChanged(time_s=self._now_s, pack=composer.packs[0].manifest.name))

    def _record(self, outcomes: Sequence[Outcome]) -> None:
        for outcome in outcomes:
            if not isinstance(outcome, Utterance):
                self._events.append(outcome)
                continue
            self._note_visitor()
            self._events += self._message.add(self._now_s, outcome)
            if not outcome.spelled and self._word_settings.calls_staff(outcome.labels[0]):
                self._staff.ask(self._now_s)

    def _note_visitor(self) -> None:
        if not self._visit.open:
            self._events.append(Visit(time_s=self._now_s))
        self._visit.extend(self._now_s)
        self._idle_raises = 0

    def _look_away(self, ended: bool) -> None:
        self._frame_s = math.inf
        self._record(self._watcher.look_away(self._now_s, self._composer, ended))

    def _pass_time(self) -> None:
        if self._now_s - self._frame_s > LOST_S:
            self._look_away(ended=False)
        self._staff.can_call = bool(self._call_carriers - self._faults.keys())
        self._staff.tick(self._now_s)
        if self._countdown.step(self._now_s, self._composer, self._watcher.hand_up):
            self._record(self._composer.finish(self._now_s))
        if any(isinstance(event, Speech) for event in self._events):
            self._reply.step_aside(self._now_s)
        self._reply.tick(self._now_s, covered=bool(self._composer.text or self._watcher.controls.menu))
        if self._reply.unread:
            self._visit.postpone(self._now_s)
        elif not self._visit.open:
            self._reply.drop()
        if self._visit.over(self._now_s):
            self._clear()

    def _clear(self) -> None:
        """A call stays open: its visitor may have stepped aside to wait."""
        self._composer.cancel(self._now_s)
        self._message = Message()
        self._reply.drop()
        self._staff.decline()
        self._visit.close()
        self._events.append(Cleared(time_s=self._now_s))
        self._switch(self._composers[0])

    def _draw(self) -> View:
        composer, watcher, controls = self._composer, self._watcher, self._watcher.controls
        held, progress = ("", controls.progress) if controls.busy or not watcher.hand_up else composer.held
        speaking, clearing = self._countdown.shown, self._visit.countdown(self._now_s)
        return View(
            pack=composer.packs[0],
            packs=composer.packs,
            status="out_of_service" if VITAL_PART in self._faults else watcher.status,
            held=held,
            control=controls.control,
            held_progress=progress,
            word=composer.text,
            message=self._message.text,
            spoken=self._message.spoken,
            offers=composer.offers,
            offers_urgent=composer.in_doubt,
            menu=controls.menu,
            chosen_option=controls.chosen_option,
            speak_in_s=speaking.left_s if speaking else None,
            clear_in_s=clearing.left_s if clearing else None,
            countdown_share=running.share if (running := speaking or clearing) else 0.0,
            staff=self._staff.state,
            reply=self._reply.shown,
            reply_age_s=round(self._reply.age_s, 1),
            faults=tuple(self._faults),
            other_languages=tuple(other.language for other in self._composers if other is not composer),
            skeletons=watcher.skeletons,
            aspect=watcher.aspect,
        )
