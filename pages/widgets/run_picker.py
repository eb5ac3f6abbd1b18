"""Choosing the run that a results page shows."""

from typing import Any

import streamlit as st

from core.errors import shorten
from core.records import DEMO
from core.review.log import standing
from core.review.undoing import undo_all
from core.store.decisions import load_log
from core.store.demos import DEMOS, demo_run, list_demos
from core.store.runs import Run, list_runs
from core.store.workspace import Workspace
from pages.access.visitor import may_change, reviewer

from .address import choice
from .text import escaped
from .tour import show_tour, tour_button

DEMO_BADGE = ":violet-badge[:material/slideshow: Recorded demo]"


def run_title(run: Run) -> str:
    return f"{run.spec.name} · {run.started} · {run.id}"


def shown_runs(workspace: Workspace) -> dict[str, Run]:
    """The recorded demos stand in while there is no other run. They join the others whenever an address names one,
    and until the visitor who opened it chooses a run of their own."""
    own, named = list_runs(workspace), _named()
    stays = not named and st.session_state.get("left-own-runs") and st.session_state.get("run") in DEMOS
    demos = list_demos(workspace) if not own or stays or DEMOS.keys() & named else []
    return {run.id: run for run in (*own, *demos)}


def pick_run(runs: dict[str, Run], label: str, name: str = "run", **settings: Any) -> Run:
    return runs[choice(st.selectbox, label, name, list(runs), format_func=lambda id_: run_title(runs[id_]), **settings)]


def address_is_known(runs: dict[str, Run], page: str | None = None) -> bool:
    """Puts a run in an address that has none, since moving between pages empties it. Any demo that the address names
    is then in the workspace. The `page` is an analysis, or "compare"."""
    if unknown := [run for run in _named() if run not in runs]:
        st.error(f"There is no run “{escaped(shorten(unknown[0]))}” in this workspace. It may have been deleted.")
        st.page_link("pages/runs.py", label="See the runs", icon=":material/list_alt:")
        return False
    if not st.query_params.get("run"):
        st.query_params["run"] = _opening_run(runs, page)
    shown = st.query_params["run"]
    if shown != st.session_state.get("proposed-demo"):
        st.session_state.pop("proposed-demo", None)
    st.session_state["left-own-runs"] = any(run.kind != "demo" for run in runs.values())
    if page == "compare" and shown in DEMOS and not st.query_params.get("with"):
        st.query_params["with"] = DEMOS[shown].compared_with or shown
    runs.update({id_: demo_run(Workspace(), id_) for id_ in _named() if runs[id_].kind == "demo"})
    return True


def _named() -> list[str]:
    return [run for name in ("run", "with") if (run := st.query_params.get(name))]


def _opening_run(runs: dict[str, Run], page: str | None) -> str:
    """The last one shown, or else the newest that suits the page."""
    last = runs.get(st.session_state.get("run", ""))
    own = [run for run in runs.values() if run.kind != "demo"]
    if last and last.kind != "demo":
        return last.id
    if own and not last:
        return next((run for run in own if page in run.spec.analyses), own[0]).id
    return _opening_demo(last, page)


def _opening_demo(last: Run | None, page: str | None) -> str:
    """A page opens on the demo that was recorded for it, unless the visitor has chosen another that suits it."""
    recorded = next((id_ for id_, demo in DEMOS.items() if page in demo.pages), None)
    if last:
        suits = bool(DEMOS[last.id].compared_with) if page == "compare" else page in last.spec.analyses
        if not recorded or (suits and last.id != st.session_state.get("proposed-demo")):
            return last.id
    st.session_state["proposed-demo"] = recorded or DEMO
    return recorded or DEMO


def demo_notice(run: Run) -> None:
    """One slim row, whose place the tour takes while it goes on."""
    if show_tour(run) or run.kind != "demo":
        return
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    about = f"{escaped(DEMOS[run.id].about)} Every reply is a real model's. The list of runs has the other demos."
    row.markdown(f"{DEMO_BADGE} Real small models on sample questions.", help=about, width="stretch")
    if may_change() and standing(load_log(Workspace(), run.id)):
        args = (Workspace(), run.id, reviewer())
        row.button("Reset its review", on_click=undo_all, args=args, icon=":material/undo:", type="tertiary")
    tour_button(row, "tertiary")
    if may_change():
        row.page_link("pages/new_run.py", label="Set up your own run", icon=":material/play_circle:")
