"""Copies a terminal's log to a stick, with a report that any computer can open."""

import filecmp
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from ishara.core.errors import IsharaError
from ishara.outputs.log.files import list_files, sync_path
from ishara.outputs.log.reader import LogReader
from ishara.tools.fieldwork.folders import make_private_folder
from ishara.tools.fieldwork.page import write_page
from ishara.tools.fieldwork.tally import summarise


@dataclass(frozen=True)
class Exported:
    folder: Path
    files: int
    copied: int  # the others were there already
    removed: int


def _is_copy(source: Path, copy: Path) -> bool:
    filecmp.clear_cache()
    return copy.is_file() and filecmp.cmp(source, copy, shallow=False)


def _copy(source: Path, copy: Path) -> None:
    """A stick pulled out halfway keeps the earlier copy."""
    partial = copy.with_suffix(".part")
    try:
        shutil.copyfile(source, partial)
        sync_path(partial)
        partial.replace(copy)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise IsharaError(
            f"Cannot copy {source.name} to {copy.parent} ({error.strerror}): "
            "use a writable stick with more room."
        ) from error


def export_logs(log_folder: Path, destination: Path, move: bool) -> Exported:
    """Each terminal gets a folder of its own, named by its id, so one stick can go round a whole site."""
    headers = LogReader([log_folder]).headers
    sources = [file.path for file in list_files(log_folder)] if log_folder.is_dir() else []
    if not sources:
        raise IsharaError(f"No log files in {log_folder}: give the terminal's log folder with --log-dir.")
    newest = max(headers, key=lambda header: header.number)
    folder = destination / "-".join(["ishara", *re.findall(r"\w+", f"{newest.name[:40]} {newest.terminal}")])
    if folder.resolve() == log_folder.resolve():
        raise IsharaError(f"{log_folder} is already the copy in {destination}: name another folder.")
    make_private_folder(destination)
    make_private_folder(folder)
    fresh = [source for source in sources if not _is_copy(source, folder / source.name)]
    for source in fresh:
        _copy(source, folder / source.name)
    sync_path(write_page(summarise(LogReader([folder])), folder))
    sync_path(folder)
    sync_path(destination)
    # The newest file stays: the daemon is writing to it, and numbers the next one from it.
    moved = [source for source in sources[:-1] if move and _is_copy(source, folder / source.name)]
    for source in moved:
        try:
            source.unlink()
        except OSError as error:
            raise IsharaError(f"Copied, but cannot remove {source} ({error.strerror}): use sudo.") from error
    return Exported(folder, len(sources), len(fresh), len(moved))
