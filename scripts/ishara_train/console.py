"""Messages and progress, on stderr."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click
from rich.console import Console
from rich.progress import track

T = TypeVar("T")
LOG_PROGRESS_EVERY_S = 15.0


def say(message: str) -> None:
    click.echo(message, err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 12) -> str:
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most} more" if len(every) > most else "")


def progress(items: Iterable[T], total: int, doing: str) -> Iterator[T]:
    """A bar on a terminal; elsewhere a line now and then."""
    if sys.stderr.isatty():
        yield from track(items, doing, total, console=Console(stderr=True))
        return
    said_s = -LOG_PROGRESS_EVERY_S
    for done, item in enumerate(items):
        if time.monotonic() - said_s >= LOG_PROGRESS_EVERY_S:
            said_s = time.monotonic()
            say(f"{doing}: {done:,} of {total:,}")
        yield item
