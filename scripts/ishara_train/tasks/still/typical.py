"""One pose to picture each sign."""

from collections.abc import Sequence

import numpy as np

from ishara.core.observation import Floats
from ishara.packs.manifest import NONE
from ishara_train.sample import Sample
from ishara_train.tasks.still.gathering import gather, hands_needed
from ishara_train.tasks.still.pose_set import PoseSet

DRAWS = 300
NEIGHBOURS = 40


def _typical(poses: PoseSet) -> Floats:
    """The mean where the poses lie thickest: a mean of all would blend two ways of signing into neither."""
    points = poses.points[poses.draw(DRAWS, np.random.default_rng(0))]
    paired = ~np.isnan(points[:, -1, 0, 0])
    points = points[paired] if paired.mean() > 0.5 else points[~paired, :1]
    rows = points.reshape(len(points), -1)
    squares = (rows**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * rows @ rows.T
    centre = np.median(distances, axis=1).argmin()
    return points[np.argsort(distances[centre])[:NEIGHBOURS]].mean(axis=0)


def typical_poses(samples: Sequence[Sample]) -> dict[str, list[list[list[float]]]]:
    """`SignSpec.pose` for each label that has a sample with a hand."""
    signs = [sample for sample in samples if sample.label != NONE]
    poses = gather(signs, hands_needed(signs), depth=True)
    return {
        str(label): _typical(poses[poses.labels == label]).astype(float).round(2).tolist()
        for label in np.unique(poses.labels)
    }
