"""From a table to questions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from ..errors import InputError, shorten, suggest
from ..records import Question
from ..spec import Columns
from ..words import counted
from .columns import holds_several, named, option_columns, plain
from .grid import Cell
from .table import Table, open_table

BLANK_FILE = "question,answers,subset,context,id\r\n"


@dataclass(frozen=True)
class Reading:
    """Questions, and whatever the reader had to guess or leave out."""

    questions: list[Question]
    warnings: list[str]


def read_file(path: Path, given: Columns) -> Reading:
    return read_questions(open_table(path, given.sheet, given.header), given)


def choose_columns(table: Table, given: Columns) -> Columns:
    """Every role's column: the given one, or else a guess. No column is guessed into two roles."""
    chosen = {
        role: _find(table, name) for role in ("text", "context", "subset", "id") if (name := getattr(given, role))
    }
    references = [_find(table, name) for name in given.references or [] if name]

    def free() -> list[str]:
        return [column for column in table.columns if column not in (*chosen.values(), *references)]

    if "text" not in chosen:
        chosen["text"] = _guess_text(table, free() or table.columns)
    for role in ("context", "subset", "id"):
        if getattr(given, role) is None:
            chosen[role] = next(iter(named(role, free())), "")
    if given.references is None:
        references = named("references", free())
    return given.model_copy(update={**chosen, "references": references})


def read_questions(table: Table, given: Columns) -> Reading:
    columns = choose_columns(table, given)
    warnings = [*table.warnings, *_doubts(table, given, columns)]
    questions: list[Question] = []
    first_seen: dict[str, int] = {}
    subsets: dict[str, str] = {}
    for position, (number, row) in enumerate(table.rows, 1):
        place = table.place(number)
        text, context, subset, id_ = (
            _one_text(place, row, column) for column in (columns.text, columns.context, columns.subset, columns.id)
        )
        if not text:
            raise InputError(f'{place}: the question ("{columns.text}") is empty. Fill it in, or remove the row.')
        # "Finance" and "finance." are one subset, under the spelling that came first.
        subset = subsets.setdefault(" ".join(subset.casefold().split()).rstrip("."), subset)
        id_ = id_ or str(position)
        if first_seen.setdefault(id_, number) != number:
            raise InputError(
                f'{place}: the id "{shorten(id_)}" is also that of {table.row_word} {first_seen[id_]}. '
                "Give each question its own id, or use no id column."
            )
        references = [each for column in columns.references or [] for each in _answers(column, row[column])]
        questions.append(
            Question(id_, text, context or None, references=list(dict.fromkeys(references)), subset=subset or None)
        )
    return Reading(questions, warnings)


def combine(readings: Sequence[tuple[str, Reading]]) -> Reading:
    """Join the readings of named files. Where ids clash, every id is prefixed with its file's name."""
    questions = [question for _, reading in readings for question in reading.questions]
    if len({question.id for question in questions}) < len(questions):
        stems = [PurePath(name).stem for name, _ in readings]
        prefixes = [stem if stems.count(stem) == 1 else f"{stem}{place}" for place, stem in enumerate(stems, 1)]
        questions = [
            replace(question, id=f"{prefix}-{question.id}")
            for prefix, (_, reading) in zip(prefixes, readings, strict=True)
            for question in reading.questions
        ]
    warnings = [warning for _, reading in readings for warning in reading.warnings]
    times = Counter((question.context, question.text) for question in questions)
    if repeated := [text for (_, text), count in times.items() if count > 1]:
        warnings.append(
            f'The set repeats {counted(len(repeated), "question")}, such as "{shorten(repeated[0])}". '
            "Copies count as separate questions, which makes intervals look narrower than they are."
        )
    return Reading(questions, warnings)


def _find(table: Table, name: str) -> str:
    for column in [name] if name in table.columns else table.columns:
        if plain(column) == plain(name):
            return column
    raise InputError(f'{table.name}: there is no column "{name}". {suggest(name, table.columns)}')


def _guess_text(table: Table, columns: list[str]) -> str:
    def cells(column: str) -> list[Cell]:
        return [row[column] for _, row in table.rows[:200]]

    def likeness(column: str) -> tuple[int, int]:
        texts = [str(cell) for cell in cells(column)]
        return sum("?" in text for text in texts), sum(len(text.split()) for text in texts)

    # A column called "Question" may hold only the questions' numbers.
    worded = [column for column in named("text", columns) if not all(str(cell).isdigit() for cell in cells(column))]
    if worded:
        return worded[0]
    taken = {column for role in ("references", "subset", "id") for column in named(role, columns)}
    if not (others := [column for column in columns if column not in taken]):
        raise InputError(f'{table.name}: none of {", ".join(columns)} holds questions. Name that column "question".')
    return max(others, key=likeness)


def _doubts(table: Table, given: Columns, columns: Columns) -> list[str]:
    doubts = []
    if not given.text and columns.text not in named("text", table.columns):
        if len(table.columns) > 1:
            doubts.append(f'{table.name}: no column is called "question", so "{columns.text}" was taken for it.')
        elif table.has_header:
            doubts.append(f'{table.name}: "{columns.text}" was taken for a heading, and not for a question.')
    if options := option_columns(table.columns):
        doubts.append(
            f"{table.name}: options ({', '.join(options)}) are not read, so each question is asked without them."
        )
    return doubts


def _one_text(place: str, row: dict[str, Cell], column: str | None) -> str:
    cell = row[column] if column else ""
    if isinstance(cell, str):
        return cell
    if len(cell) > 1:
        raise InputError(f'{place}: "{column}" holds a list of {len(cell)} texts. Choose a column with one text a row.')
    return "".join(cell)


def _answers(column: str, cell: Cell) -> list[str]:
    if isinstance(cell, list):
        return cell
    return [part.strip() for part in (cell.split(";") if holds_several(column) else [cell]) if part.strip()]
