"""A recording on disk: one signer's takes as JSON lines, only ever appended to."""

import os
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from ishara.core.errors import IsharaError
from ishara.core.observation import Face, Floats, Hand, Observation

FORMAT = 1
SUFFIX = ".takes"

Pixel = Annotated[int, Meta(gt=0)]
HandPoints = Annotated[list[tuple[float, float, float]], Meta(min_length=21, max_length=21)]
FacePoints = Annotated[list[tuple[float, float]], Meta(min_length=4, max_length=4)]


class Line(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    pass


class Sitting(Line, frozen=True, tag="sitting"):
    """Begins each run of `ishara record`, so that the next can take up the same plan."""

    format: int
    signer: str = ""
    signs: tuple[str, ...] = ()
    moving: bool = False
    takes_a_sign: int = 0


class StoredFrame(msgspec.Struct, frozen=True, omit_defaults=True):
    time_s: float
    hands: dict[int, HandPoints] = {}  # by identity
    face: FacePoints | None = None


class Take(Line, frozen=True, tag="take"):
    id: str
    signer: str
    label: str
    moving: bool
    width_px: Pixel
    height_px: Pixel
    frames: Annotated[tuple[StoredFrame, ...], Meta(min_length=1)]

    def observations(self) -> tuple[Observation, ...]:
        return tuple(
            Observation(
                frame.time_s,
                self.width_px,
                self.height_px,
                tuple(
                    Hand(identity, np.array(points, np.float32)) for identity, points in frame.hands.items()
                ),
                Face(np.array(frame.face, np.float32)) if frame.face else None,
            )
            for frame in self.frames
        )


class Discard(Line, frozen=True, tag="discard"):
    id: str


def _rounded(points: Floats) -> list:
    return points.astype(float).round(4).tolist()


def make_take(signer: str, label: str, moving: bool, observations: list[Observation]) -> Take:
    first = observations[0]
    frames = tuple(
        StoredFrame(
            round(each.time_s - first.time_s, 3),
            {int(hand.identity): _rounded(hand.points) for hand in each.hands},
            _rounded(each.face.points) if each.face else None,
        )
        for each in observations
    )
    return Take(
        id=secrets.token_hex(8),
        signer=signer,
        label=label,
        moving=moving,
        width_px=first.width_px,
        height_px=first.height_px,
        frames=frames,
    )


@dataclass
class Recording:
    sitting: Sitting | None = None  # the latest
    takes: dict[int, Take] = field(default_factory=dict)  # by line, without those discarded
    discarded: set[str] = field(default_factory=set)
    damaged_lines: list[int] = field(default_factory=list)


_decode = msgspec.json.Decoder(Sitting | Take | Discard).decode


def read_recording(path: Path) -> Recording:
    recording = Recording()
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, text in enumerate(file, 1):
            try:
                line = _decode(text) if text.strip() else None
            except msgspec.DecodeError:
                recording.damaged_lines.append(number)
                continue
            if isinstance(line, Sitting):
                if line.format > FORMAT:
                    raise IsharaError(f"{path} has format {line.format}: upgrade Ishara to read it.")
                recording.sitting = line
            elif isinstance(line, Take):
                recording.takes[number] = line
            elif isinstance(line, Discard):
                recording.discarded.add(line.id)
    recording.takes = {at: take for at, take in recording.takes.items() if take.id not in recording.discarded}
    return recording


def recording_path(folder: Path, signer: str) -> Path:
    """A name that every file system takes. Two signers may share one, since each take names its own."""
    return folder / (re.sub(r'[\x00-\x20/\\:*?"<>|.]+', "-", signer.casefold()) + SUFFIX)


def append(path: Path, *lines: Line) -> None:
    """On the card before it returns. A line torn by a power cut does not spoil the next."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            mend = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(mend + msgspec.json.Encoder().encode_lines(lines))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise IsharaError(
            f"Cannot write {path} ({error.strerror}): free some space or choose another folder."
        ) from error
