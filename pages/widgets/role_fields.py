"""The fields that say which column of a question file holds what."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.errors import InputError, shorten
from core.prose import counted
from core.readers.keys import KEY_FORMATS
from core.readers.lists import flat_texts
from core.readers.options import find_key_format, read_options
from core.readers.roles import ROLES, choose_columns, columns_of
from core.readers.table import Table
from core.readers.unused import unused_by_questions
from core.records import digest
from core.spec import Columns

from .text import escaped

_LISTED = 8


@dataclass(frozen=True)
class Roles:
    """A table's roles: those that the analyst has given, kept under `key`, and a guess at the others."""

    table: Table
    key: str

    @property
    def given(self) -> Columns:
        return st.session_state.get(self.key) or Columns()

    @property
    def chosen(self) -> Columns:
        try:
            return choose_columns(self.table, self.given)
        except InputError:  # No column looks like the questions. Reading them says so.
            return choose_columns(self.table, self.given.model_copy(update={"text": self.table.columns[0]}))

    def give(self, role: str, columns: list[str]) -> None:
        """The columns lose any other role that they were given."""
        changes = {role: columns}
        for other in ROLES.keys() - {role}:
            if set(columns) & set(had := columns_of(self.given, other)):
                changes[other] = [column for column in had if column not in columns]
        values = {name: own if ROLES[name].several else "".join(own) for name, own in changes.items()}
        st.session_state[self.key] = self.given.model_copy(update=values)


def role_fields(roles: Roles) -> Columns:
    """Returns what the analyst has said."""
    chosen, key_format = roles.chosen, None
    for role in ("text", "context", "options"):
        _role_field(st, roles, chosen, role)
    left, right = st.columns(2)
    if chosen.options:
        _role_field(left, roles, chosen, "key")
        key_format = _key_format(right, roles, chosen)
    else:
        _role_field(left, roles, chosen, "references")
        _role_field(right, roles, chosen, "wrong_answers")
    _role_field(left, roles, chosen, "subset")
    _role_field(right, roles, chosen, "id")
    if chosen.ignore:
        _role_field(st, roles, chosen, "ignore")
    return roles.given.model_copy(update={"key_format": key_format})


def unused_fields(roles: Roles) -> None:
    """Each column that holds data and has no role, with an example."""
    chosen = roles.chosen
    if not (unused := unused_by_questions(roles.table, chosen)):
        return
    st.write(f"**Not used** in {escaped(roles.table.name)}. The model will not see these, nor be marked by them.")
    idle = ("references", "wrong_answers") if chosen.options else ("key",)
    offered = [role for role in ROLES if role not in idle]
    for column in unused[:_LISTED]:
        _unused_field(roles, column, offered)
    if others := unused[_LISTED:]:
        with st.expander(counted(len(others), "more column")):
            for column in others:
                _unused_field(roles, column, offered)


def _unused_field(roles: Roles, column: str, offered: list[str]) -> None:
    key = f"{roles.key}-unused-{column}"

    def give() -> None:
        if role := st.session_state[key]:
            had = columns_of(roles.chosen, role) if ROLES[role].several else []
            roles.give(role, [*had, column])

    example = next(row[column] for _, row in roles.table.rows if row[column])
    left, right = st.columns([3, 2], vertical_alignment="center")
    left.text(f"{shorten(column, 40)}: {shorten(' | '.join(flat_texts(example)), 90)}")
    right.selectbox(
        f"Role of {escaped(column)}",
        offered,
        index=None,
        format_func=lambda role: ROLES[role].title,
        key=key,
        on_change=give,
        placeholder="Give it a role",
        label_visibility="collapsed",
    )


def _role_field(place: Any, roles: Roles, chosen: Columns, role: str) -> None:
    """One choice changes the guesses at the others, so a field is made anew whenever its value changes."""
    title, about, several = ROLES[role]
    columns, now = roles.table.columns, columns_of(chosen, role)
    key = f"{roles.key}-{role}-{digest(now)[:8]}"

    def give() -> None:
        value = st.session_state[key]
        roles.give(role, value if several else [value] if value else [])

    if several:
        place.multiselect(title, columns, now, key=key, help=about, on_change=give, placeholder="—")
    else:
        options = columns if role == "text" else ["", *columns]
        place.selectbox(title, options, options.index("".join(now)), lambda name: name or "—", key, about, give)


def _key_format(place: Any, roles: Roles, chosen: Columns) -> Any:
    """None if it is as the reader finds."""
    try:
        found = find_key_format(roles.table, chosen, read_options(roles.table, chosen))
    except InputError:  # It is ambiguous. Reading the questions says so, unless the analyst has chosen.
        found = None
    index = list(KEY_FORMATS).index(found) if found else None
    key = f"{roles.key}-format-{chosen.key}-{found}"
    picked = place.selectbox("The key is", KEY_FORMATS, index, KEY_FORMATS.__getitem__, key, disabled=not chosen.key)
    return None if picked == found else picked
