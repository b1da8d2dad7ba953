"""The `[display]` table of the settings file."""

from typing import Annotated, Literal

from msgspec import Meta

from ishara.settings.section import Section

DisplayKind = Literal["auto", "none", "terminal", "pictures", "ssd1306", "sh1106", "st7789", "hdmi"]
Gpio = Annotated[int, Meta(ge=2, le=27)]
Index = Annotated[int, Meta(ge=0)]

I2C_PINS = {1: {"SDA": 2, "SCL": 3}}
SPI_PINS = {0: {"MISO": 9, "MOSI": 10, "SCLK": 11}, 1: {"MISO": 19, "MOSI": 20, "SCLK": 21}}
SPI_SELECT_PINS = {(0, 0): 8, (0, 1): 7, (1, 0): 18, (1, 1): 17, (1, 2): 16}


class DisplaySettings(Section, frozen=True, kw_only=True):
    kind: DisplayKind = "auto"  # the terminal if there is one, else none
    # Of an ST7789 panel, or of saved pictures. The other kinds know their size.
    width_px: Annotated[int, Meta(ge=64, le=3840)] = 240
    height_px: Annotated[int, Meta(ge=64, le=3840)] = 240
    rotate_deg: Literal[0, 90, 180, 270] = 0  # clockwise
    max_redraws_per_s: Annotated[float, Meta(ge=1, le=60)] = 10.0
    folder: str = "screens"
    framebuffer: str = "/dev/fb0"
    i2c_port: Index = 1
    i2c_address: Annotated[int, Meta(ge=0x03, le=0x77)] = 0x3C
    spi_port: Index = 0
    spi_device: Index = 0
    spi_mode: Literal[0, 3] = 0  # 3 for a panel with no CS pin
    dc_pin: Gpio = 24
    reset_pin: Gpio = 25
    backlight_pin: Gpio | None = None  # left out where the backlight is wired to 3.3 V

    def pins(self) -> dict[str, int]:
        """The GPIO pins that this display takes, by the name that a clash is reported under."""
        if self.kind in ("ssd1306", "sh1106"):
            return {f"the display's I2C {name}": pin for name, pin in I2C_PINS.get(self.i2c_port, {}).items()}
        if self.kind != "st7789":
            return {}
        pins = {
            **{f"the display's SPI {name}": pin for name, pin in SPI_PINS.get(self.spi_port, {}).items()},
            "the display's SPI CS": SPI_SELECT_PINS.get((self.spi_port, self.spi_device)),
            "display.dc_pin": self.dc_pin,
            "display.reset_pin": self.reset_pin,
            "display.backlight_pin": self.backlight_pin,
        }
        return {name: pin for name, pin in pins.items() if pin is not None}
