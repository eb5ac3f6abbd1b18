"""The part of New run that chooses perturbation types, defines new ones and previews them."""

from typing import Any

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.plan import Plan
from core.records import REPEAT, Question
from core.report.diff import highlighted
from core.spec import Guide, Spec
from core.store import library, work
from core.store.runs import Run, get_run
from core.store.workspace import Workspace
from core.variants.templates import question_block, wordings
from core.variants.types import TYPES, check_new_name, describe, example
from pages.widgets.errors import explained
from pages.widgets.launch import start
from pages.widgets.progress import live_progress
from pages.widgets.text import escaped
from pages.widgets.variant_card import STATUS_BADGES, wording


def type_fields(workspace: Workspace, start: Spec, form: str) -> dict[str, Any]:
    # A clone keeps the definition that its source ran with.
    own = library.own_types(workspace) | start.custom_types
    grid, ticked = st.grid(3, min_column_width=300), []
    for name in (*TYPES, *own):
        with grid.container(gap="xxsmall"):
            if st.checkbox(f"**{escaped(name)}**", name in start.perturbations, f"{form}-type-{name}"):
                ticked.append(name)
            st.caption(escaped(describe(name, own).about))
            if pair := example(describe(name, own)):
                wording(" → ".join(highlighted(*pair)), ".875rem")
    if st.button("Define a type of your own", icon=":material/add:", type="tertiary"):
        _define(workspace, form)
    return {"perturbations": ticked, "custom_types": {name: own[name] for name in ticked if name in own}}


def preview(workspace: Workspace, plan: Plan, pressed: bool) -> None:
    """The preview is a small run of its own, since the dashboard's process has no models."""
    if pressed:
        st.session_state["preview"] = start(workspace, plan.as_preview())
    try:
        run = get_run(workspace, st.session_state.get("preview", ""))
    except InputError:  # There is none, or it has expired.
        return
    with st.card("Preview", caption="One variant of each type, for a few of your questions.", height="content"):
        if run.active:
            live_progress(run.id)
        elif run.status != "done":
            st.error(escaped(run.message or "The preview was stopped."))
        else:
            for question in work.load_questions(workspace, run.id):
                _show_question(workspace, run, question)


def _show_question(workspace: Workspace, run: Run, question: Question) -> None:
    original = question_block(question.text, question.context)
    variants = work.load_variants(workspace, run.id, [question.id])
    with st.container(border=True, gap="xxsmall"):
        wording(f"<b>{highlighted(original, original)[0]}</b>")
        for name in (name for name in run.spec.perturbations if name != REPEAT):
            of_type = [variant for variant in variants if variant.type == name]
            # "accepted" sorts before "flagged", and that before "rejected".
            best = min(of_type, key=lambda variant: variant.status, default=None)
            left, right = st.columns([1, 4])
            left.markdown(f"{escaped(name)} {STATUS_BADGES[best.status] if best else ''}")
            with right, st.container(gap=None):
                if best is None:
                    st.caption(escaped(next(iter(work.notes(workspace, run.id, f"variants:{name}", question.id)), "")))
                    continue
                wording(highlighted(*wordings(question, best))[1])
                if reasons := [check["reason"] for check in best.checks.values() if not check["passed"]]:
                    st.caption(escaped(" ".join(reasons)))


@st.dialog("Define a type of your own", width="medium")
def _define(workspace: Workspace, form: str) -> None:
    own = library.own_types(workspace)
    name = st.selectbox("Name", list(own), None, placeholder="Type a name, such as legalese", accept_new_options=True)
    start = own.get(name or "")
    saved_rules = "\n".join(start.rules) if start else ""
    rules = st.text_area("Rules, one a line", saved_rules, placeholder="Rewrite it as a contract would.")
    examples = []
    for number, pair in enumerate([*(start.examples if start else []), ["", ""], ["", ""]], 1):
        left, right = st.columns(2)
        original = left.text_input(f"Example {number}", pair[0])
        examples.append([original, right.text_input(f"Its rewrite {number}", pair[1])])
    st.caption("A language model follows these. Small ones follow them poorly, so preview the result.")
    row = st.container(horizontal=True)
    if row.button("Save this type", type="primary"):
        with explained():
            name = (name or "").strip()
            check_new_name(name)
            filled = [pair for pair in examples if any(map(str.strip, pair))]
            if not rules.strip() or not all(text.strip() for pair in filled for text in pair):
                raise InputError("Give at least one rule, and both halves of each example.")
            lines = [line.strip() for line in rules.split("\n") if line.strip()]
            library.save_type(workspace, name, Guide(rules=lines, examples=filled))
            st.session_state[f"{form}-type-{name}"] = True
            st.rerun()
    if name in own and row.button("Delete it"):
        library.delete_type(workspace, name)
        st.rerun()
