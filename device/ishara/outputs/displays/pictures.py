"""Saves each new screen as a PNG file."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from ishara.outputs.displays import Area
from ishara.outputs.numbered import NumberedFiles

OLED_SIZE = (128, 64)


class Pictures:
    fix = "check display.folder"

    def __init__(self, folder: Path, size: tuple[int, int]) -> None:
        self.monochrome = size == OLED_SIZE
        self._files, self._size = NumberedFiles(folder, "screen", ".png"), size

    def connect(self) -> tuple[int, int]:
        self._files.prepare()
        return self._size

    def show(self, picture: Image.Image, changed: Sequence[Area]) -> None:
        data = io.BytesIO()
        picture.save(data, "PNG", compress_level=1)
        self._files.add(data.getvalue())

    def refresh(self, picture: Image.Image, resting: bool) -> None:
        pass

    def disconnect(self) -> None:
        pass
