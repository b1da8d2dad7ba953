"""The plain convolutional net."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import layers

NORM_MOMENTUM = 0.9  # Keras' own 0.99 lags too far behind in a short training


def convolutional(shape: tuple[int, ...], labels: int, *, filters: Sequence[int], dense_units: int) -> Any:
    """A stage of convolution, batch norm and pooling for each of `filters`, then a dense layer."""
    model = keras.Sequential([keras.Input(shape)])
    for count in filters:
        model.add(layers.Conv2D(count, 3, padding="same", use_bias=False))
        model.add(layers.BatchNormalization(momentum=NORM_MOMENTUM))
        model.add(layers.ReLU())
        model.add(layers.MaxPooling2D())
    for layer in (
        layers.Flatten(),
        layers.Dropout(0.2),
        layers.Dense(dense_units, "relu"),
        layers.Dense(labels),
    ):
        model.add(layer)
    return model
