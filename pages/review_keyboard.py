"""The box for editing a variant, and the rules for when a key is a shortcut.

Both live in the browser. A box that the server had to open would come too late for the first letters, which would then
be taken for shortcuts.
"""

from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import InputError
from core.records import Variant
from core.review.actions import edit, why_not_editable
from core.review.log import wording_in_force
from core.review.writing import ClashError
from core.store.decisions import load_log
from core.store.workspace import Workspace
from core.variants.templates import question_block
from pages.access.visitor import may_change, reviewer
from pages.review_desk import Desk

_PARTS = {part: Path(__file__).with_suffix(f".{part}").read_text(encoding="utf-8") for part in ("html", "css", "js")}


def keyboard(desk: Desk, variant: Variant | None) -> None:
    """`variant` is the one that E would edit."""
    data = {"card": variant and may_change() and _card(desk, variant), "answer": st.session_state.get("edit-answer")}
    mount = st.components.v2.component("review_keyboard", html=_PARTS["html"], css=_PARTS["css"], js=_PARTS["js"])
    mount(key="keyboard", data=data, width="content", on_saved_change=lambda: _save(desk))


def _card(desk: Desk, variant: Variant) -> dict[str, Any]:
    results = desk.results
    question, in_force = results.questions[variant.question], wording_in_force(variant.id, results.review.decided)
    hint = "Your wording replaces this variant, and is accepted."
    if in_force != variant.id and results.review.status[in_force] != "rejected":
        hint = f"Your wording is accepted, and replaces the one that stands now: “{results.variants[in_force].text}”."
    if results.run.kind == "demo":
        hint += " The demo is a recording, so no model will answer it."
    return {
        "variant": variant.id,
        "seen": len(desk.log),
        "original": question_block(question.text, question.context),
        "text": variant.text,
        "context": variant.context,
        "hint": f"{hint} Ctrl+Enter saves it.",
        "refusal": why_not_editable(variant),
    }


def _save(desk: Desk) -> None:
    """The box stays open, with its text, until it has an answer with no error."""
    saved, workspace = st.session_state["keyboard"]["saved"], Workspace()
    if st.session_state.get("edit-answer", {}).get("to") == saved["id"]:  # Save was pressed twice.
        return
    variant, answer = desk.results.variants[saved["variant"]], {"to": saved["id"], "seen": saved["seen"]}
    text, context, note = saved["text"], saved["context"], st.session_state.get(f"note-{variant.id}", "")
    try:
        desk.done(edit(workspace, desk.run, variant, text, context, reviewer(), note, saved["seen"]))
    except ClashError as clash:
        answer |= {"error": f"{clash} To overturn that, save again.", "seen": len(load_log(workspace, desk.run))}
    except InputError as error:
        answer["error"] = str(error)
    else:
        st.session_state[f"note-{variant.id}"] = ""
        desk.skip(variant.id)
    st.session_state["edit-answer"] = answer
