"""Usage: soak_scene.py FOLDER. Draws the soak's pictures ahead, to keep that out of its memory."""

import hashlib
import sys
from pathlib import Path

import numpy as np

from ishara.drawing.signer import spell_frames

WORDS = ("BAG", "WAY", "LIFT")


def main(folder: Path) -> None:
    for word in WORDS:
        names = []
        for frame in spell_frames(word):
            names.append(f"{hashlib.sha256(frame.bgr.tobytes()).hexdigest()}.npy")
            np.save(folder / names[-1], frame.bgr)
        (folder / f"{word}.visit").write_text("\n".join(names))
    noise = np.random.default_rng(0)
    np.save(folder / "empty.npy", frame.bgr + noise.integers(0, 5, (2, *frame.bgr.shape), np.uint8))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
