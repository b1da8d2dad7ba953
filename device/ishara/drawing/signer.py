"""The drawn hand spells a text in ASL, as frames that a camera might have given."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.observation import Frame, Pixels
from ishara.drawing.hand import SKIN, Colour, render_hand
from ishara.drawing.poses import ASL, ASL_STROKES, OPEN, Shape
from ishara.drawing.strokes import STROKES

SIZE_PX = (640, 480)
PALM_PX = 90
FRAMES_PER_S = 20
MAX_CHARACTERS = 200
FOREARM = 3.5
# Where the wrist is, in palm lengths from the picture's top left.
RAISED, LOWERED, SLIDE = 3.3 + 3.2j, 3.3 + 8j, -1.0
EMPTY_S, RAISE_S, CHANGE_S, HOLD_S, SLIDE_S, LOWER_S, PAUSE_S = 0.5, 0.3, 0.15, 0.8, 0.3, 0.2, 3.5
VARIED_LETTERS, LONG_HOLD_S = 3, 1.5  # fewer hand shapes could be chance, and are spoken only if held long
BEFORE_STROKE_S, STROKE_PALMS_PER_S = 0.15, 4.0


class Move(NamedTuple):
    """In this time, the hand comes to this shape at this place."""

    duration_s: float
    shape: Shape
    wrist: complex


def spell_frames(text: str, skin: Colour = SKIN) -> Iterator[Frame]:
    """After each word the hand is lowered for long enough that the word is spoken."""
    return perform([move for word in words_of(text) for move in spell(word)], skin)


def words_of(text: str) -> list[str]:
    words = text.upper().split()
    if not words or len(text) > MAX_CHARACTERS:
        raise IsharaError(
            f"The drawn hand spells 1 to {MAX_CHARACTERS} characters: give it a text such as HELLO."
        )
    if unknown := [char for char in "".join(words) if char not in ASL]:
        raise IsharaError(f"The drawn hand cannot sign {unknown[0]!r}: use only A to Z, digits and spaces.")
    return words


def spell(word: str) -> Iterator[Move]:
    shape, wrist = OPEN, RAISED
    hold_s = HOLD_S if len(set(word)) >= VARIED_LETTERS else LONG_HOLD_S
    yield Move(EMPTY_S, shape, LOWERED)
    yield Move(RAISE_S, shape, wrist)
    for before, letter in itertools.pairwise(f" {word}"):
        is_doubled = ASL[letter] == ASL.get(before) or {before, letter} == {"D", "1"}
        if is_doubled or before in ASL_STROKES:
            wrist = RAISED + SLIDE if wrist == RAISED else RAISED
            yield Move(SLIDE_S, ASL[letter], wrist)
        shape = ASL[letter]
        yield Move(CHANGE_S, shape, wrist)
        if letter in ASL_STROKES:
            yield Move(BEFORE_STROKE_S, shape, wrist)
            path = [wrist + complex(*point) for point in STROKES[ASL_STROKES[letter]]]
            for start, wrist in itertools.pairwise(path):
                yield Move(abs(wrist - start) / STROKE_PALMS_PER_S, shape, wrist)
        yield Move(hold_s, shape, wrist)
    yield Move(LOWER_S, shape, wrist.real + LOWERED.imag * 1j)
    yield Move(PAUSE_S, shape, LOWERED)


def perform(moves: Iterable[Move], skin: Colour = SKIN) -> Iterator[Frame]:
    wall, numbers = _wall(), itertools.count()
    last, drawn = None, None
    for move in moves:
        last = last or move
        steps = max(round(move.duration_s * FRAMES_PER_S), 1)
        for share in np.arange(1, steps + 1) / steps:
            shape = (
                move.shape
                if share == 1 or move.shape == last.shape
                else last.shape.towards(move.shape, share)
            )
            if shape != drawn:
                drawn, sprite = shape, render_hand(shape.points() * PALM_PX, skin, FOREARM)
            wrist_px, bgr = (last.wrist + (move.wrist - last.wrist) * share) * PALM_PX, wall.copy()
            sprite.paste(bgr, (wrist_px.real, wrist_px.imag))
            yield Frame(next(numbers) / FRAMES_PER_S, bgr)
        last = move


def _wall() -> Pixels:
    width, height = SIZE_PX
    return np.linspace((120, 98, 84), (76, 58, 48), height).astype(np.uint8)[:, None].repeat(width, axis=1)
