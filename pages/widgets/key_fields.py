"""The fields for a key, which stays in the dashboard's memory."""

from typing import Any

import streamlit as st

from core.models.http import keys
from core.spec import ModelSpec, Spec

from .text import escaped

_ABOUT = "Held in memory until the dashboard is closed, sent to this address alone, and never stored."


def key_field(
    place: Any, label: str, start: ModelSpec, endpoint: str, key: str, on_change: Any = "rerun"
) -> str | None:
    """The name under which the key for this address is held: one that is typed now, or else one that was before."""
    earlier = start.api_key_env if keys.is_typed(start) and endpoint == start.endpoint else None
    hint = "If it needs one" if not earlier else "Type it again" if keys.lacks_key(start) else "Held in memory"
    typed = place.text_input(
        label, type="password", key=key, help=_ABOUT, placeholder=hint, autocomplete="off", on_change=on_change
    )
    return keys.hold(typed, endpoint) if typed.strip() else earlier


def with_keys(spec: Spec, key: str) -> Spec:
    """Ask for each key that the dashboard does not have."""
    names: dict[tuple[str | None, str | None], str | None] = {}
    for model in filter(keys.lacks_key, spec.named_models):
        if (lacking := (model.api_key_env, model.endpoint)) not in names:
            label = f"Key for {escaped(model.endpoint)}"
            names[lacking] = key_field(st, label, model, str(model.endpoint), f"{key}-key-{len(names)}")

    def keyed(model: ModelSpec) -> ModelSpec:
        return model.model_copy(
            update={"api_key_env": names.get((model.api_key_env, model.endpoint)) or model.api_key_env}
        )

    return spec.with_models(keyed)
