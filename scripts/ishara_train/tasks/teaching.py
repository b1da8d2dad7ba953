"""The training loop of the nets whose examples are all made afresh."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from ishara.core.observation import Floats

BATCH = 256
MIN_EPOCHS = 20
MAX_VALUES_AN_EPOCH = 30_000_000  # bounds memory, whatever the number of rows and signs
WEIGHT_DECAY = 0.4
LABEL_SMOOTHING = 0.02  # it also keeps the logits in a range that int8 resolves finely

Examples = tuple[Floats, Floats]  # features, and target probabilities


def _score(logits: Any, targets: Any) -> Any:
    loss = keras.losses.categorical_crossentropy(targets, logits, True, LABEL_SMOOTHING)
    right = tf.cast(tf.argmax(logits, -1) == tf.argmax(targets, -1), tf.float32)
    return tf.stack([tf.reduce_mean(loss), tf.reduce_mean(right)])


def teach(
    model: Any,
    take: Callable[[int], Examples],
    examples: int,
    learning_rate: float,
    watched: Examples | None = None,
    batch: int = BATCH,
    weight_decay: float = WEIGHT_DECAY,
) -> dict[str, list[float]]:
    """No example is shown twice, so an epoch is only a point on the learning curves."""
    values = examples * (math.prod(model.input_shape[1:]) + math.prod(model.output_shape[1:]))
    epochs = max(MIN_EPOCHS, values // MAX_VALUES_AN_EPOCH)
    steps = -(-examples // (epochs * batch))
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, steps * (epochs - 1), warmup_target=learning_rate, warmup_steps=steps
    )
    optimizer = keras.optimizers.AdamW(schedule, weight_decay=weight_decay)
    optimizer.build(model.trainable_variables)

    # A whole epoch in one graph: a step is too short to be worth a trip through Python.
    @tf.function(autograph=False)
    def epoch(features: Any, targets: Any) -> Any:
        def step(index: Any, total: Any) -> Any:
            with tf.GradientTape() as tape:
                scores = _score(model(features[index], training=True), targets[index])
                loss = scores[0]
            optimizer.apply(tape.gradient(loss, model.trainable_variables))
            return index + 1, total + scores / steps

        return tf.while_loop(lambda index, _: index < steps, step, (0, tf.zeros(2)), parallel_iterations=1)[1]

    history = defaultdict(list)
    for _ in range(epochs):
        scores = list(epoch(*(part.reshape(steps, batch, *part.shape[1:]) for part in take(steps * batch))))
        if watched:
            scores += list(_score(model(watched[0]), watched[1]))
        for name, value in zip(("loss", "accuracy", "val_loss", "val_accuracy"), scores, strict=False):
            history[name].append(float(value))
    return dict(history)
