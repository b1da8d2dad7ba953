"""Where each letter lies in a real spelled clip, whose label gives only the text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ishara.core.errors import IsharaError
from ishara.core.observation import Floats
from ishara.decoder.script import fold
from ishara.packs.language import Language
from ishara.packs.manifest import SignSpec
from ishara_train.tasks.spelling.animation import BETWEEN, NOT_SPELLING

MAX_LEAST_MOMENTS = 5


def signs_for(text: str, signs: Sequence[SignSpec], language: Language) -> list[int]:
    """The places among `signs` of those that spell the text."""
    choices = sorted(
        (
            (-len(key), rank, key, place)
            for place, sign in enumerate(signs)
            for rank, letter in enumerate(sign.written)
            if sign.role in ("letter", "digit") and (key := fold(letter, language))
        ),
    )
    spelled, rest = [], fold(text, language)
    while rest:
        key, place = next(((key, place) for *_, key, place in choices if rest.startswith(key)), ("", None))
        if place is None:
            raise IsharaError(
                f"No sign for '{rest[0]}' in '{text}': add still samples of it, or leave that out."
            )
        spelled.append(place)
        rest = rest[len(key) :]
    return spelled


def align(log_chances: Floats, signs: Sequence[int]) -> NDArray[np.intp] | None:
    """What the hand does at each moment on the likeliest way through the signs; None if they do not fit."""
    states = np.full(2 * len(signs) + 1, BETWEEN)
    states[1::2], states[[0, -1]] = signs, NOT_SPELLING
    # Each letter must last a while, or one in a form that the net has yet to learn would get a single moment.
    least = np.clip(len(log_chances) // (3 * max(len(signs), 1)), 1, MAX_LEAST_MOMENTS)
    states = np.repeat(states, np.where(states >= 0, least, 1))
    gains = log_chances[:, states]
    scores = np.full(len(states), -np.inf)
    scores[:2] = gains[0, :2]
    stepped = np.zeros(gains.shape, bool)
    for moment in range(1, len(gains)):
        from_before = np.append(-np.inf, scores[:-1])
        stepped[moment] = from_before > scores
        scores = np.maximum(scores, from_before) + gains[moment]
    if scores[-2:].max() == -np.inf:
        return None
    state, path = len(states) - 2 + int(scores[-2:].argmax()), []
    for steps in stepped[::-1]:
        path.append(state)
        state -= int(steps[state])
    return states[path[::-1]]
