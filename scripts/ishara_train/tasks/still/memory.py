"""What a pack of poses remembers."""

from dataclasses import dataclass

from ishara.core.observation import Floats
from ishara.packs.pack import Pack
from ishara_train.tasks.memory import encode_memory, open_memory
from ishara_train.tasks.still.summary import Summary

FILE = "memory.npz"


@dataclass(frozen=True, eq=False)
class PoseMemory:
    architecture: str
    weights: list[Floats]
    summary: Summary
    radius: float  # of familiarity; rehearsed poses are tidier than real ones, and would give too small a one

    def encode(self) -> bytes:
        arrays = {"architecture": self.architecture, "radius": self.radius, **self.summary._asdict()}
        return encode_memory(self.weights, arrays)


def recall(pack: Pack) -> PoseMemory:
    with open_memory(pack, FILE) as (weights, arrays):
        summary = Summary(*(arrays[name] for name in Summary._fields))
        return PoseMemory(str(arrays["architecture"]), weights, summary, float(arrays["radius"]))
