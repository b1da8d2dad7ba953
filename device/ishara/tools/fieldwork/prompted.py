"""The prompted field test: the screen asks for one sign after another, and each answer becomes a Trial."""

import dataclasses
import math
import random
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from ishara.core.commands import Command, EndOfInput, Press
from ishara.core.errors import IsharaError
from ishara.core.events import (
    Cancel,
    Cleared,
    ClipFrame,
    Event,
    Outcome,
    Rejection,
    Sign,
    Speech,
    Trial,
    Visit,
    Word,
)
from ishara.core.observation import Observation
from ishara.core.view import View
from ishara.decoder.twins import twin_signs
from ishara.dialogue.conversation import Conversation, Step
from ishara.outputs.log import log_folder
from ishara.packs.pack import Pack, by_sign_language
from ishara.settings import Settings
from ishara.settings.camera import names_a_camera
from ishara.settings.words import WordSettings

Phase = Literal["waiting", "pausing", "asking", "thanking"]

PAUSE_S = 1.2
THANKS_S = 8.0
# The guess can still change while the hand stays, and a moving letter begins as a still one.
SETTLE_S, STROKE_SETTLE_S = 0.8, 3.0
SKIPS_TO_END = 3  # in a row: the participant has left
CODE_SYMBOLS = "ACDEFHJKMNPRTUVWXY3479"  # none that is mistaken for another on paper
CODE_LENGTH = 6
MAX_CLIP_FRAMES = 150
# A test makes no message, so nothing is spoken.
MESSAGE_EVENTS = (Visit, Word, Speech, Cancel, Cleared)


@dataclass(slots=True)
class Attempt:
    target: str
    asked_s: float
    hand_seen: bool = False
    guess: str = ""
    guessed_s: float = 0.0
    answer: Sign | None = None
    rejection: Rejection | None = None
    rejected_in: Observation | None = None  # with only the attended hands
    frames: list[Observation] = field(default_factory=list)  # the last ones with a hand


def _targets(packs: Sequence[Pack], wanted: Sequence[str]) -> list[str]:
    signs = (sign for pack in packs for sign in pack.manifest.signs if sign.role not in ("space", "undo"))
    labels = {sign.label.casefold(): sign.label for sign in signs}
    for label in wanted:
        if label.casefold() not in labels:
            raise IsharaError(
                f"field_test.signs names '{label}', which the packs of the first sign language lack: "
                f"choose from {' '.join(labels.values())}."
            )
    return [labels[label.casefold()] for label in wanted] or list(labels.values())


def _clip(frames: Sequence[Observation]) -> tuple[ClipFrame, ...]:
    return tuple(
        ClipFrame(
            round(frame.time_s - frames[0].time_s, 3),
            tuple(hand.as_lists() for hand in frame.hands),
            frame.face.points.astype(float).round(4).tolist() if frame.face else None,
        )
        for frame in frames
    )


class PromptedConversation(Conversation):
    """Tests the packs of the first sign language together. A sign and its twin (V and 2) count as one."""

    def __init__(
        self, packs: Sequence[Pack], settings: Settings, call_carriers: Set[str] = frozenset()
    ) -> None:
        if not log_folder(settings) or settings.log.detail in (None, "counts"):
            raise IsharaError(
                "A prompted test needs a log of predictions: use the field-test profile, or give --log-dir "
                "with no log.detail of 'counts'."
            )
        packs, self._test = by_sign_language(packs)[0], settings.field_test
        self._prompts = packs[0].manifest.language.prompts
        super().__init__(
            packs, msgspec.structs.replace(settings, words=WordSettings(), answers=()), call_carriers
        )
        self._labels, self._twins = _targets(packs, self._test.signs), twin_signs(packs)
        self._signs = {sign.label: sign for pack in packs for sign in pack.manifest.signs}
        self._packs = {sign.label: pack.manifest for pack in packs[::-1] for sign in pack.manifest.signs}
        recorded = not names_a_camera(settings.camera.source)
        self._shuffled = self._test.order == "shuffled" or not (self._test.order or recorded)
        self._random = random.Random()
        self._phase: Phase = "waiting"
        self._since_s = self._hand_s = -math.inf
        self._participant = self._notice = ""
        self._to_ask: list[str] = []
        self._skips = 0
        self._attempt = Attempt("", 0.0)
        self._shown = self.view

    def step(self, now_s: float, item: Observation | Command | None) -> Step:
        step = super().step(now_s, item)
        hand_up = step.view.status == "hand_seen"
        if hand_up:
            self._hand_s = now_s
        events = [event for event in step.events if not isinstance(event, MESSAGE_EVENTS)]
        if self._phase != "asking":
            events = [event for event in events if not isinstance(event, Sign | Rejection)]
        if item == Press("clear"):  # the next participant, please
            self._enter("waiting", now_s)
        elif self._phase == "waiting" and hand_up:
            events.append(self._welcome(now_s))
            if not self._shuffled:  # a recording does not wait to be asked
                self._ask(now_s)
        elif self._phase == "pausing" and not hand_up and now_s - self._since_s >= PAUSE_S * self._shuffled:
            super().step(now_s, Press("clear"))
            self._ask(now_s)
        elif self._phase == "asking":
            if self._is_settled(now_s, hand_up) and step.view.word == self._attempt.guess:
                step = super().step(now_s, Press("speak"))
                events += [event for event in step.events if isinstance(event, Sign)]
            self._watch(now_s, events, item, step.view)
            late = now_s - self._attempt.asked_s >= self._test.time_limit_s and not step.view.word
            if isinstance(item, EndOfInput) or self._attempt.answer or late:
                events.append(self._conclude(now_s))
        elif self._phase == "thanking" and now_s - max(self._since_s, self._hand_s) >= THANKS_S:
            self._enter("waiting", now_s)
        if (view := self._guide(step.view, hand_up)) != self._shown:
            self._shown = view
        return Step(tuple(events), self._shown)

    def _ask(self, now_s: float) -> None:
        self._attempt = Attempt(self._to_ask.pop(0), now_s)
        self._enter("asking", now_s)

    def _advise(self, busy: bool) -> None:
        """A sign that is not read is a result here, and no reason to call staff."""

    def _enter(self, phase: Phase, now_s: float) -> None:
        self._phase, self._since_s = phase, now_s

    def _welcome(self, now_s: float) -> Event:
        code = "P" + "".join(self._random.choices(CODE_SYMBOLS, k=CODE_LENGTH - 1))
        self._participant, self._skips = self._test.participant or code, 0
        # A new order for everyone, so that tiredness does not always fall on the same signs.
        rounds = (
            self._random.sample(self._labels, len(self._labels)) if self._shuffled else self._labels
            for _ in range(self._test.rounds)
        )
        self._to_ask = [label for labels in rounds for label in labels]
        self._notice = f"{self._prompts.your_code}: {self._participant}"
        self._enter("pausing", now_s)
        return Visit(time_s=now_s)

    def _watch(
        self, now_s: float, events: Sequence[Event], item: Observation | Command | None, view: View
    ) -> None:
        attempt = self._attempt
        attempt.hand_seen |= view.status == "hand_seen"
        if isinstance(item, Observation) and item.hands:
            attempt.frames = [*attempt.frames[1 - MAX_CLIP_FRAMES :], dataclasses.replace(item, bgr=None)]
        if view.word != attempt.guess:
            attempt.guess, attempt.guessed_s = view.word, now_s
        for event in events:
            if isinstance(event, Sign) and attempt.answer is None:
                attempt.answer = event
            elif isinstance(event, Rejection):
                attempt.rejection = event
                if isinstance(item, Observation):
                    pairs = zip(item.hands, view.skeletons, strict=False)
                    hands = tuple(hand for hand, skeleton in pairs if skeleton.attended)
                    attempt.rejected_in = dataclasses.replace(item, hands=hands, bgr=None)

    def _is_settled(self, now_s: float, hand_up: bool) -> bool:
        attempt = self._attempt
        may_move = any(sign.stroke and sign.shape == attempt.guess for sign in self._signs.values())
        settled = now_s - attempt.guessed_s >= (STROKE_SETTLE_S if may_move else SETTLE_S)
        return bool(attempt.guess) and (
            settled or not hand_up or now_s - attempt.asked_s >= self._test.time_limit_s
        )

    def _conclude(self, now_s: float) -> Trial:
        attempt, answer = self._attempt, self._attempt.answer
        outcome: Outcome = "rejected" if attempt.hand_seen else "skipped"
        self._notice = self._prompts.not_read
        evidence: dict[str, object] = {}
        if answer:
            outcome = (
                "right"
                if attempt.target in (answer.label, self._twins.get(answer.label, answer).label)
                else "wrong"
            )
            self._notice = f"{self._prompts.read_as} {self._signs[answer.label].written[0]}"
            evidence = {
                "result": answer.label,
                "top": answer.top,
                "aspect": answer.aspect,
                "hands": answer.hands,
            }
        elif attempt.rejection and (seen := attempt.rejected_in):
            hands = tuple(hand.as_lists() for hand in seen.hands)
            evidence = {"top": attempt.rejection.top, "aspect": round(seen.aspect, 4), "hands": hands}
        if self._packs[attempt.target].spotting and attempt.frames:
            evidence |= {
                "aspect": round(attempt.frames[0].aspect, 4),
                "hands": (),
                "clip": _clip(attempt.frames),
            }
        self._skips = self._skips + 1 if outcome == "skipped" else 0
        self._enter("pausing" if self._to_ask and self._skips < SKIPS_TO_END else "thanking", now_s)
        trial = Trial(
            time_s=now_s,
            participant=self._participant,
            pack=self._packs[attempt.target].name,
            target=attempt.target,
            outcome=outcome,
            took_s=round((answer.began_s + answer.delay_s if answer else now_s) - attempt.asked_s, 2),
        )
        return msgspec.structs.replace(trial, **evidence)

    def _guide(self, view: View, hand_up: bool) -> View:
        prompts = self._prompts
        total = len(self._labels) * self._test.rounds
        instructions: dict[Phase, str] = {
            "waiting": prompts.test_invitation,
            "pausing": f"{self._notice}. {prompts.lower_hand}" if hand_up else self._notice,
            "asking": f"{prompts.make_sign} ({total - len(self._to_ask)}/{total})",
            "thanking": f"{prompts.thanks}. {prompts.your_code}: {self._participant}",
        }
        asking = self._phase == "asking"
        return dataclasses.replace(
            view,
            held_progress=view.held_progress if asking else 0.0,
            instruction=instructions[self._phase],
            target_label=self._attempt.target if asking else "",
            held="",
            control="",
            word="",
            message="",
            spoken="",
            offers=(),
            menu=(),
            speak_in_s=None,
            clear_in_s=None,
        )
