"""The fields that say how a file is read: its encoding, and which column holds what."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.readers.decode import ENCODINGS


def encoding_field(key: str) -> str | None:
    return st.selectbox(
        "Encoding",
        ENCODINGS,
        index=None,
        format_func=lambda name: f"{ENCODINGS[name]} ({name})" if name in ENCODINGS else name,
        key=f"encoding-{key}",
        help="Choose or type one if accented letters look wrong. A workbook needs none.",
        placeholder="Detected from the file",
        accept_new_options=True,
        width=360,
    )


def column_field(place: Any, label: str, columns: Sequence[str], guess: str, key: str, about: str | None = None) -> Any:
    """One of a table's columns, or "" for none."""
    options = ["", *columns]
    return place.selectbox(label, options, options.index(guess), lambda option: option or "—", key, about)
