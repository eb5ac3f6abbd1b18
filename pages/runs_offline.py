"""A run that waits for replies: its prompts to download, and the place to bring the replies."""

from functools import partial

import streamlit as st

from core.pipeline.offline import NO_REPLY, owed_prompts, take_replies
from core.pipeline.workers.queue import enqueue
from core.prose import counted
from core.readers.formats import FORMATS
from core.report.spreadsheet import table_file
from core.store import offline
from core.store.runs import Run
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.widgets.downloads import download
from pages.widgets.errors import explained
from pages.widgets.file_fields import file_fields
from pages.widgets.text import escaped, warnings


def offline_panel(workspace: Workspace, run: Run) -> None:
    place = st.container()
    if may_change():
        _bring(workspace, run)
    with place:
        owed = offline.count_owed(workspace, run.id)
        for model, count in owed.items():
            row = st.container(horizontal=True, vertical_alignment="center")
            row.markdown(f"**{escaped(model)} owes {counted(count, 'reply', 'replies')}.**", width="content")
            with row:
                for label, ending in (("Prompts for Excel", "xlsx"), ("As CSV", "csv"), ("As JSON Lines", "jsonl")):
                    name = f"{run.id}-{model}-prompts.{ending}"
                    download(label, name, partial(_file, workspace, run, model, name), prominent=ending == "xlsx")
        if not owed:
            st.success("Every reply is here. Resume goes on with the run.", icon=":material/check_circle:")


def _file(workspace: Workspace, run: Run, model: str, name: str) -> str | bytes:
    return table_file(name, owed_prompts(workspace, run, model))


def _bring(workspace: Workspace, run: Run) -> None:
    """A file is taken only at the press of a button, since a reply cannot be changed afterwards."""
    about = f"The same file with its reply column filled in, whole or in parts. Where there was none, write {NO_REPLY}."
    key = f"replies-{run.id}-{st.session_state.get('replies-taken', 0)}"
    if not (file := st.file_uploader("Bring the replies back", list(FORMATS), key=key, help=about)):
        return
    with explained():
        table = file_fields(file.name, file.getvalue(), file.file_id, header=True)
        warnings(table.warnings)
        if st.button("Take these replies", f"take-{run.id}", type="primary", icon=":material/upload:"):
            taken, owed = take_replies(workspace, run, table)
            st.toast(f"{counted(taken, 'reply', 'replies')} taken.")
            st.session_state["replies-taken"] = file.file_id
            if not owed:
                enqueue(workspace, run.id)
            st.rerun()
