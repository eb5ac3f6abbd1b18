"""The fields that say how an endpoint is reached."""

import json
import re
from typing import Any

import streamlit as st

from core.assets import load_asset
from core.errors import InputError
from core.http_settings import KEY_PREFIX, base_address
from core.models.http.client import IN_FLIGHT, TIMEOUT_SECONDS
from core.models.http.keys import is_typed
from core.spec import ModelSpec

from .form import Form
from .key_fields import key_field

_PROVIDERS = load_asset("providers.toml")
_FIRST_BODY = {"message": "{prompt}"}
_ABOUT_BODY = (
    "What is sent with each call. `{prompt}` is the message, `{history}` the messages before it, `{messages}` both, "
    "`{system}` the system prompt, and `{session}` an id that is new for each conversation. Keep them in quotes."
)


def ready_settings(form: Form, start: ModelSpec) -> tuple[Form, ModelSpec, str | None]:
    """A choice of provider gives the fields their own values to start from, and some advice."""
    titles = {"": "None", **{name: name for name in _PROVIDERS}}
    about = "Fills in the address and the settings that a well-known server needs."
    if not (name := form.choice(st.selectbox, "Ready settings", "provider", titles, "", help=about, width=170)):
        return form, start, None
    settings = dict(_PROVIDERS[name])
    advice = settings.pop("about")
    return form.within(name), ModelSpec.model_construct(name="", **settings), advice


def address_fields(form: Form, start: ModelSpec, is_whole: bool) -> dict[str, Any]:
    """The form keeps only the name under which a typed key is held, so the key never goes back to a browser."""
    about = "The whole address to post to." if is_whole else "Of any OpenAI-compatible server. It usually ends in /v1."
    example = "https://example.com/assist" if is_whole else "https://example.com/v1"
    address = form.text("Address", "endpoint", start.endpoint, needed=True, help=about, placeholder=example)
    address, held = address if is_whole else base_address(address), None
    form.control("Key", "key")
    try:
        held = key_field(st, "Key", form.get("held", start), address, form.key("key"), lambda: form.forget("held"))
    except InputError as error:
        form.fault("key", str(error))
    if held:
        form.set("held", ModelSpec.model_construct(name="", endpoint=address, api_key_env=held))
    return {"endpoint": address, "api_key_env": held}


def body_fields(form: Form, start: ModelSpec) -> dict[str, Any]:
    left, right = st.columns([3, 2])
    with left:
        given = _as_json(start.body or _FIRST_BODY)
        body = form.text("Body (JSON)", "body", given, needed=True, tall=True, height="content", help=_ABOUT_BODY)
    with right:
        about = "Where the answer is in what comes back (JMESPath). Test the connection shows what there is to choose."
        path = form.text("Path to the reply", "reply", start.reply, help=about, placeholder="data.answer")
    return {"body": body or None, "reply": path or None}


def sending_fields(form: Form, start: ModelSpec, given: dict[str, Any], with_extra_body: bool) -> dict[str, Any]:
    """A key that is typed takes the place of the variable."""
    columns, fields = st.columns(3 if with_extra_body else 2), dict[str, Any]()
    about = "Write `{key}` where the key belongs. Otherwise it is sent as `Authorization: Bearer`."
    for column, name, sign, example in (
        (columns[0], "headers", ": ", "api-key: {key}"),
        (columns[1], "query", "=", "api-version=2024-10-21"),
    ):
        lines = "\n".join(f"{field}{sign}{value}" for field, value in (getattr(start, name) or {}).items())
        with column:
            label = f"{name.capitalize()}, one a line"
            fields[name] = _pairs(form.text(label, name, lines, tall=True, help=about, placeholder=example))
    if with_extra_body:
        extra, example = start.extra_body and _as_json(start.extra_body), '{"reasoning_effort": "low"}'
        with columns[2]:
            label = "Extra body fields (JSON)"
            fields["extra_body"] = form.text(label, "extra_body", extra or "", tall=True, placeholder=example) or None
    with form.row():
        fields |= pace_fields(form, start)
        variable = variable_field(form, start)
    is_new = given["api_key_env"] not in (None, start.api_key_env)
    return fields | {"api_key_env": given["api_key_env"] if is_new else variable or given["api_key_env"]}


def pace_fields(form: Form, start: ModelSpec) -> dict[str, Any]:
    looks: dict[str, Any] = {"help": "The seconds that a call may take.", "width": 160}
    timeout = form.number(
        "Timeout", "timeout", start.timeout, (0.01, 3600), 10.0, placeholder=f"{TIMEOUT_SECONDS}", **looks
    )
    looks["help"] = "Calls that are sent at once. Lower it for a server that answers one at a time."
    in_flight = form.number("In flight", "in_flight", start.in_flight, (1, 512), 1, placeholder=f"{IN_FLIGHT}", **looks)
    return {"timeout": timeout, "in_flight": in_flight}


def variable_field(form: Form, start: ModelSpec) -> str | None:
    about = f"In place of a typed key: the environment variable that holds it. Its name starts with {KEY_PREFIX}."
    given = None if is_typed(start) else start.api_key_env
    return form.text("Key's variable", "api_key_env", given, help=about, width=320) or None


def _pairs(text: str) -> dict[str, str] | str | None:
    """Lines that do not all have a name and a value are left as text, which the run file refuses with the remedy."""
    lines = [re.split(r"\s*[:=]\s*", line.strip(), maxsplit=1) for line in text.splitlines() if line.strip()]
    if any(len(line) < 2 for line in lines):
        return text
    return dict(lines) or None


def _as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
