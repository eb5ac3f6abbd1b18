"""What a run file may say about reaching an endpoint. Every value is stored with the run, so none may be a key.

A fault is a `ValueError`, whose message follows the setting's name. It never echoes a value that might be a key.
"""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import urlsplit

from .errors import shorten, suggest

KEY_PREFIX = "PROMPTSWAY_KEY"
OUTSIDE_BODY = ("key", "session")
IN_BODY = ("prompt", "messages", "history", "system", "temperature", "max_new_tokens", "seed", *OUTSIDE_BODY)
PLACEHOLDER = re.compile(rf"\{{({'|'.join(IN_BODY)})\}}")

_OWN_HEADERS = ("host", "content-length", "transfer-encoding", "connection")
_OWN_FIELDS = ("model", "messages", "stream", "n")
_SECRET_NAME = re.compile(
    r"(?:api|subscription|functions|access|secret|auth)_?key$|(?:access|api|auth|bearer|private|security)_?token$"
    r"|(?:authorization|authentication|secret|password|cookie)$|^(?:x_)?(?:token|auth|sig)$"
)
_SECRET_VALUE = re.compile(
    r"\b(?:sk|pk|hf|gsk|ghp|xai|xox[a-z])[-_][\w-]{12,}|\b(?:AIza|AKIA|eyJ)[\w-]{16,}"
    r"|^(?i:bearer|basic|token) +\S{8,}$"
)
_DOUBTFUL_NAME = re.compile(r"(?<!cache_)key$|token$|auth(?!or$)|credential|^code$")
_RANDOM_VALUE = re.compile(r"(?:[a-z]{2,8}[-_])?(?=.*\d)(?=.*[A-Za-z])[A-Za-z0-9]{32,}={0,2}")


def whole_address(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if usable and (parts.username or parts.password or parts.query):
        raise ValueError(
            "the address holds a password or a query, which would be stored. Give a key by api_key_env (Key), and "
            "what follows the question mark under query (Query)."
        )
    if not usable or not url.isprintable() or " " in url:
        raise ValueError(f'"{shorten(url)}" is not a web address. Write it like http://127.0.0.1:8000/v1.')
    return url


def base_address(url: str) -> str:
    """That of a chat completions server, however much of the path was given."""
    return url.rstrip("/").removesuffix("/chat/completions")


def key_variable(name: str) -> str:
    if not re.fullmatch(rf"{KEY_PREFIX}\w*", name):
        raise ValueError(f"give the name of an environment variable that starts with {KEY_PREFIX}, not the key itself.")
    return name


def checked_headers(given: object) -> dict[str, str] | None:
    headers = _pairs(given, "api-key")
    for name, value in (headers or {}).items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII) or not (value.isascii() and value.isprintable()):
            raise ValueError("one has a line break or a character that HTTP does not allow. Use plain ASCII.")
        if name.lower() in _OWN_HEADERS:
            raise ValueError(f'"{name}" is set by promptsway, from the address and the body. Remove it.')
    return headers


def checked_query(given: object) -> dict[str, str] | None:
    return _pairs(given, "api-version")


def checked_extra_body(given: object) -> Any:
    if not isinstance(fields := _json(given, OUTSIDE_BODY), dict | None):
        raise ValueError('this must name its fields. Write it like {"reasoning_effort": "low"}.')
    if own := [name for name in _OWN_FIELDS if name in (fields or ())]:
        raise ValueError(f'"{own[0]}" is set by promptsway. Remove it, or write the whole body (api = "custom").')
    return fields or None


def checked_body(given: object) -> Any:
    body = _json(given, IN_BODY)
    if body is not None and not placeholders(body) & {"prompt", "messages"}:
        raise ValueError('the question is nowhere in it. Write "{prompt}" or "{messages}" where it belongs.')
    return body


def placeholders(*values: object) -> set[str]:
    return {name for value in values for _, text in _texts(value) for name in PLACEHOLDER.findall(text)}


def _pairs(given: object, example: str) -> dict[str, str] | None:
    if not given:
        return None
    if not isinstance(given, dict) or not all(isinstance(value, str | int | float) for value in given.values()):
        raise ValueError(
            f'each needs a name and a value. Write it like {example} = "…", with one to a line in the form.'
        )
    pairs = {name: value if isinstance(value, str) else json.dumps(value) for name, value in given.items()}
    _check_texts(pairs, OUTSIDE_BODY)
    return pairs


def _json(given: object, allowed: Collection[str]) -> Any:
    """A table, or JSON in a text, which can also hold the null that TOML lacks."""
    try:
        value = json.loads(given) if isinstance(given, str) else given
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        fault = f"this is not valid JSON ({error.msg}, line {error.lineno}, character {error.colno})"
        raise ValueError(f'{fault}. Put each name, text and placeholder in "double quotes".') from None
    except (TypeError, ValueError, RecursionError):
        raise ValueError("it holds something that JSON cannot, such as a date. Put that in quotes.") from None
    if not isinstance(value, dict | list | None):
        raise ValueError('this must name its fields. Write it like {"message": "{prompt}"}.')
    _check_texts(value, allowed)
    return value


def _check_texts(value: object, allowed: Collection[str]) -> None:
    for name, text in _texts(value):
        if _looks_like_key(name.lower().replace("-", "_"), text):
            raise _holds_key(name)
        for used in (*PLACEHOLDER.findall(text), *re.findall(r"\A\{(\w+)\}\Z", text)):
            if used not in allowed:
                known = suggest(f"{{{used}}}", (f"{{{name}}}" for name in allowed))
                raise ValueError(f'"{{{shorten(used, 20)}}}" is not a placeholder that can stand here. {known}')


def _looks_like_key(name: str, text: str) -> bool:
    """By its field's name or by its own form. An id is often random too."""
    could_be_one = _DOUBTFUL_NAME.search(name) and re.fullmatch(r"[\w+/=.~-]{12,}", text)
    is_in_keys_place = (_SECRET_NAME.search(name) or could_be_one) and text and not PLACEHOLDER.search(text)
    is_random = _RANDOM_VALUE.fullmatch(text) and not name.endswith("id")
    return bool(is_in_keys_place or is_random or _SECRET_VALUE.search(text))


def _holds_key(name: str) -> ValueError:
    return ValueError(
        f'"{shorten(name, 30)}" holds what looks like a key, which would be stored. Write {{key}} in its place, and '
        f"type the key under Key, or put it in a variable whose name starts with {KEY_PREFIX} (api_key_env)."
    )


def _texts(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Every text in some JSON, with the name of its field."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from _texts(member, key)
    elif isinstance(value, list):
        for member in value:
            yield from _texts(member, name)
