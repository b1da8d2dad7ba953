"""What a picture can be shown on: one thin driver a file."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ishara.settings.display import DisplaySettings

if TYPE_CHECKING:
    from PIL.Image import Image

Area = tuple[int, int, int, int]  # left, top, right, bottom


class Display(Protocol):
    """One thread drives a display. Any call may hang, or raise IsharaError or OSError."""

    monochrome: bool
    fix: str  # what to check when it fails

    def connect(self) -> tuple[int, int]:
        """Reaches the hardware, again after each failure, and gives its width and height."""

    def show(self, picture: "Image", changed: Sequence[Area]) -> None: ...

    def refresh(self, picture: "Image", resting: bool) -> None:
        """Called every few seconds, to notice a loss and to mend one that could not be noticed."""

    def disconnect(self) -> None:
        """Goes dark if it can, and lets go of the hardware."""


def make_display(settings: DisplaySettings) -> Display | None:
    """Touches no hardware, and imports only the driver that is asked for."""
    match settings.kind:
        case "ssd1306" | "sh1106":
            from ishara.outputs.displays.oled import Oled

            return Oled(settings)
        case "st7789":
            from ishara.outputs.displays.st7789 import St7789

            return St7789(settings)
        case "hdmi":
            from ishara.outputs.displays.framebuffer import Framebuffer

            return Framebuffer(Path(settings.framebuffer))
        case "pictures":
            from ishara.outputs.displays.pictures import Pictures

            return Pictures(Path(settings.folder), (settings.width_px, settings.height_px))
        case "terminal" | "auto" if settings.kind == "terminal" or sys.stderr.isatty():
            from ishara.outputs.displays.terminal import Terminal

            return Terminal(sys.stderr)
    return None
