"""A run's progress, polled from the store."""

import streamlit as st

from core.errors import InputError
from core.pipeline.progress import counts, device, stage
from core.store.runs import Run, get_run
from core.store.workspace import Workspace

from .text import escaped


@st.fragment(run_every=1)
def live_progress(run_id: str) -> None:
    """Redraws itself each second, and the whole page when the run's status changes."""
    try:
        run = get_run(Workspace(), run_id)
    except InputError:  # Another tab has deleted it.
        st.rerun()
    shown = st.session_state.get(f"status-{run_id}")
    status = st.session_state[f"status-{run_id}"] = run.status
    if not run.active or (shown == "queued" and status == "running"):
        st.rerun()
    show_progress(run)


def show_progress(run: Run) -> None:
    progress = run.progress
    if run.status == "queued" or (run.active and progress is None):
        st.progress(0, "Waiting for the worker…")
    elif progress:
        start = "Stopping once the calls that are under way are back" if run.stopping else stage(progress)
        text = ". ".join(filter(None, [start, counts(progress, moving=run.active)]))
        st.progress(min(progress.done / (progress.total or 1), 1.0), escaped(text))
        if run.active and progress.device:
            st.caption(f":material/memory: {escaped(device(progress))}")
