"""The part of New run that shows a variant of each type, before any model is asked."""

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.plan import Plan
from core.records import REPEAT, Question
from core.report.diff import highlighted
from core.store import work
from core.store.runs import Run, get_run
from core.store.workspace import Workspace
from core.variants.templates import question_block, wordings
from core.variants.types import describe
from pages.widgets.launch import start
from pages.widgets.progress import live_progress
from pages.widgets.text import escaped
from pages.widgets.variant_card import STATUS_BADGES, wording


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
            left.markdown(
                f"{escaped(describe(name, run.spec.custom_types).label)} {STATUS_BADGES[best.status] if best else ''}"
            )
            with right, st.container(gap=None):
                if best is None:
                    st.caption(escaped(next(iter(work.notes(workspace, run.id, f"variants:{name}", question.id)), "")))
                    continue
                wording(highlighted(*wordings(question, best))[1])
                if reasons := [check["reason"] for check in best.checks.values() if not check["passed"]]:
                    st.caption(escaped(" ".join(reasons)))
