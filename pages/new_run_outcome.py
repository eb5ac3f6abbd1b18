"""The part of New run that declares an outcome, and tries it on a few real replies."""

import re
from html import escape
from typing import Any

import streamlit as st

from core.errors import InputError, shorten
from core.models.backends import callable_models
from core.pipeline.planning.plan import Plan
from core.pipeline.planning.trial import plan_outcome_trial
from core.prose import counted
from core.records import NO_OUTCOMES, ORIGINAL, Question
from core.report.replies import html_table
from core.results.results import Results, load_results
from core.spec import OutcomeSpec, parse_outcome
from core.store.runs import get_run
from core.store.workspace import Workspace
from pages.widgets.form import Form
from pages.widgets.launch import start
from pages.widgets.progress import live_progress
from pages.widgets.text import escaped

_KINDS = {"none": "Its meaning", "field": "A JSON field", "pattern": "Certain words", "labels": "A label of my own"}
_ABOUT = (
    "By default, an answer changes when its meaning does. If one thing in a reply is what matters, such as whether a "
    "refund is approved, declare that as the outcome. The results then show from which outcome to which."
)
# The label, an example and the help of each kind's field.
_FIELDS = {
    "field": ("Field", "decision", "Its name, or a path such as result.status (JMESPath)."),
    "pattern": ("Words", "approved|denied", "The words to look for, with | between them (a regular expression)."),
    "labels": (
        "Labels, one a line: a name, = and what it means",
        "approve = The request is granted.\ndeny = The request is turned down.",
        "The judge gives each reply one of these, or none.",
    ),
}


def outcome_section(form: Form, start: OutcomeSpec | None, questions: list[Question]) -> dict[str, Any] | None:
    """The [outcome] section of the run file. The answer to a question with options is its chosen option."""
    if all(question.options for question in questions):
        return None
    form, values = form.section("outcome"), start.model_dump(exclude_none=True) if start else {}
    default, label = next((kind for kind in _KINDS if kind in values), "none"), "What matters in a reply"
    kind = form.choice(st.segmented_control, label, "kind", _KINDS, default, required=True, help=_ABOUT)
    if kind == "none":
        return None
    (label, example, about), given = _FIELDS[kind], values.get(kind, "")
    if isinstance(given, dict):
        given = "\n".join(f"{name} = {meaning}" for name, meaning in given.items())
    with form.row():
        text = form.text(label, kind, given, needed=True, tall=kind == "labels", help=about, placeholder=example)
        about = "The outcome that is good for the person who asks. The results then give its share."
        favourable = form.text("Favourable outcome (optional)", "favourable", values.get("favourable"), help=about)
    fields = {kind: _labels(text) if kind == "labels" else text, "favourable": favourable or None}
    if text:
        form.control("Outcome", "")
        with form.placing():
            parse_outcome(fields, "Outcome")
    return fields


def outcome_trial(workspace: Workspace, plan: Plan) -> None:
    """A small run of its own, since the dashboard's process has no models. It is shown only while it is up to date."""
    if not (plan.spec.outcome and callable_models(plan.spec)):
        return
    trial = plan_outcome_trial(plan)
    if st.button("Try it on a few replies", icon=":material/science:"):
        st.session_state["outcome-trial"] = start(workspace, trial)
    try:
        run = get_run(workspace, st.session_state.get("outcome-trial", ""))
    except InputError:  # There is none, or it has expired.
        return
    if (run.spec, run.templates) != (trial.spec, trial.templates):
        return
    if run.active:
        live_progress(run.id)
    elif run.status != "done":
        st.error(escaped(run.message or "The trial was stopped."))
    else:
        _show_replies(load_results(workspace, run))


def _labels(text: str) -> dict[str, str]:
    """A label without a meaning stands for itself, and the meanings of one that is given twice are joined."""
    labels: dict[str, str] = {}
    for line in filter(str.strip, text.splitlines()):
        name, *rest = (part.strip() for part in re.split("[=:]", line, maxsplit=1))
        meaning = "".join(rest) or name
        labels[name] = f"{labels[name]} Or: {meaning}" if name in labels else meaning
    return labels


def _show_replies(results: Results) -> None:
    replies = results.all_responses[results.all_responses["type"] == ORIGINAL]
    outcomes = replies["reply_outcome"].astype("str")
    is_read = outcomes.notna() & ~outcomes.isin(NO_OUTCOMES)
    read = int(is_read.sum())
    count = f"An outcome was read from {read} of {counted(len(replies), 'reply', 'replies')}."
    if read == len(replies):
        st.success(f"{count} Check that each is the one that you would give.", icon=":material/check_circle:")
    else:
        is_cut_off = (replies["state"][~is_read] == "truncated").any()
        remedy = "Raise Longest reply, in Change the settings." if is_cut_off else "Mend the outcome, or the template."
        st.warning(f"{count} The others count as no answer. {remedy}", icon=":material/warning:")
    rows = [
        [
            escape(row.model),
            escape(shorten(results.questions[row.question].text, 300)),
            escape(row.error if row.state == "failed" else row.answer[:1500] or "(no answer)"),
            f"<b>{escape(outcome)}</b>",
        ]
        for row, outcome in zip(replies.itertuples(), outcomes.fillna("not read"), strict=True)
    ]
    st.html(
        html_table([("16%", "Model", ""), ("28%", "Question", ""), ("auto", "Reply", ""), ("12%", "Outcome", "")], rows)
    )
