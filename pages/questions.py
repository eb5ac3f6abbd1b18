"""Questions: was my file read correctly?"""

from pathlib import PurePath
from typing import Any

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.sources import read_sources
from core.prose import counted
from core.readers.formats import FORMATS
from core.readers.keys import KEY_FORMATS
from core.readers.message_log import gathered
from core.readers.questions import (
    BLANK_CHOICES_FILE,
    BLANK_FILE,
    BadRowsError,
    Reading,
    answer_shown,
    combine,
    find_key_format,
    read_questions,
)
from core.readers.roles import choose_columns
from core.readers.table import Table, read_table
from core.records import Question, digest
from core.report.spreadsheet import json_lines
from core.spec import Columns
from core.store import library
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.widgets.downloads import download
from pages.widgets.errors import explained
from pages.widgets.file_fields import column_field, encoding_field
from pages.widgets.sources import question_sources
from pages.widgets.text import bullets, escaped, warnings

PASTED = "Pasted questions.txt"
PREVIEW_ROWS = 1000
LISTED_FAULTS = 20
WIDTHS = {"id": 50, "question": 300, "subset": 115, "answer": 160, "options": 240, "context": 200}
ROLES = {
    "subset": ("Subset", "A topic or category. Results are broken down by it."),
    "context": ("Context", "A passage that goes before the question. Where there is one, it is what gets reworded."),
    "id": ("Id", "Your own name for each question. Without one, the questions are numbered."),
}


@st.cache_resource(max_entries=128, show_spinner="Reading…")
def table_of(name: str, data: bytes, sheet: str | None, header: bool | None, encoding: str | None) -> Table:
    return gathered(read_table(name, data, sheet, header, encoding))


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


def correct_columns(name: str, data: bytes, position: int) -> Reading | None:
    """Show how a file was read, with a control for each guess. None: it waits for the analyst."""
    key = digest(name, position, hash(data))[:8]
    sheet, header = st.session_state.get(f"sheet-{key}"), st.session_state.get(f"header-{key}")
    # The field comes before the reading, so that it is there to mend a file that cannot be read.
    description, encoding = st.empty(), encoding_field(key)
    table = table_of(name, data, sheet, header, encoding)
    description.caption(escaped(f"{name}: {table.description}"))
    if len(table.sheets) > 1:
        st.selectbox("Sheet", table.sheets, index=None, placeholder="The one with the questions", key=f"sheet-{key}")
    if table.row_word == "row":
        st.checkbox("The first row names the columns", table.has_header, key=f"header-{key}")
    guess, key = choose_columns(table, Columns()), digest(key, table.columns)[:8]
    text = st.selectbox("Question column", table.columns, table.columns.index(guess.text or ""), key=f"text-{key}")
    about = "For multiple choice: a column for each option, or one column that lists them."
    chosen: dict[str, Any] = {
        "text": None if text == guess.text else text,
        "options": st.multiselect("Options", table.columns, guess.options, key=f"options-{key}", help=about),
    }
    if chosen["options"]:
        chosen |= key_fields(table, choose_columns(table, Columns(**chosen)), key)
    else:
        about = "Accepted answers. In a column called “answers”, semicolons separate several."
        usual = choose_columns(table, Columns(**chosen)).references
        chosen["references"] = st.multiselect("Reference answers", table.columns, usual, key=f"refs-{key}", help=about)
    for column, (role, (label, about)) in zip(st.columns(len(ROLES)), ROLES.items(), strict=True):
        chosen[role] = column_field(column, label, table.columns, getattr(guess, role), f"{role}-{key}", about)
    try:
        return read_questions(table, Columns(**chosen))
    except BadRowsError as error:
        st.error(bullets(error.faults[:LISTED_FAULTS]), icon=":material/error:")
        rows = "this row" if len(error.faults) == 1 else f"these {len(error.faults):,} rows"
        if not st.checkbox(f"Go on without {rows}", key=f"skip-{key}"):
            return None
        return read_questions(table, Columns(skip_bad_rows=True, **chosen))


def key_fields(table: Table, guess: Columns, key: str) -> dict[str, Any]:
    left, right = st.columns(2)
    about = "The column that names the right option."
    column = column_field(left, "Answer key", table.columns, guess.key or "", f"key-{key}-{guess.key}", about)
    try:
        found = find_key_format(table, guess.model_copy(update={"key": column}))
    except InputError:  # It is ambiguous. Reading the questions says so, unless the analyst has chosen.
        found = None
    index = list(KEY_FORMATS).index(found) if found else None
    format_key = f"format-{key}-{column}-{found}"
    chosen = right.selectbox("The key is", KEY_FORMATS, index, KEY_FORMATS.__getitem__, format_key, disabled=not column)
    return {"key": column, "key_format": None if chosen == found else chosen}


def needs_help(name: str, data: bytes) -> bool:
    try:
        read_questions(table_of(name, data, None, None, None), Columns())
    except InputError:
        return True
    return False


@st.cache_resource(max_entries=2, show_spinner="Downloading…")
def dataset_files(name: str) -> list[tuple[str, bytes]]:
    from core.readers import hub_data  # The Hub's client is slow to import.

    return [(path.name, path.read_bytes()) for path in hub_data.dataset_files(name)]


def add_questions(workspace: Workspace, files: list[tuple[str, bytes]]) -> None:
    left, right = st.columns([2, 3], gap="medium")
    readings = []
    for position, (name, data) in enumerate(files):
        with left.expander(escaped(name), needs_help(name, data)) if len(files) > 1 else left, explained():
            if reading := correct_columns(name, data, position):
                readings.append((name, reading))
    if len(readings) < len(files):
        right.info("The questions will appear here once every file can be read.")
        return
    reading = combine(readings)
    with right:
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
        with row.popover("Delete", icon=":material/delete:"):
            st.write("Runs that used this set keep their own copy of its questions.")
            st.button("Delete this set", on_click=library.delete_set, args=(workspace, name))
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
