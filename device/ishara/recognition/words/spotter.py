"""Picks word signs out of a live stream.

A few times a second the net reads the last stretch of the hands' movement, at several lengths since signs
differ in speed. A run of readings that agree is one sign. It is given when the run ends or has gone on
long enough, and not again until the hands have done something else.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ishara.events import Ranking
from ishara.observation import Floats, Hand, Observation
from ishara.packs.manifest import SignSpec
from ishara.packs.pack import Pack
from ishara.recognition.reading import Reading
from ishara.recognition.words.clip_reader import ClipReader
from ishara.recognition.words.track import MAX_GAP_S, Track

READ_EVERY_S = 0.15
WINDOWS_S = (0.7, 1.2, 2.0)
SHORTEST_SIGN_S = 0.35
RUN_SCORE = 0.4  # a reading under this belongs to no sign
MIN_READINGS = 3  # in a run, unless the hands were raised for that sign alone
ENOUGH_READINGS = 6  # a held or repeated sign is given without waiting for its end
CLOSE_SHARE = 0.4  # a runner-up with this share of the best sign's score is offered beside it
MAX_CHOICES = 3


@dataclass(frozen=True, slots=True)
class Spotted:
    choices: tuple[tuple[SignSpec, float], ...]  # one if it is sure; otherwise the close signs, best first
    start_s: float
    end_s: float
    top: Ranking = ()


@dataclass(slots=True)
class _Run:
    sign: int
    start_s: float
    end_s: float
    scores: list[Floats] = field(default_factory=list)
    given: bool = False


class Spotter:
    def __init__(self, pack: Pack) -> None:
        self._reader = ClipReader(pack)
        self.needs = self._reader.needs
        by_label = {sign.label: sign for sign in pack.manifest.signs}
        self._signs = [by_label[label] for label in self._reader.labels]
        self.reset()

    def reset(self) -> None:
        self._track = Track(self._reader.spotting.face)
        self._raised_s: float | None = None
        self._seen_s = self._read_s = -math.inf
        self._run: _Run | None = None

    @property
    def forming(self) -> str:
        """The label of a sign that seems to be under way."""
        return self._signs[self._run.sign].label if self._run else ""

    def step(self, observation: Observation, hands: Sequence[Hand]) -> Spotted | None:
        """Takes every observation, with the signer's hands in any order."""
        now_s = observation.time_s
        spotted = None
        if self._raised_s is not None and not 0 <= now_s - self._seen_s <= MAX_GAP_S:
            spotted = self.finish()
        if self._track.add(observation, hands):
            self._seen_s = now_s
            if self._raised_s is None:
                self._raised_s = now_s
            if now_s - self._read_s >= READ_EVERY_S and now_s - self._raised_s >= SHORTEST_SIGN_S:
                spotted = self._read(self._raised_s)
        return spotted

    def finish(self) -> Spotted | None:
        """The hands are down, or the stream has ended."""
        spotted = None
        if self._raised_s is not None and self._seen_s - self._raised_s >= SHORTEST_SIGN_S:
            spotted = self._read(self._raised_s) if self._seen_s > self._read_s else None
            spotted = spotted or self._judge(lowered=True)
        self.reset()
        return spotted

    def _read(self, raised_s: float) -> Spotted | None:
        now_s = self._read_s = self._seen_s
        self._track.forget_before(now_s - WINDOWS_S[-1] - MAX_GAP_S)
        starts_s = sorted({max(now_s - length_s, raised_s) for length_s in WINDOWS_S})
        windows = self._reader.scores(self._track, [(start_s, now_s) for start_s in starts_s])
        best = int(windows.max(axis=1).argmax())
        scores = windows[best]
        sign = int(scores.argmax())

        spotted = None
        if self._run and scores[self._run.sign] < RUN_SCORE * CLOSE_SHARE:
            spotted = self._judge()
            self._run = None
        if self._run is None and scores[sign] >= RUN_SCORE:
            self._run = _Run(sign, starts_s[best], now_s)
        if self._run and not self._run.given:
            self._run.end_s = now_s
            self._run.scores = [*self._run.scores[1 - ENOUGH_READINGS :], scores]
            if len(self._run.scores) == ENOUGH_READINGS:
                spotted = self._judge()
        return spotted

    def _judge(self, lowered: bool = False) -> Spotted | None:
        run = self._run
        if run is None or run.given:
            return None
        if len(run.scores) < MIN_READINGS and not (lowered and run.start_s == self._raised_s):
            return None
        scores = np.mean(sorted(run.scores, key=np.max)[-MIN_READINGS:], axis=0)
        order = np.argsort(-scores)[:MAX_CHOICES]
        close = order[scores[order] >= CLOSE_SHARE * scores[order[0]]]
        if scores[close].sum() < self._reader.spotting.min_confidence:
            return None
        run.given = True
        reading = Reading(self._reader.labels, scores / scores.sum(), float(scores.max()), True)
        choices = tuple((self._signs[index], float(scores[index])) for index in close)
        return Spotted(choices, run.start_s, run.end_s, reading.top())
