"""From a camera's name in the settings to its driver."""

import sys
from pathlib import Path

from ishara.inputs.cameras import picamera, usb
from ishara.inputs.cameras.driver import Camera, CameraError
from ishara.settings.camera import CameraSettings


class CameraFinder:
    """Looks afresh at each call, since a camera may have come back under another number."""

    def __init__(self, settings: CameraSettings) -> None:
        self._settings = settings
        self._source = settings.source if settings.source.startswith("/") else settings.source.lower()
        if self._source.startswith(("auto", "picamera")):
            picamera.load_library()  # takes seconds from a cold card, which must not count as a hung camera
        if self._source.isdecimal() and sys.platform == "linux":
            self._source = f"/dev/video{int(self._source)}"

    def __call__(self) -> Camera:
        if self._source.startswith("/dev/"):
            self._source = str(usb.lasting_name(Path(self._source)))
            return usb.UsbCamera(Path(self._source), self._settings)
        kind, _, which = self._source.partition(":")
        if kind in ("auto", "picamera"):
            modules = picamera.list_cameras()[int(which or 0) :]
            if modules:
                return picamera.PiCamera(modules[0], self._settings)
            if kind == "picamera":
                raise CameraError(f"No camera module found: install python3-picamera2, or {picamera.RESEAT}.")
        if sys.platform != "linux":  # a laptop, where cameras have only numbers
            return usb.UsbCamera(int(kind) if kind.isdecimal() else 0, self._settings)
        for link in usb.list_cameras():
            if which in link.name.lower():
                return usb.UsbCamera(link, self._settings)
        if kind == "usb":
            raise CameraError(
                f"No camera '{self._source}' found: plug it in, or see the names in {usb.BY_ID}."
            )
        raise CameraError(
            "No camera found: plug in a USB camera, check the ribbon cable, or name a video with --source."
        )
