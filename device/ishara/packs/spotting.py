"""When a moving sign is sure enough to be given."""

import msgspec


class Spotting(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    min_confidence: float = 0.8
