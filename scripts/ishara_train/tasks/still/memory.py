"""What a pack keeps for the trainer, so that it can be extended without its data."""

import io
import zlib
from dataclasses import dataclass
from zipfile import BadZipFile

import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.observation import Floats
from ishara.packs.pack import Pack
from ishara_train.tasks.still.summary import Summary

FILE = "memory.npz"
FORMAT = 1


@dataclass(frozen=True, eq=False)
class Memory:
    architecture: str
    weights: list[Floats]
    summary: Summary
    radius: float  # of familiarity; rehearsed poses are tidier than real ones, and would give too small a one

    def encode(self) -> bytes:
        arrays = {f"weights_{index}": each.astype(np.float16) for index, each in enumerate(self.weights)}
        arrays |= {"format": np.array(FORMAT), "architecture": np.array(self.architecture)}
        arrays["radius"] = np.array(self.radius)
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **arrays, **self.summary._asdict())
        return file.getvalue()


def recall(pack: Pack) -> Memory:
    refusal = f"The pack '{pack.manifest.name}' cannot be extended"
    if FILE not in pack.manifest.trainer_files or len(pack.manifest.nets) > 1:
        raise IsharaError(f"{refusal}, as it reads more than poses: train anew on all its data.")
    try:
        stored = (pack.folder / FILE).read_bytes() if pack.folder else pack.files[FILE]
        arrays = dict(np.load(io.BytesIO(stored), allow_pickle=False))
        if arrays["format"] > FORMAT:
            raise IsharaError(f"{refusal} by this version: upgrade Ishara.")
        count = sum(name.startswith("weights_") for name in arrays)
        weights = [arrays[f"weights_{index}"].astype(np.float32) for index in range(count)]
        summary = Summary(*(arrays[name] for name in Summary._fields))
        return Memory(str(arrays["architecture"]), weights, summary, float(arrays["radius"]))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile, zlib.error) as error:
        raise IsharaError(f"{refusal}, as its {FILE} is missing or damaged: copy the pack again.") from error
