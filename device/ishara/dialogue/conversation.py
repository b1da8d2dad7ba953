"""The terminal's whole state. Time, frames and commands go in; events and a view come out.

It does no I/O once it is built, and takes no locks: one thread feeds it.
"""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from ishara.core.commands import Acknowledge, Command, EndOfInput, Mark, PartState, Presence, Press, Reply
from ishara.core.events import (
    Cancel,
    Cleared,
    Event,
    Fault,
    Marked,
    PackChanged,
    Recovered,
    Speech,
    Undo,
    Visit,
)
from ishara.core.observation import Needs, Observation
from ishara.core.stages import SignLanguage, Stages
from ishara.core.view import Option, View
from ishara.decoder.hypothesis import Guess, Hypothesis, Utterance
from ishara.dialogue.countdown import SpeechCountdown
from ishara.dialogue.message import Message
from ishara.dialogue.reply import StaffReply
from ishara.dialogue.staff import StaffLine
from ishara.dialogue.visit import VisitClock
from ishara.hands.controls import Fired
from ishara.packs.pack import Pack
from ishara.settings import Settings

VITAL_PART = "camera"
# Hands that come and go and sign nothing must not keep a visitor's text on the screen for ever.
MAX_IDLE_RAISES = 10
MAX_SIGNS = 40  # then the words end, whatever the hand does
NO_FRAMES_S = 1.0


@dataclass(frozen=True, slots=True)
class Step:
    events: tuple[Event, ...]
    view: View


class Conversation:
    def __init__(
        self, packs: Sequence[Pack], settings: Settings, call_carriers: Set[str] = frozenset()
    ) -> None:
        self._word_settings = settings.words
        settings.words.check(
            [sign.label for pack in packs if pack.manifest.spotting for sign in pack.manifest.signs]
        )
        self._stages = Stages(packs, settings.conversation)
        self._countdown = SpeechCountdown(settings.conversation.speak_after_s)
        self._visit = VisitClock(settings.conversation)
        self._message = Message()
        self._staff = StaffLine(bool(call_carriers))
        self._call_carriers = call_carriers
        self._reply = StaffReply()
        self._faults: dict[str, str] = {}
        self._idle_raises = 0
        self._signed_s = -math.inf  # of the last hypothesis
        self._now_s = 0.0
        self._frame_s = math.inf  # when the last frame came, while they are coming
        self._events: list[Event] = []
        self.view = self._draw()

    @property
    def needs(self) -> Needs:
        return self._stages.language.readers.needs

    @property
    def _hypothesis(self) -> Hypothesis:
        return self._stages.decoder.hypothesis

    def take_over(self, old: "Conversation") -> None:
        """Carries on from the conversation that ran before a reload."""
        self._staff, self._reply = old._staff, old._reply
        self._message, self._faults = old._message, old._faults
        self._now_s, self._frame_s, self._signed_s = old._now_s, old._frame_s, old._signed_s
        self._stages.take_over(old._stages)
        if old._visit.open:
            self._visit.extend(self._now_s)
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
        was_open = self._hypothesis.is_open
        percept = self._stages.see(self._now_s, observation)
        hypothesis, controls = self._hypothesis, self._stages.controls
        signing, self._signed_s = (
            hypothesis.signed_s > self._signed_s,
            max(hypothesis.signed_s, self._signed_s),
        )
        self._idle_raises += percept.raised
        if percept.fired or (signing and hypothesis.meant):
            self._note_visitor()
        if (
            signing
            or controls.control
            or controls.menu
            or (percept.raised and self._idle_raises <= MAX_IDLE_RAISES)
        ):
            self._countdown.hold_back(self._now_s)
            if self._visit.open and percept.raised:
                self._visit.extend(self._now_s)
        if percept.rejection:
            self._events.append(percept.rejection)
        if percept.fired:
            self._fire(percept.fired)
        elif was_open and not hypothesis.is_open:
            self._events.append(Cancel(time_s=self._now_s))
        elif hypothesis.signs >= MAX_SIGNS:
            self._act("speak" if hypothesis.meant else "cancel")

    def _obey(self, command: Command) -> None:
        match command:
            case Press(action):
                self._note_visitor()
                self._countdown.hold_back(self._now_s)
                self._act(Option("confirm_call") if action == "call_staff" else action)
            case Presence(present=False):  # somebody's arrival extends nothing: it may be the next visitor
                self._visit.hurry(self._now_s)
            case Reply(text):
                self._events += self._reply.receive(self._now_s, text)
            case Acknowledge(call_id):
                self._events += self._staff.acknowledge(self._now_s, call_id)
            case Mark(word_id, right):
                self._events.append(Marked(time_s=self._now_s, word_id=word_id, right=right))
            case PartState(part, problem):
                self._note_part(part, problem)
            case EndOfInput():
                self._look_away(ended=True)
                self._end_words()

    def _note_part(self, part: str, problem: str | None) -> None:
        if problem is None:
            if self._faults.pop(part, None) is not None:
                self._events.append(Recovered(time_s=self._now_s, part=part))
        elif self._faults.get(part) != problem:
            self._faults[part] = problem
            self._events.append(Fault(time_s=self._now_s, part=part, problem=problem))

    def _fire(self, fired: Fired) -> None:
        if fired == "options":
            self._stages.controls.show(self._menu())
        elif fired not in ("cancel", "speak") or self._hypothesis.is_open:
            self._act(fired)

    def _written(self, *guesses: Guess) -> str:
        return " ".join(self._word_settings.phrase(each.word_sign, each.text) for each in guesses)

    def _menu(self) -> tuple[Option, ...]:
        """What the visitor can do just now, the likeliest first."""
        if self._staff.state == "confirm":
            return Option("confirm_call"), Option("cancel")
        menu = [Option("offer", self._written(offer)) for offer in self._hypothesis.offers]
        if self._hypothesis.shown:
            menu += [Option("speak"), Option("cancel")]
        elif menu:
            menu.append(Option("cancel"))
        elif self._message.text:
            menu += [Option("repeat"), Option("clear")]
        if len(self._stages.languages) > 1:
            menu.append(Option("next_pack", self._next_language().name))
        if self._staff.may_call(self._now_s):
            menu.append(Option("call_staff"))
        return tuple(menu)

    def _act(self, option: Option | str) -> None:
        now_s, hypothesis, decoder = self._now_s, self._hypothesis, self._stages.decoder
        action, text = (option.action, option.text) if isinstance(option, Option) else (option, "")
        match action:
            case "undo" | "cancel" if self._staff.state == "confirm":
                self._staff.decline()
            case "undo" if hypothesis.is_open:
                self._events.append(Undo(time_s=now_s, removed=self._written(decoder.undo())))
            case "undo" if self._message.text:
                self._events.append(Undo(time_s=now_s, removed=self._message.remove_last()))
            case "cancel":
                self._events += [Cancel(time_s=now_s)] * hypothesis.is_open
                decoder.clear()
            case "offer":
                for offer in [each for each in hypothesis.offers if self._written(each) == text][:1]:
                    self._say(decoder.take(now_s, offer=offer.text))
            case "speak" if hypothesis.shown:
                self._say(decoder.take(now_s, asked=True))
            case "speak" | "repeat":
                self._events += self._message.repeat(now_s)
            case "clear":
                self._clear()
            case "next_pack":
                self._end_words()
                self._switch(self._next_language())
            case "call_staff":
                self._staff.ask(now_s)
            case "confirm_call":
                self._events += self._staff.call(now_s)

    def _next_language(self) -> SignLanguage:
        languages = self._stages.languages
        return languages[(languages.index(self._stages.language) + 1) % len(languages)]

    def _switch(self, language: SignLanguage) -> None:
        if language is not self._stages.language:
            self._stages.switch(language)
            self._events.append(PackChanged(time_s=self._now_s, pack=language.packs[0].manifest.name))

    def _end_words(self) -> None:
        was_open = self._hypothesis.is_open
        if words := self._stages.decoder.take(self._now_s):
            self._say(words)
        elif was_open:
            self._events.append(Cancel(time_s=self._now_s))

    def _say(self, words: Sequence[Utterance]) -> None:
        self._note_visitor()
        self._events += self._message.add(self._now_s, [self._as_the_site_puts_it(word) for word in words])
        if any(not word.spelled and self._word_settings.calls_staff(word.signs[0].label) for word in words):
            self._staff.ask(self._now_s)

    def _as_the_site_puts_it(self, word: Utterance) -> Utterance:
        phrase = "" if word.spelled else self._word_settings.phrase(word.signs[0].label, "")
        return replace(word, text=phrase, spoken=phrase) if phrase else word

    def _note_visitor(self) -> None:
        if not self._visit.open:
            self._events.append(Visit(time_s=self._now_s))
        self._visit.extend(self._now_s)
        self._idle_raises = 0

    def _look_away(self, ended: bool) -> None:
        self._frame_s = math.inf
        self._stages.look_away(ended)

    def _pass_time(self) -> None:
        if self._now_s - self._frame_s > NO_FRAMES_S:
            self._look_away(ended=False)
        self._staff.can_call = bool(self._call_carriers - self._faults.keys())
        self._staff.tick(self._now_s)
        if self._countdown.step(self._now_s, self._hypothesis, self._stages.hand_up):
            self._end_words()
        if any(isinstance(event, Speech) for event in self._events):
            self._reply.step_aside(self._now_s)
        self._reply.tick(self._now_s, covered=bool(self._hypothesis.shown or self._stages.controls.menu))
        if self._reply.unread:
            self._visit.postpone(self._now_s)
        elif not self._visit.open:
            self._reply.drop()
        if self._visit.over(self._now_s):
            self._clear()

    def _clear(self) -> None:
        """A call stays open: its visitor may have stepped aside to wait."""
        self._stages.decoder.clear()
        self._message = Message()
        self._reply.drop()
        self._staff.decline()
        self._visit.close()
        self._events.append(Cleared(time_s=self._now_s))
        self._switch(self._stages.languages[0])

    def _draw(self) -> View:
        stages, hypothesis, controls = self._stages, self._hypothesis, self._stages.controls
        signing = stages.hand_up and not (controls.control or controls.busy)
        held, progress = (hypothesis.held, hypothesis.held_progress) if signing else ("", controls.progress)
        speaking, clearing = self._countdown.shown, self._visit.countdown(self._now_s)
        return View(
            pack=stages.language.packs[0],
            packs=stages.language.packs,
            status="out_of_service" if VITAL_PART in self._faults else stages.status,
            trouble=stages.trouble,
            held=held,
            control=controls.control,
            held_progress=progress,
            word=self._written(*hypothesis.meant if speaking else hypothesis.shown),
            message=self._message.text,
            spoken=self._message.spoken,
            offers=tuple(map(self._written, hypothesis.offers)),
            offers_urgent=hypothesis.in_doubt,
            menu=controls.menu,
            chosen_option=controls.chosen_option,
            speak_in_s=speaking.left_s if speaking else None,
            clear_in_s=clearing.left_s if clearing else None,
            countdown_share=running.share if (running := speaking or clearing) else 0.0,
            staff=self._staff.state,
            reply=self._reply.shown,
            reply_age_s=round(self._reply.age_s, 1),
            faults=tuple(self._faults),
            other_languages=tuple(other.name for other in stages.languages if other is not stages.language),
            skeletons=stages.skeletons,
            aspect=stages.aspect,
        )
