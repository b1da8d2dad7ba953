"""What the daemon tells systemd, and learns from it."""

import contextlib
import os
import socket


def is_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ


class Notifier:
    """The sd_notify protocol. Outside systemd it does nothing."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        watchdog_s = int(os.environ.get("WATCHDOG_USEC") or 4_000_000) / 1e6
        self._ping_gap_s = min(watchdog_s / 4, 2.0)
        self._next_ping_s = 0.0

    def send(self, message: str) -> None:
        if self._address:
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)

    def ping(self, now_s: float) -> None:
        """Only the frame loop calls this: a timer would keep a hung loop alive."""
        if now_s >= self._next_ping_s:
            self._next_ping_s = now_s + self._ping_gap_s
            self.send("WATCHDOG=1")
