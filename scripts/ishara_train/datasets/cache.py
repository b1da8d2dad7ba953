"""What the tracker found in each file, kept on disk and shared by every process of this user."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import platformdirs

from ishara.core.errors import IsharaError
from ishara.core.observation import Observation

FORMAT = 1
LANDMARK_VALUES = 63


def cache_folder() -> Path:
    folder = platformdirs.user_cache_path("ishara-train")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def file_key(path: Path, *how: object) -> str:
    """Changes when the file does, or how it is read."""
    status = path.stat()
    return hashlib.sha256(
        repr((str(path.resolve()), status.st_size, status.st_mtime_ns, how)).encode()
    ).hexdigest()[:32]


def _pack_array(array: np.ndarray) -> tuple[str, tuple[int, ...], bytes]:
    # Pooled features have only 256 levels, so half precision loses nothing that counts.
    stored = array.astype("<f2" if array.size > LANDMARK_VALUES else "<f4")
    return stored.dtype.str, stored.shape, stored.tobytes()


def _encode_value(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else _pack_array(value)


def _unpack_array(_: type, packed: Any) -> np.ndarray:
    dtype, shape, values = packed
    return np.frombuffer(values, dtype).astype(np.float32).reshape(shape)


_decoder = msgspec.msgpack.Decoder(tuple[Observation, ...], dec_hook=_unpack_array)


def encode(observations: Sequence[Observation]) -> bytes:
    return msgspec.msgpack.encode(observations, enc_hook=_encode_value)


def decode(stored: bytes) -> tuple[Observation, ...]:
    return _decoder.decode(stored)


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def __contains__(self, key: str) -> bool:
        return self._database.execute("SELECT 1 FROM found WHERE key = ?", (key,)).fetchone() is not None

    def __getitem__(self, key: str) -> bytes:
        return self._database.execute("SELECT observations FROM found WHERE key = ?", (key,)).fetchone()[0]

    def __setitem__(self, key: str, stored: bytes) -> None:
        self._database.execute("INSERT OR REPLACE INTO found VALUES (?, ?)", (key, stored))


@contextmanager
def open_cache() -> Iterator[Cache]:
    path = cache_folder() / f"landmarks-{FORMAT}.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=120, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("CREATE TABLE IF NOT EXISTS found (key TEXT PRIMARY KEY, observations BLOB)")
            yield Cache(database)
    except sqlite3.Error as error:
        raise IsharaError(f"Cannot use the landmark cache ({error}): delete {path} and run again.") from error
