"""Three LSTM and two dense layers, as Malhotra et al. use for moving signs, on Ishara's sequence input."""

import keras
from keras import layers

from ishara_train.tasks.words.training import SequenceArchitecture


class Lstm(layers.LSTM):
    def get_initial_state(self, batch_size: int) -> list[keras.KerasTensor]:
        """Not quite zero: the converter would drop the first forget gate, and leave that step in float."""
        return [state + 1e-3 for state in super().get_initial_state(batch_size)]


def build(input_shape: tuple[int, ...], label_count: int) -> keras.Model:
    # Unrolled, an LSTM is plain matrix products and gates, all of which have built-in int8 ops.
    return keras.Sequential(
        [
            keras.Input(input_shape),
            Lstm(64, return_sequences=True, unroll=True),
            Lstm(128, return_sequences=True, unroll=True),
            Lstm(64, unroll=True),
            layers.Dense(64, activation="relu"),
            layers.Dense(label_count),
        ]
    )


ARCHITECTURE = SequenceArchitecture("lstm", build, learning_rate=3e-3)
