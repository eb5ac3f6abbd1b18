"""Choices that live in the address bar, so that a link reopens the same view.

Streamlit's own binding drops a default from the address and writes labels in place of values. A link would then change
its meaning when a newer run arrived.
"""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

# An option that stands for all the others. No type or subset can have this name, since names are trimmed.
ANY = " any"


def choice(
    widget: Callable[..., Any], label: str, name: str, options: Sequence[str], key: str = "", **settings: Any
) -> str:
    """Draw a widget for one of `options`, kept in the address as `name`. The first option is the default.

    A second widget for the same name needs a `key` of its own.
    """
    key = key or f"address-{name}"
    wanted = st.query_params.get(name, "")
    value = st.session_state[key] = wanted if wanted in options else options[0]
    if wanted != value:
        st.query_params[name] = value

    def changed() -> None:
        st.query_params[name] = st.session_state[key]

    widget(label, options, key=key, on_change=changed, **settings)
    return value


def is_before_review() -> bool:
    return st.query_params.get("review") == "before"


def link_to(run: str, **more: str) -> dict[str, str]:
    """The address of a run on another page, with its figures before or after review as they are here."""
    return {"run": run, **({"review": "before"} if is_before_review() else {}), **more}


def choice_or_any(label: str, name: str, options: Sequence[str], **settings: Any) -> str | None:
    """A list that starts with “any”, for which it returns None."""
    value = choice(st.selectbox, label, name, [ANY, *options], **{"format_func": str.strip, **settings})
    return None if value == ANY else value
