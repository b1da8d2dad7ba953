"""Where events and views go: the log, screens, the speaker, pins, the console."""

from collections.abc import Callable, Sequence
from typing import Protocol

from ishara.commands import Command
from ishara.events import Event
from ishara.view import View

Post = Callable[[Command], None]  # puts a command in the daemon's inbox, from any thread


class Output(Protocol):
    def publish(self, events: Sequence[Event], view: View) -> None:
        """Called on the frame loop after every step. Never waits and never raises; faults are posted."""

    def close(self) -> None:
        """Finishes within a time limit."""
