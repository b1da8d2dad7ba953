"""Landmarks that others have extracted: `.npz` files, and MediaPipe Holistic's `MP_Data` trees."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.observation import Face, Floats, Hand, Observation
from ishara_train.datasets.dataset import Dataset
from ishara_train.datasets.files import Entry, labels_and_signers
from ishara_train.sample import Sample

FRAME_HEIGHT_PX = 480
USUAL_ASPECT = 4 / 3
USUAL_FRAMES_PER_S = 20.0  # of a webcam loop that runs MediaPipe
MAX_NPZ_BYTES = 8 * 10**9
HOLISTIC_SIZES = (1662, 258, 126)  # body, face and hands; body and hands; hands alone
HOLISTIC_FACE = [0, 2, 5, 9, 10]  # the body's nose, eyes and mouth corners


def clip_sample(
    label: str,
    signer: str | None,
    origin: str,
    hands: Floats,
    faces: Floats | None = None,
    aspect: float = np.nan,
    frames_per_s: float = np.nan,
) -> Sample:
    """`hands` is (frames, slots, 21, 3) and `faces` (frames, 5, 2): nose, eyes, mouth corners.

    What is absent is NaN or all zero.
    """
    aspect_known, timed = bool(0 < aspect < np.inf), bool(0 < frames_per_s < np.inf)
    width_px = round(FRAME_HEIGHT_PX * (aspect if aspect_known else USUAL_ASPECT))
    step_s = 1 / (frames_per_s if timed else USUAL_FRAMES_PER_S)
    seen: list[Face | None] = [None] * len(hands)
    if faces is not None:
        points = np.concatenate([faces[:, [1, 2, 0]], faces[:, 3:5].mean(axis=1, keepdims=True)], axis=1)
        seen = [Face(face) if there else None for face, there in zip(points, _present(faces), strict=True)]
    observations = tuple(
        Observation(
            frame * step_s,
            width_px,
            FRAME_HEIGHT_PX,
            tuple(Hand(slot, hands[frame, slot]) for slot, there in enumerate(slots) if there),
            seen[frame],
        )
        for frame, slots in enumerate(_present(hands))
    )
    has_depth = bool(np.nan_to_num(hands[..., 2]).any()) or not any(each.hands for each in observations)
    return Sample(label, signer, origin, observations, has_depth, aspect_known)


def _present(points: Floats) -> list:
    return np.logical_and(np.isfinite(points).all(axis=(-2, -1)), points.any(axis=(-2, -1))).tolist()


def read_npz(root: Path, entries: Sequence[Entry], data: Dataset) -> None:
    for entry in entries:
        try:
            data.samples += _npz_samples(entry.path, _load_npz(entry.path))
        except (ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            cause = "it holds pickled objects, which are never loaded" if "pickle" in str(error) else error
            raise IsharaError(
                f"Cannot read {entry.path} ({cause}): save plain arrays with np.savez."
            ) from error


def _load_npz(path: Path) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_NPZ_BYTES:
            raise IsharaError(f"{path} unpacks to over {MAX_NPZ_BYTES // 10**9} GB: split it.")
    with np.load(path, allow_pickle=False) as stored:
        return {name.lower(): stored[name] for name in stored.files}


def _npz_samples(path: Path, arrays: dict[str, np.ndarray]) -> list[Sample]:
    if missing := {"hands", "frames", "label"} - arrays.keys():
        raise ValueError(f"it lacks {', '.join(sorted(missing))}")
    hands, lengths = arrays["hands"].astype(np.float32), arrays["frames"].astype(int).ravel()
    if hands.ndim != 4 or hands.shape[2:] != (21, 3):
        raise ValueError(f"hands has the shape {hands.shape}, not (frames, 2, 21, 3)")
    if lengths.sum() != len(hands) or (lengths < 1).any():
        raise ValueError(f"frames must be positive and add up to the {len(hands)} rows of hands")
    faces = arrays["pose"].astype(np.float32) if "pose" in arrays else None
    if faces is not None and faces.shape != (len(hands), 7, 2):
        raise ValueError(f"pose has the shape {faces.shape}, not ({len(hands)}, 7, 2)")

    def by_clip(name: str, kind: type, default: object) -> list:
        values = np.asarray(arrays.get(name, default))
        if values.shape not in ((), lengths.shape):
            raise ValueError(f"{name} has {values.size} values for {len(lengths)} clips")
        return np.broadcast_to(values.astype(kind), lengths.shape).tolist()

    labels, signers = by_clip("label", str, ""), by_clip("signer", str, "")
    aspects, rates = by_clip("aspect", float, np.nan), by_clip("fps", float, np.nan)
    spans = [slice(end - length, end) for end, length in zip(lengths.cumsum(), lengths, strict=True)]
    return [
        clip_sample(
            labels[clip],
            signers[clip] or None,
            f"{path}, clip {clip}",
            hands[span],
            None if faces is None else faces[span, :5],
            aspects[clip],
            rates[clip],
        )
        for clip, span in enumerate(spans)
    ]


def read_holistic(root: Path, entries: Sequence[Entry], data: Dataset) -> None:
    """A clip is a folder with a file for each frame, or one file with a row for each."""
    frames: dict[tuple[Path, tuple[str, ...]], list[Floats]] = defaultdict(list)
    for entry in entries:
        values = _load_npy(entry.path)
        if values.ndim == 2:
            frames[entry.path, entry.folders] += list(values)
        elif len(entry.folders) >= 2:
            frames[entry.path.parent, entry.folders[:-1]].append(values)
        else:
            data.notes.append(f"Passed over {entry.path}: a frame belongs in <label>/<clip>/<frame>.npy.")
    names = labels_and_signers(root, [folders for _, folders in frames])
    for ((path, _), rows), (label, signer) in zip(frames.items(), names, strict=True):
        if len({len(row) for row in rows}) > 1:
            raise IsharaError(f"The frames in {path} differ in size: record that clip again, or remove it.")
        clip = np.stack(rows)
        faces = clip[:, :132].reshape(-1, 33, 4)[:, HOLISTIC_FACE, :2] if clip.shape[1] > 126 else None
        data.samples.append(
            clip_sample(label, signer, str(path), clip[:, -126:].reshape(-1, 2, 21, 3), faces)
        )


def _load_npy(path: Path) -> Floats:
    try:
        values = np.load(path, allow_pickle=False).astype(np.float32)
    except (ValueError, EOFError, AttributeError) as error:
        raise IsharaError(
            f"Cannot read {path}: it is damaged or holds a pickle, which is never loaded; remove it."
        ) from error
    if values.ndim not in (1, 2) or not values.size or values.shape[-1] not in HOLISTIC_SIZES:
        raise IsharaError(
            f"{path} has the shape {values.shape}: a Holistic frame has 1,662, 258 or 126 values; remove it."
        )
    # The face mesh is most of a frame, and unused.
    return np.delete(values, np.s_[132:-126], axis=-1)
