"""The top of a results page, and loading the results that it shows."""

import streamlit as st

from core.records import Decision, digest
from core.results.partial import Partial, partial_of
from core.results.results import Results, load_results
from core.review.log import latest
from core.store.decisions import load_log
from core.store.runs import Run, get_run
from core.store.work import count_answered
from core.store.workspace import Workspace
from pages.access.visitor import may_change

from .address import choice
from .run_picker import address_is_known, demo_notice, pick_run, shown_runs
from .run_state import follow, way_on


def results_header(title: str, analysis: str | None = None, for_review: bool = False) -> Results | None:
    """Draw a results page's title and run picker. Returns None where there is nothing more to draw."""
    workspace = Workspace()
    runs = shown_runs(workspace)
    row = st.container(horizontal=True, vertical_alignment="center")
    row.title(title, anchor=False)
    if not address_is_known(runs, analysis):
        return None
    middle = row.container(width="content")
    with row:
        run = pick_run(runs, "Run", label_visibility="collapsed", width=480)
    st.session_state["run"] = run.id
    demo_notice(run)

    if analysis and analysis not in run.spec.analyses:
        st.info(f"This run has no {analysis} analysis. Choose another run above, or set up one that has.")
        can_clone = may_change() and run.spec.asks_models
        if can_clone and st.button(f"Clone this run, with {analysis}", type="primary", icon=":material/content_copy:"):
            st.switch_page("pages/new_run.py", query_params={"clone": run.id, "analysis": analysis})
        return None
    if partial := partial_of(workspace, run):
        follow(run.id, partial, _notice(run, partial, for_review))
        if for_review or not partial.ready:
            return None
    else:
        way_on(run, for_review)
        if run.status in ("stopped", "failed") and not for_review and _has_no_replies(workspace, run):
            return None
    with middle:
        before_review = not for_review and pick_review([run])
    return results_of(run, before_review)


def _notice(run: Run, partial: Partial, for_review: bool) -> str:
    if for_review:
        return "**Review opens when the run ends**, since its random sample is drawn from all the variants."
    if not partial.ready:
        return "**The run is under way.** Its results will appear here. You can close this tab meanwhile."
    verdict = " The verdict comes when the run ends." if run.spec.thresholds.given else ""
    return f":orange-badge[:material/hourglass_top: {partial}] A random sample, so the figures will change.{verdict}"


def _has_no_replies(workspace: Workspace, run: Run) -> bool:
    return run.spec.asks_models and not any(count_answered(workspace, run.id, own.title) for own in run.spec.models)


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
    # A run's replies change only when it is worked on, and meanwhile those that are shown change with each round.
    state = (partial_of(workspace, run), run.spec.model_dump_json()) if run.active else run.updated
    # A demo that is copied in again starts a new log.
    version = (str(workspace.home), run.id, digest(repr(state)), run.provenance.get("log_after"))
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
