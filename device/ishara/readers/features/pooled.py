"""The landmark net's last hidden layer, which the tracker has computed anyway.

It describes the hand's whole crop, so it also shows a touching hand that has no landmarks of its own.
"""

from collections.abc import Sequence

import numpy as np

from ishara.core.observation import Floats, Hand, Observation
from ishara.packs.manifest import NetSpec

KIND = "pooled-1"


def pooled_input(observation: Observation, hands: Sequence[Hand], spec: NetSpec) -> Floats:
    """The higher hand first, and zeros for a hand that is not there."""
    ordered = sorted(hands[: spec.hands], key=lambda hand: float(hand.points[:, 1].sum()))
    features = [hand.pooled for hand in ordered if hand.pooled is not None]
    if not features:
        raise ValueError("a pooled-feature model needs hands with their pooled features")
    return np.concatenate(features + [np.zeros_like(features[0])] * (spec.hands - len(features)))
