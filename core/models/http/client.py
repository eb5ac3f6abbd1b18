"""One call to an endpoint, tried again where that can help."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, NamedTuple

import tenacity

from ...errors import InputError
from ...spec import ModelSpec
from ..interface import TOO_LONG, Reply, Request
from .connection import Connection, HttpRequest, HttpResponse, UnreachableError
from .dialect import Ask, Dialect
from .faults import HttpFault, failure, unusable
from .throttle import Throttle

IN_FLIGHT = 16
RETRIES = 3
RATE_LIMIT_RETRIES = 10
TIMEOUT_SECONDS = 120
NO_ANSWER = "The endpoint did not answer in time."


class Attempt(NamedTuple):
    """`diagnosis` is what to tell the analyst, should a failure prove to be the endpoint's and not this prompt's.

    `status` is None where trying again cannot help. `wait` is what the server asked for, in seconds.
    """

    reply: Reply
    diagnosis: str | None = None
    status: int | None = None
    wait: float | None = None

    def is_rate_limit(self) -> bool:
        return self.status == 429

    def is_server_fault(self) -> bool:
        return self.status is not None and (self.status in (408, 409) or self.status >= 500)


@dataclass
class _Session:
    """Each call has its own, so that no wording is answered in the light of another."""

    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    replies: list[Reply] = field(default_factory=list)


def replays(model: ModelSpec) -> bool:
    """Whether the server keeps the conversation, so that each wording needs its earlier turns asked again."""
    return bool(model.body) and not model.placeholders & {"messages", "history"}


class Client:
    """A fault that every call would meet raises `InputError`. `watch` is shown each response to a call."""

    def __init__(self, dialect: Dialect, watch: Callable[[HttpResponse], None] = lambda response: None) -> None:
        self.dialect, self.model, self._watch = dialect, dialect.model, watch
        self.timeout, self._replays = self.model.timeout or TIMEOUT_SECONDS, replays(self.model)
        self.throttle = Throttle(self.model.in_flight or IN_FLIGHT)
        self.connection = Connection(self.model, self.throttle.most)

    def call(self, ask: Ask, patient: bool = True) -> Attempt:
        """Only a `patient` call is tried again."""
        session = _Session()
        if (first := self._conversation(ask, session)).status is None or not patient:
            return first  # Going through tenacity on every call would cost a tenth of the rate.
        attempts = chain([first], (self._conversation(ask, session) for _ in count()))
        after_limits = _retrying(Attempt.is_rate_limit, RATE_LIMIT_RETRIES, self.throttle.limited)
        after_faults = _retrying(Attempt.is_server_fault, RETRIES, self.throttle.sleep)
        last: Attempt = after_faults(after_limits, next, attempts)
        return last

    def request(self, ask: Ask, key: str, session: str) -> HttpRequest:
        values = {"key": key, "session": session}
        return self.connection.request(self.dialect.url, self.dialect.body(ask, values), values)

    def aside(self, url: str, body: Any, seconds: float | None = None) -> HttpResponse | None:
        request = self.connection.request(url, body, {"key": self.connection.key, "session": str(uuid.uuid4())})
        with suppress(TimeoutError, ConnectionError):
            return self.connection.send(request, seconds or self.timeout)
        return None

    def _conversation(self, ask: Ask, session: _Session) -> Attempt:
        """A rate limit leaves the session as it was. After another failure its state is unknown, so it starts anew."""
        with self.throttle.turn():
            attempt = self._replayed(ask, session) if self._replays else self._attempt(ask, session.id)
        if not attempt.is_rate_limit():
            session.id, session.replies = str(uuid.uuid4()), []
        return attempt

    def _replayed(self, ask: Ask, session: _Session) -> Attempt:
        replies = session.replies
        for prompt in ask.request.prompts[len(replies) :]:
            request = Request.of(prompt, ask.request.seed).with_system(ask.request.system)
            if (attempt := self._attempt(ask._replace(request=request), session.id)).reply.error:
                return attempt
            replies.append(attempt.reply)
        counts = [reply.tokens for reply in replies if reply.tokens]
        tokens = (sum(read for read, _ in counts), sum(written for _, written in counts)) if counts else None
        return Attempt(replace(replies[-1], tokens=tokens, replayed=tuple(reply.text for reply in replies[:-1])))

    def _attempt(self, ask: Ask, session: str) -> Attempt:
        request, endpoint = self.request(ask, self.connection.key, session), self.model.endpoint
        try:
            response = self.connection.send(request, self.timeout)
        except TimeoutError:
            remedy = "Check the server. If it is only slow, raise “Timeout” or lower “In flight”."
            return Attempt(failure(NO_ANSWER), f"{endpoint} does not answer within {self.timeout:g} s. {remedy}")
        except UnreachableError as error:
            if error.lasting:
                raise InputError(f"{endpoint} cannot be reached: {error}") from None
            return Attempt(failure(f"No connection: {error}"), f"{endpoint} cannot be reached: {error}", 503)
        self._watch(response)
        if isinstance(read := self.dialect.read(response, ask, self.aside), Reply):
            self.throttle.succeeded()
            return Attempt(read, unusable(self.model, str(read.error)) if _is_broken(read) else None)
        return self._after_fault(read, request, ask, session)

    def _after_fault(self, fault: HttpFault, request: HttpRequest, ask: Ask, session: str) -> Attempt:
        if not _is_broken(reply := fault.as_reply()):
            return Attempt(reply)
        if self.dialect.adapt(fault, request.body, ask):
            return self._attempt(ask, session)
        if fault.is_lasting:
            raise InputError(fault.explained(self.model))
        return Attempt(reply, fault.explained(self.model), fault.status, fault.wait)


def _is_broken(reply: Reply) -> bool:
    """A prompt that is too long says nothing against the endpoint."""
    return reply.error is not None and not reply.error.startswith(TOO_LONG)


def _retrying(fault: Callable[[Attempt], bool], retries: int, sleep: Callable[[float], Any]) -> tenacity.Retrying:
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
