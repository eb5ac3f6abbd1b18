"""How many calls an endpoint is sent at once."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import StoppedError


class Throttle:
    """A rate limit pauses every call and halves their number, which then creeps back as calls succeed.

    Once it is closed, a call that waits for its turn, or to be tried again, raises `StoppedError`.
    """

    def __init__(self, most: int) -> None:
        self.most, self.allowed, self.closed = most, float(most), False
        self._busy, self._paused_until, self._changed = 0, 0.0, threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            while not self.closed and ((pause := self._pause()) or self._busy >= int(self.allowed)):
                self._changed.wait(pause or None)
            if self.closed:
                raise StoppedError
            self._busy += 1
        try:
            yield
        finally:
            with self._changed:
                self._busy -= 1
                self._changed.notify_all()

    def sleep(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.closed, seconds)

    def succeeded(self) -> None:
        self.allowed = min(self.allowed + 1 / self.allowed, self.most)

    def limited(self, seconds: float) -> None:
        with self._changed:
            now = time.monotonic()
            if now >= self._paused_until:  # The other calls in flight meet the same limit, and count as one.
                self.allowed = max(self.allowed / 2, 1)
            self._paused_until = max(self._paused_until, now + seconds)

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def _pause(self) -> float:
        return max(self._paused_until - time.monotonic(), 0)
