"""The default for many moving signs, of which a pack may need only some.

Each sign of the data, in the vocabulary or not, gets a direction, and a clip scores by its angle to each.
The signs outside the vocabulary mark its limits. A new sign is one more direction, so extending a pack
trains nothing and forgets nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from ishara.core.observation import Floats, Needs
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.readers.features.paths import FaceUse
from ishara_train.architectures.base import Trained
from ishara_train.architectures.sequence import summarise
from ishara_train.sample import Sample
from ishara_train.tasks.memory import encode_memory, open_memory
from ishara_train.tasks.words.augmentation import Rng
from ishara_train.tasks.words.batches import Batches, varied_features
from ishara_train.tasks.words.clips import APART, Clips, checked_clips, collect, is_sign
from ishara_train.tasks.words.negatives import GESTURES
from ishara_train.tasks.words.training import Regimen, finish_net, representative_of, teach_words

MEMORY_FILE = "lexicon-memory.npz"
WIDTH, DIRECTION_SIZE = 192, 256
SCALE = 20.0  # from a cosine to a logit
# In training a clip's own sign must lead by the margin, which packs a sign's few clips closely.
REGIMEN = Regimen(learning_rate=0.012, batch=128, weight_decay=0.15, margin=0.2 * SCALE, mixup=0.0)
STEPS_PER_ROOT_SIGN = 125
VIEWS_OF_A_TAKE = 24
DISPLACED_FROM = 0.2  # the share of a new sign's views that an outside sign must win to count as the same


class Cosines(layers.Dense):
    def call(self, inputs: Any, training: bool | None = None) -> Any:
        return SCALE * ops.matmul(inputs, ops.normalize(self.kernel, axis=0))


def build_body(input_shape: tuple[int, ...]) -> keras.Model:
    inputs = keras.Input(input_shape)
    direction = layers.Dense(DIRECTION_SIZE, use_bias=False)(layers.Dropout(0.15)(summarise(inputs, WIDTH)))
    return keras.Model(inputs, layers.UnitNormalization()(layers.BatchNormalization(momentum=0.9)(direction)))


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@dataclass(frozen=True)
class LexiconArchitecture:
    needs: Needs = Needs(hands=2, face=True)  # noqa: RUF009 (it is frozen)
    moving: bool = True
    effort: float = 1.0

    def face_use(self, samples: Sequence[Sample], base: Pack | None) -> FaceUse:
        """Large vocabularies come without faces, but with everyone framed alike."""
        return "origin"

    def steps(self, class_count: int) -> int:
        return round(STEPS_PER_ROOT_SIGN * class_count**0.5 * self.effort)

    def train(
        self, samples: Sequence[Sample], *, seed: int, watch: Sequence[Sample] = (), base: Pack | None = None
    ) -> Trained:
        keras.utils.set_random_seed(seed)
        rng = np.random.default_rng(seed)
        clips = checked_clips(samples, "origin", others_apart=True)
        representative = representative_of(
            varied_features(rng, clips[rng.integers(len(clips.labels), size=200)])
        )
        body = build_body(representative.shape[1:])
        history: dict[str, list[float]] = {}
        if base:
            with open_memory(base, MEMORY_FILE) as (weights, stored):
                body.set_weights(weights)
                known = dict(
                    zip(stored["classes"].tolist(), stored["directions"].astype(np.float32), strict=True)
                )
                # The takes alone would leave the old signs outside int8's ranges.
                representative = np.concatenate([stored["ranges"].astype(np.float32), representative[:50]])
            directions = _with_new_signs(known, body, clips, rng)
        else:
            classes = sorted({*clips.labels.tolist(), NONE})
            model = keras.Sequential([body, Cosines(len(classes), use_bias=False)])
            batches = Batches(clips, classes, use_face=False, rng=rng, ways=GESTURES)
            watched = collect(watch, "origin", others_apart=True) if watch else None
            history = teach_words(model, batches, self.steps(len(classes)), REGIMEN, watched)
            directions = dict(zip(classes, _unit(model.get_weights()[-1].T), strict=True))
        labels = [*filter(is_sign, directions), NONE]
        arrays = {
            "classes": list(directions),
            "directions": np.array(list(directions.values()), np.float16),
            "ranges": _blended(representative).astype(np.float16),
        }
        net = finish_net("lexicon", _for_the_device(body, directions), labels, representative)
        return Trained((net,), history, {MEMORY_FILE: encode_memory(body.get_weights(), arrays)})


def _blended(features: Floats) -> Floats:
    """Varied inputs, each mixed with another so that the pack holds nobody's own recording."""
    return representative_of(0.7 * features[:32] + 0.3 * features[32:64])


def _with_new_signs(known: dict[str, Floats], body: keras.Model, clips: Clips, rng: Rng) -> dict[str, Floats]:
    directions = dict(known)
    for label in np.unique(clips.labels).tolist():
        rows = np.flatnonzero(clips.labels == label)
        features = varied_features(rng, clips[rng.choice(rows, min(len(rows), 40) * VIEWS_OF_A_TAKE)])
        views = np.asarray(body(features))
        if is_sign(label):
            names = list(directions)
            wins = np.bincount((views @ np.array(list(directions.values())).T).argmax(axis=1))
            same = [names[row] for row in np.flatnonzero(wins >= DISPLACED_FROM * len(views))]
            # What was learned of this sign as an outsider now speaks for it, and no longer against it.
            inherited = [directions.pop(name) for name in same if name != NONE and not is_sign(name)]
            own = _unit(views.mean(axis=0))
            directions[label] = _unit(own + sum(inherited[:1]) + directions.get(label, 0))
        else:
            directions[f"{label}{APART}{len(directions)}"] = _unit(views.mean(axis=0))
    return directions


def _for_the_device(body: keras.Model, directions: dict[str, Floats]) -> keras.Model:
    """Its last logit, for no sign, is that of the likeliest sign outside the vocabulary."""
    order = sorted(directions, key=lambda name: not is_sign(name))
    count, head = sum(map(is_sign, order)), layers.Dense(len(order), use_bias=False)
    logits = head(body.output)
    head.set_weights([SCALE * np.array([directions[name] for name in order]).T])
    outside = ops.max(logits[:, count:], axis=1, keepdims=True)
    return keras.Model(body.input, ops.concatenate([logits[:, :count], outside], axis=1))


ARCHITECTURE = LexiconArchitecture()
