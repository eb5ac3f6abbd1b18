"""The top of a results page, and loading the results that it shows."""

import streamlit as st

from core.records import Decision
from core.results.results import Results, load_results
from core.review.log import latest
from core.store.decisions import load_log
from core.store.runs import Run, get_run
from core.store.workspace import Workspace
from pages.access.visitor import may_change

from .address import choice
from .progress import live_progress
from .run_picker import address_is_known, demo_notice, run_title, shown_runs


def results_header(title: str, analysis: str | None = None, for_review: bool = False) -> Results | None:
    """Draw a results page's title and run picker. Returns None where there is nothing more to draw."""
    workspace = Workspace()
    runs = shown_runs(workspace)
    row = st.container(horizontal=True, vertical_alignment="center")
    row.title(title, anchor=False)
    if not address_is_known(runs, analysis):
        return None
    middle = row.container(width="content")
    titles = {id_: run_title(run) for id_, run in runs.items()}
    run = runs[
        choice(row.selectbox, "Run", "run", list(runs), format_func=titles.get, label_visibility="collapsed", width=480)
    ]
    st.session_state["run"] = run.id
    demo_notice(run)

    if analysis and analysis not in run.spec.analyses:
        st.info(f"This run has no {analysis} analysis. Choose another run above, or set up one that has.")
        can_clone = may_change() and run.spec.asks_models
        if can_clone and st.button(f"Clone this run, with {analysis}", type="primary", icon=":material/content_copy:"):
            st.switch_page("pages/new_run.py", query_params={"clone": run.id, "analysis": analysis})
        return None
    if run.active:
        st.info("The results will appear here when the run ends. You can close this tab meanwhile.")
        live_progress(run.id)
        return None
    if run.awaits_replies:
        st.page_link(
            "pages/runs.py", label="This run is waiting for replies. Bring them in Runs.", icon=":material/upload:"
        )
    elif run.awaits_review and not for_review:
        st.page_link("pages/review.py", label="This run is waiting for review.", icon=":material/rate_review:")
    elif run.status not in ("done", "waiting"):
        st.page_link("pages/runs.py", label="This run is not finished. Resume it in Runs.", icon=":material/resume:")
    with middle:
        before_review = not for_review and pick_review([run])
    return results_of(run, before_review)


def pick_review(runs: list[Run]) -> bool:
    """Whether the figures are wanted before review. The choice outlasts a move between pages, which empties the
    address. It is offered once any of these runs has a decision."""
    if not any(latest(load_log(Workspace(), run.id)) for run in runs):
        st.query_params.pop("review", None)
        return False
    st.query_params.setdefault("review", st.session_state.get("review", "after"))
    view = st.session_state["review"] = choice(
        st.segmented_control,
        "Figures",
        "review",
        ["after", "before"],
        format_func="{} review".format,
        required=True,
        help="Before review, the checks alone decide which variants count.",
        label_visibility="collapsed",
    )
    return view == "before"


def results_of(run: Run, before_review: bool = False) -> Results:
    workspace = Workspace()
    log = load_log(workspace, run.id)
    version = (str(workspace.home), run.id, run.updated)  # A run's replies change only when it is worked on.
    return _results(version, len(log), before_review, run, log)


def as_of_now(results: Results) -> Results:
    """For a download, which may be asked for long after its page was drawn."""
    return results_of(get_run(Workspace(), results.run.id), results.before_review)


@st.cache_resource(max_entries=4, show_spinner="Loading the run…")
def _loaded(version: tuple[object, ...], _run: Run) -> Results:
    return load_results(Workspace(), _run)


@st.cache_resource(max_entries=4, show_spinner=False)
def _results(
    version: tuple[object, ...], decisions: int, before_review: bool, _run: Run, _log: list[Decision]
) -> Results:
    """The log is only ever added to, so its length says which one it is."""
    return _loaded(version, _run).under(_log, before_review)
