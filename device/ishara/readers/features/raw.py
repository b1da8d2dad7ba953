"""Landmarks as the tracker gives them, for the BdSL47 paper's network and its baselines."""

from collections.abc import Sequence

from ishara.core.observation import Floats, Hand, Observation
from ishara.packs.manifest import NetSpec

KIND = "raw-1"


def raw_input(observation: Observation, hands: Sequence[Hand], spec: NetSpec) -> Floats:
    return hands[0].points[:, : 3 if spec.depth else 2].ravel()
