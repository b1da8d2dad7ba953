"""Reads one moving sign from a clip that holds nothing else."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.net import Net
from ishara.core.observation import Floats, Needs, Observation
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.readers.features.paths import HandPaths
from ishara.readers.features.sequence import KIND, STEPS, sequence_features
from ishara.readers.reading import Reading

# A clip is read whole and without its ends, where the hands rise and fall.
VIEWS = ((0.0, 1.0), (0.0, 0.8), (0.2, 1.0), (0.12, 0.88))


class ClipReader:
    def __init__(
        self, pack: Pack, nets: Mapping[str, Callable[[Floats], list[Floats]]] | None = None
    ) -> None:
        """`nets` maps a net's file name to a stand-in, such as the float net."""
        manifest = pack.manifest
        if manifest.spotting is None or {spec.input for spec in manifest.nets} != {KIND}:
            raise IsharaError(f"The pack '{manifest.name}' holds no {KIND} net: train it again from clips.")
        self.spotting = manifest.spotting
        self.needs = Needs(hands=2, face=self.spotting.face)
        self.labels = tuple(label for label in manifest.nets[0].labels if label != NONE)
        total = sum(spec.weight for spec in manifest.nets)
        self._nets = [
            (
                nets[spec.file] if nets else Net(pack.files[spec.file]),
                [spec.labels.index(label) for label in (*self.labels, NONE)],
                spec.weight / total / spec.temperature,
            )
            for spec in manifest.nets
        ]

    def read(self, observations: Sequence[Observation]) -> Reading | None:
        """None where the clip shows no hand at all."""
        if not any(observation.hands for observation in observations):
            return None
        track = HandPaths.of_clip(observations, self.spotting.face)
        if track.span_s is None:
            return Reading(self.labels, np.full(len(self.labels), 1 / len(self.labels)), 0.0, False)
        start_s, end_s = track.span_s
        spans_s = [(start_s + a * (end_s - start_s), start_s + b * (end_s - start_s)) for a, b in VIEWS]
        scores = self.scores(track, spans_s).mean(axis=0)
        confidence = float(scores.max())
        return Reading(
            self.labels, scores / scores.sum(), confidence, confidence >= self.spotting.min_confidence
        )

    def scores(self, track: HandPaths, spans_s: Sequence[tuple[float, float]]) -> Floats:
        """(spans, labels): each sign's probability. What is missing from 1 is that of no sign."""
        features = sequence_features(track.cut(spans_s, STEPS))
        logits = np.sum(
            [
                share * np.array([net(clip)[0] for clip in features], np.float64)[:, order]
                for net, order, share in self._nets
            ],
            axis=0,
        )
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds[:, :-1] / odds.sum(axis=1, keepdims=True)
