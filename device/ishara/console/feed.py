"""A live stream of server-sent events. Each carries the whole state, so a slow reader needs no queue."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress

import msgspec
from aiohttp import web

from ishara.console.guard import refusal

MAX_READERS = 40
TICK_S = 0.1
REPEAT_S = 10.0  # pages take a longer silence for a lost connection
STALLED_S = 10.0
SEND_BUFFER_BYTES = 32_768  # left alone, the kernel would keep megabytes of old states for a stalled reader


class Feed:
    """Looks at the state only while somebody reads, and encodes it once for all of them."""

    def __init__(self, snapshot: Callable[[], object], tick_s: float = TICK_S) -> None:
        self._snapshot, self._tick_s = snapshot, tick_s
        self._readers: set[asyncio.Event] = set()
        self._message = b""
        self._ticker: asyncio.TimerHandle | None = None

    def _tick(self) -> None:
        self._ticker = (
            asyncio.get_running_loop().call_later(self._tick_s, self._tick) if self._readers else None
        )
        message = b"data: %b\n\n" % msgspec.json.encode(self._snapshot()) if self._readers else b""
        if message != self._message:
            self._message = message
            for changed in self._readers:
                changed.set()

    async def serve(self, request: web.Request) -> web.StreamResponse:
        if len(self._readers) >= MAX_READERS or (transport := request.transport) is None:
            return refusal(503, f"{MAX_READERS} pages are open already: close one.")
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        response = web.StreamResponse(
            headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
        )
        changed = asyncio.Event()
        self._readers.add(changed)
        try:
            if self._ticker is None:
                self._tick()
            await response.prepare(request)
            while True:
                changed.clear()
                async with asyncio.timeout(STALLED_S):
                    await response.write(self._message)
                with suppress(TimeoutError):
                    async with asyncio.timeout(REPEAT_S):
                        await changed.wait()
        except (TimeoutError, ConnectionError):
            transport.abort()
        finally:
            self._readers.discard(changed)
        return response
