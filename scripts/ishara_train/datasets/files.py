"""Finding the files of a data set, in folders and zip archives."""

import re
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from ishara.core.errors import IsharaError
from ishara_train.console import progress
from ishara_train.datasets.cache import cache_folder, file_key

STRAY_NAMES = frozenset({"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r"})
# Folders that divide a data set, and are no person.
PART_NAME = re.compile(
    r"(.*[-_ ])?(?:(train|test)(ing)?|val|valid|validation|dev|eval)([-_ ]?(set|data))?", re.I
)
MAX_ARCHIVE_FILES = 2_000_000
MAX_ARCHIVE_BYTES = 200 * 10**9
MAX_ARCHIVE_DEPTH = 2  # repositories such as Mendeley Data wrap the authors' zip in one of their own


@dataclass(frozen=True, slots=True)
class Entry:
    path: Path
    folders: tuple[str, ...] = ()  # between the path that the user named and this file

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts 2 before 10."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def find_files(path: Path) -> list[Entry]:
    if not path.exists():
        raise IsharaError(f"Cannot read {path}: no such file or folder; check the path.")
    if path.is_dir():
        return list(_walk(path, (), frozenset(), 0))
    if path.suffix.lower() == ".zip":
        entries = list(_walk(_unpack(path), (), frozenset(), 1))
        if all(entry.folders[:1] == (path.stem,) for entry in entries):  # a zipped folder is that folder
            return [Entry(entry.path, entry.folders[1:]) for entry in entries]
        return entries
    return [Entry(path)]


def _is_stray(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in STRAY_NAMES


def _walk(folder: Path, folders: tuple[str, ...], above: frozenset[Path], archives: int) -> Iterator[Entry]:
    if folder.resolve() in above:  # a link back to where we came from
        return
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir(), key=lambda path: (natural_order(path.name), path.name)):
        if _is_stray(path.name):
            continue
        if path.is_dir():
            yield from _walk(path, (*folders, unicodedata.normalize("NFC", path.name)), above, archives)
        elif path.suffix.lower() == ".zip" and archives < MAX_ARCHIVE_DEPTH:
            if not path.with_suffix("").is_dir():  # else it has been unpacked, and would count twice
                yield from _walk(_unpack(path), (*folders, path.stem), above, archives + 1)
        elif path.is_file():
            yield Entry(path, folders)


def _unpack(path: Path) -> Path:
    """Unpacks into the cache once. The folder keeps the archive's name, so that messages show it."""
    archives = cache_folder() / "archives"
    target = archives / file_key(path) / path.name
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory(dir=archives) as scratch:
            members = archive.infolist()
            _check_members(path, members, shutil.disk_usage(archives).free)
            unpacked = Path(scratch, "unpacked")
            unpacked.mkdir()
            for member in progress(members, len(members), f"Unpacking {path.name}"):
                member.filename = member.filename.replace("\\", "/")  # as some Windows tools write them
                archive.extract(member, unpacked)
            if not target.is_dir():
                unpacked.rename(target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise IsharaError(f"Cannot unpack {path} ({error}): download it again, or unpack it.") from error
    return target


def _check_members(path: Path, members: Sequence[zipfile.ZipInfo], free_bytes: int) -> None:
    size = sum(member.file_size for member in members)
    if len(members) > MAX_ARCHIVE_FILES or size > min(MAX_ARCHIVE_BYTES, free_bytes):
        raise IsharaError(
            f"{path} unpacks to {len(members):,} files and {size / 1e9:.1f} GB, too much for the cache: "
            "unpack it yourself and name the folder."
        )
    for member in members:
        inner = PureWindowsPath(member.filename)  # knows both kinds of slash, and drives
        if inner.anchor or ".." in inner.parts:
            raise IsharaError(f"{path} holds {member.filename!r}, which points outside it: do not use it.")


def signers_of(folder_paths: Sequence[tuple[str, ...]]) -> list[str | None]:
    """Who each path of folders stands for: the outermost folder that tells the paths apart.

    The outermost, so that one person's sittings are never taken for different people.
    """
    parts = {
        name: match for path in set(folder_paths) for name in path if (match := PART_NAME.fullmatch(name))
    }
    if not any(
        match[2] for match in parts.values()
    ):  # with no train or test beside them, Val and Dev are people
        parts = {}
    people = {path: tuple(name for name in path if name not in parts) for path in set(folder_paths)}
    named = [names for names in people.values() if names]
    level = 0
    while named and all(len(names) > level + 1 and names[level] == named[0][level] for names in named):
        level += 1
    return [people[path][level] if people[path] else None for path in folder_paths]


def labels_and_signers(root: Path, folder_paths: Sequence[tuple[str, ...]]) -> list[tuple[str, str | None]]:
    """Reads `label` or `signer/label`. With no folder between, `root` is itself the label's folder."""
    own_name = (root if root.is_dir() else root.parent).resolve().name
    signers = signers_of([path[:-1] for path in folder_paths])
    return [(path[-1] if path else own_name, who) for path, who in zip(folder_paths, signers, strict=True)]
