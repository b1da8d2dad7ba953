"""One frame's way through attention, the hand controls and the open word."""

import math
from dataclasses import dataclass

from ishara.core.observation import Observation
from ishara.core.view import Skeleton, Status
from ishara.hands.attention import LOST_S, Attention, Focus
from ishara.hands.controls import Controls, Fired
from ishara.hands.posture import Posture
from ishara.hands.trail import Trail
from ishara.recognition.composer import Composer, Outcome

MAX_FRAME_S = 0.25  # a longer gap between frames is no evidence that anything was held
LOWERED_S = 0.4
FAR_S = 0.5


@dataclass(frozen=True, slots=True)
class Sighting:
    outcomes: list[Outcome]
    fired: Fired | None = None
    raised: bool = False  # a hand has just come up
    working: bool = False  # it is making a sign or a control


class Watcher:
    def __init__(self, min_palm_share: float) -> None:
        self.controls = Controls()
        self.skeletons: tuple[Skeleton, ...] = ()
        self.aspect = 4 / 3
        self.attention = Attention(min_palm_share)
        self._trail = Trail()
        self._frame_s = -math.inf
        self._gone_s = math.inf  # for how long no near hand has been raised
        self._far_s = 0.0

    @property
    def hand_up(self) -> bool:
        return self._gone_s < LOWERED_S

    @property
    def posture(self) -> Posture | None:
        return self._trail.postures[-1] if self.hand_up and self._trail.postures else None

    @property
    def status(self) -> Status:
        return "hand_seen" if self.hand_up else "come_closer" if self._far_s >= FAR_S else "idle"

    def see(self, now_s: float, observation: Observation, composer: Composer) -> Sighting:
        elapsed_s, self._frame_s = observation.time_s - self._frame_s, observation.time_s
        outcomes: list[Outcome] = []
        if not 0 <= elapsed_s < LOST_S:  # the first frame, a stalled camera, or a file that starts again
            outcomes += self.look_away(now_s, composer, ended=elapsed_s < 0)
            elapsed_s = 0.0
        focus = self.attention.step(observation, composer.two_handed)
        attended = focus.hands[: 1 + composer.two_handed]
        self.skeletons = tuple(Skeleton(hand.points[:, :2], hand in attended) for hand in observation.hands)
        self.aspect = observation.width_px / observation.height_px
        self._far_s = min(max(self._far_s + (elapsed_s if focus.too_far else -elapsed_s), 0), 2 * FAR_S)
        raised = bool(focus.seen) and not self.hand_up
        composer.begin_frame(observation.time_s, raised)
        if focus.seen:
            elapsed_s = min(elapsed_s, MAX_FRAME_S)
            self._follow(focus, composer.two_handed)
            if fired := self.controls.step(elapsed_s, self._trail, composer.gesture_signs):
                self._hand_over(fired, composer)
            elif not self.controls.busy:
                outcomes += composer.spell(now_s, elapsed_s, observation, focus, self._trail)
        else:
            fired = self.controls.step(elapsed_s, None, composer.gesture_signs)
            self._gone_s += elapsed_s
            if self._gone_s >= LOST_S and self._trail.postures:
                outcomes += self._let_go(now_s, composer)
        if not (self.controls.control or self.controls.menu):
            outcomes += composer.spot(now_s, observation, focus)
        working = composer.signing or bool(self.controls.control or self.controls.menu)
        if working:
            self.attention.keep()
        return Sighting(outcomes, "undo" if composer.undo_asked else fired, raised, working)

    def _follow(self, focus: Focus, two_handed: bool) -> None:
        if focus.switched:
            self._trail = Trail()
        self._gone_s = 0.0
        first, *partners = (seen.posture for seen in focus.seen)
        self._trail.add(first.beside(partners[0]) if partners and two_handed else first)

    def _hand_over(self, fired: Fired, composer: Composer) -> None:
        """What the hand did for a control is no sign."""
        if fired in ("undo", "options"):
            composer.drop_lead_in(self.controls.began_s, fired)
        composer.start_afresh(self.posture)

    def _let_go(self, now_s: float, composer: Composer) -> list[Outcome]:
        self._trail = Trail()
        return [*composer.hand_gone(now_s)]

    def look_away(self, now_s: float, composer: Composer, ended: bool) -> list[Outcome]:
        """The frames have stopped. Unless they have `ended`, the hand may come back on the same letter."""
        self.controls, self.skeletons = Controls(), ()
        self._gone_s, self._far_s = math.inf, 0.0
        return composer.spot(now_s, None, Focus()) + (self._let_go(now_s, composer) if ended else [])
