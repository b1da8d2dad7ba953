"""The programs that make and play sound. Either can hang, so each runs under a time limit."""

import contextlib
import subprocess
import threading

from ishara.core.errors import IsharaError

DEBIAN_PACKAGES = {"aplay": "alsa-utils", "espeak-ng": "espeak-ng"}
REAP_S = 0.2


class StoppedError(Exception):
    """The program was stopped on purpose."""


class ProgramError(Exception):
    """The program failed or hung."""


class Children:
    """Runs one program at a time, which another thread may stop."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self, command: list[str], stdin: bytes, limit_s: float) -> bytes:
        process = self._start(command)
        try:
            output, messages = process.communicate(stdin, limit_s)
        except subprocess.TimeoutExpired:
            process.kill()
            with contextlib.suppress(subprocess.TimeoutExpired):  # a stuck driver can outlast even a kill
                process.communicate(timeout=REAP_S)
            raise ProgramError(f"{command[0]} hung") from None
        if self._stopped:
            raise StoppedError
        if process.returncode:
            last_line = messages.decode(errors="replace").strip().rpartition("\n")[2]
            raise ProgramError(last_line.rpartition(": ")[2].rstrip(".") or f"{command[0]} failed")
        return output

    def _start(self, command: list[str]) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        with self._lock:
            if self._stopped:
                raise StoppedError
            try:
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
            except FileNotFoundError as error:
                package = DEBIAN_PACKAGES[command[0]]
                raise IsharaError(f"{command[0]} is missing: run 'sudo apt install {package}'.") from error
            return self._process

    def stop(self) -> None:
        """Ends the running program, and refuses others until `resume`."""
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()

    def resume(self) -> None:
        self._stopped = False
