"""Runs: how far along is it? Stop, resume, extend, clone, export, import or delete a run."""

import streamlit as st

from core.analyses.wording import type_name
from core.prose import counted
from core.results.verdict import questions_to_settle
from core.store import bundle, cache, runs, work
from core.store.decisions import load_log
from core.store.demos import DEMOS, demo_run, list_demos
from core.store.runs import Run
from core.store.transfer import import_run
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.runs_exports import export_menu
from pages.runs_mend import can_mend, mend_dialog
from pages.runs_offline import offline_panel
from pages.widgets.audit_again import audit_again_button
from pages.widgets.errors import explained
from pages.widgets.extend import extend_dialog
from pages.widgets.paging import page_of
from pages.widgets.progress import live_progress, show_progress
from pages.widgets.results_header import results_of
from pages.widgets.run_picker import DEMO_BADGE, run_title
from pages.widgets.run_state import resume
from pages.widgets.text import escaped
from pages.widgets.tour import tour_button

PAGE = 10
BADGES = {
    "queued": ":blue-badge[:material/schedule: Queued]",
    "running": ":blue-badge[:material/autorenew: Running]",
    "waiting": ":orange-badge[:material/pending: Waiting for review]",
    "owed": ":orange-badge[:material/pending: Waiting for replies]",
    "gaps": ":orange-badge[:material/warning: Ended with failed calls]",
    "stopped": ":orange-badge[:material/pause: Stopped]",
    "failed": ":red-badge[:material/error: Failed]",
    "done": ":green-badge[:material/check: Done]",
    "demo": DEMO_BADGE,
}


@st.dialog("Delete this run?")
def confirm_delete(run: Run) -> None:
    st.write(f"{escaped(run_title(run))} will be deleted. This cannot be undone.")
    with_cache = st.checkbox("Also remove its replies from the cache", help="Otherwise a later run can reuse them.")
    if with_cache:
        st.caption("Those that another run uses stay, until that run is deleted in the same way.")
    if st.button("Delete for good", type="primary"):
        with explained():
            runs.delete_run(workspace, run.id, with_cache)
            st.rerun()


def badge(run: Run, failed: int) -> str:
    if run.awaits_replies:
        return BADGES["owed"]
    return BADGES["demo" if run.kind == "demo" else "gaps" if run.status == "done" and failed else run.status]


def actions(run: Run, failed: int) -> None:
    def button(label: str, icon: str, primary: bool = False) -> bool:
        key = f"{label}-{run.id}"
        return st.button(label, key, icon=f":material/{icon}:", type="primary" if primary else "secondary")

    own = may_change() and run.kind == "audit"
    if run.active and own and button("Stop now" if run.stopping else "Stop", "stop"):
        runs.request_stop(workspace, run.id, runs.AT_ONCE if run.stopping else runs.SOON)
        st.rerun()
    if run.status == "running" and button("Results so far", "balance"):
        st.switch_page("pages/overview.py", query_params={"run": run.id})
    if not run.active:
        if run.status != "waiting" and button("See results", "balance", run.status == "done"):
            page = "overview" if run.spec.thresholds.given or run.spec.baseline else run.spec.analyses[0]
            st.switch_page(f"pages/{page}.py", query_params={"run": run.id})
        if run.spec.asks_models and button("Review", "rate_review", run.awaits_review):
            st.switch_page("pages/review.py", query_params={"run": run.id})
        rulings = (entry for entry in load_log(workspace, run.id) if not entry.replies and not entry.blind)
        reviewed = run.status == "done" and any(entry.at > run.updated for entry in rulings)
        work_left = run.status != "done" or failed or reviewed
        if own and work_left and button("Resume", "resume", run.status in ("stopped", "failed")):
            resume(run)
        if own and work_left and can_mend(run) and button("Mend", "build"):
            mend_dialog(run)
        if own and run.spec.asks_models and button("Extend", "add"):
            extend_dialog(run, questions_to_settle(results_of(run)) if run.status == "done" else 0)
        audit_again_button(run)
    if may_change() and run.spec.asks_models and button("Clone", "content_copy"):
        st.switch_page("pages/new_run.py", query_params={"clone": run.id})
    if not run.active:
        export_menu(run)
        if own and button("Delete", "delete"):
            confirm_delete(run)


def show_run(run: Run) -> None:
    spec = run.spec
    facts = [", ".join(model.title for model in spec.models) or "given verdicts"]
    facts.append(", ".join(type_name(name, spec.custom_types) for name in spec.perturbations))
    if spec.asks_models:
        facts.append(counted(len(run.templates), "template"))
    if reused := cache.count_reused(workspace, run.id):
        facts.append(f"{counted(reused, 'reply', 'replies')} from the cache")
    caption = escaped(" · ".join(filter(None, facts)))
    with st.card(escaped(run_title(run)), caption=caption, key=f"run-{run.id}", height="content") as card:
        failed = 0 if run.active else work.failed_calls(workspace, run.id)
        card.header_extras.markdown(badge(run, failed))
        if run.kind == "demo":
            st.write(escaped(DEMOS[run.id].about))
        if run.active:
            live_progress(run.id)
        elif run.status not in ("done", "waiting"):
            show_progress(run)
        if run.awaits_replies:
            offline_panel(workspace, run)
        elif run.message:
            (st.error if run.status == "failed" else st.warning)(escaped(run.message))
        elif failed:
            st.warning(f"{counted(failed, 'call')} failed. The results leave them out, and Resume tries them again.")
        with st.container(horizontal=True):
            actions(run, failed)


def import_field() -> None:
    key = f"import-{st.session_state.get('imported', '')}"
    with st.expander("Import a run", icon=":material/upload_file:"), explained():
        if file := st.file_uploader("A run that was exported whole from another workspace", [bundle.ENDING], key=key):
            st.query_params["run"] = import_run(workspace, file.name, file.getvalue())
            st.session_state["imported"] = file.file_id
            st.rerun()


def show_demos(at_once: bool) -> None:
    """Beside the analyst's own runs they are folded away, and not copied into the workspace until wanted."""
    fold = st.expander("Recorded demos", at_once, icon=":material/slideshow:", key="demos", on_change="rerun")
    if fold.open:
        with fold:
            row = st.container(horizontal=True, vertical_alignment="center")
            row.markdown("Real small models on sample questions. They need no model and no network.", width="stretch")
            tour_button(row, "secondary")
            for demo in sorted(list_demos(workspace), key=is_not_named):
                if demo.kind == "demo":
                    show_run(demo_run(workspace, demo.id))


def is_not_named(run: Run) -> bool:
    return run.id != st.query_params.get("run")


workspace = Workspace()
st.title("Runs", anchor=False)
listed = sorted(runs.list_runs(workspace), key=is_not_named)
if not listed:
    row = st.container(horizontal=True, vertical_alignment="center")
    row.write("There are no runs of your own yet.")
    if may_change() and row.button("Set up a run", type="primary", icon=":material/play_circle:"):
        st.switch_page("pages/new_run.py")
elif any(run.active for run in listed):
    st.caption("You can close this tab, or the dashboard. The work goes on, one run at a time.")
place = st.container()
shown = listed[page_of(len(listed), PAGE, "runs")]
with place:
    for run in shown:
        show_run(run)
if may_change():
    import_field()
show_demos(not listed or st.query_params.get("run") in DEMOS)
