"""128x64 OLEDs on I2C: the SSD1306 and the SH1106."""

import time
from collections.abc import Sequence

import luma.oled.device
from luma.core.interface.serial import i2c
from PIL import Image, ImageChops

from ishara.outputs.displays import Area
from ishara.outputs.displays.luma_bus import LumaBus
from ishara.settings.display import DisplaySettings

# Against burn-in, the picture wanders within the layout's margins, and dims while nobody is there.
SHIFTS_PX = ((0, 0), (1, 1), (2, 0), (1, -1), (0, 1), (-1, -1), (-2, 0), (-1, 1), (0, -1))
SHIFT_EVERY_S = 60.0
DIM_AFTER_S = 60.0
SET_CONTRAST, BRIGHT, DIM = 0x81, 0xCF, 0x10


class Oled:
    monochrome = True

    def __init__(self, settings: DisplaySettings) -> None:
        self.fix = (
            f"check its four wires, that I2C is on, and that 'i2cdetect -y {settings.i2c_port}' "
            f"shows {settings.i2c_address:02x}"
        )
        self._settings = settings
        self._bus = LumaBus(getattr(luma.oled.device, settings.kind))
        self._shift_px = SHIFTS_PX[0]
        self._used_s = time.monotonic()

    def connect(self) -> tuple[int, int]:
        self._bus.serial = i2c(port=self._settings.i2c_port, address=self._settings.i2c_address)
        self._bus.set_up()
        return self._bus.device.size

    def show(self, picture: Image.Image, changed: Sequence[Area]) -> None:
        shifted = ImageChops.offset(picture, *self._shift_px)
        self._bus.device.display(shifted.convert("1", dither=Image.Dither.NONE))

    def refresh(self, picture: Image.Image, resting: bool) -> None:
        now_s = time.monotonic()
        if resting:
            self._shift_px = SHIFTS_PX[int(now_s / SHIFT_EVERY_S) % len(SHIFTS_PX)]
        else:
            self._used_s = now_s
        self._bus.set_up()
        self._bus.command(SET_CONTRAST, DIM if now_s - self._used_s > DIM_AFTER_S else BRIGHT)
        self.show(picture, ())

    def disconnect(self) -> None:
        self._bus.cleanup()
