"""Colour LCDs of up to 320x240 on SPI."""

from collections.abc import Sequence
from typing import Any

from luma.core.interface.serial import spi
from luma.lcd.device import st7789
from PIL import Image

from ishara.core.errors import IsharaError
from ishara.outputs.displays import Area
from ishara.outputs.displays.luma_bus import LumaBus
from ishara.settings.display import DisplaySettings

BUS_HZ = 32_000_000
RESET_HOLD_S, RESET_RELEASE_S = 0.01, 0.12


class St7789:
    monochrome = False
    fix = "check its wires, and that config.txt has dtparam=spi=on"

    def __init__(self, settings: DisplaySettings) -> None:
        self._settings = settings
        self._gpio: Any = None
        self._pins = [pin for pin in (settings.dc_pin, settings.reset_pin, settings.backlight_pin) if pin]
        # Left to itself, luma would drive GPIO18 as the backlight, and that is the amplifier's clock.
        self._bus = LumaBus(
            st7789, width=settings.width_px, height=settings.height_px, backlight=lambda _: None
        )

    def connect(self) -> tuple[int, int]:
        settings = self._settings
        try:
            import spidev
            from RPi import GPIO
        except ImportError as error:
            raise IsharaError(
                f"The display needs {error.name}: run 'sudo apt install python3-spidev python3-rpi-lgpio'."
            ) from error
        GPIO.setmode(GPIO.BCM)
        self._gpio = GPIO
        self._bus.serial = spi(
            spidev.SpiDev(),
            GPIO,
            port=settings.spi_port,
            device=settings.spi_device,
            bus_speed_hz=BUS_HZ,
            spi_mode=settings.spi_mode,
            gpio_DC=settings.dc_pin,
            gpio_RST=settings.reset_pin,
            reset_hold_time=RESET_HOLD_S,
            reset_release_time=RESET_RELEASE_S,
        )
        self._bus.set_up()
        if settings.backlight_pin:
            GPIO.setup(settings.backlight_pin, GPIO.OUT, initial=GPIO.HIGH)
        return self._bus.device.size

    def show(self, picture: Image.Image, changed: Sequence[Area]) -> None:
        for area in changed:
            self._bus.device.set_window(*area)
            self._bus.data(picture.crop(area).tobytes())

    def refresh(self, picture: Image.Image, resting: bool) -> None:
        """SPI gives no answer, so a panel that was unplugged is mended without anyone knowing."""
        self._bus.set_up()
        self.show(picture, [(0, 0, *picture.size)])

    def disconnect(self) -> None:
        gpio, self._gpio = self._gpio, None
        try:
            self._bus.cleanup()
        finally:
            if gpio:
                gpio.cleanup(self._pins)
