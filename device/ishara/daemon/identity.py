"""Which terminal this is."""

import fcntl
import hashlib
import itertools
import os
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path

from ishara.daemon.systemd import is_service
from ishara.outputs.state import state_file, store

# The serial number is the board's, so a cloned card gets its own id; a machine id is copied with the card.
SOURCES = (Path("/sys/firmware/devicetree/base/serial-number"), Path("/etc/machine-id"))
NETWORK_CARDS = Path("/sys/class/net")


def _hashed(unique: bytes) -> str:
    """None of these numbers is meant to be published."""
    return hashlib.sha256(b"ishara:" + unique).hexdigest()[:12]


@cache
def device_id() -> str:
    found = (path.read_bytes().strip(b"\0\n") for path in SOURCES if os.access(path, os.R_OK))
    return _hashed(next(filter(None, found), socket.gethostname().encode()))


def claim_terminal_id(config: Path | None) -> str:
    """A Pi's service is its board. Elsewhere one computer may run several, and its disk may be a clone."""
    if is_service() and SOURCES[0].exists():
        return device_id()
    own = _hashed(
        repr((device_id(), _network_address(), config and config.resolve(), state_file(""))).encode()
    )
    first = device_id() if _inherits_files(own) else own
    ids = itertools.chain([first], (_hashed(f"{own} {number}".encode()) for number in itertools.count(2)))
    return next(filter(_lock, ids))


def _network_address() -> str:
    """Of the first card that has its maker's own."""
    cards = (card for card in sorted(NETWORK_CARDS.glob("*")) if (card / "device").exists())
    fixed = (card for card in cards if (card / "addr_assign_type").read_text().strip() == "0")
    return next(((card / "address").read_text() for card in fixed), "")


def _inherits_files(own: str) -> bool:
    """Calls and tokens that were stored under the computer's id stay with the first terminal to start."""
    heir = state_file(f"heir-{device_id()}")
    with suppress(OSError):
        if not heir.exists() and any(heir.parent.glob(f"*-{device_id()}.*")):
            store(heir, own.encode())
        return heir.read_text() == own
    return False


def _lock(terminal_id: str) -> bool:
    """Until this process ends."""
    path = state_file(f"running-{terminal_id}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        fcntl.lockf(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # a read-only card must not stop the terminal
        pass
    return True
