"""The training recipe that both architectures for moving signs follow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import keras
import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.observation import Floats, Needs
from ishara.packs.manifest import NONE, NetSpec
from ishara.packs.pack import Pack
from ishara.readers.features.sequence import KIND, LIMIT, STEPS, Movements, sequence_features
from ishara_train.architectures.base import Trained, TrainedNet
from ishara_train.export import export_int8, float_net
from ishara_train.sample import Sample
from ishara_train.tasks.memory import resume
from ishara_train.tasks.words.augmentation import Rng
from ishara_train.tasks.words.batches import Batches, one_hot
from ishara_train.tasks.words.clips import STORED_STEPS, Clips, collect, uses_face
from ishara_train.tasks.words.memory import WordMemory, average, recall

BATCH = 64
DRAW = 8 * BATCH  # clips augmented at once
EPOCHS = 10
SMOOTHING = 0.02
MIXUP = 0.3
WEIGHT_DECAY = 0.3


@dataclass(frozen=True)
class SequenceArchitecture:
    name: str
    # From the input's shape and the number of labels to a model whose last layer gives the logits.
    build: Callable[[tuple[int, ...], int], keras.Model]
    learning_rate: float
    needs: Needs = Needs(hands=2, face=True)  # noqa: RUF009 (it is frozen)
    moving: bool = True
    effort: float = 1.0

    def train(
        self, samples: Sequence[Sample], *, seed: int, watch: Sequence[Sample] = (), base: Pack | None = None
    ) -> Trained:
        keras.utils.set_random_seed(seed)
        rng = np.random.default_rng(seed)
        use_face = uses_face(samples, base)
        memory_file = f"{self.name}-memory.npz"
        memory = recall(base, memory_file) if base else None
        if flat := [sample for sample in samples if not sample.has_depth and sample.label != NONE]:
            raise IsharaError(f"{flat[0].origin} has no depth, which moving signs need: keep each point's z.")
        clips = collect(samples, use_face)
        if unseen := {sample.label for sample in samples} - {*clips.labels, NONE}:
            raise IsharaError(
                f"No clip of '{min(unseen)}' shows a raised hand: record it again, or leave it out."
            )
        averages = average(clips, seed)
        if memory:
            clips, averages = clips + memory.averages, averages + memory.averages
        labels = (*sorted(set(clips.labels.tolist()) - {NONE}), NONE)
        if len(labels) == 1:
            raise IsharaError(f"Every clip is labelled '{NONE}': add clips of at least one sign.")

        batches = Batches(clips, labels, use_face, rng)
        representative = batches.draw(DRAW)[0][:200]
        representative[0, 0, :2] = -LIMIT, LIMIT  # so that the int8 input spans the whole range
        model = self.build(representative.shape[1:], len(labels))
        if memory:
            resume(model, memory.weights, memory.labels, labels)
        steps = self.steps(len(labels), memory is not None)
        schedule = keras.optimizers.schedules.CosineDecay(
            0.0, steps - steps // 10, 0.01, warmup_target=self.learning_rate, warmup_steps=steps // 10
        )
        model.compile(
            keras.optimizers.AdamW(schedule, weight_decay=WEIGHT_DECAY),
            keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=SMOOTHING),
            metrics=["accuracy"],
            jit_compile=False,
        )
        history = model.fit(
            _feed(batches, rng),
            epochs=EPOCHS,
            steps_per_epoch=steps // EPOCHS,
            validation_data=_watched(collect(watch, use_face), labels) if watch else None,
            shuffle=False,
            verbose=0,
        ).history
        spec = NetSpec(file=f"{self.name}.tflite", input=KIND, labels=labels, hands=2)
        net = TrainedNet(spec, export_int8(model, representative), float_net(model))
        return Trained(
            (net,), history, {memory_file: WordMemory(labels, model.get_weights(), averages).encode()}
        )

    def steps(self, label_count: int, extending: bool) -> int:
        """By the number of signs, not of clips: every batch is made afresh, so no clip is seen twice."""
        return round((150 if extending else 400) * label_count**0.5 * self.effort)


def _feed(batches: Batches, rng: Rng) -> Iterator[tuple[Floats, Floats]]:
    while True:
        features, targets = batches.draw(DRAW + BATCH // 2)
        for start in range(0, len(targets) - BATCH + 1, BATCH):
            x, y = features[start : start + BATCH], targets[start : start + BATCH]
            # Mixup: blending in a little of another clip keeps a net that has few clips from being too sure.
            share = rng.beta(MIXUP, MIXUP, (BATCH, 1)).astype(np.float32)
            share = np.minimum(share, 1 - share)
            yield x + share[..., None] * (x[::-1] - x), y + share * (y[::-1] - y)


def _watched(clips: Clips, labels: Sequence[str]) -> tuple[Floats, Floats]:
    movements, stride = clips.movements, STORED_STEPS // STEPS
    thinned = Movements(movements.points[:, ::stride], movements.present[:, ::stride], movements.has_face)
    return sequence_features(thinned), one_hot(clips.labels, labels)
