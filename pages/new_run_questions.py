"""The part of New run that takes the questions: a file that is uploaded there, or a set that the workspace has."""

from pathlib import PurePath

import streamlit as st
from streamlit.typing import UploadedFile

from core.errors import shorten
from core.pipeline.planning.sources import read_sources
from core.readers.formats import FORMATS
from core.readers.questions import Reading
from core.records import Question, digest
from core.spec import Columns, Spec
from core.store import library
from core.store.workspace import Workspace
from pages.widgets.form import Form
from pages.widgets.question_files import in_short, needs_help, read_files
from pages.widgets.sources import question_sources
from pages.widgets.text import escaped, warnings

_LONGEST_NAME = 70


def questions_section(form: Form, workspace: Workspace, start: Spec, is_copy: bool) -> tuple[str, list[Question]]:
    """The source as a run file names it, and its questions. The analyst's newest set is proposed, if they have one."""
    left, right = st.columns([3, 2], gap="medium", vertical_alignment="center")
    summary = st.container()
    with left:
        label = "Upload a spreadsheet, with one question a row"
        files = st.file_uploader(label, list(FORMATS), True, key=form.key("upload"))
    reading = _take(form, workspace, files) if files else None
    sources = question_sources(workspace)
    default = next(iter(sources))
    if start.questions and (is_copy or not default.startswith("set:")):
        default = start.questions[0]
        sources.setdefault(default, default.replace("run:", "The questions of run ", 1))
    with right:
        source = form.choice(st.selectbox, "Or take a saved set", "questions", sources, default)
    questions = read_sources([source], Columns(), workspace).questions
    with summary:
        if reading or not files:
            st.markdown(f"{in_short(questions)} The first is “{escaped(shorten(questions[0].text, 110))}”")
        if reading and reading.questions == questions:
            warnings(reading.warnings)
    return source, questions


def _take(form: Form, workspace: Workspace, uploads: list[UploadedFile]) -> Reading | None:
    """What is read is saved as a set at once, and chosen. A correction takes the place of the set that it corrects."""
    files, ids = [(file.name, file.getvalue()) for file in uploads], [file.file_id for file in uploads]
    form.control("The uploaded file", "upload")
    with st.expander("Check how it was read, and correct it", any(needs_help(*file) for file in files), type="compact"):
        reading = read_files(files)
    if not reading:
        form.fault("upload", "it cannot be used as it stands. Correct how it is read, just below, or remove it.")
        return None
    (before, read_before, made), read = form.get("taken", (None, None, None)), digest(repr(reading.questions))
    if (before, read_before) != (ids, read):
        if made and before == ids:
            library.delete_set(workspace, made)
        names = ", ".join(name for name, _ in files)
        name, is_new = library.keep_set(workspace, PurePath(files[0][0]).stem[:_LONGEST_NAME], names, reading.questions)
        form.set("taken", (ids, read, name if is_new else None))
        form.set("questions", f"set:{name}")
    return reading
