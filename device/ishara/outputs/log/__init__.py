"""The log on the SD card: JSON Lines files that outlast power cuts, clock jumps and a full card."""

import os
from pathlib import Path

from ishara.outputs import Post
from ishara.outputs.log.writer import Log
from ishara.settings import Settings


def log_folder(settings: Settings) -> Path | None:
    folder = settings.log.folder or os.environ.get("LOGS_DIRECTORY")
    return Path(folder).expanduser() if folder else None


def open_log(settings: Settings, post: Post, terminal_id: str = "") -> Log | None:
    """The log, or None where no folder is set. A folder that cannot be written is posted as a fault."""
    folder = log_folder(settings)
    return Log(folder, settings, post, terminal_id) if folder else None
