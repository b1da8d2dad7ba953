"""What a pack's data or weights ask of those who use it. An extended pack inherits all of it."""

import msgspec


class Terms(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    text: str
    noncommercial: bool = False
    share_alike: bool = False  # what is made from it must stay free for any use
