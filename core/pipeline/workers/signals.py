"""Ctrl-C, and a request to end the process, while calls are in flight."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ...models.loader import Loader


@contextmanager
def waiting_for_calls(loader: Loader) -> Iterator[None]:
    """The first signal takes effect once the calls in flight have been kept, and a second at once."""
    signalled = False

    def interrupt(*_: object) -> None:
        nonlocal signalled
        if signalled or not loader.wind_down():
            raise KeyboardInterrupt
        signalled = True
        os.write(2, b"Waiting for the calls in flight, to keep them. Press Ctrl-C again to leave them.\n")

    may_handle = threading.current_thread() is threading.main_thread()
    usual = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM) if may_handle}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        if signalled:
            raise KeyboardInterrupt
