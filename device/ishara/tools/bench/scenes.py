"""Drawn scenes with a camera's noise, without which a still hand would cost unrealistically little."""

import cmath
import itertools
from collections.abc import Callable, Iterator
from functools import cache

import cv2
import numpy as np

from ishara.core.observation import Frame, Pixels
from ishara.drawing.hand import SKIN, Sprite, render_hand
from ishara.drawing.poses import ASL
from ishara.drawing.signer import FOREARM, SIZE_PX

FRAMES_PER_S = 30
NOISE_LEVELS = 4.0
WALL = (100, 80, 65)
PALM_PX = 55
LETTERS = "WORLD"

Scene = Callable[[float], Iterator[Frame]]


def empty(length_s: float) -> Iterator[Frame]:
    return _film(length_s, lambda bgr, time_s: None)


def raised_after(wait_s: float, length_s: float) -> Iterator[Frame]:
    return _film(length_s, lambda bgr, time_s: _draw(bgr, "W", 330 + 300j) if time_s >= wait_s else None)


def spelling(length_s: float) -> Iterator[Frame]:
    """One hand that sways a little and changes its letter each second."""

    def draw(bgr: Pixels, time_s: float) -> None:
        _draw(bgr, LETTERS[int(time_s) % len(LETTERS)], 300 + 280j + cmath.rect(5, 2 * time_s))

    return _film(length_s, draw)


def signing(length_s: float) -> Iterator[Frame]:
    """Two hands that circle and change their shape ten times a second."""

    def draw(bgr: Pixels, time_s: float) -> None:
        letter, swing_px = LETTERS[int(time_s * 10) % len(LETTERS)], cmath.rect(60, 5 * time_s)
        _draw(bgr, letter, 190 + 290j + swing_px)
        _draw(bgr, letter, 450 + 290j - swing_px.conjugate())

    return _film(length_s, draw)


def _draw(bgr: Pixels, letter: str, wrist_px: complex) -> None:
    _sprite(letter).paste(bgr, (wrist_px.real, wrist_px.imag))


@cache
def _sprite(letter: str) -> Sprite:
    return render_hand(ASL[letter].points() * PALM_PX, SKIN, FOREARM)


def _film(length_s: float, draw: Callable[[Pixels, float], None]) -> Iterator[Frame]:
    backdrop, random = np.full((*SIZE_PX[::-1], 3), WALL, np.uint8), np.random.default_rng(0)
    noises = [random.normal(0, NOISE_LEVELS, backdrop.shape).round().astype(np.int8) for _ in range(7)]
    for number, noise in zip(range(round(length_s * FRAMES_PER_S)), itertools.cycle(noises)):
        bgr = backdrop.copy()
        draw(bgr, number / FRAMES_PER_S)
        yield Frame(number / FRAMES_PER_S, np.asarray(cv2.add(bgr, noise, dtype=cv2.CV_8U), np.uint8))
