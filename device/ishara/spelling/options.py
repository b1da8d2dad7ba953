"""The letters that one given sign may have been meant as."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ishara.decoder.script import fold
from ishara.packs.language import Language
from ishara.packs.manifest import SignSpec

Slot = Sequence[tuple[SignSpec, float]]  # the sign that was given, then its runners-up

CONFIDENT = 0.8  # a sign this probable is never overwritten
NEAR_TIE = 0.15  # a runner-up this probable may take the place of a sign that is not confident
WORTH_OFFERING = 0.02
# Costs are in nats, as a runner-up's is: the logarithm of the given sign's odds over it.
TWIN_COST = 0.5
RARER_LETTER_COST = 0.1
SILENT_COST = 0.7


class Option(NamedTuple):
    letter: str
    key: str  # as word lists hold it
    cost: float
    runner_up: bool  # another hand shape than the given one
    offer_only: bool  # too unlikely to be written unasked


def options_for(slot: Slot, twins: Mapping[str, SignSpec], language: Language) -> list[Option]:
    """The cheapest first, which is the given sign's usual letter."""
    # Twins split one shape's probability between them, which is no doubt about the shape.
    shapes: dict[str, tuple[SignSpec, float]] = {}
    for sign, probability in slot:
        twin = twins.get(sign.label)
        first, so_far = shapes.get(sign.label) or shapes.get(twin.label if twin else "") or (sign, 0.0)
        shapes[first.label] = first, so_far + probability
    given, given_probability = next(iter(shapes.values()))
    options = []
    for shape, probability in shapes.values():
        runner_up = shape is not given
        if runner_up and (probability < WORTH_OFFERING or shape.role not in ("letter", "digit")):
            continue
        cost = math.log(max(given_probability / probability, 1.01)) if runner_up else 0.0
        offer_only = runner_up and (given_probability >= CONFIDENT or probability < NEAR_TIE)
        readings = [(letter, RARER_LETTER_COST * bool(rank)) for rank, letter in enumerate(shape.written)]
        if twin := twins.get(shape.label):
            readings.append((twin.written[0], TWIN_COST))
        if shape.written[0] in language.silent_letters:
            readings.append(("", SILENT_COST))
        options += [
            Option(letter, fold(letter, language), cost + extra, runner_up, offer_only)
            for letter, extra in readings
        ]
    return sorted(options, key=lambda option: option.cost)
