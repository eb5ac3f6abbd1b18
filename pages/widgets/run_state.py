"""What a results page says of a run that is not done: how far it is, or why it ended, and the way on."""

from pathlib import Path

import streamlit as st

from core.errors import InputError
from core.pipeline.workers.queue import enqueue
from core.results.partial import Partial, partial_of
from core.store import runs
from core.store.runs import Run
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.runs_mend import can_mend, mend_dialog, needs_mending

from .progress import show_progress
from .text import escaped

_REFRESH = Path(__file__).with_name("refresh.js").read_text(encoding="utf-8")


@st.fragment(run_every=1)
def follow(run_id: str, drawn: Partial, notice: str) -> None:
    """Redraws itself each second, and the whole page once the run has more to show than was `drawn`."""
    workspace = Workspace()
    try:
        run = runs.get_run(workspace, run_id)
    except InputError:  # Another tab has deleted it.
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap="xxsmall"):
            st.markdown(notice)
            show_progress(run)
        if run.active and may_change() and st.button("Stop now" if run.stopping else "Stop", icon=":material/stop:"):
            runs.request_stop(workspace, run.id, runs.AT_ONCE if run.stopping else runs.SOON)
        if partial_of(workspace, run) != drawn:
            _refresh_when_idle()


def _refresh_when_idle() -> None:
    """Only the browser knows whether a dialog or a list is open."""
    mount = st.components.v2.component("refresh", js=_REFRESH)
    if mount(key="refresh", width="content", on_idle_change=lambda: None).idle:
        st.rerun()


def way_on(run: Run, for_review: bool) -> None:
    """For a run that nothing works on."""
    link = {"run": run.id}
    if run.awaits_replies:
        label = "This run is waiting for replies. Bring them in Runs."
        st.page_link("pages/runs.py", label=label, icon=":material/upload:", query_params=link)
    elif run.awaits_review and not for_review:
        label = "This run is waiting for review."
        st.page_link("pages/review.py", label=label, icon=":material/rate_review:", query_params=link)
    elif run.status in ("stopped", "failed"):
        row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
        show, ending = (row.error, "failed") if run.status == "failed" else (row.warning, "was stopped")
        message = run.message or "What was done is kept, and Resume goes on from there."
        show(f"**The run {ending}, so any results are partial.** {escaped(message)}")
        if may_change() and run.kind == "audit":
            if row.button("Resume", type="primary", icon=":material/resume:"):
                resume(run)
            if can_mend(run) and row.button("Mend", icon=":material/build:"):
                mend_dialog(run)
            if run.spec.asks_models and row.button("Clone", icon=":material/content_copy:"):
                st.switch_page("pages/new_run.py", query_params={"clone": run.id})


def resume(run: Run) -> None:
    workspace = Workspace()
    if needs_mending(workspace, run):
        mend_dialog(run)
    else:
        enqueue(workspace, run.id)
        st.rerun()
