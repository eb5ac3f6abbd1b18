"""Choosing the run that a results page shows, and loading its results."""

import streamlit as st

from core.errors import shorten
from core.records import DEMO, Decision
from core.results.results import Results, load_results
from core.review.log import latest, standing
from core.review.undoing import undo_all
from core.store.decisions import load_log
from core.store.runs import Run, get_run, list_runs
from core.store.transfer import demo_run
from core.store.workspace import Workspace
from pages.access.visitor import may_change, reviewer

from .address import choice
from .progress import live_progress
from .text import escaped


def run_title(run: Run) -> str:
    return f"{run.spec.name} · {run.started} · {run.id}"


def shown_runs(workspace: Workspace) -> dict[str, Run]:
    """The recorded demo stands in while there is no other run, and whenever an address names it."""
    found = list_runs(workspace)
    if not found or DEMO in (st.query_params.get(name) for name in ("run", "with")):
        found.append(demo_run(workspace))
    return {run.id: run for run in found}


def pick_run(runs: dict[str, Run], label: str, name: str = "run") -> Run:
    return runs[choice(st.selectbox, label, name, list(runs), format_func=lambda id_: run_title(runs[id_]))]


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


def results_header(title: str, analysis: str | None = None, for_review: bool = False) -> Results | None:
    """Draw a results page's title and run picker. Returns None where there is nothing more to draw."""
    workspace = Workspace()
    runs = shown_runs(workspace)
    left, middle, right = st.columns([2, 3, 5], vertical_alignment="bottom")
    left.title(title)
    if not address_is_known(runs, analysis):
        return None
    with right:
        run = pick_run(runs, "Run")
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
