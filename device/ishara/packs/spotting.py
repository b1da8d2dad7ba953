"""When a moving sign is sure enough to be given."""

from typing import Annotated

import msgspec


class Spotting(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    min_confidence: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.7
    face: bool = True  # False where the training data had no faces, so that the net cannot use one
