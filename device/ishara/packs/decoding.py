"""How the decoder weighs a pack's evidence. The trainer fits these on streams."""

from typing import Annotated

import msgspec

Weight = Annotated[float, msgspec.Meta(gt=0, le=100)]
Nats = Annotated[float, msgspec.Meta(ge=-100, le=100)]


class Decoding(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The defaults serve a pack that has no spelling net, such as one of format 1."""

    signing_weight: Weight = 0.28  # of the odds that the hand is spelling at all
    signing_bias: Nats = 0.7  # added to those odds, by each pack for its own reader
    sign_weight: Weight = 0.3  # of which sign it shows
    change_weight: Weight = 1.2  # of the odds that it has left one sign for the next
    pause_weight: Weight = 0.4  # of the odds against spelling, between the signs of a word
    haste_weight: Weight = 8.0  # of the seconds, squared, by which a sign is briefer than half the pace
    language_weight: Weight = 0.5
    fresh_s: Weight = 0.3  # a hand that has not changed for this long says half as much that is new
    sign_bonus: Nats = 0.8
    word_cost: Nats = 5.5  # what a word must beat "not signing" by
    cost_per_gesturing_s: Nats = 4.0  # that the hands were moving before it, and made no sign
    pause_cost: Nats = 7.0  # the most that a pause within a word costs
