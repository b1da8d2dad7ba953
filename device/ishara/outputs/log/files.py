"""The log's files: their names, their order and their first line."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

FORMAT = 1
SUFFIX = ".jsonl"
BLOCK_BYTES = 4096

_NAME = re.compile(r"ishara-(\d{6,})-([0-9a-f]{12})\.jsonl")


class Header(msgspec.Struct, frozen=True, kw_only=True, tag_field="event", tag="log"):
    """A file's first line. `run` and `number` identify the file in any copy, under any name."""

    format: int
    number: int = 0  # counts up through reboots, whatever the clock does
    run: str = ""  # drawn afresh each time the log is opened
    boot: str = ""
    terminal: str = ""
    name: str = ""
    version: str = ""
    detail: str = ""


class LogFile(NamedTuple):
    number: int
    path: Path
    size_bytes: int  # on the card, where even an empty file costs a block


def file_name(header: Header) -> str:
    return f"ishara-{header.number:06d}-{header.run}{SUFFIX}"


def header_from_name(path: Path) -> Header | None:
    named = _NAME.fullmatch(path.name)
    return Header(format=FORMAT, number=int(named[1]), run=named[2]) if named else None


def list_files(folder: Path) -> list[LogFile]:
    """The log's own files, oldest first. Anything else in the folder is left alone."""
    files = []
    for path in folder.iterdir():
        if header := header_from_name(path):
            with suppress(FileNotFoundError):
                files.append(LogFile(header.number, path, max(path.stat().st_size, BLOCK_BYTES)))
    return sorted(files)


def sync_path(path: Path) -> None:
    """Puts a file, or a folder's list of names, on the card."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
