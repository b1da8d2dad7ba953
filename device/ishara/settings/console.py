"""The `[console]` table of the settings file."""

from typing import Annotated

import msgspec

from ishara.settings.section import Section

MAX_REPLY_CHARACTERS = 300
LOOPBACK = "127.0.0.1"

StockReply = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_REPLY_CHARACTERS)]


def split_address(address: str) -> tuple[str, int]:
    """HOST:PORT, [IPV6]:PORT, or a port alone, which means this machine only."""
    host, _, port = address.strip().rpartition(":")
    if not (port.isdecimal() and int(port) <= 65535) or "/" in host:
        raise ValueError(f"'{address}' is no address: write HOST:PORT, such as {LOOPBACK}:8080")
    return host.strip("[]") or LOOPBACK, int(port)


class ConsoleSettings(Section, frozen=True, kw_only=True):
    listen: str = ""  # off when empty
    certificate_file: str = ""
    key_file: str = ""  # where the certificate's file does not hold the key too
    phrases: tuple[StockReply, ...] = (
        "Please wait here. I am coming.",
        "Yes",
        "No",
        "Please sign that again.",
        "Please show me your ticket.",
        "I am calling an interpreter.",
    )

    def __post_init__(self) -> None:
        if self.listen:
            split_address(self.listen)
        if self.key_file and not self.certificate_file:
            raise ValueError("key_file needs certificate_file beside it")
