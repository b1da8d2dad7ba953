"""Labelled cutouts, and an endless supply of variations on them."""

from collections.abc import Sequence

import numpy as np

from ishara.core.observation import Floats, Hand, Observation
from ishara.hands.attention import choose_hands
from ishara.packs.manifest import NetSpec
from ishara.readers.features.crop import SILHOUETTE, Cutout, PictureKind, cut_out
from ishara_train.sample import Sample, with_picture
from ishara_train.tasks.pictures.augmentation import ROOM, move, repaint

MAX_BYTES = 1_000_000_000  # of cutouts in memory; a random part of a larger data set is used
LOST_HAND_SHARE = 0.2


def _pictured(sample: Sample, spec: NetSpec) -> tuple[Observation, tuple[Hand, ...]]:
    observation = with_picture(sample).middle_frame
    return observation, choose_hands(observation, spec.hands)


def as_on_device(samples: Sequence[Sample], kind: PictureKind, spec: NetSpec) -> tuple[Floats, np.ndarray]:
    """Inputs and label numbers."""
    inputs = np.array([kind(*_pictured(sample, spec), spec) for sample in samples])
    return inputs, np.array([spec.labels.index(sample.label) for sample in samples])


class CutoutStore:
    def __init__(
        self, samples: Sequence[Sample], kind: PictureKind, spec: NetSpec, rng: np.random.Generator
    ) -> None:
        self._kind, self._rng = kind, rng
        wide_px = round(kind.side_px * ROOM)
        self._cutouts: list[Cutout] = []
        numbers = []
        for index in rng.permutation(len(samples))[: MAX_BYTES // (3 * wide_px**2)]:
            observation, hands = _pictured(samples[index], spec)
            if len(hands) == 2 and rng.random() < LOST_HAND_SHARE:
                hands = (hands[rng.integers(2)],)
            self._cutouts.append(cut_out(observation, hands, spec.hands, wide_px, wide_px / kind.side_px))
            numbers.append(spec.labels.index(samples[index].label))
        self._numbers = np.array(numbers)
        rarity = 1 / np.bincount(self._numbers)[self._numbers]
        self._chances = rarity / rarity.sum()

    def take(self, count: int) -> tuple[Floats, np.ndarray]:
        """Inputs and label numbers, with every label equally often."""
        rows = self._rng.choice(len(self._numbers), count, p=self._chances)
        varied = [move(self._cutouts[row], self._kind.side_px, self._rng) for row in rows]
        if self._kind is not SILHOUETTE:  # which would only come out worse
            varied = [repaint(cutout, self._rng) for cutout in varied]
        return np.array([self._kind.finish(cutout) for cutout in varied]), self._numbers[rows]
