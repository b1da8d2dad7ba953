"""The parts of a screen. Each is a value, and is painted again only when it differs from the last one."""

import io
import math
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from PIL import Image, ImageOps

from ishara.core.observation import BONES
from ishara.core.view import Skeleton
from ishara.outputs.displays import Area
from ishara.outputs.screen.content import Note, written
from ishara.outputs.screen.hands import control_picture, sign_picture
from ishara.outputs.screen.icons import icon_mask
from ishara.outputs.screen.surface import Paint, Surface, columns, ink_on, inset, rows
from ishara.outputs.screen.text import Align, Block
from ishara.packs.manifest import SignSpec

PALM_LINKS = ((5, 9), (9, 13), (13, 17))
# The palm's outline takes the place of its two middle bones.
SKELETON_LINES = np.array([bone for bone in (*BONES, *PALM_LINKS) if bone not in ((0, 9), (0, 13))])
SUBPIXEL_BITS = 3
MAX_PICTURED = 64
LETTER_CHARACTERS = 3  # a held sign with more is a word


class Panel(Protocol):
    def paint(self, surface: Surface) -> None: ...


@dataclass(frozen=True, slots=True)
class Banner:
    note: Note
    filled: bool = True
    counter: str = ""  # a page number, or the seconds left

    def paint(self, surface: Surface) -> None:
        note, height, small = self.note, surface.height, surface.style.monochrome
        filled = self.filled and not (small and note.tone in ("calm", "good"))
        ink: Paint = ink_on(note.tone) if filled else "ink" if note.tone == "calm" else note.tone
        if filled:
            surface.fill(surface.whole, note.tone, height // 6)
        gap = 1 if small else height // 5
        left, right, size_px = gap, surface.width - gap, round(height * (0.8 if small else 0.56))
        if self.counter:
            right -= math.ceil(len(self.counter) * size_px * 0.6)
            surface.write(self.counter, (right, 0, surface.width - gap, height), ink, size_px)
            right -= gap
        side = height * 3 // 5 if note.icon and not small else 0
        beside = surface.write_beside(side, note.text, (left, 0, right, height), ink, size_px)
        if side:
            surface.stamp(icon_mask(note.icon, side), beside, ink)


@dataclass(frozen=True, slots=True)
class Text:
    block: Block
    ink: Paint = "ink"
    align: Align = "centre"

    def paint(self, surface: Surface) -> None:
        self.block.draw(surface.image, surface.whole, surface.style.colour(self.ink), self.align)


@dataclass(frozen=True, slots=True)
class Badge:
    """The sign being held; a tick once it is in the word; else the place where the next will form."""

    text: str
    taken: bool

    def paint(self, surface: Surface) -> None:
        side = min(surface.width, surface.height)
        box = inset(surface.whole, 0, (surface.height - min(surface.height, side * 5 // 4)) // 2)
        surface.fill(box, "notice" if self.text and not self.taken else "card", side // 7)
        if self.taken:
            surface.stamp(icon_mask("tick", side * 3 // 5), box, "good")
        elif self.text:
            size_px = side * 9 // 10 if len(self.text) <= LETTER_CHARACTERS else side * 2 // 5
            surface.write(self.text, inset(box, side // 20, 0), "ground", size_px)
        else:
            line = max(side // 14, 2)
            surface.fill(
                (side // 5, box[3] - 3 * line, surface.width - side // 5, box[3] - 2 * line), "faint"
            )


@dataclass(frozen=True, slots=True)
class Bar:
    filled_px: int
    fill: Paint

    def paint(self, surface: Surface) -> None:
        radius_px = 0 if surface.style.monochrome else surface.height // 2
        surface.fill(surface.whole, "card", radius_px)
        surface.fill((0, 0, self.filled_px, surface.height), self.fill, min(radius_px, self.filled_px // 2))


@dataclass(frozen=True, slots=True)
class PicturedHands:
    """Hand controls, each with its name if it has one; beside the picture in a wide cell, else below it."""

    named: tuple[tuple[str, str], ...]
    active: str = ""

    def paint(self, surface: Surface) -> None:
        for (control, name), cell in zip(self.named, columns(surface.whole, len(self.named)), strict=True):
            left, top, right, bottom = cell
            width, height = right - left, bottom - top
            ink: Paint = "notice" if control == self.active else "ink"
            if not name:
                picture = cell
            elif width > 2.2 * height:
                picture = surface.write_beside(
                    height, name, inset(cell, 2, 0), ink, height // (2 if len(self.named) == 1 else 3) + 1
                )
            else:
                label_px = max(min(height // 5, width // 4), 14)
                side = min(height - label_px, width * 9 // 10)
                middle = (top + bottom + side - label_px) // 2
                picture = (left, middle - side, right, middle)
                surface.write(name, (left + 1, middle, right - 1, middle + label_px), ink, label_px * 4 // 5)
            side = max(min(picture[2] - picture[0], picture[3] - picture[1]), 1)
            _stamp_hand(surface, control_picture(control, side, surface.style.monochrome), picture)


def _stamp_hand(surface: Surface, picture: Image.Image, area: Area) -> None:
    surface.stamp(picture, area, "ink" if surface.style.monochrome else None)


@dataclass(frozen=True, slots=True)
class Choices:
    """Offers in a row, or the menu's options in a column with a pointer at the chosen one."""

    texts: tuple[str, ...]
    chosen: int | None = None
    slots: int = 0  # rows of a column; 0 lays them in a row
    urgent: bool = False

    def paint(self, surface: Surface) -> None:
        cells = rows(surface.whole, self.slots) if self.slots else columns(surface.whole, len(self.texts))
        for number, (text, cell) in enumerate(zip(self.texts, cells, strict=False)):
            height = cell[3] - cell[1]
            box = inset(cell, 0, height // 20) if self.slots else inset(cell, height // 12, 0)
            fill: Paint = "notice" if number == self.chosen or self.urgent else "card"
            surface.fill(box, fill, height // 6)
            room = inset(box, height // 8, 0)
            if number == self.chosen and self.slots > 1:
                side = height // 2
                surface.stamp(icon_mask("tick", side), (room[0], box[1], room[0] + side, box[3]), "ground")
                room = inset(room, side, 0)
            surface.write(text, room, ink_on(fill), height * 3 // 5)


@dataclass(frozen=True, slots=True)
class Target:
    sign: SignSpec

    def paint(self, surface: Surface) -> None:
        side = min(surface.width, surface.height)
        _stamp_hand(surface, sign_picture(self.sign, side, surface.style.monochrome), surface.whole)


@dataclass(frozen=True, slots=True)
class Chart:
    """Signs, pictured in the grid that draws them largest, above a line that names any others."""

    signs: tuple[SignSpec, ...]
    title: str

    def paint(self, surface: Surface) -> None:
        left, top, right, bottom = surface.whole
        pictured = [sign for sign in self.signs if sign.pose][:MAX_PICTURED]
        if listed := "  ·  ".join(written(sign) for sign in self.signs if sign not in pictured):
            line_px = surface.width // 48 if pictured else bottom - top
            area = (left, bottom - line_px, right, bottom)
            surface.write(f"{self.title}: {listed}", area, "faint", surface.width // 60)
            bottom -= line_px
        if pictured:
            _paint_grid(surface, pictured, (left, top, right, bottom))


@dataclass(frozen=True, slots=True)
class WordPage:
    heading: str
    words: tuple[str, ...]
    number: str

    def paint(self, surface: Surface) -> None:
        across = 4 if surface.width > 2 * surface.height else 2
        heading, *lines = rows(surface.whole, 1 + max(math.ceil(len(self.words) / across), 12 // across))
        height_px = heading[3] - heading[1]
        surface.write(f"{self.heading}  ({self.number})", heading, "faint", height_px * 3 // 5)
        cells = (cell for line in lines for cell in columns(line, across))
        for word, cell in zip(self.words, cells, strict=False):
            surface.fill(card := inset(cell, height_px // 16, height_px // 16), "card", height_px // 6)
            surface.write(word, card, "ink", height_px * 3 // 5)


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes

    def paint(self, surface: Surface) -> None:
        with Image.open(io.BytesIO(self.png)) as stored:
            picture = ImageOps.contain(stored, surface.image.size).convert(surface.image.mode)
        surface.image.paste(
            picture, ((surface.width - picture.width) // 2, (surface.height - picture.height) // 2)
        )


def _paint_grid(surface: Surface, signs: list[SignSpec], area: Area) -> None:
    count, width, height = len(signs), area[2] - area[0], area[3] - area[1]
    lines = max(range(1, count + 1), key=lambda n: min(width / math.ceil(count / n), height / n * 0.75))
    cells = [cell for row in rows(area, lines) for cell in columns(row, math.ceil(count / lines))]
    gap_px = max(min(width, height) // 100, 1)
    for sign, cell in zip(signs, cells, strict=False):
        left, top, right, bottom = card = inset(cell, gap_px, gap_px)
        surface.fill(card, "card", 3 * gap_px)
        label_px = min((bottom - top) // 4, (right - left) // 2)
        picture = sign_picture(sign, min(right - left, bottom - top - label_px), surface.style.monochrome)
        _stamp_hand(surface, picture, (left, top, right, bottom - label_px))
        surface.write(written(sign), (left, bottom - label_px, right, bottom), "ink", label_px * 6 // 7)


@dataclass(frozen=True, slots=True)
class Mirror:
    """The hands in the camera's view, as in a mirror. The one being read is thick, and has joints."""

    skeletons: tuple[Skeleton, ...]
    aspect: float

    def paint(self, surface: Surface) -> None:
        width = max(min(surface.width, round(surface.height * self.aspect)), 1)
        height = max(min(surface.height, round(surface.width / self.aspect)), 1)
        style, unit = surface.style, max(round(height / 110), 1)
        pixels = np.array(Image.new(surface.image.mode, (width, height), style.colour("card")))
        line = cv2.LINE_8 if style.monochrome else cv2.LINE_AA
        cv2.rectangle(pixels, (0, 0), (width - 1, height - 1), style.colour("faint"))
        for skeleton in self.skeletons:
            shares = np.nan_to_num(skeleton.points).clip(-1, 2) * (-1, 1) + (1, 0)
            points = (shares * (width, height) * 2**SUBPIXEL_BITS).astype(np.int32)
            colour, thickness = (
                style.colour("good" if skeleton.attended else "faint"),
                unit + skeleton.attended * (unit - 1),
            )
            cv2.polylines(pixels, list(points[SKELETON_LINES]), False, colour, thickness, line, SUBPIXEL_BITS)
            if skeleton.attended and unit > 1:
                dots = list(points[:, None].repeat(2, axis=1))
                cv2.polylines(pixels, dots, False, style.colour("ink"), 3 * unit, line, SUBPIXEL_BITS)
        surface.image.paste(
            Image.fromarray(pixels), ((surface.width - width) // 2, (surface.height - height) // 2)
        )
