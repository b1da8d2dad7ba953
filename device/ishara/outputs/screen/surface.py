"""What panels paint on, and in which colours."""

from dataclasses import dataclass
from typing import Literal

from PIL import Image, ImageDraw

from ishara.outputs.displays import Area
from ishara.outputs.screen.content import Tone
from ishara.outputs.screen.text import Type, fit

Paint = Tone | Literal["ground", "card", "ink", "faint"]

# Every pairing that is used has a contrast of at least 7 to 1.
COLOURS: dict[Paint, tuple[int, int, int]] = {
    "ground": (8, 12, 20),
    "card": (26, 34, 50),
    "calm": (28, 66, 130),
    "ink": (255, 255, 255),
    "faint": (180, 192, 212),
    "good": (88, 226, 140),
    "notice": (255, 212, 48),
    "staff": (128, 204, 255),
    "alarm": (255, 146, 128),
}
DARK: tuple[Paint, ...] = ("ground", "card", "calm")
SMALLEST_PX = 9


@dataclass(frozen=True, slots=True)
class Style:
    type: Type
    rtl: bool

    @property
    def monochrome(self) -> bool:
        return self.type.crisp

    def colour(self, role: Paint) -> int | tuple[int, int, int]:
        return 255 * (role not in DARK) if self.monochrome else COLOURS[role]


def ink_on(fill: Paint) -> Paint:
    return "ink" if fill in DARK else "ground"


class Surface:
    """One panel's picture. Areas are given as for a left-to-right language, and mirrored for the others."""

    def __init__(self, size: tuple[int, int], style: Style) -> None:
        self.style = style
        self.width, self.height = size
        self.image = Image.new("L" if style.monochrome else "RGB", size, style.colour("ground"))

    @property
    def whole(self) -> Area:
        return 0, 0, self.width, self.height

    def placed(self, area: Area) -> Area:
        left, top, right, bottom = area
        return (self.width - right, top, self.width - left, bottom) if self.style.rtl else area

    def fill(self, area: Area, role: Paint, radius_px: int = 0) -> None:
        left, top, right, bottom = self.placed(area)
        if right > left and bottom > top:
            box, colour = (left, top, right - 1, bottom - 1), self.style.colour(role)
            ImageDraw.Draw(self.image).rounded_rectangle(box, radius_px, colour)

    def write(self, text: str, area: Area, role: Paint, largest_px: int) -> None:
        """Centres the text, and shrinks it as far as it must."""
        self.write_beside(0, text, area, role, largest_px)

    def write_beside(self, picture_px: int, text: str, area: Area, role: Paint, largest_px: int) -> Area:
        """Centres a picture and the text after it, and gives the picture's area."""
        left, top, right, bottom = area
        taken_px = picture_px + picture_px // 4
        size = (right - left - taken_px, bottom - top)
        block = fit(text, size, largest_px, max(largest_px // 3, SMALLEST_PX), self.style.type)
        spare_px = max(size[0] - block.width_px, 0) // 2
        written = (left + spare_px + taken_px, top, right - spare_px, bottom)
        block.draw(self.image, self.placed(written), self.style.colour(role), "centre")
        return left + spare_px, top, left + spare_px + picture_px, bottom

    def stamp(self, picture: Image.Image, area: Area, role: Paint | None = None) -> None:
        """Centres a picture with alpha in the area, or with a `role` a mask in that colour."""
        left, top, right, bottom = self.placed(area)
        corner = ((left + right - picture.width) // 2, (top + bottom - picture.height) // 2)
        self.image.paste(self.style.colour(role) if role else picture, corner, picture)


def inset(area: Area, x_px: int, y_px: int) -> Area:
    return area[0] + x_px, area[1] + y_px, area[2] - x_px, area[3] - y_px


def columns(area: Area, count: int) -> list[Area]:
    left, top, right, bottom = area
    edges = [left + (right - left) * number // max(count, 1) for number in range(count + 1)]
    return [(edges[number], top, edges[number + 1], bottom) for number in range(count)]


def rows(area: Area, count: int) -> list[Area]:
    left, top, right, bottom = area
    return [(left, start, right, end) for start, _, end, _ in columns((top, 0, bottom, 0), count)]
