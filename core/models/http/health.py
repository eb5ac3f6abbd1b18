"""Telling an endpoint that is of no use from one that fails on a few prompts."""

from ...errors import InputError
from ...spec import HelperSampling
from ..interface import Reply, Request
from ..reasoning import without_reasoning
from .client import NO_ANSWER, Attempt, Client
from .dialect import Ask

GREETING = "Hello"
MOST_FAILED = 16
_MOST_STARVED, _FIRST_CALLS = 4, 32
_SHORT = HelperSampling(max_new_tokens=16)


def short_call(client: Client, prompt: str = GREETING) -> Ask:
    return Ask(Request.of(prompt).with_system(client.model.system), _SHORT)


class Health:
    """Is told how each call ended, and raises `InputError` when going on would only waste more."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._calls = self._starved = 0
        self._failures: list[Attempt] = []  # Those since the last answer.
        self._answered: Ask | None = None
        self._last_starved: Ask | None = None

    @property
    def is_proven(self) -> bool:
        return self._calls > self._starved

    def record(self, ask: Ask, attempt: Attempt | Exception) -> None:
        if isinstance(attempt, Exception):
            raise attempt
        self._calls += 1
        if attempt.diagnosis:
            self._failures.append(attempt)
        elif not attempt.reply.error:
            self._failures, self._answered = [], ask
        if _is_starved(attempt.reply):
            self._starved, self._last_starved = self._starved + 1, ask
            if self._calls <= _FIRST_CALLS and self._starved >= max(_MOST_STARVED, self._calls / 2):
                raise self._no_room(ask)
        if len(self._failures) >= MOST_FAILED:
            self._check_alive()

    def check_at_end(self) -> None:
        """The last calls of some work may be too few to make a streak."""
        if self._last_starved and not self.is_proven:
            raise self._no_room(self._last_starved)
        if self._answered and self._failures and self._failures[-1].is_server_fault():
            self._check_alive()

    def _check_alive(self) -> None:
        """Failures end late, after their retries, and so come in streaks even from a sound server. Asking again what
        it has answered before settles that. A server that is only slow would pass, and go on timing out."""
        last, count = self._failures[-1], len(self._failures)
        is_slow = all(failed.reply.error == NO_ANSWER for failed in self._failures)
        if is_slow or self._client.call(self._answered or short_call(self._client)).diagnosis:
            streak = f"The last {count} calls failed. " if count > 1 else ""
            raise InputError(f"{streak}{last.diagnosis} Resume then makes the calls that are missing.")
        self._failures = []

    def _no_room(self, ask: Ask) -> InputError:
        remedy = "Clone the run, and raise “Longest reply” to 4096 or more."
        if isinstance(ask.sampling, HelperSampling):
            remedy = 'Clone the run, and raise its limit under extra_body: {"max_completion_tokens": 4096}.'
        return InputError(
            f'"{self._client.model.title}" spent its {ask.sampling.max_new_tokens:,} tokens before any answer, '
            f"in {self._starved} of its first {self._calls} calls, as a model that reasons does. {remedy}"
        )


def _is_starved(reply: Reply) -> bool:
    return reply.state == "truncated" and not without_reasoning(reply.text)
