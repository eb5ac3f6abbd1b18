"""Questions: was my file read correctly?"""

from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.sources import read_sources
from core.prose import counted
from core.readers.conversations import with_last_reply
from core.readers.formats import FORMATS
from core.readers.grid import NO_HINTS
from core.readers.message_log import gathered
from core.readers.questions import (
    BLANK_CHOICES_FILE,
    BLANK_FILE,
    BadRowsError,
    Reading,
    answer_shown,
    combine,
    read_questions,
)
from core.records import Question, digest
from core.report.spreadsheet import json_lines
from core.spec import Columns
from core.store import library
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.questions_roles import Roles, role_fields, unused_fields
from pages.widgets.delete import delete_menu
from pages.widgets.downloads import download
from pages.widgets.errors import explained
from pages.widgets.file_fields import cached_table, file_fields
from pages.widgets.sources import question_sources
from pages.widgets.text import bullets, escaped, warnings

PASTED = "Pasted questions.txt"
PREVIEW_ROWS = 1000
LISTED_FAULTS = 20
WIDTHS = {"id": 50, "question": 300, "subset": 115, "answer": 160, "options": 240, "context": 200}


def rows_of(questions: list[Question]) -> list[dict[str, str]]:
    rows = [
        {
            "id": question.id,
            "earlier": " ▸ ".join(f"{message['role']}: {message['content']}" for message in question.history),
            "question": question.text,
            "later turns": " ▸ ".join(question.follow_ups),
            "subset": question.subset or "",
            "answer": answer_shown(question),
            "options": " | ".join(question.options),
            "context": question.context or "",
        }
        for question in questions
    ]
    used = [column for column in rows[0] if any(row[column] for row in rows)]
    return [{column: row[column] for column in used} for row in rows]


def preview(questions: list[Question]) -> None:
    subsets = {question.subset for question in questions} - {None}
    facts = [counted(len(questions), "question"), counted(len(subsets), "subset")]
    if with_options := sum(bool(question.options) for question in questions):
        with_key = sum(question.answer is not None for question in questions)
        facts += [f"{with_options:,} with options", f"{with_key:,} with a key"]
    if with_options < len(questions):
        facts.append(f"{sum(bool(question.references) for question in questions):,} with reference answers")
    st.write(f"**{facts[0]}**, {', '.join(facts[1:])}.")
    if talks := sum(question.is_conversation for question in questions):
        st.caption(
            f"{counted(talks, 'conversation')}. A run rewords the user's last turn, and sends the earlier ones too."
        )
    widths = {name: st.column_config.TextColumn(width=width) for name, width in WIDTHS.items()}
    rows = rows_of(questions[:PREVIEW_ROWS])
    height = min(340, 38 + 35 * len(questions))
    st.dataframe(rows, hide_index=True, height=height, column_config=widths, alt="The questions as read")
    if len(questions) > PREVIEW_ROWS:
        st.caption(f"The first {PREVIEW_ROWS:,} are shown.")


def correct_columns(name: str, data: bytes, position: int, unused: Any) -> Reading | None:
    """Show how a file was read, with a control for each guess. None: it waits for the analyst."""
    key = digest(name, position, hash(data))[:8]
    table = with_last_reply(gathered(file_fields(name, data, key)))
    roles = Roles(table, f"roles-{digest(key, table.columns)[:8]}")
    given = role_fields(roles)
    with unused:
        unused_fields(roles)
    try:
        return read_questions(table, given)
    except BadRowsError as error:
        st.error(bullets(error.faults[:LISTED_FAULTS]), icon=":material/error:")
        rows = "this row" if len(error.faults) == 1 else f"these {len(error.faults):,} rows"
        if not st.checkbox(f"Go on without {rows}", key=f"skip-{roles.key}"):
            return None
        return read_questions(table, given.model_copy(update={"skip_bad_rows": True}))


def needs_help(name: str, data: bytes) -> bool:
    try:
        read_questions(cached_table(name, data, NO_HINTS), Columns())
    except InputError:
        return True
    return False


@st.cache_resource(max_entries=2, show_spinner="Downloading…")
def dataset_files(name: str) -> list[tuple[str, bytes]]:
    from core.readers import hub_data  # The Hub's client is slow to import.

    return [(path.name, path.read_bytes()) for path in hub_data.dataset_files(name)]


def add_questions(workspace: Workspace, files: list[tuple[str, bytes]]) -> None:
    left, right = st.columns([2, 3], gap="medium")
    shown, unused, readings = right.container(), right.container(gap="xsmall"), []
    for position, (name, data) in enumerate(files):
        with left.expander(escaped(name), needs_help(name, data)) if len(files) > 1 else left, explained():
            if reading := correct_columns(name, data, position, unused):
                readings.append((name, reading))
    if len(readings) < len(files):
        shown.info("The questions will appear here once every file can be read.")
        return
    reading = combine(readings)
    with shown:
        preview(reading.questions)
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
