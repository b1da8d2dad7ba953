"""Saves the screen at each turn of a demo."""

from collections.abc import Sequence
from pathlib import Path

from ishara.core.events import Event
from ishara.core.view import View
from ishara.outputs.displays.pictures import Pictures
from ishara.outputs.screen.content import headline
from ishara.outputs.screen.renderer import Renderer

SIZE_PX = (1280, 720)


class Album:
    """It draws on the frame loop, unlike a real screen, so that a demo at full speed misses no letter."""

    def __init__(self, folder: Path) -> None:
        self._pictures = Pictures(folder, SIZE_PX)
        self._renderer = Renderer(self._pictures.connect())
        self._turn: object = None

    def publish(self, events: Sequence[Event], view: View) -> None:
        if (turn := (headline(view), view.word, view.message)) != self._turn:
            self._turn = turn
            self._pictures.show(self._renderer.picture, self._renderer.draw(view, 0.0))

    def close(self) -> None:
        pass
