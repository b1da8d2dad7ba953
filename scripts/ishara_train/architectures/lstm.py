"""Three LSTM and two dense layers, as Malhotra et al. use for moving signs, on Ishara's sequence input."""

import keras
from keras import layers

from ishara_train.sequences.training import SequenceArchitecture


def build(input_shape: tuple[int, ...], label_count: int) -> keras.Model:
    # Unrolled, an LSTM is plain matrix products and gates, all of which have built-in int8 ops.
    return keras.Sequential(
        [
            keras.Input(input_shape),
            layers.LSTM(64, return_sequences=True, unroll=True),
            layers.LSTM(128, return_sequences=True, unroll=True),
            layers.LSTM(64, unroll=True),
            layers.Dense(64, activation="relu"),
            layers.Dense(label_count),
        ]
    )


ARCHITECTURE = SequenceArchitecture("lstm", build, learning_rate=3e-3)
