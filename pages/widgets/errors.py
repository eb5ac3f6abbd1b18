"""Errors as messages, never as tracebacks."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.errors import InputError, shorten
from core.store.workspace import storage_fault

from .text import escaped


def show_error(error: Exception) -> bool:
    """Streamlit has already written an unexpected error's traceback to the terminal."""
    if isinstance(error, InputError):
        st.error(escaped(error), icon=":material/error:")
    elif fault := storage_fault(error):
        st.error(escaped(fault), icon=":material/error:")
    else:
        detail = escaped(f"{type(error).__name__}: {shorten(error, 200)}")
        st.error(f"This page could not be drawn ({detail}). Your work is kept. Reload the page to try again.")
    return True


@contextmanager
def explained() -> Iterator[None]:
    """Show bad input in place, and go on drawing the page."""
    try:
        yield
    except InputError as error:
        show_error(error)
