"""The 128x64 screen at the top of a text terminal, with other output scrolling below it."""

import os
from collections.abc import Sequence
from typing import TextIO

import numpy as np
from PIL import Image

from ishara.core.errors import IsharaError
from ishara.outputs.displays import Area

WIDTH, HEIGHT = 128, 64
ROWS_BELOW = 4
# For each way to draw: the value of each pixel in a character cell, and the character for their sum.
BLOCKS = (np.array([[1], [2]]), np.array(list(" ▀▄█")))
BRAILLE = (np.array([[1, 8], [2, 16], [4, 32], [64, 128]]), np.array([chr(0x2800 + n) for n in range(256)]))
SAVE_CURSOR, RESTORE_CURSOR, WHITE_ON_BLACK, PLAIN = "\x1b7", "\x1b8", "\x1b[97;40m", "\x1b[0m"


class Terminal:
    monochrome = True
    fix = "check the terminal"

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._window: os.terminal_size | None = None

    def connect(self) -> tuple[int, int]:
        if not self._stream.isatty():  # under systemd, what people spell would reach the journal
            raise IsharaError("There is no terminal to draw on: set display.kind to another display.")
        return WIDTH, HEIGHT

    def show(self, picture: Image.Image, changed: Sequence[Area]) -> None:
        window = os.get_terminal_size(self._stream.fileno())
        roomy = window.columns >= WIDTH and window.lines >= HEIGHT // 2 + ROWS_BELOW
        values, characters = BLOCKS if roomy else BRAILLE
        cells = (np.asarray(picture) > 127).reshape(
            -1, len(values), WIDTH // values.shape[1], values.shape[1]
        )
        lines = ["".join(row) for row in characters[np.einsum("aibj,ij->ab", cells, values)]]
        text = ""
        if window != self._window:  # scroll what is there out of the way, then scroll only below the picture
            self._window = window
            text = f"{chr(10) * window.lines}\x1b[{len(lines) + 2}r\x1b[{len(lines) + 2}H"
        drawn = "".join(
            f"\x1b[{row}H{WHITE_ON_BLACK}{line[: window.columns or None]}{PLAIN}"
            for row, line in enumerate(lines, 1)
        )
        self._write(text + SAVE_CURSOR + drawn + RESTORE_CURSOR)

    def refresh(self, picture: Image.Image, resting: bool) -> None:
        self.show(picture, ())

    def disconnect(self) -> None:
        if self._window:
            self._window = None
            self._write(f"{SAVE_CURSOR}\x1b[r{RESTORE_CURSOR}")

    def _write(self, text: str) -> None:
        # Past the stream's own lock, which a paused terminal would keep from every other thread.
        os.write(self._stream.fileno(), text.encode())
