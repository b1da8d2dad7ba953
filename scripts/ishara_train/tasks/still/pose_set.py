"""An array of labelled poses, each with its share of the training."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ishara.core.observation import Floats


@dataclass(frozen=True, eq=False)
class PoseSet:
    points: Floats  # (N, hands, 21, 3), as `canonical` gives them
    labels: NDArray[np.str_]
    weights: Floats

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: np.ndarray) -> "PoseSet":
        return PoseSet(self.points[rows], self.labels[rows], self.weights[rows])

    def __add__(self, other: "PoseSet") -> "PoseSet":
        return PoseSet(
            np.concatenate([self.points, other.points]),
            np.concatenate([self.labels, other.labels]),
            np.concatenate([self.weights, other.weights]),
        )

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Rows, with every label equally often and by weight within a label."""
        return rng.choice(len(self), count, p=self._chances)

    @cached_property
    def _chances(self) -> Floats:
        _, label_of = np.unique(self.labels, return_inverse=True)
        chances = self.weights / np.bincount(label_of, self.weights)[label_of]
        return chances / chances.sum()
