"""The part of New run that declares an outcome, and tries it on a few real replies."""

import re
from html import escape
from typing import Any

import streamlit as st

from core.errors import InputError, shorten
from core.pipeline.planning.plan import Plan
from core.pipeline.planning.trial import plan_outcome_trial
from core.prose import counted
from core.records import NO_OUTCOMES, ORIGINAL
from core.report.replies import html_table
from core.results.results import Results, load_results
from core.spec import OutcomeSpec
from core.store.runs import get_run
from core.store.workspace import Workspace
from pages.widgets.launch import start
from pages.widgets.progress import live_progress
from pages.widgets.text import escaped

_KINDS = {"none": "No outcome", "field": "A JSON field", "pattern": "A pattern", "labels": "Labels in my own words"}
_ABOUT = (
    "What you care about in a reply, such as whether a refund is approved. An answer then changes only when its "
    "outcome does, and Stability shows from which outcome to which."
)


def outcome_fields(given: OutcomeSpec | None, key: str) -> dict[str, Any] | None:
    """The [outcome] section of the run file."""
    values = given.model_dump(exclude_none=True) if given else {}
    default = next((kind for kind in _KINDS if kind in values), "none")
    kind = st.segmented_control(
        "Outcome",
        _KINDS,
        default=default,
        required=True,
        format_func=_KINDS.__getitem__,
        key=f"{key}-outcome",
        help=_ABOUT,
    )
    if kind == "none":
        return None
    left, right = st.columns([3, 2])
    fields: dict[str, Any] = {}
    if kind == "labels":
        lines = "\n".join(f"{name} = {meaning}" for name, meaning in values.get(kind, {}).items())
        example = "approve = The request is granted.\ndeny = The request is turned down."
        label, about = (
            "Labels, one a line: a name, = and what it means",
            "The judge gives each reply one of these, or none.",
        )
        fields[kind] = _labels(left.text_area(label, lines, key=f"{key}-labels", help=about, placeholder=example))
    else:
        label, example, about = {
            "field": ("Field", "decision", "Its name, or a path such as result.status (JMESPath)."),
            "pattern": (
                "Pattern",
                "approved|denied",
                "The words to look for, with | between them (a regular expression).",
            ),
        }[kind]
        fields[kind] = left.text_input(
            label, values.get(kind, ""), key=f"{key}-{kind}", help=about, placeholder=example
        )
    about = "The outcome that is good for the person who asks. The results then give its share."
    favourable = right.text_input(
        "Favourable outcome (optional)", values.get("favourable", ""), key=f"{key}-favourable", help=about
    )
    return fields | {"favourable": favourable.strip() or None}


def outcome_trial(workspace: Workspace, plan: Plan) -> None:
    """A small run of its own, since the dashboard's process has no models. It is shown only while it is up to date."""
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
        remedy = "Raise Longest reply, under More settings." if is_cut_off else "Mend the outcome, or the template."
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
