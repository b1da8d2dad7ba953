"""The one queue into the frame loop. Commands all wait their turn; of frames, only the newest does."""

import math
import queue
import threading
import time
from typing import Generic, TypeVar

from ishara.core.observation import Frame

Posted = TypeVar("Posted")


class _FrameWaits:
    """Holds the newest frame's place in the queue."""


class Inbox(Generic[Posted]):
    def __init__(self) -> None:
        self._queue: queue.SimpleQueue[Posted | type[_FrameWaits]] = queue.SimpleQueue()
        self._frame: Frame | None = None
        self._frame_lock = threading.Lock()
        self._offered_s = -math.inf
        # The frame loop sets these, so that sources do not decode a frame that would only be dropped.
        self.busy_until_s = 0.0  # on the monotonic clock
        self.frame_gap_s = 0.0

    def post(self, message: Posted) -> None:
        """Safe from any thread, and from a signal handler."""
        self._queue.put(message)

    def wants_frame(self, time_s: float, gap_s: float) -> bool:
        """Whether to decode a frame that has just arrived, when the next comes `gap_s` later."""
        due = time_s + gap_s / 2 >= self._offered_s + self.frame_gap_s
        return due and time.monotonic() + gap_s >= self.busy_until_s

    def offer(self, frame: Frame) -> None:
        self._offered_s = frame.time_s
        with self._frame_lock:
            stale, self._frame = self._frame, frame
        if stale is None:
            self._queue.put(_FrameWaits)

    def take(self, timeout_s: float) -> Posted | Frame | None:
        try:
            message = self._queue.get(timeout=timeout_s)
        except queue.Empty:
            return None
        if message is not _FrameWaits:
            return message  # type: ignore[return-value]
        with self._frame_lock:
            frame, self._frame = self._frame, None
        return frame
