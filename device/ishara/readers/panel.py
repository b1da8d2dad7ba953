"""The readers of one sign language, side by side."""

import operator
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ishara.core.observation import Floats, Needs
from ishara.packs.pack import Pack
from ishara.readers.evidence import Evidence, Reader
from ishara.readers.moments import LOOK_AHEAD, WINDOW, Moment
from ishara.readers.spelling import SpellingReader
from ishara.readers.still import StillReader
from ishara.readers.words import WordReader


def open_reader(pack: Pack) -> Reader:
    manifest = pack.manifest
    return (
        WordReader(pack)
        if manifest.spotting
        else SpellingReader(pack)
        if manifest.spelling
        else StillReader(pack)
    )


class Readers:
    def __init__(self, packs: Sequence[Pack]) -> None:
        self._readers = [open_reader(pack) for pack in packs]
        self.labels = {pack: reader.labels for pack, reader in zip(packs, self._readers, strict=True)}
        self.needs: Needs = reduce(operator.or_, (reader.needs for reader in self._readers))
        self._waiting: deque[Moment] = deque()
        self._recent_px: deque[Floats] = deque(maxlen=WINDOW + 1)

    def take_over(self, old: "Readers") -> None:
        for points_px in old._recent_px:
            self._add(points_px)
        # The moments that wait may lack what these readers need.
        if old.needs | self.needs == old.needs or not (self.needs.pooled or self.needs.picture):
            self._waiting = old._waiting

    def _add(self, points_px: Floats) -> None:
        self._recent_px.append(points_px)
        for reader in self._readers:
            reader.add(points_px)

    def step(self, moment: Moment) -> tuple[Moment, list[Evidence]] | None:
        """An earlier moment with its evidence, now that the readers have seen what came after it."""
        self._waiting.append(moment)
        self._add(moment.points_px)
        if len(self._waiting) <= LOOK_AHEAD:
            return None
        due = self._waiting.popleft()
        evidence = [each for reader in self._readers for each in reader.read(due)]
        if self.needs.picture:  # the decoder keeps moments for seconds
            due = replace(due, hands=replace(due.hands, observation=replace(due.hands.observation, bgr=None)))
        return due, evidence
