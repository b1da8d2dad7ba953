"""Where the prepared hand and face networks are kept."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import msgspec
import platformdirs

from ishara.core.errors import IsharaError

NETWORKS_VERSION = 1  # raise it when `prepare` makes other files
INDEX_FILE = "networks.json"


class Index(msgspec.Struct, frozen=True):
    chosen: dict[str, str]  # each net's file: int8, unless float is faster on this machine
    sha256: dict[str, str]


def networks_folder(root: Path | None = None) -> Path:
    root = root or Path(os.environ.get("ISHARA_NETWORKS") or platformdirs.user_cache_path("ishara"))
    return root / f"networks-{NETWORKS_VERSION}"


def read_network(name: str, folder: Path | None = None) -> bytes:
    """The file chosen for a net, such as "landmarks", or one by its own name."""
    folder = folder or networks_folder()
    try:
        index = msgspec.json.decode((folder / INDEX_FILE).read_bytes(), type=Index)
        file = index.chosen.get(name, name)
        model = (folder / file).read_bytes()
        if hashlib.sha256(model).hexdigest() != index.sha256.get(file):
            raise ValueError(f"{file} does not match its checksum")
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise IsharaError(
            f"The hand networks are missing or damaged ({error}): run 'ishara setup'."
        ) from error
    return model


def ensure_networks() -> None:
    """Runs `ishara setup` on first use, in a process of its own so that its memory is given back."""
    if (networks_folder() / INDEX_FILE).exists():
        return
    print("First use: fetching and preparing the hand networks (36 MB, once).", file=sys.stderr)
    setup = subprocess.run(
        [sys.executable, "-m", "ishara", "setup"], capture_output=True, text=True, check=False
    )
    if setup.returncode:
        last_line = setup.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
        raise IsharaError(last_line or "Preparing the hand networks was interrupted: run 'ishara setup'.")
