"""The output that shows views. One thread draws and drives the display, so neither costs a frame."""

import contextlib
import threading
import time
from collections.abc import Iterator, Sequence

from ishara.core.errors import IsharaError
from ishara.core.events import Event
from ishara.core.view import View
from ishara.outputs import PartReporter, Post
from ishara.outputs.displays import Display
from ishara.outputs.screen.renderer import Renderer
from ishara.settings.display import DisplaySettings

RETRY_S = 1.0
REFRESH_S = 3.0
HUNG_S = 3.0
TICK_S = 0.5  # lines that take turns change without a new view
CLOSE_S = 0.7


class Screen:
    def __init__(self, display: Display, settings: DisplaySettings, post: Post) -> None:
        self._settings = settings
        self._health = PartReporter("display", post)
        self._display = display
        self._view: View | None = None
        self._wake, self._closed = threading.Event(), threading.Event()
        self._busy_since_s: float | None = None
        self._worker = threading.Thread(target=self._work, name="screen", daemon=True)
        self._worker.start()

    def publish(self, events: Sequence[Event], view: View) -> None:
        if view is not self._view:
            self._view = view
            if not self._wake.is_set():
                self._wake.set()
        since_s = self._busy_since_s
        if since_s is not None and time.monotonic() - since_s > HUNG_S:
            self._health.report(f"The display hangs: {self._display.fix}.")

    def close(self) -> None:
        self._closed.set()
        self._wake.set()
        self._worker.join(CLOSE_S)

    def _work(self) -> None:
        display = self._display
        while not self._closed.is_set():
            try:
                self._drive(display)
            except IsharaError as error:
                self._health.report(str(error))
            except Exception as error:  # luma, lgpio and the kernel each have errors of their own
                self._health.report(f"The display failed ({error}): {display.fix}.")
            with contextlib.suppress(Exception):
                display.disconnect()
            self._closed.wait(RETRY_S)

    def _drive(self, display: Display) -> None:
        with self._timed():
            size = display.connect()
        renderer = Renderer(size, display.monochrome, self._settings.rotate_deg)
        refresh_s = time.monotonic()
        while True:
            self._wake.clear()
            last, view, now_s = self._closed.is_set(), self._view, time.monotonic()
            changed = renderer.draw(view, now_s) if view else []
            with self._timed():
                if changed:
                    display.show(renderer.picture, changed)
                if now_s >= refresh_s and view:
                    refresh_s = now_s + REFRESH_S
                    display.refresh(renderer.picture, view.status != "hand_seen" and not view.reply)
            if view:
                self._health.report(None)
            if last:
                return
            self._closed.wait(now_s + 1 / self._settings.max_redraws_per_s - time.monotonic())
            if not self._closed.is_set():
                self._wake.wait(TICK_S)

    @contextlib.contextmanager
    def _timed(self) -> Iterator[None]:
        self._busy_since_s = time.monotonic()
        try:
            yield
        finally:
            self._busy_since_s = None
