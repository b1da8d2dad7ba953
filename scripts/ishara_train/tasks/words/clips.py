"""Labelled clips as arrays, all of one length and all right-handed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ishara.core.errors import IsharaError
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.readers.features.paths import HandPaths
from ishara.readers.features.sequence import STEPS, Movements, right_handed
from ishara_train.sample import Sample

STORED_STEPS = 2 * STEPS  # finer than the net's input, so that parts can be cut from it


@dataclass(frozen=True, eq=False)
class Clips:
    movements: Movements
    labels: NDArray[np.str_]
    signers: NDArray[np.str_]

    def __getitem__(self, rows: NDArray[np.generic]) -> "Clips":
        return Clips(self.movements[rows], self.labels[rows], self.signers[rows])  # type: ignore[index]

    def __add__(self, other: "Clips") -> "Clips":
        return Clips(
            Movements.join([self.movements, other.movements]),
            np.concatenate([self.labels, other.labels]),
            np.concatenate([self.signers, other.signers]),
        )

    def chances(self) -> NDArray[np.float64]:
        """How often to draw each clip: labels equally, and within a label the signers nearly so."""
        _, label = np.unique(self.labels, return_inverse=True)
        _, signer = np.unique(self.signers, return_inverse=True)
        _, pair, counts = np.unique(label * len(signer) + signer, return_inverse=True, return_counts=True)
        weights = counts[pair] ** -0.75
        weights /= np.bincount(label, weights)[label]
        return weights / weights.sum()


def uses_face(samples: Sequence[Sample], base: Pack | None = None) -> bool:
    """Whether enough of the signs come with a face for a net to learn places from it."""
    if base is not None and base.manifest.spotting is not None:
        return base.manifest.spotting.face
    signs = [sample for sample in samples if sample.label != NONE]
    return 2 * sum(any(seen.face for seen in sample.observations) for sample in signs) >= len(signs)


def collect(samples: Sequence[Sample], use_face: bool) -> Clips:
    """Leaves out the samples in which no hand is raised."""
    kept, parts = [], []
    for sample in samples:
        track = HandPaths.of_clip(sample.observations, use_face)
        if track.span_s is not None:
            kept.append(sample)
            parts.append(track.cut([track.span_s], STORED_STEPS))
    if not kept:
        raise IsharaError("No clip shows a raised hand: record again with the hands and the face in view.")
    return Clips(
        right_handed(Movements.join(parts)),
        np.array([sample.label for sample in kept]),
        np.array([sample.signer or "" for sample in kept]),
    )
