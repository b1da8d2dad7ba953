"""Whose hand counts: the near, raised one, for as long as it goes on signing."""

import math
from dataclasses import dataclass

from ishara.observation import Hand, Observation
from ishara.recognition.posture import Posture

HANGING_DEG = 125
LOW_SHARE = 0.6  # of the picture's height; Q points down too, but higher up
PARTNER_SIZE = 0.65  # a smaller hand than this share of the signer's is somebody else's
PARTNER_REACH = 7.0  # palm lengths
# For this long after the signer's hand is lowered, a hand this much smaller is somebody's behind them.
SIGNER_S, BEHIND_SIZE = 5.0, 0.55
GAP_S = 0.35  # the tracker may lose a hand for this long
TURN_S = 1.0  # a hand that makes no sign for this long yields to another


@dataclass(frozen=True, slots=True, eq=False)
class Seen:
    hand: Hand
    posture: Posture
    raised: bool
    prominence: float


@dataclass(frozen=True, slots=True, eq=False)
class Focus:
    """The signer's raised hands, the one that signs first."""

    seen: tuple[Seen, ...] = ()
    near_hands: tuple[Hand, ...] = ()  # lowered ones too, for word signs
    too_far: bool = False  # a hand is raised, but none is near
    switched: bool = False  # this is another hand than before

    @property
    def hands(self) -> tuple[Hand, ...]:
        return tuple(seen.hand for seen in self.seen)


def _survey(observation: Observation) -> list[Seen]:
    """The hands, the most prominent first."""
    survey = []
    for hand in observation.hands:
        posture = Posture.measure(observation.time_s, observation.points_px(hand))
        depth_share = posture.centre.imag / observation.height_px
        raised = depth_share < LOW_SHARE or posture.lean_deg() < HANGING_DEG
        prominence = posture.size_px * (1.5 - min(max(depth_share, 0), 1))
        survey.append(Seen(hand, posture, raised, prominence))
    return sorted(survey, key=lambda seen: (seen.raised, seen.prominence), reverse=True)


def _same_person(first: Posture, other: Posture) -> bool:
    return other.size_px > PARTNER_SIZE * first.size_px and first.moved(other) < PARTNER_REACH


def choose_hands(observation: Observation, count: int) -> tuple[Hand, ...]:
    """The hands that make the sign in a photo or a still sample, the leading one first."""
    if len(observation.hands) < 2:
        return observation.hands
    first, *others = _survey(observation)
    partners = [seen.hand for seen in others if seen.raised and _same_person(first.posture, seen.posture)]
    return (first.hand, *partners)[:count]


class Attention:
    def __init__(self, min_palm_share: float) -> None:
        self.min_palm_share = min_palm_share
        self._last: Seen | None = None
        self._turn_ends_s = -math.inf

    def keep(self, time_s: float) -> None:
        """The attended hand is signing, so no other may take its place."""
        self._turn_ends_s = time_s + TURN_S

    def step(self, observation: Observation) -> Focus:
        survey = _survey(observation)
        min_size_px = self.min_palm_share * math.sqrt(observation.width_px * observation.height_px)
        if self._last and 0 <= observation.time_s - self._last.posture.time_s < SIGNER_S:
            min_size_px = max(min_size_px, BEHIND_SIZE * self._last.posture.size_px)
        near = [seen for seen in survey if seen.posture.size_px >= min_size_px]
        raised = [seen for seen in near if seen.raised]
        followed = self._follow(raised)
        first = self._choose(followed, raised, observation.time_s) if raised else None
        if first is None:
            too_far = not raised and any(seen.raised for seen in survey)
            return Focus((), tuple(seen.hand for seen in near[:2]), too_far)
        if first is not followed:
            self.keep(observation.time_s)
        self._last = first
        partners = [seen for seen in near if seen is not first and _same_person(first.posture, seen.posture)]
        pair = (first, *partners[:1])
        return Focus(
            tuple(seen for seen in pair if seen.raised),
            tuple(seen.hand for seen in pair),
            switched=first is not followed,
        )

    def _follow(self, near: list[Seen]) -> Seen | None:
        if (last := self._last) is None:
            return None
        same = [seen for seen in near if seen.hand.identity == last.hand.identity]
        # A hand that was lost comes back under a new identity, but in the same place.
        same = same or [seen for seen in near if seen.posture.moved(last.posture) < 1.5]
        return same[0] if same else None

    def _choose(self, followed: Seen | None, near: list[Seen], time_s: float) -> Seen | None:
        if followed is None:
            may_return = self._last is not None and 0 <= time_s - self._last.posture.time_s < GAP_S
            return None if may_return else near[0]
        if followed.posture.size_px < PARTNER_SIZE * near[0].posture.size_px:
            return near[0]
        if time_s < self._turn_ends_s:
            return followed
        # The other hand may be the one that signs, while this one holds a phone or a strap.
        rivals = (seen for seen in near if seen is not followed)
        return next((seen for seen in rivals if _same_person(followed.posture, seen.posture)), followed)
