"""The word being spelled: its letters, and whether they were meant as a word at all."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from ishara.core.events import Event, Rejection
from ishara.core.observation import Observation
from ishara.hands.attention import Focus
from ishara.hands.posture import Posture
from ishara.hands.trail import Trail
from ishara.packs.manifest import Role
from ishara.packs.pack import Pack
from ishara.recognition.announcer import Announcer
from ishara.recognition.fingerspelling import Fingerspelling, Letter
from ishara.recognition.fleeting import PAUSE_S, fleeting, half_formed, is_split
from ishara.recognition.hold import Hold
from ishara.recognition.intent import MAX_HOLD_S, is_deliberate
from ishara.recognition.strokes import STROKES
from ishara.spelling.decoder import Decoded, Decoder
from ishara.spelling.options import CONFIDENT

MAX_LETTERS = 40
BESIDE = 3.0  # palm lengths
STROKE_WAIT_S = 2.0
LEAD_IN_S = 0.3  # a letter read this long before a movement was the hand getting ready for it


class Speller:
    def __init__(self, packs: Sequence[Pack], decoder: Decoder, hold_s: float) -> None:
        self.reader = Fingerspelling(packs, hold_s)
        self.alphabet = self.reader.alphabet
        self.decoder = decoder
        self.hand_count = max(classifier.needs.hands for classifier in self.alphabet.classifiers)
        self.announcer = Announcer(self.alphabet)
        self.holds: list[Hold] = []
        self.decoded: Decoded | None = None  # None until a letter is sure
        self._raised_s = self._seen_s = math.inf  # the first and last time of the hand, for this word

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.alphabet.signs[hold.sign].label for hold in self.holds)

    @property
    def deliberate(self) -> bool:
        word = self.decoded
        return word is not None and is_deliberate(
            self.holds, (self._raised_s, self._seen_s), word.known, any(map(str.isdigit, word.text))
        )

    def holding(self, time_s: float) -> bool:
        return any(hold.end_s == time_s and hold.held_s < MAX_HOLD_S for hold in self.holds[-1:])

    def step(
        self, now_s: float, elapsed_s: float, observation: Observation, focus: Focus, trail: Trail
    ) -> tuple[list[Event], Role | None]:
        """Also gives the role of a sign that has just been given."""
        events: list[Event] = []
        role, hands = None, focus.hands
        self._raised_s = min(self._raised_s, observation.time_s)
        self._seen_s = observation.time_s
        if letter := self.reader.step(elapsed_s, observation, hands, trail):
            hold = letter.hold
            if letter.verdict == "rejected":
                top = self.alphabet.top(hold.sign, hold.evidence)
                events.append(Rejection(time_s=now_s, pack=self.alphabet.pack_names[hold.sign], top=top))
            elif letter.verdict == "given" or hold in self.holds:
                role = self._take(letter)
                if role:
                    self.announcer.add(hold, observation, hands[: self.hand_count])
        if self.holds and self.decoded is None and self.holds[-1].sure:
            self.decode()
        if self.holding(observation.time_s) and self._has_company(focus):
            self.holds[-1].company_s += elapsed_s
        if (waiting := self.announcer.newest_waiting) and (
            role in ("space", "undo")
            or (self.decoded and not self._may_be_drawing(waiting, observation.time_s))
        ):
            events += self.announcer.release(now_s)
        return events, role

    def _may_be_drawing(self, hold: Hold, time_s: float) -> bool:
        return self.reader.may_become_stroke(hold) and max(hold.held_s, time_s - hold.end_s) < STROKE_WAIT_S

    def _has_company(self, focus: Focus) -> bool:
        return (
            len(focus.seen) > self.hand_count and focus.seen[0].posture.moved(focus.seen[1].posture) < BESIDE
        )

    def _take(self, letter: Letter) -> Role | None:
        hold = letter.hold
        self.withdraw(lambda other: other is hold)
        if (since_s := letter.drawn_since_s) is not None:
            self.withdraw(lambda other: self._led_into(other, hold, since_s))
        role = self.alphabet.signs[hold.sign].role
        if role in ("space", "undo"):
            return role if hold.sure else None
        self.withdraw(fleeting(self.holds).__contains__)
        self.holds.append(hold)
        self._join_split_holds()
        self.decode()
        return role

    def _join_split_holds(self) -> None:
        """A moment's misreading in the middle of a letter, once taken back, must not leave it doubled."""
        for earlier, later in list(pairwise(self.holds)):
            if is_split(earlier, later):
                later.absorb(earlier)
                self.holds.remove(earlier)
                self.announcer.withdraw([earlier])

    def _led_into(self, hold: Hold, moving: Hold, since_s: float) -> bool:
        """Whether the hand only paused in `hold`, before or during the stroke that began at `since_s`."""
        if hold.drawn or hold.end_s < since_s - LEAD_IN_S:
            return False
        if hold.start_s > since_s or not hold.sure:
            return True
        sign = self.alphabet.signs[moving.sign]
        is_its_shape = self.alphabet.signs[hold.sign].label in (sign.shape, sign.label)
        if not moving.drawn:
            return is_its_shape and hold.sign != moving.sign and hold.held_s < PAUSE_S
        return is_its_shape or STROKES[sign.stroke].starts_from(hold.posture)

    def withdraw(self, unwanted: Callable[[Hold], bool]) -> None:
        """Takes back letters that the visitor never meant."""
        if removed := [hold for hold in self.holds if unwanted(hold)]:
            self.holds = [hold for hold in self.holds if hold not in removed]
            self.announcer.withdraw(removed)
            self.decode()

    def restart(self, passing_over: Posture | None = None) -> None:
        self.reader.restart(passing_over)
        if not self.holds:
            self._raised_s = math.inf

    def settle(self) -> None:
        """Looks over the word once the hand has left it, when the length of every hold is known."""
        self.withdraw(fleeting(self.holds).__contains__)
        self._join_split_holds()
        self.decode()
        suspects = half_formed(self.holds)
        others = [hold for hold in self.holds if hold not in suspects]
        if suspects and self._is_listed(others) and not self._is_listed(self.holds):
            self.withdraw(suspects.__contains__)

    def _is_listed(self, holds: Sequence[Hold]) -> bool:
        """Exactly as signed, with no runner-up."""
        return self.decoder.decode([[(self.alphabet.signs[hold.sign], 1.0)] for hold in holds]).known

    def undo(self) -> str:
        removed = self.alphabet.written(self.holds.pop().sign)
        for hold in self.holds:
            hold.repeatable = True
        self.decode()
        return removed

    def decode(self) -> None:
        if not any(hold.sure for hold in self.holds):
            self.decoded = None
            return
        slots = [self.alphabet.slot(hold.sign, hold.evidence, hold.confidence) for hold in self.holds]
        if len(slots) == 1:  # with no other letter to go by, the word list would turn J into I
            (sign, share), *runners_up = slots[0]
            slots = [((sign, max(share, CONFIDENT)), *runners_up)]
        self.decoded = self.decoder.decode(slots)

    def clear(self) -> None:
        self.announcer = Announcer(self.alphabet)
        self.holds, self.decoded, self._raised_s = [], None, math.inf
