"""What the picture architectures share: all but their layers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import keras
import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.observation import Needs
from ishara.packs.manifest import NetSpec
from ishara.packs.pack import Pack
from ishara.readers.features.crop import PictureKind
from ishara_train.architectures.base import Trained, TrainedNet
from ishara_train.console import progress
from ishara_train.export import export_int8, float_net
from ishara_train.sample import Sample
from ishara_train.tasks.pictures.album import CutoutStore, as_on_device
from ishara_train.tasks.still.gathering import hands_needed

BATCH = 32
EPOCHS = 12
MIN_PASSES = 3  # over a large data set
MAX_WATCHED = 128
RANGE_SAMPLES = 96  # that set the int8 ranges
LABEL_SMOOTHING = 0.05
PLATEAU_FACTOR = 0.25
PLATEAU_GAIN = 0.02  # an epoch that lowers the training loss by less is on a plateau


def refuse_extending(base: Pack | None, arch: str) -> None:
    if base is not None:
        raise IsharaError(f"'{arch}' cannot extend a pack: leave out --arch, or train anew on all the data.")


@dataclass(frozen=True)
class PictureArchitecture:
    name: str
    kind: PictureKind
    build: Callable[[tuple[int, ...], int], Any]  # a model from the input's shape and the number of labels
    examples_a_sign: int
    learning_rate: float
    needs: ClassVar = Needs(hands=2, picture=True)
    moving: ClassVar = False

    def train(
        self, samples: Sequence[Sample], *, seed: int, watch: Sequence[Sample] = (), base: Pack | None = None
    ) -> Trained:
        refuse_extending(base, self.name)
        rng = np.random.default_rng(seed)
        labels = tuple(sorted({sample.label for sample in samples}))
        spec = NetSpec(
            file=f"{self.name}.tflite", input=self.kind.name, labels=labels, hands=hands_needed(samples)
        )
        album = CutoutStore(samples, self.kind, spec, rng)
        representative, _ = album.take(RANGE_SAMPLES)

        keras.utils.set_random_seed(seed)
        model = self.build(representative.shape[1:], len(labels))
        known = [sample for sample in watch if sample.label in labels]
        watched = [known[index] for index in rng.permutation(len(known))[:MAX_WATCHED]]
        examples = max(self.examples_a_sign * len(labels), MIN_PASSES * len(samples))
        history = self._teach(model, album, examples, watched, spec)
        return Trained((TrainedNet(spec, export_int8(model, representative), float_net(model)),), history)

    def _teach(
        self, model: Any, album: CutoutStore, examples: int, watched: Sequence[Sample], spec: NetSpec
    ) -> dict[str, list[float]]:
        one_hot = np.eye(len(spec.labels), dtype=np.float32)
        loss = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=LABEL_SMOOTHING)
        model.compile(
            keras.optimizers.Adam(self.learning_rate), loss, metrics=["accuracy"], jit_compile=False
        )
        watched_inputs, watched_numbers = as_on_device(watched, self.kind, spec)
        history: dict[str, list[float]] = {}
        for epoch in progress(range(EPOCHS), EPOCHS, "Training epochs"):
            batches = (album.take(BATCH) for _ in range(-(-examples // (EPOCHS * BATCH))))
            steps = [model.train_on_batch(inputs, one_hot[n], return_dict=True) for inputs, n in batches]
            scores = {name: np.mean([step[name] for step in steps]) for name in steps[0]}
            if watched:
                held = model.test_on_batch(watched_inputs, one_hot[watched_numbers], return_dict=True)
                scores |= {f"val_{name}": value for name, value in held.items()}
            for name, value in scores.items():
                history.setdefault(name, []).append(float(value))
            # The last two epochs settle the weights even where the loss never stalls.
            stalled = epoch and history["loss"][-1] > min(history["loss"][:-1]) * (1 - PLATEAU_GAIN)
            if stalled or epoch == EPOCHS - 3:
                model.optimizer.learning_rate.assign(model.optimizer.learning_rate * PLATEAU_FACTOR)
        return history
