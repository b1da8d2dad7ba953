"""The `[camera]` table of the settings file."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from ishara.settings.section import Section

_CAMERA_NAME = re.compile(r"(?i:auto|\d+|picamera(:\d+)?|usb(:.+)?)|/dev/(video|v4l/).*")

Rate = Annotated[float, Meta(ge=1, le=120)]


def names_a_camera(source: str) -> bool:
    """Any other source is a video file."""
    return _CAMERA_NAME.fullmatch(source) is not None


class CameraSettings(Section, frozen=True, kw_only=True):
    source: Annotated[str, Meta(min_length=1)] = "auto"
    width_px: Annotated[int, Meta(ge=160, le=1920)] = 640
    height_px: Annotated[int, Meta(ge=120, le=1440)] = 480
    rotate_deg: Literal[0, 90, 180, 270] = 0  # clockwise, to make the picture upright
    mirror: bool = False
    frames_per_s: Rate = 30.0
    idle_frames_per_s: Rate = 10.0  # while no hand is in view
