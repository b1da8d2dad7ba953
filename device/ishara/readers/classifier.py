"""Reading one still sign with a pack's nets."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.net import Net
from ishara.core.observation import Floats, Hand, Needs, Observation
from ishara.packs.manifest import NONE, NetSpec
from ishara.packs.pack import Pack
from ishara.readers.features import INPUTS
from ishara.readers.reading import Reading

Network = Callable[[Floats], list[Floats]]


class _Voter(NamedTuple):
    spec: NetSpec
    net: Network
    signs: np.ndarray  # where its logits have each of the pack's signs
    none: int | None
    share: float


def _open(pack: Pack, spec: NetSpec) -> Net:
    try:
        net = Net(pack.files[spec.file])
        if net.outputs[0]["shape"][-1] != len(spec.labels):
            raise ValueError("its labels do not match its outputs")
    except (ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise IsharaError(
            f"{spec.file} in the pack '{pack.manifest.name}' is damaged ({cause}): copy or train it again."
        ) from error
    return net


class Classifier:
    def __init__(self, pack: Pack, nets: Mapping[str, Network] | None = None) -> None:
        """`nets` maps a net's file name to a stand-in for it, such as its float original."""
        specs = pack.manifest.nets
        self.labels = tuple(label for label in specs[0].labels if label != NONE)
        self._min_confidence = pack.manifest.thresholds.min_confidence
        for spec in specs:
            if spec.input not in INPUTS:
                raise IsharaError(
                    f"The pack '{pack.manifest.name}' needs the input '{spec.input}': upgrade Ishara."
                )
            if set(spec.labels) - {NONE} != set(self.labels):
                raise IsharaError(f"The nets of the pack '{pack.manifest.name}' disagree: train it again.")
        self.needs = Needs(
            hands=max(spec.hands for spec in specs),
            pooled=any(INPUTS[spec.input].pooled for spec in specs),
            picture=any(INPUTS[spec.input].picture for spec in specs),
            touching=any(spec.hands > 1 for spec in specs),
        )
        self._voters = [
            _Voter(
                spec,
                (nets or {}).get(spec.file) or _open(pack, spec),
                signs=np.array([spec.labels.index(label) for label in self.labels]),
                none=spec.labels.index(NONE) if NONE in spec.labels else None,
                share=spec.weight / sum(other.weight for other in specs),
            )
            for spec in specs
        ]
        self._rejecting_weight = sum(spec.weight for spec in specs if NONE in spec.labels)

    def read(self, observation: Observation, hands: Sequence[Hand]) -> Reading:
        """Nets vote twice, in log space: on which sign this is, and on whether it is a sign at all."""
        votes = np.zeros(len(self.labels))
        sign_log_odds = 0.0
        for spec, net, signs, none, share in self._voters:
            logits = net(INPUTS[spec.input].encode(observation, hands, spec))[0] / spec.temperature
            sign_logits = logits[signs]
            votes += share * sign_logits
            if none is not None:
                log_odds = float(np.logaddexp.reduce(sign_logits) - logits[none])
                sign_log_odds += log_odds * spec.weight / self._rejecting_weight
        probabilities = np.exp(votes - votes.max())
        best = 1 / float(probabilities.sum())
        is_sign = (1 + math.tanh(sign_log_odds / 2)) / 2 if self._rejecting_weight else 1.0
        confidence = best * is_sign
        return Reading(self.labels, probabilities * best, confidence, confidence >= self._min_confidence)
