"""Picks word signs out of a live stream.

A few times a second the net reads the last stretch of the hands' movement, at several lengths since signs
differ in speed. A run of readings that agree is one sign. It is given when the run ends or has gone on
long enough, and not again until the hands have done something else.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ishara.core.events import Ranking
from ishara.core.observation import Floats, Hand, Observation
from ishara.packs.manifest import SignSpec
from ishara.packs.pack import Pack
from ishara.readers.clips import ClipReader
from ishara.readers.features.paths import MAX_GAP_S, HandPaths
from ishara.readers.reading import Reading

READ_EVERY_S = 0.15
WINDOWS_S = (0.7, 1.2, 2.0)
SHORTEST_SIGN_S = 0.35
RAISING_S = 0.4  # from the hand being seen to its reaching the place of the sign
RUN_SCORE = 0.35  # begins a run, which lasts while its sign has half of this
MIN_READINGS = 3
ENOUGH_READINGS = 6  # a held or repeated sign is given without waiting for its end
CLOSE_SHARE = 0.4  # a runner-up with this share of the best sign's score is offered beside it
MAX_CHOICES = 3
AGAIN_AFTER_S = 1.0  # with the hands still up, a sign must have stopped for this long to count anew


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
    scores: list[Floats] = field(default_factory=list)  # its latest readings


class Spotter:
    def __init__(self, pack: Pack) -> None:
        self._reader = ClipReader(pack)
        self.needs = self._reader.needs
        by_label = {sign.label: sign for sign in pack.manifest.signs}
        self._signs = [by_label[label] for label in self._reader.labels]
        self.reset()

    def reset(self) -> None:
        self._track = HandPaths(self._reader.spotting.face)
        self._unread_s = math.inf  # since when the hands have been up, or the last sign was given
        self._seen_s = self._read_s = -math.inf
        self._run: _Run | None = None
        self._given: dict[int, float] = {}  # the signs given last, and when each was last seen

    def step(self, observation: Observation, hands: Sequence[Hand]) -> Spotted | None:
        """Takes every observation, with the signer's hands in any order."""
        now_s = observation.time_s
        spotted = None
        if self._unread_s < math.inf and not 0 <= now_s - self._seen_s <= MAX_GAP_S:
            spotted = self.finish()
        if self._track.add(observation, hands):
            self._seen_s, self._unread_s = now_s, min(self._unread_s, now_s)
            if now_s - self._read_s >= READ_EVERY_S:
                spotted = self._read() or spotted
        return spotted

    def finish(self) -> Spotted | None:
        """The hands are down, or the stream has ended."""
        spotted = self._read() if self._seen_s > self._read_s else None
        # A quick sign leaves few readings, which will do where the hands came up for it alone.
        if run := self._run:
            alone = not self._given and run.start_s - self._unread_s <= RAISING_S
            spotted = spotted or self._judge(run, 1 if alone else MIN_READINGS)
        self.reset()
        return spotted

    def _read(self) -> Spotted | None:
        now_s = self._seen_s
        if now_s - self._unread_s < SHORTEST_SIGN_S:
            return None
        self._read_s = now_s
        self._track.forget_before(now_s - WINDOWS_S[-1] - MAX_GAP_S)
        starts_s = sorted({max(now_s - length_s, self._unread_s) for length_s in WINDOWS_S})
        windows = self._reader.scores(self._track, [(start_s, now_s) for start_s in starts_s])
        self._pass_over_given(windows, now_s)
        best = int(windows.max(axis=1).argmax())
        scores, sign = windows[best], int(windows[best].argmax())

        if (run := self._run) and scores[run.sign] < RUN_SCORE / 2:
            self._run = None
            if spotted := self._judge(run, MIN_READINGS):
                return spotted
        if self._run is None and scores[sign] >= RUN_SCORE:
            self._run = _Run(sign, starts_s[best], now_s)
        if run := self._run:
            run.end_s, run.scores = now_s, [*run.scores[1 - ENOUGH_READINGS :], scores]
            return self._judge(run, ENOUGH_READINGS)
        return None

    def _pass_over_given(self, windows: Floats, now_s: float) -> None:
        for sign, seen_s in self._given.items():
            if now_s - seen_s < AGAIN_AFTER_S:
                if windows[:, sign].max() >= RUN_SCORE / 2:
                    self._given[sign] = now_s
                windows[:, sign] = 0

    def _judge(self, run: _Run, readings: int) -> Spotted | None:
        if len(run.scores) < readings:
            return None
        scores = np.mean(sorted(run.scores, key=lambda each: each[run.sign])[-MIN_READINGS:], axis=0)
        order = np.argsort(-scores)[:MAX_CHOICES]
        close = order[scores[order] >= CLOSE_SHARE * scores[order[0]]].tolist()
        if scores[close].sum() < self._reader.spotting.min_confidence:
            return None
        self._run, self._unread_s, self._given = None, run.end_s, dict.fromkeys(close, run.end_s)
        reading = Reading(self._reader.labels, scores / scores.sum(), float(scores.max()), True)
        choices = tuple((self._signs[index], float(scores[index])) for index in close)
        return Spotted(choices, run.start_s, run.end_s, reading.top())
