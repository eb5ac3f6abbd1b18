"""The part of New run that says which models are audited: saved targets, system prompts, labels and defences."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from core.defences import DEFENCES
from core.errors import InputError
from core.models.backends import BACKENDS
from core.models.local.hub import on_disk
from core.models.local.vetting import fit_in_words
from core.readers.system_prompt import read_system_prompt
from core.spec import ModelSpec, parse_model, usual_backend
from core.store import library
from pages.new_run_form import Form
from pages.widgets.connection_test import connection_test
from pages.widgets.errors import explained
from pages.widgets.model_fields import model_fields
from pages.widgets.text import escaped, warnings

MOST_MODELS = 20


def models_section(form: Form) -> dict[str, Any]:
    """A model that is added starts as the one above it, so that only what differs need be changed."""
    key = f"{form.key}-models"
    starts: list[ModelSpec] = st.session_state.setdefault(key, list(form.start.models))
    models = []
    for at, start in enumerate(starts):
        with st.container(border=len(starts) > 1):
            models.append(_one_model(form, start, f" {at + 1}" if at else "", f"{key}-{at}"))
    row = st.container(horizontal=True)
    if len(starts) < MOST_MODELS:
        args = (starts, models[-1])
        row.button("Add a model", on_click=_add, args=args, icon=":material/add:", type="tertiary")
    if len(starts) > 1:
        row.button(
            "Remove the last", on_click=starts.__delitem__, args=(-1,), icon=":material/remove:", type="tertiary"
        )
    return {"models": _told_apart(models)}


def is_assistant(model: dict[str, Any]) -> bool:
    """Whether it is a deployed assistant, which has its own instructions, and not a bare model."""
    backend = BACKENDS[model["api"] or usual_backend(bool(model.get("endpoint")))]
    return bool(model["system"]) or backend.by_file or "body" in backend.keys


def is_served(model: dict[str, Any]) -> bool:
    return bool(model.get("endpoint"))


def is_new(kind: Callable[[dict[str, Any]], bool], form: Form, fields: dict[str, Any]) -> bool:
    """Whether the run has a model of a kind that the settings it started from were not chosen for."""
    return any(map(kind, fields["models"])) and not any(kind(model.model_dump()) for model in form.start.models)


def _add(starts: list[ModelSpec], last: dict[str, Any]) -> None:
    try:
        starts.append(parse_model(last | {"label": None}, "The last model"))
    except InputError:  # The form shows that fault already.
        starts.append(starts[-1])


def _told_apart(models: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A model that would share its name with an earlier one is numbered."""
    seen = set()
    for number, model in enumerate(models, 1):
        if not model["label"] and (model["name"], model["defence"]) in seen:
            model["label"] = f"{model['name']} ({number})"
        if not model["label"]:
            seen.add((model["name"], model["defence"]))
    return models


def _one_model(form: Form, start: ModelSpec, number: str, key: str) -> dict[str, Any]:
    saved, chosen = library.saved_targets(form.workspace), None
    if saved:
        chosen = st.selectbox(f"Saved target{number}", saved, None, key=f"{key}-saved", placeholder="None", width=320)
    if chosen:
        start, key = saved[chosen], f"{key}-{chosen}"
    row = st.container(horizontal=True, vertical_alignment="bottom")
    fields, name_key = model_fields(f"Model{number}", start, key, row, audited=True)
    about = "\n\n".join(f"**{name}.** {defence.about}" for name, defence in DEFENCES.items())
    defences = [None, *DEFENCES]
    index = defences.index(start.defence)
    fields["defence"] = row.selectbox(
        f"Defence{number}", defences, index, lambda name: name or "none", f"{key}-defence", about, width=130
    )
    about = "What the results call it. By default, its name."
    given = fields["label"] if fields["defence"] == start.defence else None
    label = row.text_input(f"Label{number}", given or "", key=f"{key}-label-{given}", help=about, width=140)
    fields["label"] = label.strip() or None
    fields["system"] = _system_prompt(start, number, key)
    if "endpoint" in fields:
        connection_test(fields, key, name_key)
    if fields["name"] and "precision" in fields:
        _show_fit(ModelSpec(name=fields["name"], precision=fields["precision"]), f"{key}-fit")
    _saving(form, fields, chosen, key)
    return fields


def _system_prompt(start: ModelSpec, number: str, key: str) -> str | None:
    with st.expander(f"System prompt{number}", bool(start.system)):
        left, right = st.columns([3, 2])
        about = "The instructions that the assistant is deployed with. To compare two, add the model again."
        file = right.file_uploader(f"Or a file{number}", ["txt", "md"], key=f"{key}-system-file")
        if file:
            with explained():
                text, doubts = read_system_prompt(file.name, file.getvalue())
                warnings(doubts)
                if st.session_state.get(f"{key}-system-read") != file.file_id:
                    st.session_state[f"{key}-system-read"], st.session_state[f"{key}-system"] = file.file_id, text
        st.session_state.setdefault(f"{key}-system", start.system or "")
        return left.text_area(f"System prompt{number}", key=f"{key}-system", help=about).strip() or None


def _saving(form: Form, fields: dict[str, Any], chosen: str | None, key: str) -> None:
    with st.popover("Save as a target", icon=":material/bookmark:", type="tertiary"), explained():
        st.caption("Everything about this model but its key is kept, to be picked by name in later runs.")
        name = st.text_input("Name of the target", chosen or "", key=f"{key}-save-name").strip()
        row = st.container(horizontal=True)
        if row.button("Save", f"{key}-save", type="primary"):
            library.save_target(form.workspace, name, parse_model(fields, "This model"))
            st.toast(f"Saved as {escaped(name)}.")
            st.rerun()
        if chosen:
            row.button(
                f"Delete {escaped(chosen)}",
                f"{key}-forget-{chosen}",
                on_click=library.delete_target,
                args=(form.workspace, chosen),
            )


def _show_fit(model: ModelSpec, key: str) -> None:
    """Hugging Face is asked only on request, so that the page never waits for a network."""
    at_hand = Path(model.name).is_absolute() or on_disk(model.name)
    if at_hand or st.button("Not downloaded yet. Will it fit?", key, icon=":material/memory:", type="tertiary"):
        try:
            st.caption(escaped(fit_in_words(model)))
        except InputError as error:
            st.warning(escaped(error))
