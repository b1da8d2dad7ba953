"""Single key presses, without Enter and without waiting."""

import os
import select
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def key_presses() -> Iterator[Callable[[], str]]:
    """Gives a function that returns the keys pressed since its last call."""
    if not sys.stdin.isatty():
        yield str
        return
    keyboard = sys.stdin.fileno()

    def pressed() -> str:
        waiting = select.select([keyboard], [], [], 0)[0]
        return os.read(keyboard, 64).decode(errors="ignore").lower() if waiting else ""

    before = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard)
        yield pressed
    finally:
        termios.tcsetattr(keyboard, termios.TCSAFLUSH, before)
