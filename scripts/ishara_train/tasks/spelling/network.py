"""The spelling net: two layers for each moment, then convolutions over time that look a little ahead."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import layers

from ishara.core.observation import Floats
from ishara.readers.moments import LOOK_AHEAD, WINDOW

WIDTH = 128
# Each layer's distance between its three taps, and how many steps it looks ahead.
TAPS = ((1, 1), (2, 2), (4, 2), (8, 0))
assert (1 + 2 * sum(apart for apart, _ in TAPS), sum(ahead for _, ahead in TAPS)) == (WINDOW, LOOK_AHEAD)


class SpellingNetwork:
    """One set of weights, as a model of any length: it gives logits for all but `WINDOW - 1` moments."""

    def __init__(self, outputs: int) -> None:
        self._pose = [layers.Dense(256, "relu"), layers.Dense(WIDTH, "relu")]
        self._time = [layers.Dense(WIDTH, "relu") for _ in TAPS]
        self._head = [layers.Dense(128, "relu"), layers.Dense(outputs)]

    def over(self, steps: int, features: int) -> keras.Model:
        inputs = keras.Input((steps, features))
        return keras.Model(inputs, self._logits(inputs))

    def start_from(self, still_weights: Sequence[Floats]) -> None:
        """The first two layers begin as the still net's, whose input is the first part of theirs."""
        first, second = self._pose
        kernel = first.get_weights()[0] * 0.3
        kernel[: len(still_weights[0])] = still_weights[0]
        first.set_weights([kernel, still_weights[1]])
        second.set_weights(still_weights[2:4])

    def run(self, features: Floats) -> Floats:
        return np.asarray(self._logits(keras.ops.convert_to_tensor(features[None]), flat=False))[0]

    def _logits(self, values: Any, flat: bool = True) -> Any:
        for layer in self._pose:
            values = layer(values)
        # A dense layer on three slices trains much faster on a CPU than a dilated convolution does.
        for layer, (apart, ahead) in zip(self._time, TAPS, strict=True):
            steps, now = values.shape[1] - 2 * apart, 2 * apart - ahead
            taps = [values[:, start : start + steps] for start in (0, apart, 2 * apart)]
            values = values[:, now : now + steps] + layer(keras.ops.concatenate(taps, axis=-1))
        values = values[:, 0] if flat and values.shape[1] == 1 else values
        for layer in self._head:
            values = layer(values)
        return values
