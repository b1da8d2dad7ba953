"""One linear layer on the landmark net's pooled features. They are too many for a deeper net."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import keras
import numpy as np

from ishara.core.observation import Floats, Needs
from ishara.hands.attention import choose_hands
from ishara.packs.manifest import NetSpec
from ishara.packs.pack import Pack
from ishara.readers.features import pooled
from ishara_train.architectures.base import Trained, TrainedNet
from ishara_train.export import export_int8, float_net
from ishara_train.sample import Sample
from ishara_train.tasks.pictures.architecture import refuse_extending
from ishara_train.tasks.still.gathering import frames_of, hands_needed

BATCH = 128
EPOCHS = 12
MIN_STEPS = 30  # an epoch
RANGE_SAMPLES = 500


def _features(samples: Sequence[Sample], spec: NetSpec) -> tuple[Floats, np.ndarray]:
    frames = [(frame, sample.label) for sample in samples for frame in frames_of(sample)]
    features = [pooled.pooled_input(frame, choose_hands(frame, spec.hands), spec) for frame, _ in frames]
    return np.array(features, np.float32), np.array([spec.labels.index(label) for _, label in frames])


def _in_either_order(features: Floats, numbers: np.ndarray) -> tuple[Floats, np.ndarray]:
    """Which of two hands is the higher differs from one signer to the next."""
    first, second = np.hsplit(features, 2)
    swapped = np.where(second.any(axis=1, keepdims=True), np.hstack([second, first]), features)
    return np.concatenate([features, swapped[::2]]), np.concatenate([numbers, numbers[::2]])


@dataclass(frozen=True)
class PooledArchitecture:
    dropout: float = 0.5
    needs: ClassVar = Needs(hands=2, pooled=True)
    moving: ClassVar = False

    def train(
        self, samples: Sequence[Sample], *, seed: int, watch: Sequence[Sample] = (), base: Pack | None = None
    ) -> Trained:
        refuse_extending(base, "pooled")
        labels = tuple(sorted({sample.label for sample in samples}))
        spec = NetSpec(file="pooled.tflite", input=pooled.KIND, labels=labels, hands=hands_needed(samples))
        features, numbers = _features(samples, spec)
        if spec.hands == 2:
            features, numbers = _in_either_order(features, numbers)
        mean, spread = features.mean(axis=0), features.std(axis=0) + 0.05
        rows = np.resize(
            np.random.default_rng(seed).permutation(len(numbers)), max(len(numbers), MIN_STEPS * BATCH)
        )
        watched, watched_numbers = _features([sample for sample in watch if sample.label in labels], spec)

        keras.utils.set_random_seed(seed)
        dense = keras.layers.Dense(len(labels), kernel_initializer="zeros")
        model = keras.Sequential([keras.Input(mean.shape), keras.layers.Dropout(self.dropout), dense])
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(keras.optimizers.AdamW(0.001, weight_decay=0.5), loss, metrics=["accuracy"])
        history = model.fit(
            (features[rows] - mean) / spread,
            numbers[rows],
            batch_size=BATCH,
            epochs=EPOCHS,
            validation_data=((watched - mean) / spread, watched_numbers) if len(watched) else None,
            verbose=0,
        ).history
        # The scaling moves into the weights, which leaves the device one operation.
        kernel, bias = dense.get_weights()
        dense.set_weights([kernel / spread[:, None], bias - (mean / spread) @ kernel])
        int8_model = export_int8(model, features[rows[:RANGE_SAMPLES]])
        return Trained((TrainedNet(spec, int8_model, float_net(model)),), history)


ARCHITECTURE = PooledArchitecture()
