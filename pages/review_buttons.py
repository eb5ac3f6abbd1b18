"""The controls that all the desk's tabs share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.records import Decision
from core.review.record import in_words
from core.review.undoing import redoable
from pages.access.visitor import may_change, reviewer
from pages.review_desk import Asking, Desk
from pages.widgets.errors import explained
from pages.widgets.text import escaped


def key_button(title: str, key: str, about: str, **settings: Any) -> bool:
    """A button that `review_keyboard.js` presses. It is another button once it is `about` something else, so a late
    press does nothing."""
    return st.button(f"{title}&ensp;:small[{key}]", f"key-{key.lower()}-{about}", **settings)


def card_buttons(
    desk: Desk,
    card: str,
    choices: dict[str, str],
    lines: Callable[[str, str], Sequence[Decision]],
    more: Callable[[], object] = lambda: None,
) -> None:
    """`choices` gives the titles of two decisions, and `lines` takes a decision and a note."""
    note_key, about = desk.note_key(card), f"{desk.queue}-{card}-{desk.seen}"
    with st.container(horizontal=True, vertical_alignment="center"):
        for (decision, title), key in zip(choices.items(), "AX", strict=True):
            record = desk.once(desk.record, partial(lines, decision), note_key)
            key_button(title, key, about, on_click=record, type="primary", disabled=not may_change())
        key_button("Skip", "S", about, on_click=desk.once(desk.skip, card))
        more()
        said = undo_buttons(desk)
        note_field(note_key)
    st.caption(said)


def undo_buttons(desk: Desk) -> str:
    """Returns what they would do, in words."""
    said, undone = [], redoable(desk.log, reviewer())
    for title, key, lines, act in (("Undo", "U", desk.undoable, desk.undo), ("Redo", "Y", undone, desk.redo)):
        usable = bool(lines) and may_change()
        key_button(title, key, lines[0].action if lines else "", on_click=desk.once(act, lines), disabled=not usable)
        if usable:
            said.append(f"**{title}:** {escaped(in_words(desk.results.review, lines))}.")
    return " ".join(said)


def note_field(key: str) -> None:
    hint = "A note, if you like"
    st.text_input("Note", key=key, placeholder=hint, label_visibility="collapsed", disabled=not may_change())


def nothing_here(desk: Desk, message: str) -> None:
    st.success(escaped(message))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(undo_buttons(desk))


def show_question() -> None:
    if asking := st.session_state.pop("asking", None):
        st.dialog(asking.title)(_ask)(asking)


def _ask(asking: Asking) -> None:
    st.write(escaped(asking.text))
    with st.container(horizontal=True), explained():
        if st.button("Leave it", type="primary"):
            st.rerun()
        if st.button(asking.yes):
            asking.then()
            st.rerun()
