"""Splits a line into runs of one font and one direction, in the order in which they stand on the screen."""

import ctypes
import ctypes.util
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from ishara.outputs.screen import fonts

PARAGRAPH_LTR, PARAGRAPH_RTL = 0x110, 0x111  # FriBiDi's names for them are FRIBIDI_PAR_*
VIRAMA = 9  # the combining class of the mark that joins two consonants
JOINERS = "\u200c\u200d"
MAX_CLUSTER = 16  # longer than any real conjunct


class Run(NamedTuple):
    text: str
    font: str
    level: int  # odd where it reads from right to left


def is_rtl(text: str) -> bool:
    """By its first letter, as a paragraph's direction is."""
    kinds = (unicodedata.bidirectional(char) for char in text)
    return next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), False)


def clusters(text: str) -> list[str]:
    """The pieces that a line may be cut between without breaking a letter."""
    pieces: list[str] = []
    for char in text:
        joined = pieces and char.isalpha() and unicodedata.combining(pieces[-1][-1]) == VIRAMA
        if joined or (pieces and fonts.is_attached(char)):
            pieces[-1] += char
        else:
            pieces.append(char)
    return pieces


def drawable(text: str, preferred: str) -> str:
    """On one line, with a plain mark for each character that no font has (emoji, say), never a box."""
    mark = "\ufffd" if fonts.font_for("\ufffd", preferred) else "?"
    pieces = clusters(unicodedata.normalize("NFC", " ".join(text.split())))
    drawn = (_drawable_cluster(piece, preferred) for piece in pieces)
    return "".join(mark if piece is None else piece for piece in drawn)


def _drawable_cluster(cluster: str, preferred: str) -> str | None:
    """None unless one font has all of it: a letter without its vowel sign would be another word."""
    visible = [char for char in cluster[:MAX_CLUSTER] if not fonts.is_invisible(char)]
    if not visible:
        return ""
    font = fonts.font_for(visible[0], preferred)
    if font is None or not all(fonts.has_glyph(font, char) for char in visible[1:]):
        return None
    return "".join(char for char in cluster[:MAX_CLUSTER] if char in JOINERS or char in visible)


@lru_cache(512)
def visual_runs(line: str, rtl: bool, preferred: str) -> tuple[Run, ...]:
    names: list[str] = []
    for char in line:
        follows = names and (char == " " or fonts.is_attached(char))
        names.append(names[-1] if follows else fonts.font_for(char, preferred) or fonts.BUILT_IN)
    triples = zip(line, names, _levels(line, rtl), strict=True)
    runs = [Run("".join(item[0] for item in items), *key) for key, items in groupby(triples, lambda t: t[1:])]
    for level in range(max((run.level for run in runs), default=0), 0, -1):  # rule L2 of Unicode's algorithm
        groups = [(deep, list(group)) for deep, group in groupby(runs, lambda run: run.level >= level)]  # noqa: B023
        runs = [run for deep, group in groups for run in (reversed(group) if deep else group)]
    return tuple(runs)


def _levels(line: str, rtl: bool) -> list[int]:
    if not fonts.can_shape() or not (rtl or any(map(is_rtl, line))):
        return [0] * len(line)
    levels = (ctypes.c_int8 * len(line))()
    direction = ctypes.c_uint32(PARAGRAPH_RTL if rtl else PARAGRAPH_LTR)
    points = (ctypes.c_uint32 * len(line))(*map(ord, line))
    _fribidi().fribidi_log2vis(points, len(line), ctypes.byref(direction), None, None, None, levels)
    return list(levels)


@cache
def _fribidi() -> ctypes.CDLL:
    """The library that raqm itself uses, which orders text within one font only."""
    return ctypes.CDLL(ctypes.util.find_library("fribidi") or "libfribidi.so.0")
