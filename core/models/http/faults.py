"""Reading an endpoint's errors, which each provider words in its own way, and saying what mends them."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from ...errors import shorten
from ...http_settings import KEY_PREFIX
from ...spec import ModelSpec
from ..interface import TOO_LONG, Reply, Request
from .connection import HttpResponse
from .keys import is_typed

_LONGEST_WAIT_SECONDS = 600
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|maximum model length|too many (?:input )?tokens"
    r"|(?:prompt|input) is too long|input token count",
    re.IGNORECASE,
)
_FILTER = re.compile(
    r"content[_ ](?:filter|policy|management policy)|ResponsibleAIPolicyViolation|requires moderation|flagged_input"
    r"|(?:input|prompt) was flagged|PROHIBITED_CONTENT",
    re.IGNORECASE,
)
_OUT_OF_ROOM = re.compile(r"output limit was reached|max_tokens was reached")
_BAD_KEY = re.compile(r"api.?key (?:is )?(?:not valid|invalid)|(?:invalid|incorrect) api.?key", re.IGNORECASE)


class HttpFault(NamedTuple):
    """An error that a server gave. `said` is less any echo of the request, whose words prove nothing."""

    status: int
    said: str
    wait: float | None = None

    def __str__(self) -> str:
        return f"HTTP {self.status}: {shorten(self.said, 200)}".rstrip(": ")

    def names(self, parameter: str) -> bool:
        return self.status in (400, 422) and bool(re.search(rf"\b{parameter}\b", self.said, re.IGNORECASE))

    def as_reply(self) -> Reply:
        """A filter's block is a refusal, and a reply that had no room is cut off. Nothing has failed in either."""
        is_about_prompt = self.status in (400, 403, 422, 451)
        if is_about_prompt and _FILTER.search(self.said):
            return Reply(state="refused")
        if is_about_prompt and _OUT_OF_ROOM.search(self.said):
            return Reply(state="truncated")
        overflows = self.status == 413 or (self.status != 429 and _OVERFLOW.search(self.said))
        return failure(f"{TOO_LONG} {self}" if overflows else str(self))

    @property
    def is_spent(self) -> bool:
        return self.status == 402 or "insufficient_quota" in self.said or (self.wait or 0) > _LONGEST_WAIT_SECONDS

    @property
    def is_lasting(self) -> bool:
        """Whether every call would meet it."""
        return self.is_spent or self.status in (401, 404, 405, 407) or 300 <= self.status < 400

    def explained(self, model: ModelSpec) -> str:
        """For a fault that ends the work."""
        if self.is_spent:
            return f"{model.endpoint} takes no more calls for now ({self}). Resume the run when it does."
        if self.status in (401, 403) or _BAD_KEY.search(self.said):
            return _about_key(model, self)
        if self.status == 407:
            return f"The proxy wants a login ({self}). Put it in the address in HTTPS_PROXY or HTTP_PROXY."
        if self.status == 429:
            return f"{model.endpoint} keeps limiting the rate ({self}). Lower “In flight”, or resume later."
        if self.status >= 500:
            return f"{model.endpoint} is failing ({self}). Check the server and any proxy before it, and try again."
        return unusable(model, str(self))


def fault_in(response: HttpResponse, request: Request) -> HttpFault | None:
    """Some providers put an error inside a 200, with the real status as its code."""
    status, error = response.status, _error_in(response.document)
    if status < 300:
        if not error:
            return None
        code = str(error.get("code") if isinstance(error, dict) else "")
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 500
    said = _words(error) or response.text[:4000]
    for message in request.messages:
        said = said.replace(message["content"], "…") if len(message["content"]) > 12 else said
    return HttpFault(status, storable(said), _retry_after(response.headers))


def unusable(model: ModelSpec, detail: str) -> str:
    check = "the model's name, and the address, which usually ends in /v1"
    if model.body:
        check = "the address, the body and the path to the reply"
    return f'{model.endpoint} does not answer for the model "{model.name}" ({detail}). Check {check}.'


def failure(error: str) -> Reply:
    return Reply(state="failed", error=storable(error))


def too_long(reply: Reply, why: str) -> Reply:
    """A reply to a part of its prompt is no answer, though its tokens were spent."""
    return Reply(state="failed", error=f"{TOO_LONG} {why}", served=reply.served, tokens=reply.tokens)


def storable(text: str) -> str:
    """JSON can hold half of a surrogate pair, and SQLite cannot."""
    return text.encode(errors="replace").decode()


def _about_key(model: ModelSpec, fault: HttpFault) -> str:
    if not model.api_key_env:
        return (
            f"{model.endpoint} wants a key ({fault}). Type it under Key, or put it in an environment variable whose "
            f"name starts with {KEY_PREFIX}, and give that name as api_key_env."
        )
    key = "the key that was typed" if is_typed(model) else f"the key in {model.api_key_env}"
    return f"{model.endpoint} refused {key} ({fault}). Give a valid key that may use this model."


def _error_in(document: Any) -> Any:
    """Gemini wraps its error in a list, and OpenRouter may put one in the choice."""
    with suppress(LookupError, TypeError, AttributeError):
        document = document[0] if isinstance(document, list) else document
        return document.get("error") or document["choices"][0].get("error")
    return None


def _words(error: Any) -> str:
    if not isinstance(error, dict):
        return error if isinstance(error, str) else ""
    details = [f"{name}: {value}" for name, value in error.items() if value and name != "message"]
    return " ".join([str(error.get("message") or ""), f"({', '.join(details)})" if details else ""]).strip()[:4000]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header holds either those or a date."""
    text = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(float(text), 0) if math.isfinite(float(text)) else None
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(text).timestamp() - time.time(), 0)
    return None
