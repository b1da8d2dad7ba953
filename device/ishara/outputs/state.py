"""Small files that must outlast a restart: the console's token, and calls that staff have not answered."""

import os
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import platformdirs

from ishara.outputs.log.files import sync_path


def state_file(name: str) -> Path:
    folder = os.environ.get("STATE_DIRECTORY")
    return (Path(folder) if folder else platformdirs.user_state_path("ishara")) / name


def _sync(path: Path) -> None:
    with suppress(OSError):
        sync_path(path)
        sync_path(path.parent)


def store(path: Path, content: bytes) -> None:
    """Replaces the file whole, closed to other users, and does not wait for the card."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, partial = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
        Path(partial).replace(path)
    except OSError:
        Path(partial).unlink(missing_ok=True)
        raise
    threading.Thread(target=_sync, args=(path,), name="state", daemon=True).start()
