"""The word being spelled: its letters, and whether they were meant as a word at all."""

from collections.abc import Callable, Sequence

from ishara.events import Event, Rejection
from ishara.observation import Hand, Observation
from ishara.packs.manifest import Role
from ishara.packs.pack import Pack
from ishara.recognition.announcer import Announcer
from ishara.recognition.fingerspelling import Fingerspelling, Letter
from ishara.recognition.smoother import Hold
from ishara.recognition.trail import Trail
from ishara.spelling.decoder import Decoded, Decoder

MAX_LETTERS = 40
# Gestures and word signs pass through letter shapes too, but briefly and amid movement.
DELIBERATE_S = 0.7
DELIBERATE_SHARE = 0.4
MAX_HOLD_S = 10.0  # a hand that keeps one shape so long, and no other, is holding something
# A letter held for a moment, by someone who holds the others far longer, was on the way between two.
FLEETING_S = 0.5
FLEETING_SHARE = 0.25
STROKE_WAIT_S = 1.5


class Speller:
    def __init__(self, packs: Sequence[Pack], decoder: Decoder, hold_s: float) -> None:
        self.reader = Fingerspelling(packs, hold_s)
        self.alphabet = self.reader.alphabet
        self.decoder = decoder
        self.announcer = Announcer(self.alphabet)
        self.holds: list[Hold] = []
        self.decoded: Decoded | None = None  # None until a letter is sure
        self._between_s = 0.0  # the time in which the hand was up but held no letter

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.alphabet.signs[hold.sign].label for hold in self.holds)

    @property
    def deliberate(self) -> bool:
        if self.decoded is None or (len(self.holds) == 1 and self.holds[0].held_s > MAX_HOLD_S):
            return False
        sure_s = sum(hold.sure_s for hold in self.holds)
        held_s = sum(hold.held_s for hold in self.holds)
        return sure_s >= DELIBERATE_S and held_s >= DELIBERATE_SHARE * (held_s + self._between_s)

    def holding(self, time_s: float) -> bool:
        return any(hold.end_s == time_s and hold.held_s < MAX_HOLD_S for hold in self.holds[-1:])

    def step(
        self, now_s: float, elapsed_s: float, observation: Observation, hands: tuple[Hand, ...], trail: Trail
    ) -> tuple[list[Event], Role | None]:
        """Also gives the role of a sign that has just been given."""
        events: list[Event] = []
        role = None
        if letter := self.reader.step(elapsed_s, observation, hands, trail):
            hold = letter.hold
            if letter.verdict == "rejected":
                top = self.alphabet.top(hold.sign, hold.evidence)
                events.append(Rejection(time_s=now_s, pack=self.alphabet.pack_names[hold.sign], top=top))
            elif letter.verdict == "given" or hold in self.holds:
                role = self._take(letter)
                if role:
                    self.announcer.add(hold, observation, hands)
        if self.holds and self.decoded is None and self.holds[-1].sure:
            self.decode()
        self._count_time(elapsed_s, observation.time_s)
        if (waiting := self.announcer.newest_waiting) and (
            role in ("space", "undo")
            or (self.decoded and not self._may_be_drawing(waiting, observation.time_s))
        ):
            events += self.announcer.release(now_s)
        return events, role

    def _may_be_drawing(self, hold: Hold, time_s: float) -> bool:
        return self.reader.may_become_stroke(hold) and time_s - hold.start_s < STROKE_WAIT_S

    def _count_time(self, elapsed_s: float, time_s: float) -> None:
        if not self.holding(time_s):
            self._between_s += elapsed_s

    def _take(self, letter: Letter) -> Role | None:
        hold = letter.hold
        self.withdraw(lambda other: other is hold)
        if (since_s := letter.drawn_since_s) is not None:
            self.withdraw(lambda other: other.end_s > since_s and not self.alphabet.signs[other.sign].stroke)
        role = self.alphabet.signs[hold.sign].role
        if role in ("space", "undo"):
            return role if hold.sure else None
        self.drop_fleeting()
        self.holds.append(hold)
        self.decode()
        return role

    def withdraw(self, unwanted: Callable[[Hold], bool]) -> None:
        """Takes back letters that the visitor never meant."""
        if removed := [hold for hold in self.holds if unwanted(hold)]:
            self.holds = [hold for hold in self.holds if hold not in removed]
            self.announcer.withdraw(removed)
            self.decode()

    def drop_fleeting(self) -> None:
        """For between holds, when all their lengths are known."""
        if len(self.holds) >= 3:
            lengths_s = sorted(hold.held_s for hold in self.holds)
            limit_s = min(FLEETING_S, FLEETING_SHARE * lengths_s[len(lengths_s) // 2])
            self.withdraw(lambda hold: hold.held_s < limit_s)

    def undo(self) -> str:
        removed = self.alphabet.signs[self.holds.pop().sign].written[0]
        self._between_s = 0.0
        self.decode()
        return removed

    def decode(self) -> None:
        slots = [self.alphabet.slot(hold.sign, hold.evidence) for hold in self.holds]
        self.decoded = self.decoder.decode(slots) if any(hold.sure for hold in self.holds) else None

    def clear(self) -> None:
        self.announcer = Announcer(self.alphabet)
        self.holds, self.decoded, self._between_s = [], None, 0.0
