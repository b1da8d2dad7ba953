"""The default for still signs: a small dense net on pose features, taught with ever new variations."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ishara.observation import Floats, Needs
from ishara.packs.manifest import NONE, NetSpec
from ishara.packs.pack import Pack
from ishara.recognition.inputs import pose
from ishara_train.architectures.base import Trained, TrainedNet
from ishara_train.export import export_int8, float_net
from ishara_train.poses.gathering import gather, hands_needed
from ishara_train.poses.lessons import Lessons, Syllabus
from ishara_train.poses.pose_set import PoseSet
from ishara_train.sample import Sample

BATCH = 256
EPOCHS = 20
LABEL_SMOOTHING = 0.02  # it also keeps the logits in a range that int8 resolves finely


def _hidden_layers() -> list[Any]:
    return [keras.layers.Dense(units, "relu") for units in (256, 128)]


@dataclass(frozen=True)
class PoseArchitecture:
    name: str = "pose"
    hidden_layers: Callable[[], list[Any]] = _hidden_layers
    syllabus: Syllabus = Syllabus()
    examples_a_sign: int = 16_000
    learning_rate: float = 0.003
    weight_decay: float = 0.05
    hands: int | None = None  # None: as many as the data shows
    needs: Needs = Needs(hands=2)
    moving: bool = False

    def train(
        self, samples: Sequence[Sample], *, seed: int, watch: Sequence[Sample] = (), base: Pack | None = None
    ) -> Trained:
        rng = np.random.default_rng(seed)
        depth = all(sample.has_depth for sample in samples)
        hands = self.hands or hands_needed(samples)
        poses = gather(samples, hands, depth)
        labels = (*sorted(set(poses.labels.tolist()) - {NONE}), NONE)
        spec = NetSpec(file=f"{self.name}.tflite", input=pose.KIND, labels=labels, hands=hands, depth=depth)
        lessons = Lessons(poses, labels, depth, self.syllabus, rng)
        representative, _ = lessons.take(1000)

        keras.utils.set_random_seed(seed)
        model = keras.Sequential(
            [keras.Input(representative.shape[1:]), *self.hidden_layers(), keras.layers.Dense(len(labels))]
        )
        history = self._teach(model, lessons, spec, gather(watch, hands, depth))
        net = TrainedNet(spec, export_int8(model, representative), float_net(model))
        return Trained((net,), history)

    def _teach(self, model: Any, lessons: Lessons, spec: NetSpec, watched: PoseSet) -> dict[str, list[float]]:
        steps = -(-self.examples_a_sign * len(spec.labels) // (EPOCHS * BATCH))
        schedule = keras.optimizers.schedules.CosineDecay(
            0.0, steps * (EPOCHS - 1), warmup_target=self.learning_rate, warmup_steps=steps
        )
        optimizer = keras.optimizers.AdamW(schedule, weight_decay=self.weight_decay)
        optimizer.build(model.trainable_variables)

        def score(logits: Any, numbers: Any) -> Any:
            targets = tf.one_hot(numbers, len(spec.labels)) * (1 - LABEL_SMOOTHING)
            targets += LABEL_SMOOTHING / len(spec.labels)
            loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(targets, logits))
            return loss, tf.reduce_mean(tf.cast(tf.argmax(logits, 1) == numbers, tf.float32))

        # A whole epoch in one graph: a step is too short to be worth a trip through Python.
        @tf.function(autograph=False)
        def epoch(features: Floats, numbers: np.ndarray) -> Any:
            def step(index: Any, totals: Any) -> Any:
                with tf.GradientTape() as tape:
                    loss, accuracy = score(model(features[index], training=True), numbers[index])
                optimizer.apply(tape.gradient(loss, model.trainable_variables))
                return index + 1, totals + tf.stack([loss, accuracy]) / steps

            return tf.while_loop(
                lambda index, _: index < steps, step, (0, tf.zeros(2)), parallel_iterations=1
            )[1]

        watched = watched[np.isin(watched.labels, spec.labels)]
        watched_numbers = np.array([spec.labels.index(label) for label in watched.labels])
        watched_features = pose.pose_features(watched.points, spec.depth) if len(watched) else None
        history = defaultdict(list)
        for _ in range(EPOCHS):
            features, numbers = lessons.take(steps * BATCH)
            scores = list(epoch(features.reshape(steps, BATCH, -1), numbers.reshape(steps, BATCH)))
            if len(watched):
                scores += score(model(watched_features), watched_numbers)
            for name, value in zip(("loss", "accuracy", "val_loss", "val_accuracy"), scores, strict=False):
                history[name].append(float(value))
        return dict(history)


ARCHITECTURE = PoseArchitecture()
