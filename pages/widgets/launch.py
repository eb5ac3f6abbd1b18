"""Starting a run from a page."""

import streamlit as st

from core.pipeline.planning.plan import Plan, create_run
from core.pipeline.workers.queue import enqueue
from core.store.workspace import Workspace


def start(workspace: Workspace, plan: Plan) -> str:
    with st.spinner("Checking the models…"):
        run = create_run(workspace, plan)
    enqueue(workspace, run)
    return run


def show_run(run: str) -> None:
    """Overview has its progress, then its first figures, then its verdict."""
    st.session_state["run"] = run
    st.switch_page("pages/overview.py", query_params={"run": run})


def launch(workspace: Workspace, plan: Plan) -> None:
    show_run(start(workspace, plan))
