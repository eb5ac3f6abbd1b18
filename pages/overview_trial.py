"""Try one: a question from the room, with its variants and answers as they arrive."""

from html import escape

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.trial import plan_trial
from core.records import ORIGINAL
from core.report.diff import highlighted
from core.report.replies import html_table
from core.results.stored import load_scored
from core.spec import Spec
from core.store.runs import get_run
from core.store.workspace import Workspace
from pages.widgets.errors import explained
from pages.widgets.launch import start
from pages.widgets.progress import show_progress
from pages.widgets.text import escaped


@st.dialog("Try one", width="large")
def try_one(like: Spec) -> None:
    with st.form("trial", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input("A question", placeholder="What is the largest city in Spain?")
        model = st.selectbox("Model", like.models, format_func=lambda each: each.title, width=260)
        asked = st.form_submit_button("Ask", type="primary")
    if asked:
        with explained():
            st.session_state["trial-run"] = start(Workspace(), plan_trial(like, model, text))
    if "trial-run" in st.session_state:
        _arriving(st.session_state["trial-run"])
    else:
        st.caption("The first question loads the model, and downloads it if need be. Later ones take seconds.")


@st.fragment(run_every=0.5)
def _arriving(run_id: str) -> None:
    try:
        run = get_run(Workspace(), run_id)
    except InputError:  # It has expired.
        return
    scored, rows = load_scored(Workspace(), run), []
    answers = dict(
        zip(
            scored.stored["variant"],
            scored.stored["answer"].where(scored.stored["error"].isna(), "(the call failed)"),
            strict=True,
        )
    )
    changed = dict(zip(scored.across["variant"], scored.across["flipped"], strict=True))
    for variant in (each for each in scored.variants.values() if each.status != "rejected"):
        mark = {1: "<b style='color:#D9730D'>✗ changed</b>", 0: "same"}.get(
            changed.get(variant.id, -1), "" if variant.type == ORIGINAL else "…"
        )
        kind = escape(variant.type) + " (flagged)" * (variant.status == "flagged")
        rows.append(
            [
                kind,
                highlighted(scored.questions[variant.question].text, variant.text)[1],
                escape(answers.get(variant.id, "…") or "(no answer)"),
                mark,
            ]
        )
    if rows:
        st.html(
            html_table([("14%", "Type", ""), ("auto", "Wording", ""), ("auto", "Answer", ""), ("12%", "", "")], rows)
        )
    if run.active:
        show_progress(run)
    elif run.status == "done":
        st.caption("Done. One question is an illustration, and no evidence.")
    else:
        st.error(escaped(run.message or "It was stopped."))
