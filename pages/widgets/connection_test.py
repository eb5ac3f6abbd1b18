"""Trying an endpoint from the form: one exchange, shown whole, and the server's list of models."""

from typing import Any

import streamlit as st

from core.errors import InputError
from core.models.answers import read_answer
from core.models.backends import backend_of
from core.models.http import trying
from core.models.http.backend import HttpBackend
from core.models.http.dialect import Dialect
from core.spec import parse_model

from .errors import explained
from .text import escaped, verbatim

_LONGEST_REPLY = 1024
_ODDITIES = {
    "refused": "It counts as a refusal.",
    "truncated": f"It was cut off at {_LONGEST_REPLY:,} tokens. A run needs more, under Longest reply.",
    "unreadable": "It holds no answer.",
}


def connection_test(fields: dict[str, Any], key: str, name_key: str | None) -> None:
    """A server that lists its models has a `name_key`, that of the field which the choice among them fills."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    message = row.text_input("A message to try", "Hello", key=f"{key}-message", width=320).strip() or "Hello"
    testing = row.button("Test the connection", f"{key}-test", icon=":material/cable:")
    listing = name_key and row.button("List its models", f"{key}-list", icon=":material/list:", type="tertiary")
    listed = f"{key}-listed-{fields['endpoint']}"
    with explained():
        if name_key and (listing or testing):
            st.session_state[listed] = trying.listed_models(_dialect(fields | {"name": fields["name"] or "any"}))
            if listing and not st.session_state[listed]:
                st.info("The server lists no model. Test the connection to see why, or type the model's name.")
        if testing and not fields["name"] and st.session_state.get(listed):
            st.info("Choose one of its models, then test again.")
        elif testing:
            with st.spinner("Asking…"):
                found = trying.exchange(_dialect(fields | {"name": fields["name"] or "any"}), message, _LONGEST_REPLY)
            st.session_state[f"{key}-exchange"] = fields, found
    if name_key and (names := st.session_state.get(listed)):

        def choose() -> None:
            st.session_state[name_key] = st.session_state[f"{key}-chosen"] or ""

        row.selectbox("Its models", names, None, key=f"{key}-chosen", on_change=choose)
    tested, exchange = st.session_state.get(f"{key}-exchange", (None, None))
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
