"""Choosing the run that a results page shows, and loading its results."""

import time
from typing import TYPE_CHECKING

import streamlit as st

from core.errors import shorten
from core.records import Decision
from core.store.decisions import load_log
from core.store.runs import Run, list_runs
from core.store.workspace import Workspace

from .address import choice
from .progress import live_progress
from .text import escaped

if TYPE_CHECKING:
    from core.report.results import Results
    from core.report.scored import Scored


def run_title(run: Run) -> str:
    return f"{run.spec.name} · {time.strftime('%d %b %Y, %H:%M', time.localtime(run.created))} · {run.id}"


def results_header(title: str, analysis: str | None = None, for_review: bool = False) -> "Results | None":
    """Draw a results page's title and run picker. Returns None where there is nothing more to draw."""
    workspace = Workspace()
    runs = {run.id: run for run in list_runs(workspace)}
    left, middle, right = st.columns([2, 3, 5], vertical_alignment="bottom")
    left.title(title)
    if not runs:
        _first_steps()
        return None
    wanted = st.query_params.get("run")
    if wanted and wanted not in runs:
        st.error(f"There is no run “{escaped(shorten(wanted))}” in this workspace. It may have been deleted.")
        st.page_link("pages/runs.py", label="See the runs", icon=":material/list_alt:")
        return None
    # Moving to another page empties the address, so the choice is remembered too.
    if not wanted:
        suitable = [id_ for id_, run in runs.items() if analysis in (None, *run.spec.analyses)] or list(runs)
        st.query_params["run"] = st.session_state["run"] if st.session_state.get("run") in runs else suitable[0]
    with right:
        run = runs[choice(st.selectbox, "Run", "run", list(runs), format_func=lambda id_: run_title(runs[id_]))]
    st.session_state["run"] = run.id
    if analysis and analysis not in run.spec.analyses:
        st.info(f"This run has no {analysis} analysis. Choose another run above, or set up one that has.")
        if st.button(f"Clone this run, with {analysis}", type="primary", icon=":material/content_copy:"):
            st.switch_page("pages/new_run.py", query_params={"clone": run.id, "analysis": analysis})
        return None
    if run.active:
        st.info("The results will appear here when the run ends. You can close this tab meanwhile.")
        live_progress(run.id)
        return None
    if run.status == "waiting" and not for_review:
        st.page_link("pages/review.py", label="This run is waiting for review.", icon=":material/rate_review:")
    elif run.status not in ("done", "waiting"):
        st.page_link("pages/runs.py", label="This run is not finished. Resume it in Runs.", icon=":material/resume:")
    log = load_log(workspace, run.id)
    # A run's rows change when it is worked on, and when an edit adds a variant.
    version = (str(workspace.home), run.id, run.updated, sum(bool(each.replaced_by) for each in log))
    if log and not for_review:
        about = "Before review, the checks alone decide which variants count."
        settings = {"format_func": "{} review".format, "required": True, "help": about, "label_visibility": "collapsed"}
        with middle:
            log = (
                log
                if choice(st.segmented_control, "Figures", "review", ["after", "before"], **settings) == "after"
                else []
            )
    return _results(version, len(log), run, log)


@st.cache_resource(max_entries=4, show_spinner="Loading the run…")
def _scored(version: tuple[object, ...], _run: Run) -> "Scored":
    from core.report.scored import load_scored

    return load_scored(Workspace(), _run)


@st.cache_resource(max_entries=8, show_spinner=False)
def _results(version: tuple[object, ...], decisions: int, _run: Run, _log: list[Decision]) -> "Results":
    """The log is only ever added to, so its length says which one it is."""
    from core.report.results import Results  # statsmodels is slow to import, and an empty workspace needs none.
    from core.report.review import Review

    return Results(Review(_scored(version, _run), _log))


def _first_steps() -> None:
    st.subheader("How far do a model's answers move when the question is reworded?")
    st.write("There are no runs yet. An audit takes three steps, and a first one takes a few minutes.")
    steps = {
        "1. Bring your questions": "Upload a spreadsheet or paste a list. Or start with the 100 sample questions.",
        "2. Launch a run": "Tick the kinds of rewording and the templates. It goes on if you close the tab.",
        "3. Read the findings": "Every figure has its interval, and one click shows the replies behind it.",
    }
    for column, (step, about) in zip(st.columns(3), steps.items(), strict=True):
        column.card(step).write(about)
    row = st.container(horizontal=True)
    if row.button("Upload questions", type="primary", icon=":material/upload_file:"):
        st.switch_page("pages/questions.py")
    if row.button("Try the sample questions", icon=":material/play_circle:"):
        st.switch_page("pages/new_run.py", query_params={"questions": "sample:general"})
