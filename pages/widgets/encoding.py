"""Naming a file's encoding."""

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
