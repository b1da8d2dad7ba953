"""A folder of numbered files, for saved screens and saved speech."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ishara.core.errors import IsharaError

KEPT_FILES = 1000


class NumberedFiles:
    """Numbers go on from those already there. Only the newest files are kept, so a card cannot fill."""

    def __init__(self, folder: Path, stem: str, suffix: str) -> None:
        self.folder, self._stem, self._suffix = folder, stem, suffix
        self._last = 0

    def prepare(self) -> None:
        with self._explained():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # the files hold what people said
            tempfile.TemporaryFile(dir=self.folder).close()
            ends = (
                path.stem.rpartition("-")[2] for path in self.folder.glob(f"{self._stem}-*{self._suffix}")
            )
            self._last = max((int(end) for end in ends if end.isdecimal()), default=0)

    def add(self, data: bytes) -> Path:
        if not self._last:
            self.prepare()
        path = self._path(self._last + 1)
        with self._explained():
            partial = self.folder / f".{self._stem}.part"  # a reader never meets half a file
            partial.write_bytes(data)
            partial.replace(path)
            self._last += 1
            self._path(self._last - KEPT_FILES).unlink(missing_ok=True)
        return path

    def _path(self, number: int) -> Path:
        return self.folder / f"{self._stem}-{number:06d}{self._suffix}"

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise IsharaError(
                f"Cannot write to {self.folder} ({error.strerror}): choose another folder, or make room."
            ) from error
