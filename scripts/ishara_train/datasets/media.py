"""Folders of photos or videos, laid out as `label/` or `signer/label/`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ishara.core.errors import IsharaError
from ishara.core.observation import Needs
from ishara.inputs.cameras.files import is_photo
from ishara_train.console import counted
from ishara_train.datasets.dataset import Dataset
from ishara_train.datasets.extraction import observe_photos, track_videos
from ishara_train.datasets.files import PART_NAME, Entry, labels_and_signers
from ishara_train.sample import Sample


class Labelled(NamedTuple):
    path: Path
    label: str
    signer: str | None


def _outside_signs(entries: Sequence[Entry]) -> list[Entry]:
    """Such as a cover picture, a signer's portrait, or a few samples loose in a `test` folder."""
    paths = Counter(entry.folders for entry in entries)
    usual_depth = Counter(len(entry.folders) for entry in entries).most_common(1)[0][0]
    parents = {path[:depth] for path in paths for depth in range(len(path))}
    stray = {
        path
        for path in paths
        if len(path) < usual_depth and (path in parents or PART_NAME.fullmatch(path[-1]))
    } | ({()} & parents)
    return [entry for entry in entries if entry.folders in stray]


def label_media(root: Path, entries: Sequence[Entry], notes: list[str]) -> list[Labelled]:
    if outside := _outside_signs(entries):
        notes.append(
            f"Passed over {counted(len(outside), 'file')} in no sign's folder, such as {outside[0].path}."
        )
        passed_over = set(outside)
        entries = [entry for entry in entries if entry not in passed_over]
    if not any(entry.folders or any(map(str.isdigit, entry.path.stem)) for entry in entries):
        return [Labelled(entry.path, entry.path.stem, None) for entry in entries]  # hello.mp4, thanks.mp4
    names = labels_and_signers(root, [entry.folders for entry in entries])
    return [Labelled(entry.path, *name) for entry, name in zip(entries, names, strict=True)]


def extract_samples(files: Sequence[Labelled], data: Dataset) -> dict[Path, Sample]:
    """A file that cannot be read is named in the notes, and does not stop the others."""
    photos = [file.path for file in files if is_photo(file.path)]
    videos = [file.path for file in files if not is_photo(file.path)]
    found = dict(zip(photos, observe_photos(photos, data.needs, data.variants, data.mirrored), strict=True))
    video_needs = data.video_needs or Needs(hands=2, face=True, pooled=data.needs.pooled)
    found |= zip(videos, track_videos(videos, video_needs, data.mirrored), strict=True)
    samples = {}
    for path, label, signer in files:
        observations = found[path]
        if isinstance(observations, IsharaError):
            data.notes.append(f"Left out: {observations}")
        elif is_photo(path):
            first, variants = observations[:1], observations[1:]
            samples[path] = Sample(
                label, signer, str(path), first, variants=variants, photo=path, mirrored=data.mirrored
            )
        else:
            samples[path] = Sample(label, signer, str(path), observations, video=path, mirrored=data.mirrored)
    return samples


def read_media(root: Path, entries: Sequence[Entry], data: Dataset) -> None:
    data.samples += extract_samples(label_media(root, entries, data.notes), data).values()
