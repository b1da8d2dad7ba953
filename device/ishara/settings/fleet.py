"""The `[fleet]` table of the settings file."""

from typing import Annotated

import msgspec

from ishara.settings.console import split_address
from ishara.settings.section import Section


class FleetSettings(Section, frozen=True, kw_only=True):
    broker: str = ""  # HOST:PORT of an MQTT broker; off when empty
    tls: bool = True
    ca_file: str = ""  # with none, the system's authorities
    certificate_file: str = ""  # for a broker that asks clients for one
    key_file: str = ""
    username: str = ""
    password_file: str = ""  # not in the settings, which anyone can read from the boot partition
    topic: str = "ishara"
    share_text: bool = False
    keepalive_s: Annotated[int, msgspec.Meta(ge=5, le=600)] = 15

    def __post_init__(self) -> None:
        if self.broker and not split_address(self.broker)[1]:
            raise ValueError("broker needs a port above 0, such as 8883")
        if not all(self.topic.split("/")) or set(self.topic) & set("+#$\0"):
            raise ValueError("topic must be names joined by '/', without '+', '#' or '$'")
        if self.password_file and not self.username:
            raise ValueError("password_file needs username beside it")
        if self.key_file and not self.certificate_file:
            raise ValueError("key_file needs certificate_file beside it")
        if not self.tls and (self.ca_file or self.certificate_file):
            raise ValueError("certificates are used only with tls = true")
