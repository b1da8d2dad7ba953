"""HDMI, or any other Linux framebuffer. luma's own driver ignores the stride and is slow."""

import fcntl
import os
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from ishara.core.errors import IsharaError
from ishara.outputs.displays import Area

GET_VARIABLE_INFO, GET_FIXED_INFO = 0x4600, 0x4602  # from linux/fb.h, as are the two layouts
VARIABLE_INFO, FIXED_INFO = struct.Struct("9I"), struct.Struct("16sL4I3HI")
INFO_BYTES = 160
CONNECTORS = Path("/sys/class/drm")
STRIP_ROWS = 64  # converted at a time, to keep memory flat
# By bits a pixel and the position of red.
RAW_MODES = {(32, 16): "BGRX", (32, 0): "RGBX", (24, 16): "BGR", (24, 0): "RGB", (16, 11): "RGBX"}


class Geometry(NamedTuple):
    size: tuple[int, int]
    start: int
    stride: int
    bytes_a_pixel: int
    raw_mode: str


class Framebuffer:
    monochrome = False
    fix = "check the cable, and add video=HDMI-A-1:1920x1080@60D to cmdline.txt"

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: int | None = None
        self._geometry = Geometry((0, 0), 0, 0, 0, "")

    def connect(self) -> tuple[int, int]:
        self._file = os.open(self._path, os.O_RDWR)
        self._geometry = self._measure(self._file)
        return self._geometry.size

    def _measure(self, file: int) -> Geometry:
        states = {path.read_text().strip() for path in CONNECTORS.glob("card*-*/status")}
        if "disconnected" in states and "connected" not in states:
            raise OSError("no monitor is connected")
        variable = VARIABLE_INFO.unpack_from(fcntl.ioctl(file, GET_VARIABLE_INFO, bytes(INFO_BYTES)))
        width, height, _, _, left, top, bits, _, red_bit = variable
        stride = FIXED_INFO.unpack_from(fcntl.ioctl(file, GET_FIXED_INFO, bytes(INFO_BYTES)))[-1]
        if (bits, red_bit) not in RAW_MODES:
            raise IsharaError(f"{self._path} has {bits}-bit pixels of an unknown kind: set 16 or 32 bits.")
        start = top * stride + left * bits // 8
        return Geometry((width, height), start, stride, bits // 8, RAW_MODES[bits, red_bit])

    def show(self, picture: Image.Image, changed: Sequence[Area]) -> None:
        for left, top, right, bottom in changed:
            for row in range(top, bottom, STRIP_ROWS):
                self._write(picture.crop((left, row, right, min(row + STRIP_ROWS, bottom))), left, row)

    def _write(self, strip: Image.Image, left: int, top: int) -> None:
        assert self._file is not None
        geometry = self._geometry
        rows: np.ndarray = np.frombuffer(strip.tobytes("raw", geometry.raw_mode), np.uint8)
        if geometry.bytes_a_pixel == 2:
            rows = cv2.cvtColor(rows.reshape(strip.height, strip.width, 4), cv2.COLOR_RGBA2BGR565)
        whole_rows = strip.width * geometry.bytes_a_pixel == geometry.stride
        offset = geometry.start + top * geometry.stride + left * geometry.bytes_a_pixel
        for number, row in enumerate(rows.reshape(1 if whole_rows else strip.height, -1)):
            os.pwrite(self._file, row.data, offset + number * geometry.stride)

    def refresh(self, picture: Image.Image, resting: bool) -> None:
        """Paints over anything that the text console has written."""
        if self._file is not None and self._measure(self._file) != self._geometry:
            raise OSError("its mode changed")
        self.show(picture, [(0, 0, *picture.size)])

    def disconnect(self) -> None:
        if self._file is None:
            return
        try:
            width, height = self._geometry.size
            for row in range(0, height, STRIP_ROWS):
                self._write(Image.new("RGB", (width, min(STRIP_ROWS, height - row))), 0, row)
        finally:
            os.close(self._file)
            self._file = None
