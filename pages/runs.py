"""Runs: how far along is it? Stop, resume, clone, export or delete a run."""

from functools import partial

import streamlit as st

from core.pipeline.queue import enqueue
from core.store import runs, work
from core.store.decisions import load_log
from core.store.runs import Run
from core.store.workspace import Workspace
from core.words import counted
from pages.widgets.downloads import download
from pages.widgets.errors import explained
from pages.widgets.progress import live_progress, show_progress
from pages.widgets.run_picker import run_title
from pages.widgets.text import escaped

PAGE = 10
BADGES = {
    "queued": ":blue-badge[:material/schedule: Queued]",
    "running": ":blue-badge[:material/autorenew: Running]",
    "waiting": ":orange-badge[:material/pending: Waiting for review]",
    "stopped": ":orange-badge[:material/pause: Stopped]",
    "failed": ":red-badge[:material/error: Failed]",
    "done": ":green-badge[:material/check: Done]",
}
FILES = ("estimates.csv", "responses.csv", "variants.csv", "review_log.csv", "questions.jsonl", "spec.toml")


def exported(run: Run, name: str) -> str:
    from core.report.exports import run_files
    from core.report.results import load_results

    return run_files(workspace, load_results(workspace, run))[name]


@st.dialog("Delete this run?")
def confirm_delete(run: Run) -> None:
    st.write(f"{escaped(run_title(run))} will be deleted with all its replies. This cannot be undone.")
    if st.button("Delete for good", type="primary"):
        with explained():
            runs.delete_run(workspace, run.id)
            st.rerun()


def actions(run: Run, failed: int) -> None:
    def button(label: str, icon: str, primary: bool = False) -> bool:
        return st.button(
            label, f"{label}-{run.id}", icon=f":material/{icon}:", type="primary" if primary else "secondary"
        )

    if run.active:
        if button("Stop", "stop"):
            runs.request_stop(workspace, run.id)
            st.rerun()
    else:
        if run.status != "waiting" and button("See results", "balance", run.status == "done"):
            st.switch_page(f"pages/{run.spec.analyses[0]}.py", query_params={"run": run.id})
        if button("Review", "rate_review", run.status == "waiting"):
            st.switch_page("pages/review.py", query_params={"run": run.id})
        reviewed = run.status == "done" and any(each.at > run.updated for each in load_log(workspace, run.id))
        if (run.status != "done" or failed or reviewed) and button(
            "Resume", "resume", run.status in ("stopped", "failed")
        ):
            enqueue(workspace, run.id)
            st.rerun()
    if button("Clone", "content_copy"):
        st.switch_page("pages/new_run.py", query_params={"clone": run.id})
    if not run.active:
        with st.popover("Export", icon=":material/download:"):
            for name in (*FILES, *(["own_variants.jsonl"] if run.spec.own_variants else [])):
                download(name, name, partial(exported, run, name), f"{run.id}-{name}")
        if button("Delete", "delete"):
            confirm_delete(run)


def show_run(run: Run) -> None:
    spec = run.spec
    models = ", ".join(model.title for model in spec.models)
    about = f"{models} · {', '.join(spec.perturbations)} · {counted(len(run.templates), 'template')}"
    with st.card(escaped(run_title(run)), caption=escaped(about), key=f"run-{run.id}", height="content") as card:
        card.header_extras.markdown(BADGES[run.status])
        failed = 0 if run.active else work.failed_calls(workspace, run.id)
        if run.active:
            live_progress(run.id)
        elif run.status not in ("done", "waiting"):
            show_progress(run)
        if run.message:
            (st.error if run.status == "failed" else st.warning)(escaped(run.message))
        elif failed:
            st.warning(f"{counted(failed, 'call')} failed. The results leave them out, and Resume tries them again.")
        with st.container(horizontal=True):
            actions(run, failed)


workspace = Workspace()
st.title("Runs")
listed = sorted(runs.list_runs(workspace), key=lambda run: run.id != st.query_params.get("run"))
if not listed:
    st.write("There are no runs yet.")
    if st.button("Set up a run", type="primary", icon=":material/play_circle:"):
        st.switch_page("pages/new_run.py")
elif any(run.active for run in listed):
    st.caption("You can close this tab, or the dashboard. The work goes on, one run at a time.")
place = st.container()
first = (st.pagination(-(-len(listed) // PAGE)) - 1) * PAGE if len(listed) > PAGE else 0
with place:
    for run in listed[first : first + PAGE]:
        show_run(run)
