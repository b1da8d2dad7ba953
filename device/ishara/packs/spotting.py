"""When a moving sign is sure enough to be given."""

from typing import Annotated

import msgspec

from ishara.packs.decoding import Nats, Weight


class Spotting(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    min_confidence: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.7
    sure_confidence: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.75  # in a stream, less is only offered
    face: bool = True  # False where the training data had no faces, so that the net cannot use one
    # The decoder adds up each reading's odds over `min_confidence`, by this weight, and takes off the costs.
    weight: Weight = 1.5
    cost: Nats = 2.5
    cost_per_gesturing_s: Nats = 8.0  # that the hands were already up, and made no sign
