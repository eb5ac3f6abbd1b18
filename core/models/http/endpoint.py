"""Calling a chat completions server: many calls at once, tried again where that can help."""

import json
import os
import queue
import re
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple

import tenacity

from ...errors import InputError
from ...spec import KEY_PREFIX, HelperSampling, ModelSpec, Sampling
from ..interface import TOO_LONG, Batches, Reply, Request
from .completions import failure, read_completion, read_refusal, retry_after
from .connection import Connection, HttpResponse
from .throttle import Throttle

IN_FLIGHT = 16
RETRIES = 3
RATE_LIMIT_RETRIES = 10
TIMEOUT_SECONDS = 120
_LONGEST_WAIT_SECONDS = 600
# After this many failures in a row, the fault lies with the server and not with the prompts.
MOST_UNREACHED = 16
MOST_FAILED = 200
_NO_TEMPERATURE = re.compile(r"[Uu]nsupported.{0,40}temperature")
_NO_CONNECTION, _NO_ANSWER = "No connection to the endpoint.", "The endpoint did not answer in time."


@dataclass
class _Flight:
    """One call. `deadline` is that of its present try, and catches a server that keeps a connection alive for ever."""

    deadline: float = float("inf")
    abandoned: threading.Event = field(default_factory=threading.Event)


class _Attempt(NamedTuple):
    """`status` is None where trying again cannot help. `wait` is what the server asked for, in seconds."""

    reply: Reply
    status: int | None = None
    wait: float | None = None

    def is_rate_limit(self) -> bool:
        return self.status == 429

    def is_server_fault(self) -> bool:
        return self.status is not None and (self.status in (408, 409) or self.status >= 500)


def _retrying(fault: Callable[[_Attempt], bool], retries: int, sleep: Callable[[float], Any]) -> tenacity.Retrying:
    """Waits as long as the server asks, or else backs off. After the last try, its attempt is the result."""
    backoff = tenacity.wait_exponential(multiplier=0.5, max=30)

    def last(state: tenacity.RetryCallState) -> Any:
        return state.outcome and state.outcome.result()

    return tenacity.Retrying(
        retry=tenacity.retry_if_result(fault),
        stop=tenacity.stop_after_attempt(1 + retries),
        wait=lambda state: backoff(state) if last(state).wait is None else last(state).wait,
        sleep=sleep,
        retry_error_callback=last,
    )


class EndpointModel:
    generates_lists = True

    def __init__(self, model: ModelSpec) -> None:
        self.spec = model
        self.key = os.environ.get(model.api_key_env, "").strip() if model.api_key_env else ""
        if model.api_key_env and not re.fullmatch(r"[!-~]+", self.key):
            raise InputError(
                f"{model.endpoint}: the variable {model.api_key_env} is not set, or does not hold a key. "
                "Set it to the key before starting promptsway."
            )
        self.timeout = model.timeout or TIMEOUT_SECONDS
        self.connection = Connection(str(model.endpoint), self.key, model.in_flight or IN_FLIGHT)
        self.throttle = Throttle(model.in_flight or IN_FLIGHT)
        self.failed = self.unreached = 0
        self.proven, self.length_field = False, "max_tokens"
        self.takes_seed = self.takes_temperature = True

    def check(self) -> None:
        """Refuse an endpoint that is unreachable, rejects the key or lacks the model.

        The server's list of models settles it for free. Some servers answer to names that they do not list, so where
        the list gives cause for doubt, one short call decides.
        """
        try:
            listing = self.connection.ask("/models", None, 10)
        except (TimeoutError, ConnectionError):
            raise self._unreachable() from None
        if listing.status in (404, 405, 501) or (listing.status == 200 and json.dumps(self.spec.name) in listing.text):
            return
        if (reply := self._call(Request.of("Hello"), HelperSampling(max_new_tokens=16), _Flight())).error:
            raise self._useless(reply.error)

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        """A call is sent only once an earlier reply has been handed over, so a crash loses only those in flight."""
        results: queue.SimpleQueue[tuple[int, Reply | Exception]] = queue.SimpleQueue()
        flights: dict[int, _Flight] = {}

        def call(position: int, flight: _Flight) -> None:
            try:
                results.put((position, self._call(requests[position], sampling, flight)))
            except Exception as error:
                results.put((position, error))

        sent = 0
        try:
            while sent < len(requests) or flights:
                # The first call goes alone, so that a wrong key costs one call. Daemon threads let a hung one be left.
                while sent < len(requests) and len(flights) < (self.throttle.most if self.proven else 1):
                    flights[sent] = _Flight()
                    threading.Thread(target=call, args=(sent, flights[sent]), daemon=True).start()
                    sent += 1
                try:
                    ready = [results.get(timeout=0.5)]
                except queue.Empty:
                    overdue = [position for position, flight in flights.items() if flight.deadline < time.monotonic()]
                    ready = [(position, failure(_NO_ANSWER)) for position in overdue]
                # Handing over all at once would keep the calls in lockstep, each waiting for the others to be stored.
                ready += [results.get() for _ in range(min(results.qsize(), self.throttle.most // 20))]
                ready = [(position, result) for position, result in ready if flights.pop(position, None)]
                yield {position: result for position, result in ready if isinstance(result, Reply)}
                for _, result in ready:
                    self._give_up_if_hopeless(result)
        finally:
            for flight in flights.values():
                flight.abandoned.set()

    def _give_up_if_hopeless(self, result: Reply | Exception) -> None:
        if isinstance(result, Exception):
            raise result
        self.proven = True
        self.failed = self.failed + 1 if result.error and not result.error.startswith(TOO_LONG) else 0
        self.unreached = self.unreached + 1 if result.error in (_NO_CONNECTION, _NO_ANSWER) else 0
        if self.unreached >= MOST_UNREACHED and result.error == _NO_ANSWER:
            raise InputError(
                f"{self.spec.endpoint} does not answer within {self.timeout:g} s. Check the server, and resume the "
                "run. If it is only slow, raise the model's timeout or lower its in_flight."
            )
        if self.unreached >= MOST_UNREACHED:
            raise self._unreachable()
        if self.failed >= MOST_FAILED:
            raise self._useless(f"{self.failed} calls in a row failed. {result.error}")

    def _call(self, request: Request, sampling: Sampling, flight: _Flight) -> Reply:
        if (first := self._attempt(request, sampling, flight)).status is None:
            return first.reply  # Going through tenacity on every call would cost a tenth of the rate.
        attempts = chain([first], (self._attempt(request, sampling, flight) for _ in count()))
        after_limits = _retrying(_Attempt.is_rate_limit, RATE_LIMIT_RETRIES, self.throttle.limited)
        after_faults = _retrying(_Attempt.is_server_fault, RETRIES, flight.abandoned.wait)
        last: _Attempt = after_faults(after_limits, next, attempts)
        return last.reply

    def _attempt(self, request: Request, sampling: Sampling, flight: _Flight) -> _Attempt:
        body = {"model": self.spec.name, "messages": request.messages, self.length_field: sampling.max_new_tokens}
        if self.takes_temperature or not isinstance(sampling, HelperSampling):
            body["temperature"] = sampling.temperature
        if sampling.temperature and self.takes_seed:
            body["seed"] = request.seed
        try:
            status, said, headers = self._post(body, flight)
        except TimeoutError:
            return _Attempt(failure(_NO_ANSWER))
        except ConnectionError:
            return _Attempt(failure(_NO_CONNECTION), 503)
        if status < 300:
            self.throttle.succeeded()
            return _Attempt(read_completion(said, request))
        if self._adapted(status, said, body, sampling):
            return self._attempt(request, sampling, flight)
        reply, wait = read_refusal(status, said), retry_after(headers)
        self._refuse_if_lasting(status, said, str(reply.error), wait)
        return _Attempt(reply, status, wait)

    def _post(self, body: dict[str, Any], flight: _Flight) -> HttpResponse:
        with self.throttle.turn():
            if flight.abandoned.is_set():
                raise TimeoutError
            flight.deadline = time.monotonic() + 1.5 * self.timeout
            try:
                return self.connection.ask("/chat/completions", body, self.timeout)
            finally:
                flight.deadline = float("inf")

    def _adapted(self, status: int, said: str, body: dict[str, Any], sampling: Sampling) -> bool:
        """OpenAI's reasoning models take neither `max_tokens` nor a temperature, and some servers no seed."""
        if status == 400 and "max_tokens" in body and re.search(r"[Uu]nsupported.*max_completion_tokens", said):
            self.length_field = "max_completion_tokens"
        elif status in (400, 422) and "seed" in body and re.search(r"\bseed\b", said):
            self.takes_seed = False
        elif "temperature" in body and isinstance(sampling, HelperSampling) and _NO_TEMPERATURE.search(said):
            self.takes_temperature = False
        else:
            return False
        return True

    def _refuse_if_lasting(self, status: int, said: str, error: str, wait: float | None) -> None:
        endpoint, variable = self.spec.endpoint, self.spec.api_key_env
        if status == 401 and variable:
            raise InputError(f"{endpoint} refused the key in {variable} (HTTP 401). Set it to a valid key.")
        if status == 401:
            raise InputError(
                f"{endpoint} wants a key (HTTP 401). Put it in an environment variable whose name starts with "
                f"{KEY_PREFIX}, and give that name as the key's variable (api_key_env)."
            )
        if status in (404, 405) or 300 <= status < 400:
            raise self._useless(error)
        if status == 400 and _NO_TEMPERATURE.search(said):
            remedy = "Set it to 1, or choose another model."
            raise InputError(f'"{self.spec.name}" does not take this temperature ({error}). {remedy}')
        if status == 402 or "insufficient_quota" in said or (wait or 0) > _LONGEST_WAIT_SECONDS:
            raise InputError(f"{endpoint} takes no more calls for now ({error}). Resume the run when it does.")

    def _unreachable(self) -> InputError:
        return InputError(f"{self.spec.endpoint} cannot be reached. Start the server, or check the address and port.")

    def _useless(self, detail: str) -> InputError:
        return InputError(
            f'{self.spec.endpoint} does not answer for the model "{self.spec.name}" ({detail}). '
            "Check the model's name, and the address, which usually ends in /v1."
        )
