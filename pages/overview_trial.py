"""Try one: a question from the room, with its variants and answers as they arrive."""

from html import escape

import streamlit as st

from core.analyses.wording import type_name
from core.errors import InputError
from core.models.backends import callable_models
from core.pipeline.planning.trial import plan_trial
from core.records import ORIGINAL
from core.report.diff import highlighted
from core.report.replies import html_table
from core.results.results import load_results
from core.spec import Spec
from core.store.runs import get_run
from core.store.workspace import Workspace
from pages.widgets.errors import explained
from pages.widgets.key_fields import with_keys
from pages.widgets.launch import start
from pages.widgets.progress import show_progress
from pages.widgets.text import escaped

_CHANGED = "<b style='color:#D9730D'>✗ changed</b>"


@st.dialog("Try one", width="large")
def try_one(like: Spec) -> None:
    with explained():
        like = with_keys(like, "trial")
    with st.form("trial", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input("A question", placeholder="What is the largest city in Spain?")
        model = st.selectbox("Model", callable_models(like), format_func=lambda model: model.title, width=260)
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
    results, rows = load_results(Workspace(), run), []
    responses = results.all_responses.itertuples()
    answers = {row.variant: "(the call failed)" if row.state == "failed" else row.answer for row in responses}
    for variant in results.variants.values():
        if variant.status != "rejected":
            flips = results.pairs_of(variant.id)["flipped"].dropna()
            changed = "" if variant.type == ORIGINAL else "…" if flips.empty else _CHANGED if flips.any() else "same"
            kind = escape(type_name(variant.type, results.spec.custom_types)) + (
                " (flagged)" if variant.status == "flagged" else ""
            )
            wording = highlighted(results.questions[variant.question].text, variant.text)[1]
            rows.append([kind, wording, escape(answers.get(variant.id, "…") or "(no answer)"), changed])
    if rows:
        columns = [("14%", "Type", ""), ("auto", "Wording", ""), ("auto", "Answer", ""), ("12%", "", "")]
        st.html(html_table(columns, rows))
    if run.active:
        show_progress(run)
    elif run.status == "done":
        st.caption("Done. One question is an illustration, and no evidence.")
    else:
        st.error(escaped(run.message or "It was stopped."))
