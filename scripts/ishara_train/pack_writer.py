"""Putting a pack on disk whole or not at all, and never over something else."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import msgspec

from ishara.core.errors import IsharaError
from ishara.packs.manifest import Manifest
from ishara.packs.pack import MANIFEST_FILE, load_pack

CARD_FILE, REPORT_FILE = "CARD.md", "report.html"


def check_destination(folder: Path) -> None:
    """Called before any training, so that no work is lost to a path that cannot be used."""
    target = folder.resolve()
    if target.exists() and not target.is_dir():
        raise IsharaError(f"{folder} is a file: give --out a new folder's name.")
    if Path.cwd().resolve().is_relative_to(target):
        raise IsharaError(f"A pack cannot replace the folder you are in ({folder}): give --out a new name.")
    if target.exists() and any(target.iterdir()) and not _is_pack(target):
        raise IsharaError(f"{folder} holds files but is no pack, so it is left alone: give --out a new name.")
    parent = next(path for path in target.parents if path.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK | os.X_OK):
        raise IsharaError(f"Cannot write in {parent}: give --out another place.")


def _is_pack(folder: Path) -> bool:
    return (folder / MANIFEST_FILE).is_file() and any(folder.glob("*.tflite"))


def _own_files(folder: Path) -> set[str]:
    own = {MANIFEST_FILE, CARD_FILE, REPORT_FILE}
    try:
        old = msgspec.toml.decode((folder / MANIFEST_FILE).read_bytes(), type=Manifest)
    except (OSError, ValueError, msgspec.DecodeError):
        return own
    return own | {*old.device_files, *old.trainer_files}


def _without_nones(value: object) -> object:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_nones(each) for key, each in value.items() if each is not None}
    return [_without_nones(each) for each in value] if isinstance(value, list | tuple) else value


def encode_manifest(manifest: Manifest) -> bytes:
    text = msgspec.toml.encode(_without_nones(msgspec.to_builtins(manifest)))
    # Each array on one line: as it comes, a pose alone takes a hundred.
    text = re.sub(rb"(?<=\[)\n +|,\n *(?=\])", b"", text)
    return re.sub(rb",\n +", b", ", text)


def write_pack(folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """Replaces an earlier pack there. Whatever else its folder held stays in it."""
    check_destination(folder)
    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{target.name}-", dir=target.parent))
    new, old = scratch / "new", scratch / "old"
    try:
        if target.exists():
            replaced = _own_files(target) | files.keys()
            shutil.copytree(
                target, new, symlinks=True, ignore=lambda at, _: replaced if Path(at) == target else ()
            )
        new.mkdir(exist_ok=True)
        for name, content in {**files, MANIFEST_FILE: encode_manifest(manifest)}.items():
            with (new / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        load_pack(new)
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(scratch, ignore_errors=True)
