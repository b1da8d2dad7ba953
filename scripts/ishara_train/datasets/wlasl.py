"""WLASL (Li et al. 2020) as its own scripts leave it: `WLASL_v0.3.json`, and `videos/<video id>.mp4`.

Those scripts have already cut each video to its sign, so the index's frame numbers are not used.
"""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from ishara.core.errors import IsharaError
from ishara.inputs.cameras.files import VIDEO_SUFFIXES
from ishara.packs.terms import Terms
from ishara_train.datasets.dataset import Dataset
from ishara_train.datasets.files import Entry, find_files
from ishara_train.datasets.media import Labelled, extract_samples

INDEX_NAME = re.compile(r"wlasl.*\.json", re.I)
SUBSET_NAME = re.compile(r"nslt_\d+\.json", re.I)  # WLASL100 and its like, as a table by video id
CREDIT = "WLASL: Li, Rodriguez, Yu and Li (2020), under the C-UDA"
TERMS = Terms(
    text="Not for commercial use: WLASL is for academic and computational use only", noncommercial=True
)


class Instance(msgspec.Struct):
    video_id: str
    signer_id: int | None = None


class Gloss(msgspec.Struct):
    gloss: str
    instances: list[Instance]


def find_wlasl(root: Path, entries: Sequence[Entry]) -> list[Entry]:
    """The files that belong to a WLASL download: all that lie with or under its index."""
    if root.is_file() and root.suffix.lower() == ".json":
        return list(entries) if SUBSET_NAME.fullmatch(root.name) or _lists_glosses(root) else []
    homes = {entry.path.parent for entry in entries if INDEX_NAME.fullmatch(entry.path.name)}
    return [entry for entry in entries if homes and not homes.isdisjoint(entry.path.parents)]


def _lists_glosses(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"instances"' in file.read(4096)


def read_wlasl(root: Path, entries: Sequence[Entry], data: Dataset) -> None:
    """`root` is the download's folder, its index, or one of its subsets beside the index."""
    named = root.suffix.lower() == ".json"
    subset = named and SUBSET_NAME.fullmatch(root.name)
    if named:
        entries = find_files(root.parent)
    indexes = [entry.path for entry in entries if INDEX_NAME.fullmatch(entry.path.name)]
    if subset and not indexes:
        raise IsharaError(f"{root} names no words or signers: put WLASL_v0.3.json beside it.")
    index = root if named and not subset else indexes[-1]
    wanted = _decode(root, dict[str, msgspec.Raw]) if subset else None
    listed = [
        (gloss.gloss, instance)
        for gloss in _decode(index, list[Gloss])
        for instance in gloss.instances
        if wanted is None or instance.video_id in wanted
    ]
    # The raw downloads carry the same names as the finished videos, which therefore come last.
    videos = {
        entry.path.stem: entry.path
        for entry in sorted(entries, key=lambda entry: entry.path.parent.name.lower() == "videos")
        if entry.suffix in VIDEO_SUFFIXES
    }
    files = [
        Labelled(videos[each.video_id], gloss, None if each.signer_id is None else f"wlasl-{each.signer_id}")
        for gloss, each in listed
        if each.video_id in videos
    ]
    if not files:
        raise IsharaError(
            f"Found none of the videos that {index} lists: run WLASL's video_downloader.py and "
            f"preprocess.py, so that they lie in {index.parent / 'videos'}."
        )
    if len(files) < len(listed):  # many of its links are dead, so this is usual
        data.notes.append(
            f"{len(listed) - len(files):,} of the {len(listed):,} videos in {index} are missing."
        )
    data.samples += extract_samples(files, data).values()
    data.credit.append(CREDIT)
    data.terms.append(TERMS)


def _decode(path: Path, layout: type) -> list | dict:
    try:
        return msgspec.json.decode(path.read_bytes().removeprefix(codecs.BOM_UTF8), type=layout)
    except msgspec.DecodeError as error:
        raise IsharaError(f"Cannot read {path} as WLASL's ({error}): download it again.") from error
