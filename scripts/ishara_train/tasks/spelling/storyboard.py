"""Writing keyframes: the moves that words and gestures are both made of."""

import cmath
import math
import random

import numpy as np

from ishara.packs.manifest import NONE
from ishara.readers.moments import STEP_S
from ishara_train.tasks.spelling.animation import ABSENT, BETWEEN, NOT_SPELLING, NOWHERE, Key
from ishara_train.tasks.spelling.repertoire import RealClip, ShapePool

Turn = tuple[float, float, float]
UNTURNED = (0.0, 0.0, 0.0)


class Storyboard(random.Random):
    """Also the source of chance: Python's own is far quicker than numpy's for single numbers."""

    def begin(self, pool: ShapePool) -> "Storyboard":
        self.pool = pool
        shapes = pool.shapes
        self._looks = np.hstack([shapes.bones[:, 0].reshape(len(shapes), -1), shapes.turns[:, 0] ** 2])
        self.keys = [Key(0.0, 0, 0, ABSENT, ABSENT, 0j, UNTURNED, 1.0, NOWHERE, 1.0)]
        return self

    @property
    def last(self) -> Key:
        return self.keys[-1]

    def chance(self, share: float) -> bool:
        return self.random() < share

    def spread(self, low: float, high: float) -> float:
        """Evenly on a logarithmic scale."""
        return low * (high / low) ** self.random()

    def anywhere(self, low: float, high: float) -> complex:
        return cmath.rect(self.uniform(low, high), self.uniform(0, math.tau))

    def any_turn(self, size_rad: float) -> Turn:
        return self.gauss(0, size_rad), self.gauss(0, size_rad), self.gauss(0, size_rad)

    def shape(self, label: str, like: int | None = None, among: int = 1) -> int:
        """Of `among` shapes, the one most `like` another: one person's letters resemble each other."""
        rows = self.choices(self.pool.rows[label], k=among)
        if like is None or among == 1:
            return rows[0]
        return rows[int(((self._looks[rows] - self._looks[like]) ** 2).sum(axis=1).argmin())]

    def move(self, duration_s: float, doing: int, on_the_way: int | None = None, **changes: object) -> None:
        self.keys.append(
            self.last._replace(
                time_s=self.last.time_s + max(duration_s, 1e-3),
                doing=doing,
                on_the_way=doing if on_the_way is None else on_the_way,
                **{"ease": 1.0, **changes},  # type: ignore[arg-type]
            )
        )

    def appear(self, shape: int, place: complex, other: complex = NOWHERE, turn: Turn = UNTURNED) -> None:
        """A new scene."""
        scene = self.last.scene + 1
        self.move(self.uniform(0.3, 0.9), ABSENT, scene=scene)
        self.move(0, NOT_SPELLING, ABSENT, shape=shape, place=place, other=other, turn=turn, zoom=1.0)

    def rise(self, shape: int, other: complex) -> None:
        """From below, relaxed or in the first sign's shape, until it is nearly in place."""
        below = complex(self.gauss(0.5, 1), self.uniform(1, 6))
        turn = (self.uniform(0, 1.2), self.gauss(0, 0.5), self.gauss(0.3, 0.5))
        start = self.shape(NONE) if self.chance(0.6) else shape
        self.appear(start, below, other, turn)
        shape = start if self.chance(0.5) else shape
        self.move(
            self.spread(0.1, 0.6),
            NOT_SPELLING,
            shape=shape,
            place=below * self.uniform(0, 0.3),
            turn=self.any_turn(0.2),
        )

    def fall(self) -> None:
        self.move(
            self.spread(0.2, 0.7),
            NOT_SPELLING,
            shape=self.shape(NONE) if self.chance(0.6) else self.last.shape,
            place=self.last.place + complex(self.gauss(0.5, 1), self.uniform(1.5, 4)),
            turn=(self.uniform(0, 1.4), self.gauss(0, 0.5), self.gauss(0.3, 0.5)),
            ease=0.5,
        )

    def replay(self, clip: RealClip, speed: float, lead_in_s: float) -> None:
        """Goes on from where the hand is."""
        first, origin = self.pool.clip_starts[clip], self.last.place
        places = (clip.points[:, :, 0, 0] + 1j * clip.points[:, :, 0, 1] + origin).tolist()
        for number, ((place, other), doing) in enumerate(zip(places, clip.doing.tolist(), strict=True)):
            way = BETWEEN if number == 0 and doing != NOT_SPELLING else doing
            time_s = self.last.time_s + (STEP_S / speed if number else max(lead_in_s, 1e-3))
            self.keys.append(
                Key(time_s, self.last.scene, first + number, doing, way, place, UNTURNED, 1.0, other, 0.0)
            )
