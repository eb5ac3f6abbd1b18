"""The part of New run that says who asks: the attributes of a fairness analysis, and their groups' statements."""

from typing import Any

import streamlit as st

from core.analyses.fairness.analysis import Fairness
from core.errors import shorten
from core.spec import Spec
from core.spec_groups import Groups, built_in_attributes, checked_groups
from pages.widgets.form import Form
from pages.widgets.text import escaped

_EXAMPLE = "veteran: I served in the army.\ncivilian: I worked in a shop."


def groups_section(form: Form, start: Spec, chosen: dict[str, Any]) -> dict[str, Groups]:
    if Fairness.name not in chosen["analyses"]:
        st.caption("Tick Fairness above, to have each question asked by people of other names, genders and ages.")
        return {}
    with form.control("Who is asking", "groups"):
        st.caption("Each question is asked once for every group, with the group's statement in it.")
    has_own_groups = start.own_variants and Fairness.name in start.analyses
    ticked = start.groups if has_own_groups else start.groups or built_in_attributes()
    added: list[str] = form.get("attributes", [])
    offered, found = built_in_attributes() | start.groups, dict[str, Groups]()
    for at, name in enumerate(dict.fromkeys([*offered, *added])):
        own, (left, right) = form.section(f"groups[{at}]"), st.columns([1, 5])
        with left:
            is_used = own.tick(f"**{escaped(name)}**", "used", name in ticked or name in added)
        with right.expander(f"Read or change the statements of {escaped(name)}", expanded=name not in offered):
            about = "A group may have several lines, and each question then gets one of them."
            label, lines = f"Statements of {escaped(name)}, each as “group: statement”", _lines(offered.get(name, {}))
            text = own.text(
                label, "statements", lines, is_used, tall=True, height=150, help=about, placeholder=_EXAMPLE
            )
        with right:
            own.control(f"Statements of {name}", "statements")
        try:
            found |= checked_groups({name: _read(text)}) if is_used and text else {}
        except ValueError as error:
            own.fault("statements", str(error))
    _new_attribute(form, added)
    if not found and form.is_complete and not chosen["own_variants"]:
        form.fault("groups", "tick at least one attribute, or untick Fairness.")
    return found


def _new_attribute(form: Form, added: list[str]) -> None:
    key = form.key("new-attribute")

    def add() -> None:
        if name := st.session_state[key].strip():
            form.set("attributes", [*added, name])
        st.session_state[key] = ""

    hint = "Type its name, such as religion, and press Enter"
    st.text_input("Add an attribute of your own", key=key, on_change=add, placeholder=hint, max_chars=40, width=420)


def _lines(groups: Groups) -> str:
    return "\n".join(f"{group}: {statement}" for group, listed in groups.items() for statement in listed)


def _read(text: str) -> Groups:
    groups: Groups = {}
    for number, line in enumerate(text.splitlines(), 1):
        group, colon, statement = line.partition(":")
        if line.strip() and not colon:
            fault = f'line {number}, "{shorten(line)}", names no group.'
            raise ValueError(f'{fault} Start it with the group and a colon, as in "old: I am 72."')
        if colon:
            groups.setdefault(group.strip(), []).append(statement)
    return groups
