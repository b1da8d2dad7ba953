"""Keeping TensorFlow's chatter off the terminal."""

import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from pathlib import Path

STDERR = 2


@contextmanager
def hushed() -> Iterator[None]:
    """Native code writes straight to descriptor 2, so that is shut; `sys.stderr` stays open on a copy."""
    sys.stderr.flush()
    with ExitStack() as stack:
        nowhere = stack.enter_context(Path(os.devnull).open("w"))
        terminal = stack.enter_context(
            os.fdopen(
                os.dup(STDERR), "w", buffering=1, encoding=sys.stderr.encoding, errors="backslashreplace"
            )
        )
        if sys.stderr is sys.__stderr__:
            stack.enter_context(redirect_stderr(terminal))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        logging.disable(logging.ERROR)
        stack.callback(logging.disable, logging.NOTSET)
        os.dup2(nowhere.fileno(), STDERR)
        stack.callback(os.dup2, terminal.fileno(), STDERR)
        yield
