"""Trying an endpoint from the form: one exchange, shown whole, and the server's list of models."""

from contextlib import suppress
from typing import Any

import streamlit as st

from core.errors import InputError, SettingsError
from core.models.answers import read_answer
from core.models.backends import backend_of
from core.models.http import trying
from core.models.http.backend import HttpBackend
from core.models.http.dialect import Dialect
from core.spec import parse_model

from .errors import explained
from .form import Form
from .text import escaped, verbatim

_LONGEST_REPLY = 1024
_ODDITIES = {
    "refused": "It counts as a refusal.",
    "truncated": f"It was cut off at {_LONGEST_REPLY:,} tokens. A run needs more, under Longest reply.",
    "unreadable": "It holds no answer.",
}


def connection_test(form: Form, fields: dict[str, Any], may_list: bool) -> None:
    """Of a server that `may_list` its models, one can be chosen for the name."""
    row = st.container(horizontal=True, vertical_alignment="center")
    testing = row.button("Test the connection", form.key("test"), icon=":material/cable:")
    label = "A message to try"
    message = row.text_input(label, key=form.key("message"), placeholder=label, label_visibility="collapsed", width=240)
    listing = may_list and row.button("List its models", form.key("list"), icon=":material/list:", type="tertiary")
    listed = form.key(f"listed-{fields['endpoint']}")
    if (testing or listing) and not fields["endpoint"]:
        st.info("Type its address first.")
    elif testing or listing:
        with explained(), suppress(SettingsError):  # Such a fault stands by its control already.
            dialect = _dialect(fields | {"name": fields["name"] or "any"})
            if may_list:
                st.session_state[listed] = trying.listed_models(dialect)
            if listing and not st.session_state[listed]:
                st.info("The server lists no model. Test the connection to see why, or type the model's name.")
            if testing and not fields["name"] and st.session_state.get(listed):
                st.info("Choose one of its models, then test again.")
            elif testing:
                with st.spinner("Asking…"):
                    found = trying.exchange(dialect, message.strip() or "Hello", _LONGEST_REPLY)
                st.session_state[form.key("exchange")] = dict(fields), found
    if names := st.session_state.get(listed):
        key = form.key("chosen")
        row.selectbox(
            "Its models",
            names,
            None,
            key=key,
            on_change=lambda: form.set("name", st.session_state[key] or ""),
            placeholder="Choose one of its models",
            label_visibility="collapsed",
        )
    tested, exchange = st.session_state.get(form.key("exchange"), (None, None))
    if exchange and (tested == fields or exchange.fault):  # A fault stays in view while it is being mended.
        _show(exchange, tested == fields)


def _dialect(fields: dict[str, Any]) -> Dialect:
    backend = backend_of(parse_model(fields, "This model"))
    if not isinstance(backend, HttpBackend):
        raise InputError("Only an endpoint that is called over HTTP can be tested here.")
    backend.check_allowed()
    return backend.dialect


def _show(exchange: trying.Exchange, is_current: bool) -> None:
    if not is_current:
        st.caption("The settings have changed since this test. Test again.")
    answer, state = read_answer(exchange.reply) if exchange.reply else ("", "failed")
    if exchange.fault:
        st.error(escaped(exchange.fault), icon=":material/error:")
    elif state in _ODDITIES:
        st.warning(f"The connection works, and a reply came. {_ODDITIES[state]}", icon=":material/warning:")
    else:
        st.success(
            "The connection works. Check that what was read is the whole answer.", icon=":material/check_circle:"
        )
    parts = {"What was sent": exchange.request, "What came back": exchange.response, "What was read": answer}
    for column, (title, text) in zip(st.columns(3), parts.items(), strict=True):
        column.caption(title)
        is_long = len(text or "") > 400 or (text or "").count("\n") > 12
        with column.container(height=320 if is_long else "content", border=False):
            verbatim(text or "(nothing)")
