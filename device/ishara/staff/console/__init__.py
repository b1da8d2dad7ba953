"""The staff's web pages. Imported only where a console is configured."""

from collections.abc import Callable

from ishara.outputs import Post
from ishara.settings import Settings
from ishara.staff.console.terminal import Console


def open_console(
    settings: Settings, post: Post, terminal_id: str, light: Callable[[], float | None]
) -> Console:
    """`light` gives the newest frame's brightness, from 0 to 1: all that is learnt of the picture."""
    return Console(settings, post, terminal_id, light)
