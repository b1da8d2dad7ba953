"""Which terminal this is."""

import hashlib
import os
import socket
from functools import cache
from pathlib import Path

# The serial number is the board's, so a cloned card gets its own id; a machine id is copied with the card.
SOURCES = (Path("/sys/firmware/devicetree/base/serial-number"), Path("/etc/machine-id"))


@cache
def device_id() -> str:
    """Hashed, since neither number is meant to be published."""
    found = (path.read_bytes().strip(b"\0\n") for path in SOURCES if os.access(path, os.R_OK))
    unique = next(filter(None, found), socket.gethostname().encode())
    return hashlib.sha256(b"ishara:" + unique).hexdigest()[:12]
