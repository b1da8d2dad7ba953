"""The word being spelled: its letters, and whether they were meant as a word at all."""

from collections.abc import Callable, Sequence

from ishara.events import Event, Rejection
from ishara.observation import Observation
from ishara.packs.manifest import Role
from ishara.packs.pack import Pack
from ishara.recognition.announcer import Announcer
from ishara.recognition.attention import Focus
from ishara.recognition.fingerspelling import Fingerspelling, Letter
from ishara.recognition.fleeting import fleeting
from ishara.recognition.smoother import Hold
from ishara.recognition.trail import Trail
from ishara.spelling.decoder import Decoded, Decoder

MAX_LETTERS = 40
# Gestures and word signs pass through letter shapes too, but briefly and amid movement.
DELIBERATE_S = 0.8
TWO_HANDED_S = 2.0  # where a second hand is at work beside a one-handed alphabet's
BESIDE = 3.0  # palm lengths
FEW_LETTERS = 2
HELD_SHARE, HELD_SHARE_OF_FEW = 0.4, 0.6
MAX_BETWEEN_S = 1.0  # more than this between two letters is a hesitation, and counts no further
MAX_HOLD_S = 10.0  # a hand that keeps one shape so long, and no other, is holding something
STROKE_WAIT_S = 2.0
LEAD_IN_S = 0.3  # a letter read this long before a movement was the hand getting ready for it


class Speller:
    def __init__(self, packs: Sequence[Pack], decoder: Decoder, hold_s: float) -> None:
        self.reader = Fingerspelling(packs, hold_s)
        self.alphabet = self.reader.alphabet
        self.decoder = decoder
        self._hands = max(classifier.needs.hands for classifier in self.alphabet.classifiers)
        self.announcer = Announcer(self.alphabet)
        self.holds: list[Hold] = []
        self.decoded: Decoded | None = None  # None until a letter is sure

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.alphabet.signs[hold.sign].label for hold in self.holds)

    @property
    def deliberate(self) -> bool:
        if self.decoded is None or (len(self.holds) == 1 and self.holds[0].held_s > MAX_HOLD_S):
            return False
        sure_s = sum(hold.sure_s for hold in self.holds)
        held_s = sum(hold.held_s for hold in self.holds)
        between_s = sum(min(hold.moved_after_s, MAX_BETWEEN_S) for hold in self.holds)
        needed_s = TWO_HANDED_S if self.holds[0].two_handed else DELIBERATE_S
        share = HELD_SHARE if len(self.holds) > FEW_LETTERS else HELD_SHARE_OF_FEW
        return sure_s >= needed_s and held_s >= share * (held_s + between_s)

    def holding(self, time_s: float) -> bool:
        return any(hold.end_s == time_s and hold.held_s < MAX_HOLD_S for hold in self.holds[-1:])

    def step(
        self, now_s: float, elapsed_s: float, observation: Observation, focus: Focus, trail: Trail
    ) -> tuple[list[Event], Role | None]:
        """Also gives the role of a sign that has just been given."""
        events: list[Event] = []
        role, hands = None, focus.hands
        if letter := self.reader.step(elapsed_s, observation, hands, trail):
            hold = letter.hold
            if letter.verdict == "rejected":
                top = self.alphabet.top(hold.sign, hold.evidence)
                events.append(Rejection(time_s=now_s, pack=self.alphabet.pack_names[hold.sign], top=top))
            elif letter.verdict == "given" or hold in self.holds:
                role = self._take(letter)
                if role:
                    self.announcer.add(hold, observation, hands[: self._hands])
        if self.holds and self.decoded is None and self.holds[-1].sure:
            self.decode()
        if self.holds:
            self._watch(self.holds[-1], elapsed_s, focus, trail)
        if (waiting := self.announcer.newest_waiting) and (
            role in ("space", "undo")
            or (self.decoded and not self._may_be_drawing(waiting, observation.time_s))
        ):
            events += self.announcer.release(now_s)
        return events, role

    def _may_be_drawing(self, hold: Hold, time_s: float) -> bool:
        return self.reader.may_become_stroke(hold) and max(hold.held_s, time_s - hold.end_s) < STROKE_WAIT_S

    def _watch(self, last: Hold, elapsed_s: float, focus: Focus, trail: Trail) -> None:
        if not trail.still:
            last.moved_after_s += elapsed_s
        elif len(focus.seen) > self._hands and focus.seen[0].posture.moved(focus.seen[1].posture) < BESIDE:
            last.two_handed = True

    def _take(self, letter: Letter) -> Role | None:
        hold = letter.hold
        self.withdraw(lambda other: other is hold)
        if (since_s := letter.drawn_since_s) is not None:
            self.withdraw(lambda other: self._led_into(other, hold, since_s))
        role = self.alphabet.signs[hold.sign].role
        if role in ("space", "undo"):
            return role if hold.sure else None
        self.drop_fleeting()
        self.holds.append(hold)
        self.decode()
        return role

    def _led_into(self, hold: Hold, moving: Hold, since_s: float) -> bool:
        """Whether the hand only paused in `hold`, before or during the stroke that began at `since_s`."""
        sign = self.alphabet.signs[hold.sign]
        if hold.end_s < since_s - LEAD_IN_S or sign.stroke:
            return False
        is_its_shape = sign.label == self.alphabet.signs[moving.sign].shape or sign.role == "digit"
        return is_its_shape or hold.start_s > since_s or not hold.sure

    def withdraw(self, unwanted: Callable[[Hold], bool]) -> None:
        """Takes back letters that the visitor never meant."""
        if removed := [hold for hold in self.holds if unwanted(hold)]:
            self.holds = [hold for hold in self.holds if hold not in removed]
            self.announcer.withdraw(removed)
            self.decode()

    def drop_fleeting(self) -> None:
        """For between holds, when all their lengths are known."""
        self.withdraw(fleeting(self.holds).__contains__)

    def undo(self) -> str:
        removed = self.alphabet.signs[self.holds.pop().sign].written[0]
        self.decode()
        return removed

    def decode(self) -> None:
        slots = [self.alphabet.slot(hold.sign, hold.evidence) for hold in self.holds]
        self.decoded = self.decoder.decode(slots) if any(hold.sure for hold in self.holds) else None

    def clear(self) -> None:
        self.announcer = Announcer(self.alphabet)
        self.holds, self.decoded = [], None
