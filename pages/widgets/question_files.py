"""Files of questions as they were read, with a control for each guess."""

from typing import Any

import streamlit as st

from core.errors import InputError
from core.prose import counted
from core.readers.conversations import with_last_reply
from core.readers.grid import NO_HINTS
from core.readers.message_log import gathered
from core.readers.questions import (
    BadRowsError,
    Reading,
    answer_shown,
    combine,
    read_questions,
)
from core.records import Question, digest
from core.spec import Columns

from .errors import explained
from .file_fields import cached_table, file_fields
from .role_fields import Roles, role_fields, unused_fields
from .text import bullets, escaped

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


def in_short(questions: list[Question]) -> str:
    """In Markdown."""
    subsets = {question.subset for question in questions} - {None}
    facts = [f"**{counted(len(questions), 'question')}**"]
    if subsets:
        facts.append(counted(len(subsets), "subset"))
    if with_options := sum(bool(question.options) for question in questions):
        with_key = sum(question.answer is not None for question in questions)
        facts += [f"{with_options:,} with options", f"{with_key:,} with a key" if with_key else "no key"]
    if with_options < len(questions):
        with_references = sum(bool(question.references) for question in questions)
        facts.append(f"{with_references:,} with reference answers" if with_references else "no reference answers")
    return ", ".join(facts) + "."


def preview(questions: list[Question], room: int = 1080) -> None:
    """The question's column takes whatever the others leave of the `room`, in pixels."""
    st.write(in_short(questions))
    if talks := sum(question.is_conversation for question in questions):
        st.caption(
            f"{counted(talks, 'conversation')}. A run rewords the user's last turn, and sends the earlier ones too."
        )
    rows = rows_of(questions[:PREVIEW_ROWS])
    spare = room - sum(WIDTHS.get(name, 0) for name in rows[0])
    sizes = WIDTHS | {"question": WIDTHS["question"] + max(spare, 0)}
    widths = {name: st.column_config.TextColumn(width=width) for name, width in sizes.items()}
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


def read_files(files: list[tuple[str, bytes]]) -> Reading | None:
    """Show how the files were read. None: one of them waits for the analyst."""
    left, right = st.columns([2, 3], gap="medium")
    shown, unused, readings = right.container(), right.container(gap="xsmall"), []
    for position, (name, data) in enumerate(files):
        with left.expander(escaped(name), needs_help(name, data)) if len(files) > 1 else left, explained():
            if reading := correct_columns(name, data, position, unused):
                readings.append((name, reading))
    if len(readings) < len(files):
        shown.info("The questions will appear here once every file can be read.")
        return None
    reading = combine(readings)
    with shown:
        preview(reading.questions, 620)
    return reading
