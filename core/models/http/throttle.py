"""How many calls an endpoint is sent at once."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Throttle:
    """A rate limit pauses every call and halves their number, which then creeps back as calls succeed."""

    def __init__(self, most: int) -> None:
        self.most, self.allowed = most, float(most)
        self._busy, self._paused_until, self._changed = 0, 0.0, threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            while (wait := self._paused_until - time.monotonic()) > 0 or self._busy >= int(self.allowed):
                self._changed.wait(wait if wait > 0 else None)
            self._busy += 1
        try:
            yield
        finally:
            with self._changed:
                self._busy -= 1
                self._changed.notify_all()

    def succeeded(self) -> None:
        self.allowed = min(self.allowed + 1 / self.allowed, self.most)

    def limited(self, seconds: float) -> None:
        with self._changed:
            now = time.monotonic()
            if now >= self._paused_until:  # The other calls in flight meet the same limit, and count as one.
                self.allowed = max(self.allowed / 2, 1)
            self._paused_until = max(self._paused_until, now + seconds)
