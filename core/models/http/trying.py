"""Trying an endpoint before a run: one short call, what it lists, and an exchange for the analyst to read."""

import json
from contextlib import suppress
from typing import NamedTuple

from ...errors import InputError
from ...spec import HelperSampling
from ..interface import Reply, Request
from .client import NO_ANSWER, Client
from .completions import NO_LOGPROBS
from .connection import HttpRequest, HttpResponse
from .dialect import Ask, Dialect
from .faults import storable
from .health import GREETING, short_call

_LISTING_SECONDS = 10
_LONGEST_SHOWN = 6000
_KEY_SHOWN, _SESSION_SHOWN = "YOUR_KEY", "A_NEW_ID"


class Exchange(NamedTuple):
    """As text, without the key. There is either a `reply` that was read, or a `fault` with its remedy."""

    request: str
    response: str | None
    reply: Reply | None
    fault: str | None


def check(dialect: Dialect, example: str | None) -> None:
    """A list of models proves neither the key nor the address, so a call is always made. A rate limit passes.

    An API that takes only real messages may fail a greeting, so the second and last try is with the `example`.
    """
    client = Client(dialect)
    attempt = client.call(short_call(client), patient=False)
    if attempt.diagnosis and not attempt.is_rate_limit() and attempt.reply.error != NO_ANSWER:
        attempt = client.call(short_call(client, example or GREETING), patient=False)
    if attempt.reply.error and not attempt.is_rate_limit():
        raise InputError(
            attempt.diagnosis or f'"{dialect.model.title}": {attempt.reply.error} Shorten its system prompt.'
        )


def gives_logprobs(dialect: Dialect) -> bool:
    attempt = Client(dialect).call(Ask(Request.of("Say A or B."), HelperSampling(max_new_tokens=1), "AB"))
    if attempt.diagnosis and NO_LOGPROBS not in attempt.diagnosis:
        raise InputError(attempt.diagnosis)
    return bool(attempt.reply.text and attempt.reply.likelihoods)


def listed_models(dialect: Dialect) -> list[str]:
    """Empty where the server lists none."""
    if response := Client(dialect).aside(f"{dialect.model.endpoint}/models", None, _LISTING_SECONDS):
        with suppress(LookupError, TypeError):
            return sorted({str(entry["id"]) for entry in response.document["data"]})
    return []


def exchange(dialect: Dialect, message: str, max_new_tokens: int) -> Exchange:
    responses: list[HttpResponse] = []
    client = Client(dialect, responses.append)
    ask = Ask(Request.of(message).with_system(client.model.system), HelperSampling(max_new_tokens=max_new_tokens))
    try:
        attempt = client.call(ask, patient=False)
        reply, fault = (
            (None, attempt.diagnosis or attempt.reply.error) if attempt.reply.error else (attempt.reply, None)
        )
    except InputError as error:
        reply, fault = None, str(error)
    request = _request_shown(client.request(ask, _KEY_SHOWN, _SESSION_SHOWN))
    return Exchange(request, _response_shown(responses[-1]) if responses else None, reply, fault)


def _request_shown(request: HttpRequest) -> str:
    headers = [f"{name}: {value}" for name, value in request.headers.items()]
    return "\n".join([f"POST {request.url}", *headers, "", _indented(request.body)])


def _response_shown(response: HttpResponse) -> str:
    body = response.text[:_LONGEST_SHOWN] if response.document is None else _indented(response.document)
    return f"HTTP {response.status}\n\n{body}"


def _indented(document: object) -> str:
    text = storable(json.dumps(document, indent=2, ensure_ascii=False))
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
