"""Runs one check, which returns what it found, raises `Caution`, or raises the failure and its fix."""

import queue
import threading
from collections.abc import Callable
from typing import Literal

import msgspec

from ishara.core.errors import IsharaError

LIMIT_S = 90.0  # the self-test, on a cold Pi 3


class Caution(IsharaError):
    """The terminal works, but something is worth mending."""


class Finding(msgspec.Struct, frozen=True):
    check: str
    status: Literal["ok", "warn", "fail"]
    detail: str


def examine(name: str, check: Callable[[], str]) -> Finding:
    """In a thread of its own, so that a hung part does not hide the others."""
    findings: queue.SimpleQueue[Finding] = queue.SimpleQueue()

    def work() -> None:
        try:
            findings.put(Finding(name, "ok", check()))
        except Caution as caution:
            findings.put(Finding(name, "warn", str(caution)))
        except Exception as error:
            findings.put(Finding(name, "fail", str(error) if isinstance(error, IsharaError) else repr(error)))

    threading.Thread(target=work, daemon=True).start()
    try:
        return findings.get(timeout=LIMIT_S)
    except queue.Empty:
        return Finding(name, "fail", "It does not answer: switch off, check its cable, and start again.")
