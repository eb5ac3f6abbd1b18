"""The part of New run that says which models are audited: saved targets, system prompts, labels and defences."""

from pathlib import Path
from typing import Any

import streamlit as st

from core.defences import DEFENCES
from core.errors import InputError, SettingsError
from core.models.hardware import hardware
from core.models.local.hub import on_disk
from core.models.local.vetting import fit_in_words
from core.readers.system_prompt import read_system_prompt
from core.spec import ModelSpec, parse_model
from core.store import library
from core.store.workspace import Workspace
from pages.widgets.errors import explained
from pages.widgets.form import Form
from pages.widgets.model_fields import model_fields
from pages.widgets.self_test import gpu_fault, test_button
from pages.widgets.text import escaped, warnings

MOST_MODELS = 20


def models_section(form: Form, workspace: Workspace, proposed: list[ModelSpec]) -> list[dict[str, Any]]:
    """A model that is added starts as the one above it, so that only what differs need be changed."""
    starts: list[ModelSpec] = form.get("starts", proposed)
    models = []
    for at, start in enumerate(starts):
        with st.container(border=len(starts) > 1):
            own = form.section(f"models[{at + 1}]")
            models.append(_one_model(own, workspace, start, f" {at + 1}" if at else ""))

    def add() -> None:
        try:
            form.set("starts", [*starts, parse_model(models[-1] | {"label": None}, "The last model")])
        except InputError:  # It is not filled in yet, or the form shows its fault already.
            form.set("starts", [*starts, starts[-1]])

    def remove() -> None:
        form.set("starts", starts[:-1])
        form.forget(f"models[{len(starts)}]")

    with form.control("Models", "models"), st.container(horizontal=True):
        if len(starts) < MOST_MODELS:
            st.button("Add a model", on_click=add, icon=":material/add:", type="tertiary")
        if len(starts) > 1:
            st.button("Remove the last", on_click=remove, icon=":material/remove:", type="tertiary")
    if any("precision" in model for model in models):
        gpu_fault()
    return _told_apart(models)


def _told_apart(models: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A model that would share its name with an earlier one is numbered."""
    seen = set()
    for number, model in enumerate(models, 1):
        if not model["label"] and (model["name"], model["defence"]) in seen:
            model["label"] = f"{model['name']} ({number})"
        if not model["label"]:
            seen.add((model["name"], model["defence"]))
    return models


def _one_model(form: Form, workspace: Workspace, start: ModelSpec, number: str) -> dict[str, Any]:
    saved, chosen = library.saved_targets(workspace), ""
    if saved:
        titles = {"": "None", **{name: name for name in saved}}
        chosen = form.choice(st.selectbox, f"Saved target{number}", "saved", titles, "", width=320)
    if chosen:
        start, form = saved[chosen], form.within(chosen)
    fields, more = model_fields(form, f"Model{number}", start, lambda: _system_prompt(form, start, number))
    with more:
        with form.row():
            fields |= _naming(form, start, fields["label"], number)
        if fields["name"] and "precision" in fields:
            st.caption(escaped(f"Local models run on {hardware().describe()}."))
            _show_fit(ModelSpec(name=fields["name"], precision=fields["precision"]), form.key("fit"))
            test_button(form.key("machine"))
        _saving(form, workspace, fields, chosen)
    return fields


def _system_prompt(form: Form, start: ModelSpec, number: str) -> dict[str, Any]:
    left, right = st.columns([3, 2])
    file = right.file_uploader(f"Or a file{number}", ["txt", "md"], key=form.key("system-file"))
    if file:
        with explained():
            text, doubts = read_system_prompt(file.name, file.getvalue())
            warnings(doubts)
            if form.get("system-read") != file.file_id:
                form.set("system-read", file.file_id)
                form.set("system", text)
    with left:
        about = "The instructions that the assistant is deployed with. To compare two, add the model again."
        return {"system": form.text(f"System prompt{number}", "system", start.system, tall=True, help=about) or None}


def _naming(form: Form, start: ModelSpec, label: str | None, number: str) -> dict[str, Any]:
    """A label that was given to the model under another defence is not proposed."""
    about = "\n\n".join(f"**{name.capitalize()}.** {defence.about}" for name, defence in DEFENCES.items())
    titles = {"": "None", **{name: name.capitalize() for name in DEFENCES}}
    defence = form.choice(
        st.selectbox, f"Defence{number}", "defence", titles, start.defence or "", help=about, width=160
    )
    label, about = (
        label if defence == (start.defence or "") else None,
        "What the results call it. By default, its name.",
    )
    return {
        "defence": defence or None,
        "label": form.text(f"Label{number}", "label", label, help=about, width=320) or None,
    }


def _saving(form: Form, workspace: Workspace, fields: dict[str, Any], chosen: str) -> None:
    with st.popover("Save as a target", icon=":material/bookmark:", type="tertiary"), explained():
        st.caption("Everything about this model but its key is kept, to be picked by name in later runs.")
        name = st.text_input("Name of the target", chosen, key=form.key("save-name")).strip()
        row = st.container(horizontal=True)
        if row.button("Save", form.key("save"), type="primary"):
            try:
                library.save_target(workspace, name, parse_model(fields, "This model"))
            except SettingsError:
                raise InputError("Fill in the model first, and mend any of its fields that is marked.") from None
            st.toast(f"Saved as {escaped(name)}.")
            st.rerun()
        if chosen:
            args = (workspace, chosen)
            row.button(f"Delete {escaped(chosen)}", form.key("delete"), on_click=library.delete_target, args=args)


def _show_fit(model: ModelSpec, key: str) -> None:
    """Hugging Face is asked only on request, so that the page never waits for a network."""
    at_hand = Path(model.name).is_absolute() or on_disk(model.name)
    if at_hand or st.button("Not downloaded yet. Will it fit?", key, icon=":material/memory:", type="tertiary"):
        try:
            st.caption(escaped(fit_in_words(model)))
        except InputError as error:
            st.warning(escaped(error))
