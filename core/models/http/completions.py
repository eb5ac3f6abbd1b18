"""Reading what a chat completions server says. OpenAI, vLLM, Ollama and llama.cpp each say it a little differently."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ...errors import shorten
from ..interface import TOO_LONG, Reply, Request

_OVERFLOW = re.compile(r"context[ _](?:length|size|window)|maximum model length|too many tokens", re.IGNORECASE)
_SMALLEST_WINDOW, _USUAL_WINDOWS = 1000, {2**power for power in range(11, 19)}


def read_completion(body: str, request: Request) -> Reply:
    """Reasoning in a field of its own is no answer, and is passed over."""
    try:
        document = json.loads(body)
        message, reason = document["choices"][0]["message"], document["choices"][0].get("finish_reason")
        content = message.get("content") or message.get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content if part.get("type", "text") == "text")
        text = content.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair, and SQLite cannot.
        read = int((document.get("usage") or {}).get("prompt_tokens") or 0)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        return failure(f"The endpoint's answer is not a chat completion: {shorten(body[:2000], 200)}")
    if reason in ("abort", "error"):
        return failure(f'The server broke off its reply (finish_reason "{reason}").')
    # Ollama cuts a prompt to its window and says nothing. It shows as fewer tokens than words, or a round number.
    words = sum(len(message["content"].split()) for message in request.messages)
    if _SMALLEST_WINDOW <= read < words or (read in _USUAL_WINDOWS and 2 * words > read):
        return failure(f"{TOO_LONG} {words:,} words, of which the server read only {read:,} tokens. Raise its window.")
    if message.get("refusal") or reason == "content_filter":
        return Reply(text, "refused")
    return Reply(text, "truncated" if reason == "length" else "answered")


def read_refusal(status: int, body: str) -> Reply:
    """Azure answers a prompt that its filter stops with an error, though nothing has failed."""
    if status == 400 and re.search(r'"code": ?"content_filter"', body):
        return Reply(state="refused")
    return failure(f"{TOO_LONG + ' ' if _OVERFLOW.search(body) else ''}HTTP {status}: {shorten(body[:2000], 200)}")


def failure(error: str) -> Reply:
    return Reply(state="failed", error=error)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header holds either those or a date."""
    text = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(float(text), 0) if math.isfinite(float(text)) else None
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(text).timestamp() - time.time(), 0)
    return None
