"""The screen's own words. A pack in another language gives its own in their place."""

import msgspec


class Prompts(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    invitation: str = "Raise your hand to sign"
    hand_seen: str = "I see your hand"
    come_closer: str = "Come closer"
    out_of_service: str = "Out of service"
