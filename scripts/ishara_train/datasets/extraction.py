"""Photos and videos through the device's tracker: in parallel, and once for each file."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import joblib

from ishara import vision
from ishara.core.errors import IsharaError
from ishara.core.observation import Needs, Observation
from ishara.inputs.cameras.files import read_photo, read_video
from ishara_train.console import progress
from ishara_train.datasets.cache import decode, encode, file_key, open_cache
from ishara_train.sample import mirror_frame

Found = tuple[Observation, ...] | IsharaError

# Everything that any architecture may want, so that one extraction serves them all.
PHOTO_NEEDS = Needs(hands=2, pooled=True)
VARIANTS = 3  # further passes of the tracker over each photo that is trained on
# Starting a worker costs about as much as this many photos.
PHOTOS_PER_WORKER = 40


def core_count() -> int:
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) else joblib.cpu_count()


def observe_photos(
    paths: Sequence[Path], needs: Needs, variants: int = 0, mirrored: bool = False
) -> list[Found]:
    """For each photo its observation and then its variants, or why it cannot be read."""
    workers = 1 + len(paths) // PHOTOS_PER_WORKER
    work = partial(_observe_photo, variants=variants, mirrored=mirrored)
    # An entry with variants begins with the plain observation, so it serves for scoring too.
    hows = [("photo", mirrored, count) for count in ([variants] if variants else [0, VARIANTS])]
    found = _extract(paths, work, hows, workers, "Finding hands in photos", needs.pooled)
    return [each if isinstance(each, IsharaError) else each[: 1 + variants] for each in found]


def track_videos(paths: Sequence[Path], needs: Needs, mirrored: bool = False) -> list[Found]:
    """For each video every frame's observation, or why it cannot be read."""
    needs = replace(needs, picture=False)
    work = partial(_track_video, needs=needs, mirrored=mirrored)
    return _extract(
        paths, work, [("video", mirrored, needs)], len(paths), "Tracking hands in videos", needs.pooled
    )


def _extract(
    paths: Sequence[Path],
    work: Callable[[Path], list[Observation]],
    hows: Sequence[object],
    workers: int,
    doing: str,
    keep_pooled: bool,
) -> list[Found]:
    """New entries are filed under the first of `hows`; an entry under any of them will do."""
    failed: dict[Path, IsharaError] = {}
    with open_cache() as stored:
        keys = {}
        for path in paths:
            choices = [file_key(path, vision.TRACKER_VERSION, how) for how in hows]
            keys[path] = next((key for key in choices if key in stored), choices[0])
        missing = [path for path, key in keys.items() if key not in stored]
        if missing:
            from ishara.vision.nets.store import ensure_networks

            ensure_networks()
            parallel = joblib.Parallel(min(core_count(), workers, len(missing)), return_as="generator")
            results = parallel(joblib.delayed(_attempt)(work, path.resolve()) for path in missing)
            for result, path in zip(progress(results, len(missing), doing), missing, strict=True):
                if isinstance(result, IsharaError):
                    failed[path] = result
                else:
                    stored[keys[path]] = result
        return [failed.get(path) or _load(stored[keys[path]], keep_pooled) for path in paths]


def _load(stored: bytes, keep_pooled: bool) -> tuple[Observation, ...]:
    observations = decode(stored)
    if keep_pooled:
        return observations
    return tuple(
        replace(each, hands=tuple(replace(hand, pooled=None) for hand in each.hands)) for each in observations
    )


def _attempt(work: Callable[[Path], list[Observation]], path: Path) -> bytes | IsharaError:
    try:
        return encode([replace(observation, bgr=None) for observation in work(path)])
    except IsharaError as error:
        return error


@cache
def _photo_reader() -> Any:
    from ishara.vision.photo import PhotoReader

    return PhotoReader()


def _observe_photo(path: Path, variants: int, mirrored: bool) -> list[Observation]:
    frame = mirror_frame(read_photo(path)) if mirrored else read_photo(path)
    observation = _photo_reader().observe(frame, PHOTO_NEEDS)
    if not (variants and observation.hands):
        return [observation]
    return [observation, *_photo_reader().variants(frame, observation, PHOTO_NEEDS, variants)]


def _track_video(path: Path, needs: Needs, mirrored: bool) -> list[Observation]:
    from ishara.vision.tracking.tracker import Tracker

    tracker = Tracker()
    return [tracker.track(mirror_frame(frame) if mirrored else frame, needs) for frame in read_video(path)]
