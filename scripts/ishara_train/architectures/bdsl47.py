"""The network and recipe of Rayeed et al. 2023 (BdSL47), on landmarks as the tracker gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import layers

from ishara.core.errors import IsharaError
from ishara.core.observation import Floats, Needs
from ishara.hands.attention import choose_hands
from ishara.packs.manifest import NetSpec
from ishara.packs.pack import Pack
from ishara.readers.features import raw
from ishara_train.architectures.base import Trained, TrainedNet
from ishara_train.export import export_int8, float_net
from ishara_train.sample import Sample

BATCH = 47
MIN_SPREAD = 1e-4
REPRESENTATIVE_ROWS = 2000


def hidden_layers() -> list[Any]:
    return [
        layers.Dense(64),
        layers.Dense(128),
        layers.LeakyReLU(0.1),
        layers.Dense(175),
        layers.LeakyReLU(0.1),
        layers.Dropout(0.33),
        layers.Dense(94),
        layers.LeakyReLU(0.1),
        layers.Dropout(0.25),
    ]


def _rows(samples: Sequence[Sample], spec: NetSpec) -> tuple[Floats, np.ndarray]:
    """One row a sample, as in the paper's tables: a clip gives its middle frame."""
    rows, numbers = [], []
    for sample in samples:
        if sample.has_hand and sample.label in spec.labels:
            frame = sample.middle_frame
            rows.append(raw.raw_input(frame, choose_hands(frame, 1), spec))
            numbers.append(spec.labels.index(sample.label))
    return np.array(rows, np.float32), np.array(numbers)


@dataclass
class Bdsl47:
    epochs: int = 100
    needs = Needs()
    moving = False

    def train(
        self, samples: Sequence[Sample], *, seed: int, watch: Sequence[Sample] = (), base: Pack | None = None
    ) -> Trained:
        if base is not None:
            raise IsharaError("The bdsl47 architecture cannot extend a pack: leave out --arch.")
        labels = tuple(sorted({sample.label for sample in samples}))
        depth = all(sample.has_depth for sample in samples)
        spec = NetSpec(file="bdsl47.tflite", input=raw.KIND, labels=labels, depth=depth)
        rows, numbers = _rows(samples, spec)
        watched = _rows(watch, spec)

        keras.utils.set_random_seed(seed)
        mean, spread = rows.mean(axis=0), rows.std(axis=0)
        # The wrist's depth is zero but for rounding; scaled up, that noise would swamp int8's range.
        scale = (spread > MIN_SPREAD) / np.maximum(spread, MIN_SPREAD)
        model = keras.Sequential([keras.Input(rows.shape[1:]), *hidden_layers(), layers.Dense(len(labels))])
        model.compile(
            keras.optimizers.Adam(0.001),
            keras.losses.SparseCategoricalCrossentropy(from_logits=True),
            metrics=["accuracy"],
        )
        history = model.fit(
            (rows - mean) * scale,
            numbers,
            batch_size=BATCH,
            epochs=self.epochs,
            validation_data=((watched[0] - mean) * scale, watched[1]) if len(watched[1]) else None,
            validation_batch_size=4096,
            verbose=0,
        ).history

        # The first layer is linear, so it can do the standardising too.
        kernel, bias = model.layers[0].get_weights()
        model.layers[0].set_weights([kernel * scale[:, None], bias - (mean * scale) @ kernel])
        representative = np.random.default_rng(seed).permutation(rows)[:REPRESENTATIVE_ROWS]
        return Trained((TrainedNet(spec, export_int8(model, representative), float_net(model)),), history)


ARCHITECTURE = Bdsl47()
