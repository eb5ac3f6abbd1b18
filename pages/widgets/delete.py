"""Deleting something that is kept under a name."""

from collections.abc import Callable

import streamlit as st

from .text import escaped


def delete_menu(kind: str, name: str, delete: Callable[[str], None], about: str) -> None:
    """The menu goes with what it deletes. Otherwise the second half of a double click would reach the next one."""

    def act() -> None:
        delete(name)
        st.toast(f"The {kind} “{escaped(name)}” is deleted.")

    with st.popover("Delete", icon=":material/delete:", key=f"deleting-{kind}-{name}"):
        st.write(f"**{escaped(name)}** will be deleted. {about}")
        st.button(f"Delete this {kind}", f"delete-{kind}-{name}", on_click=act)
