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


def launch(workspace: Workspace, plan: Plan, page: str = "runs") -> None:
    st.session_state["run"] = start(workspace, plan)
    st.switch_page(f"pages/{page}.py", query_params={"run": st.session_state["run"]})
