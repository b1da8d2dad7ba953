"""Labelled clips as arrays, all of one length and all right-handed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ishara.core.errors import IsharaError
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.readers.features.paths import FaceUse, HandPaths
from ishara.readers.features.sequence import STEPS, Movements, right_handed
from ishara_train.sample import Sample

STORED_STEPS = 2 * STEPS  # finer than the net's input, so that parts can be cut from it
APART = "\t"  # between `none` and the label of an outside sign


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


def is_sign(name: str) -> bool:
    """False for `none`, and for the class of a sign outside the vocabulary, whose name begins so."""
    return name.partition(APART)[0] != NONE


def usual_face_use(samples: Sequence[Sample], base: Pack | None = None) -> FaceUse:
    """By whether enough of the signs come with a face for a net to learn places from it."""
    if base is not None and base.manifest.spotting is not None:
        return base.manifest.spotting.face_use
    signs = [sample for sample in samples if sample.label != NONE]
    with_face = sum(any(seen.face for seen in sample.observations) for sample in signs)
    return "unit" if 2 * with_face >= len(signs) else "none"


def checked_clips(samples: Sequence[Sample], face_use: FaceUse, others_apart: bool = False) -> Clips:
    """As `collect`, but refuses samples from which some sign could not be learned."""
    if flat := [sample for sample in samples if not sample.has_depth and sample.label != NONE]:
        raise IsharaError(f"{flat[0].origin} has no depth, which moving signs need: keep each point's z.")
    clips = collect(samples, face_use, others_apart)
    if unseen := {sample.label for sample in samples} - {*clips.labels, NONE}:
        raise IsharaError(
            f"No clip of '{min(unseen)}' shows a raised hand: record it again, or leave it out."
        )
    return clips


def collect(samples: Sequence[Sample], face_use: FaceUse, others_apart: bool = False) -> Clips:
    """Leaves out the samples in which no hand is raised, and each `none` that is a copy of a sign's clip.

    Dictionaries file one clip under several words. With `others_apart`, each outside sign is a class.
    """
    kept, parts = [], []
    signed = set()
    for sample in sorted(samples, key=lambda sample: sample.label == NONE):
        track = HandPaths.of_clip(sample.observations, face_use)
        if track.span_s is None:
            continue
        movement = track.cut([track.span_s], STORED_STEPS)
        fingerprint = hash(movement.points.tobytes())
        if sample.label != NONE:
            signed.add(fingerprint)
        elif fingerprint in signed:
            continue
        kept.append(sample)
        parts.append(movement)
    if not kept:
        raise IsharaError("No clip shows a raised hand: record again with the hands and the face in view.")
    return Clips(
        right_handed(Movements.join(parts)),
        np.array([NONE + APART + each.other if others_apart and each.other else each.label for each in kept]),
        np.array([sample.signer or "" for sample in kept]),
    )
