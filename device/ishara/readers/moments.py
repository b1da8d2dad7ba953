"""The signer's hands at a steady rate, whatever the camera's. All readers and the decoder keep this beat."""

import math
from dataclasses import dataclass

import numpy as np

from ishara.core.observation import Floats
from ishara.hands.attention import LOST_S, Hands
from ishara.readers.features.paths import MAX_GAP_S
from ishara.readers.features.pose import stack_hands

STEP_S = 0.05
LOOK_AHEAD = 5  # steps: a reader scores a moment once it has seen so many more
WINDOW = 31  # steps, those among them: the most that a reader remembers of a pose
NO_POINTS = np.full((2, 21, 3), np.nan, np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Moment:
    time_s: float
    points_px: Floats  # (2, 21, 3): the raised hands, NaN where absent
    hands: Hands  # the nearest frame's


class Sampler:
    """A hand that is lost for an instant is taken to have moved straight on, so its moments come late."""

    def __init__(self) -> None:
        self._last: Moment | None = None  # the newest frame that has been used
        self._next_s = self._frame_s = -math.inf

    def add(self, hands: Hands) -> list[Moment]:
        observation, last = hands.observation, self._last
        now = Moment(observation.time_s, stack_hands(observation, hands.raised, 2), hands)
        # A camera that stalls says nothing of the hand, so it makes no moments.
        stalled, self._frame_s = not 0 <= now.time_s - self._frame_s < LOST_S, now.time_s
        if last is None or stalled:
            self._last, self._next_s = now, now.time_s + STEP_S
            return [now]
        gap_s, was_up = now.time_s - last.time_s, bool(last.hands.raised)
        # One that was lost while it held a letter may be back on that letter.
        if was_up and not hands.raised and gap_s <= (LOST_S if last.hands.still_s > MAX_GAP_S else MAX_GAP_S):
            return []
        bridged = was_up and hands.raised and not hands.switched and gap_s <= max(MAX_GAP_S, hands.still_s)
        moments = []
        while self._next_s <= now.time_s + 1e-6:
            if bridged:
                moments.append(_between(last, now, self._next_s))
            else:
                moments.append(Moment(self._next_s, NO_POINTS, Hands(observation, own=hands.own)))
            self._next_s += STEP_S
        self._last = now
        return moments

    def finish(self) -> list[Moment]:
        """The frames have ended: enough moments with no hand to bring the last ones before every reader."""
        last, self._last = self._last, None
        if last is None:
            return []
        nobody = Hands(last.hands.observation)
        return [Moment(self._next_s + step * STEP_S, NO_POINTS, nobody) for step in range(2 * LOOK_AHEAD)]


def _between(last: Moment, now: Moment, time_s: float) -> Moment:
    share = (time_s - last.time_s) / (now.time_s - last.time_s)
    nearest = last if share < 0.5 else now
    blend = last.points_px + (now.points_px - last.points_px) * np.float32(share)
    return Moment(time_s, np.where(np.isnan(blend), nearest.points_px, blend), nearest.hands)
