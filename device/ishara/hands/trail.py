"""Where the attended hand has just been, and so whether it is steady or shaken."""

import math
from collections import deque
from itertools import pairwise

from ishara.hands.posture import Posture

LENGTH_S = 1.5
MAX_POSTURES = 400
SPEED_WINDOW_S = 0.09  # over a shorter time, the tracker's jitter would pass for speed
SHAKE_SPEED = 1.8  # palm lengths a second
SHAKE_STEPS = 10  # of SPEED_WINDOW_S each
SHAKE_TURNS = 2  # the bounce that doubles a sign has only one


class Trail:
    def __init__(self) -> None:
        self.postures: deque[Posture] = deque(maxlen=MAX_POSTURES)
        self.speed = math.inf

    def add(self, posture: Posture) -> None:
        self.postures.append(posture)
        while posture.time_s - self.postures[0].time_s > LENGTH_S:
            self.postures.popleft()
        before = self.ago(SPEED_WINDOW_S)
        if (elapsed_s := posture.time_s - before.time_s) >= SPEED_WINDOW_S:
            self.speed = posture.moved(before) / elapsed_s

    def is_shaking(self) -> bool:
        places = [self.ago(step * SPEED_WINDOW_S).centre for step in range(SHAKE_STEPS)]
        least_px = SHAKE_SPEED * SPEED_WINDOW_S * self.postures[-1].size_px
        steps = [later - earlier for later, earlier in pairwise(places)]
        moves = [step for step in steps if abs(step) > least_px]
        turns = sum((first * second.conjugate()).real < 0 for first, second in pairwise(moves))
        return turns >= SHAKE_TURNS and any(abs(step) > least_px for step in steps[:2])

    def ago(self, age_s: float) -> Posture:
        """The newest posture that is so old, or else the oldest."""
        time_s = self.postures[-1].time_s - age_s
        return next(
            (posture for posture in reversed(self.postures) if posture.time_s <= time_s), self.postures[0]
        )
