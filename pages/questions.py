"""Questions: was my file read correctly?"""

from functools import partial
from pathlib import PurePath

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.sources import read_sources
from core.readers.formats import FORMATS
from core.readers.questions import (
    BLANK_CHOICES_FILE,
    BLANK_FILE,
)
from core.report.spreadsheet import json_lines
from core.spec import Columns
from core.store import library
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.widgets.delete import delete_menu
from pages.widgets.downloads import download
from pages.widgets.errors import explained
from pages.widgets.question_files import preview, read_files
from pages.widgets.sources import question_sources
from pages.widgets.text import escaped, warnings

PASTED = "Pasted questions.txt"


@st.cache_resource(max_entries=2, show_spinner="Downloading…")
def dataset_files(name: str) -> list[tuple[str, bytes]]:
    from core.readers import hub_data  # The Hub's client is slow to import.

    return [(path.name, path.read_bytes()) for path in hub_data.dataset_files(name)]


def add_questions(workspace: Workspace, files: list[tuple[str, bytes]]) -> None:
    if not (reading := read_files(files)):
        return
    warnings(reading.warnings)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of this set", PurePath(files[0][0]).stem, max_chars=80, width=360, live=True).strip()
        taken = name in [saved.name for saved in library.question_sets(workspace)]
        label = "Replace the saved set and set up a run" if taken else "Save and set up a run"
        go_on = st.button(label, type="primary")
        if go_on or st.button("Replace only" if taken else "Save only"):
            if not name:
                raise InputError("The set has no name. Give it one, so that you can find it again.")
            library.save_set(workspace, name, ", ".join(file_name for file_name, _ in files), reading.questions)
            if go_on:
                st.switch_page("pages/new_run.py", query_params={"questions": f"set:{name}"})
            st.toast(f"Saved {escaped(name)}.")


def kept_sets(workspace: Workspace) -> None:
    sources = question_sources(workspace)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    source = row.selectbox("Question set", list(sources), format_func=sources.__getitem__, width=420)
    if may_change() and row.button("Set up a run", icon=":material/play_circle:"):
        st.switch_page("pages/new_run.py", query_params={"questions": source})
    kind, _, name = source.partition(":")
    if kind == "set" and may_change():
        with row:
            delete_menu("set", name, partial(library.delete_set, workspace), "Its runs keep their own questions.")
    questions = read_sources([source], Columns(), workspace).questions
    preview(questions)
    download("Download", f"{name}.jsonl", lambda: json_lines(question.to_json() for question in questions))


workspace = Workspace()
st.title("Questions")
if not may_change():
    kept_sets(workspace)
    st.stop()
upload, paste, hub = st.tabs(["Upload a file", "Paste text", "Hugging Face"], key="way-in", on_change="rerun")
with upload:
    label = "Spreadsheets, CSV, JSON or Parquet files, with one question a row"
    uploaded = st.file_uploader(label, list(FORMATS), True)
    with st.container(horizontal=True):
        download("A blank file for open questions", "questions.csv", lambda: BLANK_FILE, "blank")
        download("A blank file for multiple choice", "choices.csv", lambda: BLANK_CHOICES_FILE, "blank-choices")
pasted = paste.text_area("One question a line", height=160)
paste.button("Read these questions")  # Pressing it takes the focus from the box, which sends the text.
about = "Its id, and if need be a configuration and a split. The test split is taken where there is one."
dataset = hub.text_input("Data set", placeholder="cais/mmlu:management:test", help=about, width=520).strip()
files = []
if paste.open:
    files = [(PASTED, pasted.encode(errors="replace"))] if pasted.strip() else []
elif hub.open:
    with explained():
        files = dataset_files(dataset.removeprefix("hf:")) if dataset else []
else:
    files = [(file.name, file.getvalue()) for file in uploaded or []]
if files:
    with st.card("How it was read", height="content"), explained():
        add_questions(workspace, files)
st.header("In the workspace")
kept_sets(workspace)
