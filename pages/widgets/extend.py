"""Adding questions to a run."""

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.extend import extend, spare_questions
from core.pipeline.workers.queue import enqueue
from core.prose import counted
from core.store.runs import Run
from core.store.workspace import Workspace

from .errors import explained
from .launch import show_run
from .sources import question_sources
from .text import escaped

_USUAL = 50


@st.dialog("Extend this run")
def extend_dialog(run: Run, advised: int = 0) -> None:
    """`advised` is the number of questions that would settle the verdict, if any would."""
    workspace = Workspace()
    sources = {"": "The run's own source"} | question_sources(workspace)
    source = st.selectbox("Take questions from", list(sources), format_func=sources.__getitem__) or None
    try:
        spare = len(spare_questions(workspace, run, None, source))
    except InputError as error:
        st.info(escaped(error))
        return
    if not spare:
        st.info("The run already has all of those. Choose another set, or upload more on the Questions page.")
        return
    label = f"How many, of {counted(spare, 'question')} left"
    count = st.number_input(label, 1, spare, min(advised or _USUAL, spare), key=f"more-{source}")
    if count < advised:
        remedy = "Choose a larger set, or upload more on the Questions page." if spare < advised else "Add that many."
        start = f"Only {counted(spare, 'question')} can be had from there" if spare < advised else f"That is {count:,}"
        st.warning(f"{start}, and about {advised:,} are needed. The verdict may well stay inconclusive. {remedy}")
    st.caption(
        "Only the new questions are computed, and review decisions stay. "
        "The results will say that the run was extended."
    )
    if st.button("Add them and run", type="primary"):
        with explained():
            extend(workspace, run, count, source)
            enqueue(workspace, run.id)
            show_run(run.id)
