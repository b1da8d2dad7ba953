"""What a pack keeps so that it can learn new signs without the clips of the old ones.

That is its float weights, and for each label a few average movements: the centres of its clips' clusters.
They are rehearsed beside the new clips, so the old signs are not forgotten.
"""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

from ishara.core.errors import IsharaError
from ishara.core.observation import Floats
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.readers.features.sequence import Movements, sequence_features
from ishara_train.tasks.words.clips import Clips

FORMAT = 1
AVERAGES_OF_A_SIGN, AVERAGES_OF_NONE = 10, 80
CLIPS_IN_AN_AVERAGE = 3  # at least, where there are so many: a pack is to hold nobody's own recording
POINTS_PER_PALM = 64


@dataclass(frozen=True)
class Memory:
    labels: tuple[str, ...]
    weights: Sequence[Floats]
    averages: Clips

    def to_bytes(self) -> bytes:
        movements, file = self.averages.movements, io.BytesIO()
        np.savez_compressed(
            file,
            *[weight.astype(np.float16) for weight in self.weights],
            format=FORMAT,
            labels=self.labels,
            average_labels=self.averages.labels,
            points=np.rint(movements.points[:, ::2] * POINTS_PER_PALM).clip(-32768, 32767).astype(np.int16),
            present=movements.present[:, ::2].astype(bool),
            has_face=movements.has_face.astype(bool),
        )
        return file.getvalue()

    @classmethod
    def of_pack(cls, pack: Pack, file_name: str) -> "Memory":
        try:
            with np.load(Path(pack.folder or "", file_name)) as stored:
                if stored["format"] != FORMAT:
                    raise ValueError(f"its format is {stored['format']}")
                count = sum(name.startswith("arr_") for name in stored.files)
                movements = Movements(
                    np.repeat(stored["points"], 2, axis=1) / np.float32(POINTS_PER_PALM),
                    np.repeat(stored["present"], 2, axis=1).astype(np.float32),
                    stored["has_face"].astype(np.float32),
                )
                labels = stored["average_labels"]
                return cls(
                    tuple(stored["labels"].tolist()),
                    [stored[f"arr_{index}"].astype(np.float32) for index in range(count)],
                    Clips(movements, labels, np.full(len(labels), "(averages)")),
                )
        except (OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile) as error:
            raise IsharaError(
                f"The pack '{pack.manifest.name}' cannot be extended, as its {file_name} is missing or "
                f"unreadable ({error}): use the architecture it was trained with, or train it again."
            ) from error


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
