"""A model at an endpoint: many calls at once, until they are done, stopped, or shown to be hopeless."""

import queue
import threading
from collections.abc import Sequence

from ...errors import StoppedError
from ...spec import HelperSampling, Sampling
from ..interface import Batches, Request
from .client import Attempt, Client
from .dialect import Ask, Dialect
from .health import Health

_ONE_TOKEN = HelperSampling(max_new_tokens=1)


class EndpointModel:
    generates_lists = True

    def __init__(self, dialect: Dialect) -> None:
        self._client = Client(dialect)
        self._health, self._in_flight = Health(self._client), 0

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        return self._replies([Ask(request, sampling) for request in requests])

    def log_likelihoods(self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]) -> Batches:
        """Of single letters, from the logprobs of the reply's first token."""
        pairs = zip(requests, continuations, strict=True)
        return self._replies([Ask(request, _ONE_TOKEN, letters) for request, letters in pairs])

    def wind_down(self) -> bool:
        self._client.throttle.close()
        return self._in_flight > 0

    def _replies(self, asks: list[Ask]) -> Batches:
        """A call is sent only once an earlier reply has been handed over, so a crash loses only those in flight.

        Whatever else ends the work, the calls in flight are waited for, since they have been paid for.
        """
        results: queue.SimpleQueue[tuple[int, Attempt | Exception]] = queue.SimpleQueue()
        throttle, health, sent = self._client.throttle, self._health, 0
        fatal: Exception | None = None

        def call(position: int) -> None:
            try:
                results.put((position, self._client.call(asks[position])))
            except Exception as error:
                results.put((position, error))

        try:
            while self._in_flight or (sent < len(asks) and not throttle.closed):
                # The first call goes alone, so that a wrong key costs one call. Daemon threads let a hung one be left.
                room = 0 if throttle.closed else (throttle.most if health.is_proven else 1) - self._in_flight
                for position in range(sent, min(sent + room, len(asks))):
                    sent, self._in_flight = sent + 1, self._in_flight + 1
                    threading.Thread(target=call, args=(position,), daemon=True).start()
                ready = _ready(results, 1 + throttle.most // 20)
                self._in_flight -= len(ready)
                yield {at: result.reply for at, result in ready.items() if isinstance(result, Attempt)}
                try:
                    for at, result in ready.items() if not throttle.closed else ():
                        health.record(asks[at], result)
                except Exception as error:
                    fatal = error
                    throttle.close()
            if throttle.closed:
                raise fatal or StoppedError
            health.check_at_end()
        except BaseException:
            throttle.close()
            self._in_flight = 0
            raise


def _ready(results: queue.SimpleQueue[tuple[int, Attempt | Exception]], most: int) -> dict[int, Attempt | Exception]:
    """Handing over all at once would keep the calls in lockstep, each waiting for the others to be stored."""
    try:
        first = results.get(timeout=0.5)
    except queue.Empty:
        return {}
    return dict([first, *(results.get() for _ in range(min(results.qsize(), most - 1)))])
