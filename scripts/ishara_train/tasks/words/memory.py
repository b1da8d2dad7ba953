"""What a pack keeps so that it can learn new signs without the clips of the old ones.

That is its float weights, and for each label a few average movements: the centres of its clips' clusters.
They are rehearsed beside the new clips, so the old signs are not forgotten.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from ishara.core.observation import Floats
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.readers.features.sequence import Movements, sequence_features
from ishara_train.tasks.memory import encode_memory, open_memory
from ishara_train.tasks.words.clips import Clips

AVERAGES_OF_A_SIGN, AVERAGES_OF_NONE = 10, 80
CLIPS_IN_AN_AVERAGE = 3  # at least, where there are so many: a pack is to hold nobody's own recording
POINTS_PER_PALM = 64


@dataclass(frozen=True)
class WordMemory:
    labels: tuple[str, ...]
    weights: Sequence[Floats]
    averages: Clips

    def encode(self) -> bytes:
        movements = self.averages.movements
        points = np.rint(movements.points[:, ::2] * POINTS_PER_PALM).clip(-32768, 32767).astype(np.int16)
        arrays = {
            "labels": self.labels,
            "average_labels": self.averages.labels,
            "points": points,
            "present": movements.present[:, ::2].astype(bool),
            "has_face": movements.has_face.astype(bool),
        }
        return encode_memory(self.weights, arrays)


def recall(pack: Pack, file_name: str) -> WordMemory:
    with open_memory(pack, file_name) as (weights, stored):
        movements = Movements(
            np.repeat(stored["points"], 2, axis=1) / np.float32(POINTS_PER_PALM),
            np.repeat(stored["present"], 2, axis=1).astype(np.float32),
            stored["has_face"].astype(np.float32),
        )
        labels = stored["average_labels"]
        averages = Clips(movements, labels, np.full(len(labels), "(averages)"))
        return WordMemory(tuple(stored["labels"].tolist()), weights, averages)


def average(clips: Clips, seed: int) -> Clips:
    parts, labels = [], []
    for label in np.unique(clips.labels):
        movements = clips.movements[clips.labels == label]
        most = AVERAGES_OF_NONE if label == NONE else AVERAGES_OF_A_SIGN
        count = int(np.clip(len(movements) // CLIPS_IN_AN_AVERAGE, 1, most))
        features = sequence_features(movements)[:, 2::6].reshape(len(movements), -1)
        clusters = KMeans(min(count, len(np.unique(features, axis=0))), random_state=seed).fit_predict(
            features
        )
        sizes = np.bincount(clusters)
        for cluster in np.flatnonzero(sizes >= min(CLIPS_IN_AN_AVERAGE, sizes.max())):
            parts.append(_mean(movements[clusters == cluster]))
            labels.append(label)
    return Clips(Movements.join(parts), np.array(labels), np.full(len(labels), ""))


def _mean(movements: Movements) -> Movements:
    # Places with and without a face have different origins, so they cannot be averaged together.
    movements = movements[movements.has_face == (movements.has_face.mean() >= 0.5)]
    weights = movements.present[..., None, None]
    present = movements.present.mean(axis=0, keepdims=True) >= 0.5
    points = (movements.points * weights).sum(axis=0) / np.maximum(weights.sum(axis=0), 1)
    return Movements(points * present[..., None, None], present.astype(np.float32), movements.has_face[:1])
