"""An endless supply of training examples: varied signs, real non-signs and invented ones."""

from dataclasses import dataclass

import numpy as np

from ishara.observation import Floats
from ishara.packs.manifest import NONE
from ishara.recognition.inputs.pose import pose_features
from ishara_train.poses.augmentation import Variation, vary
from ishara_train.poses.negatives import Invention, SignSpace, invent
from ishara_train.poses.pose_set import PoseSet

CHUNK = 1024  # so many poses stay in the processor's cache


@dataclass(frozen=True)
class Syllabus:
    variation: Variation = Variation()
    invention: Invention = Invention()
    invented_share: float = 0.15
    real_none_share: float = 0.08


class Lessons:
    def __init__(
        self,
        poses: PoseSet,
        labels: tuple[str, ...],
        depth: bool,
        syllabus: Syllabus,
        rng: np.random.Generator,
    ) -> None:
        self._depth, self._variation, self._rng = depth, syllabus.variation, rng
        signs, real_none = poses[poses.labels != NONE], poses[poses.labels == NONE]
        space = SignSpace(signs, syllabus.invention.clearance, depth, rng)
        points = invent(signs, space, syllabus.invention.kinds, rng)
        invented = PoseSet(points, np.full(len(points), NONE), np.ones(len(points)))
        parts = [(invented, syllabus.invented_share), (real_none, syllabus.real_none_share)]
        parts = [(part, share) for part, share in parts if len(part)]
        parts.append((signs, 1 - sum(share for _, share in parts)))
        index = {label: number for number, label in enumerate(labels)}
        self._parts = [
            (part, share, np.array([index[label] for label in part.labels])) for part, share in parts
        ]

    def take(self, count: int) -> tuple[Floats, np.ndarray]:
        """Features and label numbers, shuffled."""
        counts = self._rng.multinomial(count, [share for _, share, _ in self._parts])
        drawn = [
            (part, numbers, part.draw(n, self._rng))
            for (part, _, numbers), n in zip(self._parts, counts, strict=True)
        ]
        order = self._rng.permutation(count)
        points = np.concatenate([part.points[rows] for part, _, rows in drawn])[order]
        features = [
            pose_features(vary(points[at : at + CHUNK], self._variation, self._depth, self._rng), self._depth)
            for at in range(0, count, CHUNK)
        ]
        return np.concatenate(features), np.concatenate([numbers[rows] for _, numbers, rows in drawn])[order]
