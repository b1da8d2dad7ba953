"""Statistics of the training poses: enough to rehearse a pack's signs without its data."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.vq import kmeans, vq

from ishara.core.observation import Floats
from ishara.packs.manifest import NONE
from ishara_train.tasks.still.pose_set import PoseSet

DRAWS = 600
SIGN_CLUSTERS, NONE_CLUSTERS = 8, 32
MIN_POSES_A_CLUSTER = 10
MIN_DISTINCT = 4
DIRECTIONS = 6
ABSENT = 20.0  # stands for a missing hand: so far off that such poses cluster apart


class Summary(NamedTuple):
    """Each label as a mixture of Gaussians; every array has one row a cluster."""

    labels: np.ndarray
    shares: Floats  # of its label
    means: Floats
    directions: Floats


def _clusters(rows: Floats, count: int, rng: np.random.Generator) -> list[Floats]:
    # In single precision scipy's loop, which has no limit, can fail to converge.
    nearest, _ = vq(rows, kmeans(rows.astype(np.float64), count, iter=1, seed=rng)[0])
    clusters = [rows[nearest == index] for index in np.unique(nearest)]
    # A cluster of one or two poses would store somebody's own hand.
    return [cluster for cluster in clusters if len(np.unique(cluster, axis=0)) >= MIN_DISTINCT] or [rows]


def _main_directions(cluster: Floats) -> Floats:
    """Each scaled to the cluster's standard deviation along it."""
    _, spreads, directions = np.linalg.svd(cluster - cluster.mean(axis=0), full_matrices=False)
    main = (directions * spreads[:, None])[:DIRECTIONS] / np.sqrt(len(cluster))
    return np.pad(main, ((0, DIRECTIONS - len(main)), (0, 0)))


def summarise(poses: PoseSet, rng: np.random.Generator) -> Summary:
    found = []
    for label in np.unique(poses.labels):
        own = poses[poses.labels == label]
        rows = np.nan_to_num(own.points[own.draw(DRAWS, rng)], nan=ABSENT).reshape(DRAWS, -1)
        most = NONE_CLUSTERS if label == NONE else SIGN_CLUSTERS
        paired = rows[:, -1] != ABSENT
        for part in filter(len, (rows[paired], rows[~paired])):
            count = max(1, min(most, len(own) // MIN_POSES_A_CLUSTER) * len(part) // DRAWS)
            found += [(label, cluster) for cluster in _clusters(part, count, rng)]
    return Summary(
        labels=np.array([label for label, _ in found]),
        shares=np.array([len(cluster) / DRAWS for _, cluster in found]),
        means=np.array([cluster.mean(axis=0) for _, cluster in found], np.float16),
        directions=np.array([_main_directions(cluster) for _, cluster in found], np.float16),
    )


def rehearse(summary: Summary, weight: float, rng: np.random.Generator) -> PoseSet:
    """Poses like those that were summarised. Each label's weights sum to `weight`."""
    cluster = np.repeat(np.arange(len(summary.labels)), np.rint(summary.shares * DRAWS).astype(int))
    steps = rng.standard_normal((len(cluster), 1, DIRECTIONS), np.float32)
    rows = summary.means[cluster] + (steps @ summary.directions[cluster].astype(np.float32))[:, 0]
    rows[summary.means[cluster] == ABSENT] = np.nan
    points = rows.reshape(len(rows), -1, 21, 3)
    return PoseSet(points, summary.labels[cluster], np.full(len(rows), weight / DRAWS))
