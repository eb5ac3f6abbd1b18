"""A run's downloads."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.cloning import spec_in_workspace
from core.report import exports
from core.report.training import training_files
from core.store import bundle
from core.store.runs import Run
from core.store.workspace import Workspace
from pages.widgets.downloads import download
from pages.widgets.report import is_report_asked_for, report_button
from pages.widgets.results_header import as_of_now, results_of
from pages.widgets.text import escaped


def export_menu(run: Run) -> None:
    key = f"export-{run.id}"
    menu = st.popover("Export", icon=":material/download:", key=key, on_change="rerun")
    if not menu.open and not is_report_asked_for(run.id):
        return

    with menu, st.container(gap=None):
        workspace, results = Workspace(), results_of(run)
        now = partial(as_of_now, results)
        report_button(results, on_press=lambda: st.session_state.update({key: False}))  # It would cover the dialog.
        download("Workbook", f"{run.id}.xlsx", lambda: exports.workbook(workspace, now()))
        archive = f"{run.id}.zip"
        download("All tables and inputs", archive, lambda: exports.zipped(exports.run_files(workspace, now())))
        download("Run file (TOML)", f"{run.id}.toml", lambda: spec_in_workspace(workspace, run).to_toml())
        whole = f"{run.id}.{bundle.ENDING}"
        download("The whole run, to import elsewhere", whole, lambda: bundle.pack(workspace, run.id))
        if any(question.has_answer for question in results.questions.values()):
            try:
                next(training_files(results))
                training = f"{run.id}-training.zip"
                download("Data for fine-tuning", training, lambda: exports.zipped(training_files(now())))
            except InputError as error:
                st.caption(escaped(f"There is no data for fine-tuning. {error}"))
        else:
            st.caption("There is no data for fine-tuning, since the questions have no answers.")
