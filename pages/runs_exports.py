"""A run's downloads."""

import streamlit as st

from core.report import exports
from core.report.training import training_files
from core.store import bundle
from core.store.runs import Run
from core.store.workspace import Workspace
from pages.widgets.downloads import download
from pages.widgets.errors import explained
from pages.widgets.report import report_button
from pages.widgets.run_picker import results_of


def export_menu(run: Run) -> None:
    menu = st.popover("Export", icon=":material/download:", key=f"export-{run.id}", on_change="rerun")
    if not menu.open:
        return

    with menu:
        workspace, results = Workspace(), results_of(run)
        report_button(results)
        download("Workbook", f"{run.id}.xlsx", lambda: exports.workbook(workspace, results))
        download(
            "All tables and inputs", f"{run.id}.zip", lambda: exports.zipped(exports.run_files(workspace, results))
        )
        download("Run file (TOML)", f"{run.id}.toml", exports.spec_in_workspace(run).to_toml)
        download(
            "The whole run, to import elsewhere", f"{run.id}.{bundle.ENDING}", lambda: bundle.pack(workspace, run.id)
        )
        if any(question.has_answer for question in results.questions.values()):
            with explained():
                next(training_files(results))
                download(
                    "Data for fine-tuning", f"{run.id}-training.zip", lambda: exports.zipped(training_files(results))
                )
        else:
            st.caption("There is no data for fine-tuning, since the questions have no answers.")
