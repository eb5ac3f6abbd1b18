"""The shortcuts, and the box for editing a variant.

Both live in the browser. Streamlit's own shortcuts stay live behind a dialog and while the page is redrawn, and a box
that the server had to open would come too late for the first letters.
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
from pages.access.visitor import may_change, name_cookie, reviewer
from pages.review_desk import Desk

_PARTS = {part: Path(__file__).with_suffix(f".{part}").read_text(encoding="utf-8") for part in ("html", "css", "js")}
# This runs as soon as a card shows, and keeps the keys for the component, which comes a moment later.
_WATCH = "<script>window.earlyKeys = []; onkeydown = (event) => { window.earlyKeys?.push(event); };</script>"


def keyboard(desk: Desk, variant: Variant | None) -> None:
    """`variant` is the one that E would edit."""
    card = _card(desk, variant) if variant and may_change() else {"refusal": "There is nothing to edit here."}
    answer = desk.bookmark.edit_answer
    data = {"drawing": desk.drawing, "card": card, "answer": answer, "cookie": name_cookie()}
    mount = st.components.v2.component("review_keyboard", html=_PARTS["html"], css=_PARTS["css"], js=_PARTS["js"])
    with st.container(gap=None):
        st.html(_WATCH, unsafe_allow_javascript=True)
        mount(key="keyboard", data=data, width="content", on_saved_change=desk.once(_save, desk))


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
        "seen": desk.seen,
        "original": question_block(question.text, question.context),
        "text": variant.text,
        "context": variant.context,
        "hint": f"{hint} Ctrl+Enter saves it.",
        "refusal": why_not_editable(variant),
    }


def _save(desk: Desk) -> None:
    """The box stays open, with its text, until it has an answer with no error."""
    saved, workspace = st.session_state["keyboard"]["saved"], Workspace()
    if desk.bookmark.edit_answer.get("to") == saved["id"]:  # Save was pressed twice.
        return
    variant, answer = desk.results.variants[saved["variant"]], {"to": saved["id"], "seen": saved["seen"]}
    text, context, note = saved["text"], saved["context"], st.session_state.get(desk.note_key(variant.id), "")
    try:
        desk.bookmark.actions.append(edit(workspace, desk.run, variant, text, context, reviewer(), note, saved["seen"]))
    except ClashError as clash:
        answer |= {"error": f"{clash} To overturn that, save again.", "seen": len(load_log(workspace, desk.run))}
    except InputError as error:
        answer["error"] = str(error)
    else:
        desk.skip(variant.id)
    desk.bookmark.edit_answer = answer
