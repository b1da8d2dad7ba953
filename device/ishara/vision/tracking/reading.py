"""Running the landmark nets on the hands of one frame: side by side, where the board needs that."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ishara.core.observation import Pixels
from ishara.vision.nets.landmarks import LandmarkReader, Sighting
from ishara.vision.nets.store import read_network
from ishara.vision.region import Region

SLOW_NET_S = 0.014  # two such readings in turn leave too little of a frame at 30 a second


class Look(NamedTuple):
    region: Region
    fine: bool  # whether it needs the full net, which costs twice the lite one


class HandReader:
    def __init__(self, live: bool) -> None:
        model = read_network("landmarks")
        self._full = self._second = LandmarkReader(model)
        self._lite = LandmarkReader(read_network("landmarks-lite"))
        self._helper: ThreadPoolExecutor | None = None
        if live and self._full.net.time_s() > SLOW_NET_S:
            self._full, self._second = (LandmarkReader(model, threads=2) for _ in range(2))
            self._helper = ThreadPoolExecutor(1, "second hand")

    @property
    def takes_every_core(self) -> bool:
        """When it gives two hands the full net."""
        return self._helper is not None

    def read(self, bgr: Pixels, looks: Sequence[Look], with_pooled: bool) -> list[Sighting]:
        """The sightings do not depend on which thread makes them."""

        def read(some: Sequence[Look], full: LandmarkReader) -> list[Sighting]:
            return [(full if look.fine else self._lite).read(bgr, look.region, with_pooled) for look in some]

        if self._helper is None or len(looks) < 2 or not looks[0].fine:  # there is only one lite net
            return read(looks, self._full)
        others = self._helper.submit(read, looks[1:], self._second)
        return read(looks[:1], self._full) + others.result()
