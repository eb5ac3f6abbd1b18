"""Choosing the run that a results page shows."""

from typing import Any

import streamlit as st

from core.errors import shorten
from core.records import DEMO
from core.review.log import standing
from core.review.undoing import undo_all
from core.store.decisions import load_log
from core.store.runs import Run, list_runs
from core.store.transfer import demo_run
from core.store.workspace import Workspace
from pages.access.visitor import may_change, reviewer

from .address import choice
from .text import escaped


def run_title(run: Run) -> str:
    return f"{run.spec.name} · {run.started} · {run.id}"


def shown_runs(workspace: Workspace) -> dict[str, Run]:
    """The recorded demo stands in while there is no other run, and whenever an address names it."""
    found = list_runs(workspace)
    if not found or DEMO in (st.query_params.get(name) for name in ("run", "with")):
        found.append(demo_run(workspace))
    return {run.id: run for run in found}


def pick_run(runs: dict[str, Run], label: str, name: str = "run", **settings: Any) -> Run:
    return runs[choice(st.selectbox, label, name, list(runs), format_func=lambda id_: run_title(runs[id_]), **settings)]


def address_is_known(runs: dict[str, Run], analysis: str | None = None) -> bool:
    """Puts a run in an address that has none: the last one shown, since moving between pages empties it."""
    named = [st.query_params.get(name) for name in ("run", "with")]
    if unknown := [run for run in named if run and run not in runs]:
        st.error(f"There is no run “{escaped(shorten(unknown[0]))}” in this workspace. It may have been deleted.")
        st.page_link("pages/runs.py", label="See the runs", icon=":material/list_alt:")
        return False
    if not st.query_params.get("run"):
        suitable = [id_ for id_, run in runs.items() if analysis in (None, *run.spec.analyses)] or list(runs)
        st.query_params["run"] = st.session_state["run"] if st.session_state.get("run") in runs else suitable[0]
    return True


def demo_notice(run: Run) -> None:
    if run.kind != "demo":
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    notice = ":violet-badge[:material/slideshow: Recorded demo] Real small models on the sample questions."
    row.markdown(notice, width="stretch")
    if may_change():
        if standing(load_log(Workspace(), run.id)):
            args = (Workspace(), run.id, reviewer())
            row.button("Reset its review", on_click=undo_all, args=args, icon=":material/undo:", type="tertiary")
        if row.button("Upload questions", icon=":material/upload_file:", type="tertiary"):
            st.switch_page("pages/questions.py")
        row.page_link("pages/new_run.py", label="Set up your own run", icon=":material/play_circle:")
