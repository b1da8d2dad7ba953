"""Fitting text of any script into a box, and drawing it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from PIL import Image, ImageDraw

from ishara.outputs.screen import fonts
from ishara.outputs.screen.runs import Run, clusters, drawable, is_rtl, visual_runs

Align = Literal["start", "centre"]
Size = tuple[int, int]

SIZE_STEP = 0.88
MAX_CHARACTERS = 2000
# In ems: the distance between lines, and from a line's middle down to its baseline.
LATIN_PITCH, SHAPED_PITCH, BASELINE = 1.14, 1.36, 0.34
ELLIPSIS = "…"


@dataclass(frozen=True, slots=True)
class Type:
    """How one screen draws text."""

    font: str  # tried first
    crisp: bool  # hinted to whole pixels, for a one-bit display


@dataclass(frozen=True, slots=True)
class Block:
    """Lines that are ready to draw."""

    lines: tuple[str, ...]
    size_px: int
    rtl: bool
    type: Type

    @property
    def width_px(self) -> int:
        return round(max((_width(line, self.size_px, self.rtl, self.type) for line in self.lines), default=0))

    def _reach_px(self, line: str) -> tuple[float, float]:
        """Of the ink, above and below the baseline."""
        boxes = [
            fonts.load(run.font, self.size_px, self.type.crisp).getbbox(
                run.text, direction=_direction(run), anchor="ls"
            )
            for run in visual_runs(line, self.rtl, self.type.font)
        ]
        return max((-box[1] for box in boxes), default=0), max((box[3] for box in boxes), default=0)

    def draw(
        self, image: Image.Image, box: tuple[int, int, int, int], ink: int | tuple, align: Align
    ) -> None:
        left, top, right, bottom = box
        pen = ImageDraw.Draw(image)
        pen.fontmode = "1" if self.type.crisp else "L"
        pitch = min(_pitch("".join(self.lines), self.size_px), (bottom - top) / max(len(self.lines), 1))
        y = (top + bottom - pitch * (len(self.lines) - 1)) / 2 + BASELINE * self.size_px
        if self.lines:  # an Arabic tail or a Bangla vowel sign may reach past its line, but not past the box
            y = min(y, bottom - pitch * (len(self.lines) - 1) - self._reach_px(self.lines[-1])[1])
            y = max(y, top + self._reach_px(self.lines[0])[0])
        for line in self.lines:
            spare = right - left - _width(line, self.size_px, self.rtl, self.type)
            x = left + (spare / 2 if align == "centre" else spare if self.rtl else 0)
            for run in visual_runs(line, self.rtl, self.type.font):
                font, direction = fonts.load(run.font, self.size_px, self.type.crisp), _direction(run)
                pen.text((round(x), round(y)), run.text, ink, font, "ls", direction=direction)
                x += font.getlength(run.text, pen.fontmode, direction)
            y += pitch


def _direction(run: Run) -> Literal["ltr", "rtl"] | None:
    """Pillow refuses a direction for a font that raqm does not lay out."""
    if not fonts.can_shape() or run.font == fonts.BUILT_IN:
        return None
    return "rtl" if run.level % 2 else "ltr"


def _pitch(text: str, size_px: int) -> float:
    return size_px * (SHAPED_PITCH if any(map(fonts.needs_shaping, text)) else LATIN_PITCH)


@lru_cache(2048)
def _width(line: str, size_px: int, rtl: bool, type: Type) -> float:
    mode = "1" if type.crisp else "L"
    return sum(
        fonts.load(run.font, size_px, type.crisp).getlength(run.text, mode, _direction(run))
        for run in visual_runs(line, rtl, type.font)
    )


class _Setter:
    """One text at one size in one box."""

    def __init__(self, text: str, box: Size, size_px: int, type: Type) -> None:
        self._text, self._width_px, self._size_px, self._type = text, box[0], size_px, type
        self._rtl = is_rtl(text)
        # The last line needs no gap below it.
        self.rows = int((box[1] + 0.14 * size_px) / _pitch(text, size_px))

    def block(self, lines: list[str]) -> Block:
        return Block(tuple(lines), self._size_px, self._rtl, self._type)

    def _fits(self, line: str) -> bool:
        return _width(line, self._size_px, self._rtl, self._type) <= self._width_px

    def fits_whole(self) -> bool:
        """Without breaking a word."""
        if len(self._text) * self._size_px > 8 * self._width_px * self.rows:  # spares shaping a long text
            return False
        return all(map(self._fits, self._text.split())) and len(self.wrap()) <= self.rows

    def wrap(self) -> list[str]:
        lines: list[str] = []
        for word in self._text.split():
            if lines and self._fits(f"{lines[-1]} {word}"):
                lines[-1] += f" {word}"
            elif self._fits(word):
                lines.append(word)
            else:
                first, *rest = clusters(word)
                lines.append(first)
                for piece in rest:
                    if self._fits(lines[-1] + piece):
                        lines[-1] += piece
                    else:
                        lines.append(piece)
        return lines

    def tail(self) -> list[str]:
        """The end of the text. Only a word that is too long for a line is broken."""
        pieces: list[str] = []
        for word in self._text.split():
            pieces += [word, " "] if self._fits(ELLIPSIS + word) else [*clusters(word), " "]
        pieces, rows = pieces[:-1], max(self.rows, 1)
        lines: list[str] = []
        while pieces and len(lines) < rows:
            line, mark = pieces.pop(), ELLIPSIS if len(lines) == rows - 1 else ""
            while pieces and self._fits(mark + pieces[-1] + line):
                line = pieces.pop() + line
            lines.insert(0, (mark if pieces else "") + line.strip())
            if pieces[-1:] == [" "]:
                pieces.pop()
        return lines


def _setter(text: str, box: Size, largest_px: int, smallest_px: int, type: Type) -> _Setter:
    """At the largest size that needs no word broken, or else at the smallest."""
    text, size_px = drawable(text, type.font), largest_px
    while size_px > smallest_px and not _Setter(text, box, size_px, type).fits_whole():
        size_px = int(size_px * SIZE_STEP) if size_px > 16 else size_px - 1
    return _Setter(text, box, max(size_px, smallest_px), type)


@lru_cache(128)
def fit(text: str, box: Size, largest_px: int, smallest_px: int, type: Type) -> Block:
    """Where not all of it fits, its end is kept: the newest letters."""
    setter = _setter(text[-MAX_CHARACTERS:], box, largest_px, smallest_px, type)
    lines = setter.wrap()
    return setter.block(lines if len(lines) <= max(setter.rows, 1) else setter.tail())


@lru_cache(4)
def paginate(text: str, box: Size, largest_px: int, smallest_px: int, type: Type) -> tuple[Block, ...]:
    setter = _setter(text[:MAX_CHARACTERS], box, largest_px, smallest_px, type)
    lines, rows = setter.wrap() or [""], max(setter.rows, 1)
    return tuple(setter.block(lines[first : first + rows]) for first in range(0, len(lines), rows))
