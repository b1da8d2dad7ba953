"""The screen: a view is put into words (content), placed (layout), painted (panels) and shown (worker)."""

import queue
import time
from collections.abc import Sequence

from ishara.core.commands import Command, PartState
from ishara.core.errors import IsharaError
from ishara.core.events import Event
from ishara.core.view import View
from ishara.outputs import Output, Post
from ishara.outputs.displays import make_display
from ishara.packs.pack import Pack
from ishara.settings import Settings

CHECK_SHOWN_S = 1.0


class _NoScreen:
    def publish(self, events: Sequence[Event], view: View) -> None:
        pass

    def close(self) -> None:
        pass


def open_screen(settings: Settings, post: Post, packs: Sequence[Pack]) -> Output:
    """Raises IsharaError if the packs' scripts cannot be drawn. The display's own faults are posted."""
    display = make_display(settings.display)
    if display is None:
        post(PartState("display", None))  # a fault under earlier settings is over
        return _NoScreen()
    from ishara.outputs.screen.worker import Screen

    check_fonts(packs)
    return Screen(display, settings.display, post)


def check_fonts(packs: Sequence[Pack]) -> str:
    """Names the fonts that the packs need. Raises IsharaError with the cause and the fix."""
    from ishara.outputs.screen.fonts import require_fonts

    return ", ".join(sorted({name for pack in packs for name in require_fonts(pack)}))


def check_display(settings: Settings, packs: Sequence[Pack]) -> str:
    """Shows the invitation for a moment. Raises IsharaError with the cause and the fix."""
    states: queue.SimpleQueue[Command] = queue.SimpleQueue()
    screen, view = open_screen(settings, states.put, packs), View(packs[0])
    try:
        while states.empty():
            screen.publish((), view)
            time.sleep(0.05)
        state = states.get()
        if isinstance(state, PartState) and state.problem:
            raise IsharaError(state.problem)
        time.sleep(0 if isinstance(screen, _NoScreen) else CHECK_SHOWN_S)
    finally:
        screen.close()
    return "none is set" if isinstance(screen, _NoScreen) else settings.display.kind
