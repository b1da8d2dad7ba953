"""An endless supply of training examples: varied signs, sloppy ones, real non-signs and invented ones."""

from dataclasses import dataclass, field

import numpy as np

from ishara.core.observation import Floats
from ishara.packs.manifest import NONE, NetSpec
from ishara.readers.features.pose import pose_features
from ishara_train.tasks.still.augmentation import SLOPPY, Variation, vary
from ishara_train.tasks.still.negatives import invent
from ishara_train.tasks.still.pose_set import PoseSet

CHUNK = 1024  # so many poses stay in the processor's cache
SLOPPY_DOUBT = 0.15  # how much of a sloppy sign's target is `none`


@dataclass(frozen=True)
class Syllabus:
    """Shares of the examples. The rest are signs."""

    variation: Variation = field(default_factory=Variation)
    sloppy_share: float = 0.15
    invented_share: float = 0.12
    real_none_share: float = 0.08


@dataclass(frozen=True, eq=False)
class _Part:
    poses: PoseSet
    share: float
    variation: Variation
    doubt: float = 0.0


def targets_for(labels: np.ndarray, spec: NetSpec) -> Floats:
    return (labels[:, None] == np.array(spec.labels)).astype(np.float32)


class Lessons:
    def __init__(self, poses: PoseSet, spec: NetSpec, syllabus: Syllabus, rng: np.random.Generator) -> None:
        self._spec, self._rng = spec, rng
        signs = poses[poses.labels != NONE]
        parts = [
            _Part(signs, syllabus.sloppy_share, SLOPPY, SLOPPY_DOUBT),
            _Part(invent(signs, spec.depth, rng), syllabus.invented_share, syllabus.variation),
            _Part(poses[poses.labels == NONE], syllabus.real_none_share, syllabus.variation),
        ]
        self._parts = [part for part in parts if len(part.poses)]
        self._parts.append(_Part(signs, 1 - sum(part.share for part in self._parts), syllabus.variation))

    def take(self, count: int) -> tuple[Floats, Floats]:
        """Features and target probabilities, shuffled."""
        features, targets = [], []
        counts = self._rng.multinomial(count, [part.share for part in self._parts])
        for part, own_count in zip(self._parts, counts, strict=True):
            rows = part.poses.draw(own_count, self._rng)
            for start in range(0, own_count, CHUNK):
                points = part.poses.points[rows[start : start + CHUNK]]
                varied = vary(points, part.variation, self._spec.depth, self._rng)
                features.append(pose_features(varied, self._spec.depth))
            targets.append(targets_for(part.poses.labels[rows], self._spec) * (1 - part.doubt))
            targets[-1][:, self._spec.labels.index(NONE)] += part.doubt
        order = self._rng.permutation(count)
        return np.concatenate(features)[order], np.concatenate(targets)[order]
