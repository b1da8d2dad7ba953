"""From a reading a frame to a sign a hold: each is given once, and none for the shapes between."""

from typing import Literal

from ishara.hands.posture import Posture
from ishara.hands.trail import SPEED_WINDOW_S, Trail
from ishara.recognition.alphabet import Glance
from ishara.recognition.hold import Hold

WOBBLE_S = 0.1  # a hold outlasts this much movement or misreading
# A sign that the pack doubts is still given if it is held so long. Leaving it out would misspell the word
# just as surely, and the word list can often settle it.
DOUBTFUL_HOLDS = 3
DOUBTFUL_SURENESS = 0.4
REJECTED_S = 1.2
SAME_SHAPE = 0.1  # palm lengths; a hand that has changed less has not made a new sign
# Nor has one that changed this little with no visible movement, unless both readings are confident.
SAGGED_SHAPE, CONFIDENT = 0.3, 0.8
REVISION_LEAD = 1.3
# The same sign is given again once the hand has slid, bounced or relaxed: this far, in palm lengths, within
# this time. Swaying covers as much ground, but more slowly.
RELEASES = ((0.55, 0.17), (0.9, 0.45))
BOUNCE_GROWTH = 0.45  # a hand that bounces towards the camera grows by this share for each palm length
DRIFT_S = 0.5
SETTLED_SPEED, JITTER_SPEED = 0.9, 0.3  # palm lengths a second

Verdict = tuple[Literal["given", "revised", "rejected"], Hold]


class Smoother:
    def __init__(self, hold_s: float) -> None:
        self._hold_s = hold_s
        self.forming: Hold | None = None
        self.given: Hold | None = None  # until the hand leaves it
        self._settled_s: float | None = None
        self._wobble_s = 0.0
        self._stirred = False  # the hand has moved since it last showed the sign given

    @property
    def progress(self) -> float:
        return min(self.forming.sure_s / self._hold_s, 1.0) if self.forming else 0.0

    def release(self) -> None:
        if self.given:
            self.given.repeatable = True
        self._restart(None)

    def _restart(self, given: Hold | None) -> None:
        self.forming, self.given, self._settled_s, self._wobble_s = None, given, None, 0.0

    def step(self, elapsed_s: float, trail: Trail, glance: Glance | None) -> Verdict | None:
        """`glance` is None while the hand moves."""
        posture = trail.postures[-1]
        if self.given and self._released(trail):
            self.release()
        if glance is None:
            self._stirred = True
            self._wobble(elapsed_s)
            return None
        if self.given and self._continues(self.given, posture, glance):
            self._wobble(elapsed_s)
            return self._prolong(self.given, elapsed_s, trail, glance)
        forming = self.forming
        if forming and not forming.suits(glance) and posture.reshaped(forming.posture) >= SAME_SHAPE:
            self._wobble(elapsed_s)
            if self.forming:
                return None
        if self.forming is None:
            # To be seen as still, the hand has already been so for this long.
            self.forming = Hold.begin(glance, posture, SPEED_WINDOW_S)
        else:
            self.forming.add(glance, posture.time_s, elapsed_s)
        self._wobble_s = 0.0
        return self._judge(self.forming, posture, elapsed_s)

    def _continues(self, hold: Hold, posture: Posture, glance: Glance) -> bool:
        if hold.suits(glance):
            self._stirred = False
            return True
        clear = self._stirred or min(hold.confidence, glance.confidence) >= CONFIDENT
        return posture.reshaped(hold.posture) < (SAME_SHAPE if clear else SAGGED_SHAPE)

    def _wobble(self, elapsed_s: float) -> None:
        self._wobble_s += elapsed_s
        if self._wobble_s > WOBBLE_S:
            self.forming = None

    def _is_sure(self, hold: Hold) -> bool:
        return hold.sure_s >= self._hold_s * 0.9  # so that rounding does not cost a whole frame

    def _judge(self, hold: Hold, posture: Posture, elapsed_s: float) -> Verdict | None:
        hold.sign = int(hold.evidence.argmax())
        hold.sure = self._is_sure(hold)
        if hold.sure or (hold.held_s >= DOUBTFUL_HOLDS * self._hold_s and hold.sureness >= DOUBTFUL_SURENESS):
            hold.posture = posture
            if self.given:
                self.given.glided = not self._stirred
            self._restart(hold)
            return "given", hold
        return ("rejected", hold) if hold.held_s - elapsed_s < REJECTED_S <= hold.held_s else None

    def _prolong(self, hold: Hold, elapsed_s: float, trail: Trail, glance: Glance) -> Verdict | None:
        hold.add(glance, trail.postures[-1].time_s, elapsed_s)
        hold.travel += max(trail.speed - JITTER_SPEED, 0) * elapsed_s
        hold.sure = self._is_sure(hold)
        earlier = trail.ago(DRIFT_S)
        if glance.best == hold.sign and earlier.time_s > hold.posture.time_s:
            hold.posture = earlier  # follows drift, yet lags behind a slow change to the next sign
        best = int(hold.evidence.argmax())
        if hold.evidence[best] <= REVISION_LEAD * hold.evidence[hold.sign]:
            return None
        hold.sign = best
        return "revised", hold

    def _released(self, trail: Trail) -> bool:
        """Whether the hand has slid, bounced or relaxed since it came to rest in the sign given."""
        now = trail.postures[-1]
        if self._settled_s is None or len(trail.postures) < 2:
            self._settled_s = now.time_s if trail.speed < SETTLED_SPEED else None
            return False
        last = trail.postures[-2]
        for distance, within_s in RELEASES:
            rest = trail.ago(min(within_s + now.time_s - last.time_s, now.time_s - self._settled_s))
            # Two frames must agree, since the tracker can slip for one.
            if all(_departure(rest, posture) > distance for posture in (now, last)):
                return True
        return False


def _departure(rest: Posture, now: Posture) -> float:
    growth = max(now.size_px / rest.size_px, rest.size_px / now.size_px) - 1
    return max(now.moved(rest), growth / BOUNCE_GROWTH, now.reshaped(rest))
