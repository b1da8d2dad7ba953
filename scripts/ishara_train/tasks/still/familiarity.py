"""Rejecting what looks like nothing the net has seen, however sure its logits are."""

from typing import Any

import keras
import numpy as np
from keras import ops
from scipy.cluster.vq import kmeans

from ishara.core.observation import Floats
from ishara.packs.manifest import NONE
from ishara.readers.features.pose import pose_features
from ishara_train.tasks.still.augmentation import Variation, vary
from ishara_train.tasks.still.pose_set import PoseSet

POSES_A_SIGN = 250
PROTOTYPES_A_SIGN = 2  # a sign may have two forms; more would draw the border too loosely
FAMILIAR_SHARE = 0.985  # of the signs' own variations
MIN_RADIUS = 0.1  # a few samples by one person lie far closer together than strangers will
FULL_TRUST = 3.2  # the log odds against `none` that a pose right on a prototype may have


def _unit(rows: Floats) -> Floats:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)


def _embedder(model: Any) -> Any:
    return keras.Model(model.inputs[0], model.layers[-1].input)


def find_prototypes(
    model: Any, poses: PoseSet, depth: bool, rng: np.random.Generator
) -> tuple[Floats, float]:
    """Directions in the last hidden layer, and the cosine distance within which signs stay near them."""
    embed = _embedder(model)
    prototypes, distances = [], []
    for label in np.setdiff1d(poses.labels, [NONE]):
        own = poses[poses.labels == label]
        varied = vary(own.points[own.draw(POSES_A_SIGN, rng)], Variation(), depth, rng)
        embedded = _unit(np.asarray(embed(pose_features(varied, depth))))
        prototypes.append(_unit(kmeans(embedded, PROTOTYPES_A_SIGN, iter=3, seed=rng)[0]))
        distances.append(1 - (embedded @ prototypes[-1].T).max(axis=1))
    return np.concatenate(prototypes), float(np.quantile(distances, FAMILIAR_SHARE))


def with_familiarity(model: Any, prototypes: Floats, radius: float) -> Any:
    """The model, with its last logit (`none`) raised to beat the best sign beyond the prototypes' reach."""
    embed = _embedder(model)
    trusts = keras.layers.Dense(len(prototypes))
    trust = ops.max(trusts(keras.layers.UnitNormalization()(embed.output)), axis=1, keepdims=True)
    slope = FULL_TRUST / radius
    trusts.set_weights([prototypes.T * slope, np.full(len(prototypes), FULL_TRUST - slope)])
    signs, none = model.outputs[0][:, :-1], model.outputs[0][:, -1:]
    none = ops.maximum(none, ops.max(signs, axis=1, keepdims=True) - trust)
    return keras.Model(model.inputs[0], ops.concatenate([signs, none], axis=1))
