"""Whose hand counts: the near, raised one, for as long as it goes on signing."""

import math
from dataclasses import dataclass

from ishara.core.observation import Hand, Observation
from ishara.hands.posture import Posture

UPRIGHT_DEG, HANGING_DEG = 60, 125
# Shares of the picture's height. Some letters point down or sideways too, but higher up.
RESTING_SHARE, HANGING_SHARE, LYING_SHARE = 0.6, 0.68, 0.78
LOWERED = 3.0  # palm lengths below the last sign
PARTNER_SIZE = 0.65  # a smaller hand than this share of the signer's is somebody else's
PARTNER_REACH = 9.0  # palm lengths
# For this long after a sign, a hand this much smaller is somebody's behind the signer.
SIGNER_S, BEHIND_SIZE = 5.0, 0.55
TOUCHING = 2.0  # palm lengths between their centres
GAP_S = 0.35  # no other hand is taken up until the attended one has been lost this long
LOST_S = 1.0  # a hand that is back within this time, unmoved, is still on its letter
TURN_S = 1.0  # a hand that makes no sign for this long yields to another


@dataclass(frozen=True, slots=True, eq=False)
class Seen:
    hand: Hand
    posture: Posture
    raised: bool
    low: bool
    lying: bool  # as on a counter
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
        posture = Posture.measure(observation.time_s, observation.points_px(hand), hand.rightness)
        depth_share = posture.centre.imag / observation.height_px
        raised = depth_share < HANGING_SHARE or posture.lean_deg() < HANGING_DEG
        lying = depth_share > LYING_SHARE and posture.lean_deg() > UPRIGHT_DEG
        prominence = posture.size_px * (1.5 - min(max(depth_share, 0), 1))
        survey.append(Seen(hand, posture, raised, depth_share > RESTING_SHARE, lying, prominence))
    return sorted(survey, key=lambda seen: (seen.raised, seen.prominence), reverse=True)


def _same_person(first: Posture, other: Posture) -> bool:
    return other.size_px > PARTNER_SIZE * first.size_px and first.moved(other) < PARTNER_REACH


def _signs_with(first: Seen, other: Seen, raised: bool) -> bool:
    """A hand that touches the first is part of its sign, however small or slanted it looks."""
    touching = first.posture.moved(other.posture) < TOUCHING
    return touching or (raised and _same_person(first.posture, other.posture))


def _drop(above: Posture, below: Posture) -> float:
    return (below.centre - above.centre).imag / above.size_px


def _is_resting(posture: Posture, signing: Posture) -> bool:
    """An upright hand so far down may be a child's."""
    return _drop(signing, posture) > LOWERED and posture.lean_deg() > UPRIGHT_DEG


def choose_hands(observation: Observation, count: int) -> tuple[Hand, ...]:
    """The hands that make the sign in a photo or a still sample, the leading one first."""
    if len(observation.hands) < 2:
        return observation.hands
    first, *others = _survey(observation)
    partners = [seen.hand for seen in others if _signs_with(first, seen, seen.raised)]
    return (first.hand, *partners)[:count]


class Attention:
    def __init__(self, min_palm_share: float) -> None:
        self.min_palm_share = min_palm_share
        self._last: Seen | None = None
        self._signed: Posture | None = None
        self._turn_ends_s = -math.inf

    def keep(self) -> None:
        """The attended hand is signing, so no other may take its place."""
        if self._last:
            self._signed = self._last.posture
            self._turn_ends_s = self._signed.time_s + TURN_S

    def step(self, observation: Observation, two_handed: bool) -> Focus:
        survey = _survey(observation)
        min_size_px = self.min_palm_share * math.sqrt(observation.width_px * observation.height_px)
        if self._signed and not 0 <= observation.time_s - self._signed.time_s < SIGNER_S:
            if not any(_is_resting(seen.posture, self._signed) for seen in survey):
                self._signed = None
        elif self._signed:
            min_size_px = max(min_size_px, BEHIND_SIZE * self._signed.size_px)
        near = [seen for seen in survey if seen.posture.size_px >= min_size_px]
        raised = [seen for seen in near if self._is_raised(seen)]
        followed = self._follow(raised)
        first = self._choose(followed, raised, observation.time_s, two_handed)
        if first is None:
            too_far = any(seen.raised and seen not in near for seen in survey) and not raised
            return Focus((), tuple(seen.hand for seen in near[:2]), too_far)
        if first is not followed:
            self._turn_ends_s = observation.time_s + TURN_S
        self._last = first
        partners = [seen for seen in near if seen is not first and _same_person(first.posture, seen.posture)]
        signing = [seen for seen in survey if seen is not first and _signs_with(first, seen, seen in raised)]
        pair = (first, *partners[:1])
        return Focus(
            (first, *signing[:1]),
            tuple(seen.hand for seen in pair),
            switched=first is not followed,
        )

    def _is_raised(self, seen: Seen) -> bool:
        signed = self._signed
        if signed is None:
            return seen.raised
        if seen.low and _is_resting(seen.posture, signed):
            return False
        return seen.raised or _drop(signed, seen.posture) < LOWERED / 3

    def _follow(self, near: list[Seen]) -> Seen | None:
        if (last := self._last) is None or (near and near[0].posture.time_s - last.posture.time_s > LOST_S):
            return None
        same = [seen for seen in near if seen.hand.identity == last.hand.identity]
        # A hand that was lost comes back under a new identity, but in the same place.
        same = same or [seen for seen in near if seen.posture.moved(last.posture) < 1.5]
        return same[0] if same else None

    def _choose(
        self, followed: Seen | None, raised: list[Seen], time_s: float, two_handed: bool
    ) -> Seen | None:
        others = [seen for seen in raised if seen is not followed and not seen.lying]
        if followed is None:
            may_return = self._last is not None and 0 <= time_s - self._last.posture.time_s < GAP_S
            return others[0] if others and not may_return else None
        if others and followed.posture.size_px < PARTNER_SIZE * others[0].posture.size_px:
            return others[0]
        partners = [seen for seen in others if _same_person(followed.posture, seen.posture)]
        if not partners or _is_resting(partners[0].posture, followed.posture):
            return followed
        # The other hand may be the one that signs, while this one rests or holds a phone.
        its_turn = time_s >= self._turn_ends_s and not two_handed
        return partners[0] if its_turn or _is_resting(followed.posture, partners[0].posture) else followed
