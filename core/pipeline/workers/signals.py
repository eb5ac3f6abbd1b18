"""Ctrl-C, and a request to end the process, while calls are in flight."""

import _thread
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ...models.loader import Loader

GRACE_SECONDS = 20


@contextmanager
def waiting_for_calls(loader: Loader) -> Iterator[None]:
    """The first signal takes effect once the calls in flight have been kept, and a second at once.

    Whatever sent the first may send no other, so one comes by itself if a call hangs.
    """
    signalled, second = False, threading.Timer(GRACE_SECONDS, _thread.interrupt_main)

    def interrupt(*_: object) -> None:
        nonlocal signalled
        if signalled or not loader.wind_down():
            raise KeyboardInterrupt
        signalled = True
        second.start()
        os.write(2, b"Waiting for the calls in flight, to keep them. Press Ctrl-C again to leave them.\n")

    may_handle = threading.current_thread() is threading.main_thread()
    usual = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM) if may_handle}
    try:
        yield
    finally:
        second.cancel()
        for number, handler in usual.items():
            signal.signal(number, handler)
        if signalled:
            raise KeyboardInterrupt
