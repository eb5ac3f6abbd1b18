"""The fields that say how an endpoint is reached."""

import json
import re
from typing import Any

import streamlit as st

from core.assets import load_asset
from core.http_settings import KEY_PREFIX, base_address
from core.models.backends import BACKENDS
from core.models.http.client import IN_FLIGHT, TIMEOUT_SECONDS
from core.models.http.keys import is_typed
from core.spec import ModelSpec

from .errors import explained
from .key_fields import key_field

_PROVIDERS = load_asset("providers.toml")
_FIRST_BODY = {"message": "{prompt}"}
_ABOUT_BODY = (
    "What is sent with each call. `{prompt}` is the message, `{history}` the messages before it, `{messages}` both, "
    "`{system}` the system prompt, and `{session}` an id that is new for each conversation. Keep them in quotes."
)


def ready_settings(row: Any, start: ModelSpec, key: str) -> tuple[ModelSpec, str]:
    """What the fields start from, and their key, which a choice of provider renews."""
    name = row.selectbox("Ready settings", _PROVIDERS, None, key=f"{key}-provider", placeholder="None", width=150)
    if not name:
        return start, key
    settings = dict(_PROVIDERS[name])
    st.caption(settings.pop("about"))
    return ModelSpec.model_construct(name="", **settings), f"{key}-{name}"


def endpoint_fields(row: Any, api: str, start: ModelSpec, key: str) -> dict[str, Any]:
    keys, fields = BACKENDS[api].keys, dict[str, Any]()
    is_whole = "body" in keys
    about = "The whole address to post to." if is_whole else "Of any OpenAI-compatible server. It usually ends in /v1."
    example = "https://example.com/assist" if is_whole else "http://127.0.0.1:8000/v1"
    given = start.endpoint or ("" if is_whole else example)
    address = row.text_input("Address", given, key=f"{key}-url", help=about, placeholder=example).strip()
    fields["endpoint"], typed = address if is_whole else base_address(address), None
    with explained():
        typed = key_field(row, "Key", start, fields["endpoint"], f"{key}-key")
    fields |= pace_fields(row, start, key)
    if is_whole:
        left, right = st.columns([3, 2])
        body = _as_json(start.body or _FIRST_BODY)
        fields["body"] = left.text_area("Body (JSON)", body, "content", key=f"{key}-body", help=_ABOUT_BODY) or None
        about = "Where the answer is in what comes back (JMESPath). Test the connection shows what there is to choose."
        path = right.text_input(
            "Path to the reply", start.reply, key=f"{key}-reply", help=about, placeholder="data.answer"
        )
        fields["reply"] = (path or "").strip() or None
    with st.expander("Headers, query and more", bool(start.headers or start.query or start.extra_body)):
        fields |= _sent_fields(start, key, "extra_body" in keys)
        variable = variable_field(st, start, key)
    return fields | {"api_key_env": variable if variable and not st.session_state[f"{key}-key"] else typed}


def pace_fields(row: Any, start: ModelSpec, key: str) -> dict[str, Any]:
    about = "The seconds that a call may take."
    timeout = row.number_input(
        "Timeout",
        0.01,
        3600.0,
        start.timeout,
        10.0,
        "%g",
        f"{key}-timeout",
        about,
        placeholder=f"{TIMEOUT_SECONDS}",
        width=130,
    )
    about = "Calls that are sent at once. Lower it for a server that answers one at a time."
    in_flight = row.number_input(
        "In flight", 1, 512, start.in_flight, key=f"{key}-flight", help=about, placeholder=f"{IN_FLIGHT}", width=130
    )
    return {"timeout": timeout, "in_flight": in_flight}


def variable_field(place: Any, start: ModelSpec, key: str) -> str | None:
    about = f"In place of a typed key: the environment variable that holds it. Its name starts with {KEY_PREFIX}."
    given = "" if is_typed(start) else start.api_key_env or ""
    return str(place.text_input("Key's variable", given, key=f"{key}-variable", help=about, width=320)).strip() or None


def _sent_fields(start: ModelSpec, key: str, with_extra_body: bool) -> dict[str, Any]:
    columns, fields = st.columns(3 if with_extra_body else 2), dict[str, Any]()
    about = "Write `{key}` where the key belongs. Otherwise it is sent as `Authorization: Bearer`."
    for column, name, sign, example in (
        (columns[0], "headers", ": ", "api-key: {key}"),
        (columns[1], "query", "=", "api-version=2024-10-21"),
    ):
        given = "\n".join(f"{field}{sign}{value}" for field, value in (getattr(start, name) or {}).items())
        label = f"{name.capitalize()}, one a line"
        fields[name] = _pairs(column.text_area(label, given, key=f"{key}-{name}", help=about, placeholder=example))
    if with_extra_body:
        given, example = _as_json(start.extra_body) if start.extra_body else "", '{"reasoning_effort": "low"}'
        extra = columns[2].text_area("Extra body fields (JSON)", given, key=f"{key}-extra", placeholder=example)
        fields["extra_body"] = extra.strip() or None
    return fields


def _pairs(text: str) -> dict[str, str] | str | None:
    """Lines that do not all have a name and a value are left as text, which the run file refuses with the remedy."""
    lines = [re.split(r"\s*[:=]\s*", line.strip(), maxsplit=1) for line in text.splitlines() if line.strip()]
    if any(len(line) < 2 for line in lines):
        return text
    return dict(lines) or None


def _as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
