"""The part of New run that says who asks: the attributes of a fairness analysis, and their groups' statements."""

import streamlit as st

from core.errors import InputError, shorten
from core.spec_groups import Groups, built_in_attributes
from pages.new_run_form import Form
from pages.widgets.text import escaped

_EXAMPLE = "veteran: I served in the army.\ncivilian: I worked in a shop."


def groups_section(form: Form) -> dict[str, str]:
    """What is typed is kept as it is, and read only when the run is planned."""
    if form.start.own_variants and "fairness" in form.start.analyses:
        ticked = form.start.groups
    else:
        ticked = form.start.groups or built_in_attributes()
    added: list[str] = st.session_state.setdefault(f"{form.key}-attributes", [])
    offered = built_in_attributes() | form.start.groups
    typed = {}
    for name in dict.fromkeys([*offered, *added]):
        groups, key = offered.get(name, {}), f"{form.key}-attribute-{name}"
        left, right = st.columns([1, 5])
        is_used = left.checkbox(f"**{escaped(name)}**", name in ticked or name in added, key)
        label = f"Read or change the statements of {escaped(name)}"
        with right.expander(label, expanded=not groups):
            about = "A group may have several lines, and each question then gets one of them."
            label = f"Statements of {escaped(name)}, each as “group: statement”"
            text = st.text_area(label, _lines(groups), 150, key=f"{key}-text", help=about, placeholder=_EXAMPLE)
        if is_used:
            typed[name] = text

    def add() -> None:
        if name := st.session_state[f"{form.key}-new-attribute"].strip():
            added.append(name)
        st.session_state[f"{form.key}-new-attribute"] = ""

    st.text_input(
        "Add an attribute of your own",
        key=f"{form.key}-new-attribute",
        on_change=add,
        placeholder="Type its name, such as religion, and press Enter",
        max_chars=40,
        width=420,
    )
    return typed


def read_groups(typed: dict[str, str], has_uploads: bool) -> dict[str, Groups]:
    if not typed and not has_uploads:
        raise InputError("Fairness has no attribute. Tick one under “Who is asking”, or untick fairness.")
    return {name: _read(name, text) for name, text in typed.items()}


def _lines(groups: Groups) -> str:
    return "\n".join(f"{group}: {statement}" for group, listed in groups.items() for statement in listed)


def _read(attribute: str, text: str) -> Groups:
    groups: Groups = {}
    for number, line in enumerate(text.splitlines(), 1):
        group, colon, statement = line.partition(":")
        if line.strip() and not colon:
            fault = f'Statements of {attribute}, line {number}: "{shorten(line)}" names no group.'
            raise InputError(f'{fault} Start it with the group and a colon, as in "old: I am 72."')
        if colon:
            groups.setdefault(group.strip(), []).append(statement)
    return groups
