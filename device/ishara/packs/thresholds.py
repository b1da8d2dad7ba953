"""When a still sign is sure enough to be given."""

import msgspec


class Thresholds(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    min_confidence: float = 0.8
