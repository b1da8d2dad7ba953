"""The installed service, which holds the camera and the pins while it runs."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ishara.core.errors import IsharaError
from ishara.tools.doctor.finding import Caution

UNIT_FILE = Path("/etc/systemd/system/ishara.service")
RUNNING = ("active", "activating", "reloading")


def _systemctl(*arguments: str) -> str:
    command = ["systemctl", *arguments, UNIT_FILE.name]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def _state() -> dict[str, str]:
    lines = _systemctl("show", "--property=ActiveState,StatusText,NRestarts").splitlines()
    return dict(line.partition("=")[::2] for line in lines)


def check_service() -> str:
    """Its own word counts, since it has fewer rights than whoever runs the other checks."""
    if not UNIT_FILE.exists():
        return "not installed"
    state = _state()
    if state.get("ActiveState") not in RUNNING:
        raise Caution("It is stopped: sudo systemctl start ishara.")
    if state.get("StatusText", "").startswith("Faults"):
        raise IsharaError(f"{state['StatusText']}. See below, and: journalctl -u ishara -e")
    if state.get("NRestarts", "0") != "0":
        raise Caution(f"It has had to restart {state['NRestarts']} times: see journalctl -u ishara -e")
    return "running" if state["ActiveState"] == "active" else "starting"


@contextmanager
def service_paused() -> Iterator[None]:
    if not UNIT_FILE.exists() or _state().get("ActiveState") not in RUNNING:
        yield
        return
    if os.geteuid() != 0:
        raise IsharaError("The service holds the camera, and must be paused meanwhile: run this with sudo.")
    for number in (signal.SIGHUP, signal.SIGTERM):  # a dropped SSH connection must not leave it stopped
        signal.signal(number, lambda number, frame: sys.exit(1))
    try:
        _systemctl("stop")
        yield
    finally:
        _systemctl("start", "--no-block")
