"""The one filter that decides what of an event may reach the log, the network and stdout."""

import os
from typing import Any, TextIO

import msgspec

from ishara.core.events import Event
from ishara.settings.log import Detail

# A field that is not listed counts as what somebody said, so a new one cannot leak by oversight.
COUNT_FIELDS = frozenset({
    "event", "time_s", "pack", "confidence", "began_s", "delay_s", "spelled", "word_id", "right", "call_id",
    "outcome", "took_s", "part", "problem", "frames_per_s", "frame_ms", "temperature_c", "under_voltage",
    "reply_id", "automatic", "untold",
})  # fmt: skip
LANDMARK_FIELDS = frozenset({"hands", "aspect", "clip"})


def disclose(event: Event, detail: Detail) -> dict[str, Any]:
    """The event's fields that `detail` allows, ready for JSON."""
    fields = msgspec.to_builtins(event)
    if detail == "counts":
        return {name: value for name, value in fields.items() if name in COUNT_FIELDS}
    if detail == "predictions":
        return {name: value for name, value in fields.items() if name not in LANDMARK_FIELDS}
    return fields


def is_journal(stream: TextIO) -> bool:
    """systemd names the journal's socket by device and inode, since children inherit the variable."""
    try:
        status = os.fstat(stream.fileno())
    except (OSError, ValueError):
        return False
    return os.environ.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}"


def stream_detail(stream: TextIO) -> Detail:
    """What people spell may go to a terminal or a pipe, but never to the system journal."""
    return "counts" if is_journal(stream) else "predictions"
