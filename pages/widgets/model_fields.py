"""The fields that name a model."""

from typing import Any, get_args

import streamlit as st

from core.assets import load_asset
from core.spec import KEY_PREFIX, ModelSpec, Precision

_PRECISIONS = list(get_args(Precision))


def model_fields(label: str, start: ModelSpec, key: str) -> dict[str, Any]:
    """A model's section of the run file."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    places = ["This machine", "An endpoint"]
    where = row.segmented_control(
        "Runs on", places, default=places[bool(start.endpoint)], required=True, key=f"{key}-at"
    )
    fields: dict[str, Any]
    if where == places[0]:
        known = list(
            dict.fromkeys([*([] if start.endpoint else [start.name]), *load_asset("presets.toml")["suggestions"]])
        )
        about = "Choose one, or type any Hugging Face id or the path of a model's folder."
        fields = {"name": row.selectbox(label, known, key=f"{key}-local", help=about, accept_new_options=True)}
        about = "auto is float32 on a processor and bfloat16 on a GPU. Fewer bits save memory, but add noise."
        index = _PRECISIONS.index(start.precision)
        fields["precision"] = row.selectbox("Precision", _PRECISIONS, index, key=f"{key}-bits", help=about, width=140)
    else:
        name = row.text_input(
            label, start.name if start.endpoint else "", key=f"{key}-name", placeholder="llama-3.1-8b"
        )
        about = "Any OpenAI-compatible server, such as vLLM, Ollama or llama.cpp. Your questions are sent to it."
        address = row.text_input("Address", start.endpoint or "http://127.0.0.1:8000/v1", key=f"{key}-url", help=about)
        about = f"If the server wants a key: the environment variable that holds it. Its name starts with {KEY_PREFIX}."
        variable = row.text_input("Key's variable", start.api_key_env or "", key=f"{key}-variable", help=about)
        fields = {"name": name, "endpoint": address.strip(), "api_key_env": variable.strip() or None}
    fields["name"] = (fields["name"] or "").strip()
    return fields | {"label": start.label if fields["name"] == start.name else None}
