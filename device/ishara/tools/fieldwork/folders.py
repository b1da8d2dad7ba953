"""Folders for what is taken out of a log."""

import os
from contextlib import suppress
from pathlib import Path

from ishara.core.errors import IsharaError


def make_private_folder(folder: Path) -> None:
    """A new folder is closed to other users, like the log, but under sudo open to the one who asked."""
    if folder.is_dir():
        return
    try:
        folder.mkdir(mode=0o700, parents=True)
    except OSError as error:
        raise IsharaError(f"Cannot make the folder {folder} ({error.strerror}): name another.") from error
    if owner := os.environ.get("SUDO_UID"):
        with suppress(PermissionError):  # a FAT stick knows no owners
            os.chown(folder, int(owner), -1)
