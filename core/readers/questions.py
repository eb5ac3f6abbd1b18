"""From a table to questions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from ..errors import InputError, shorten
from ..limits import MOST_QUESTIONS, SPLIT, check_limit
from ..prose import counted
from ..records import LETTERS, Question
from ..spec import Columns, KeyFormat
from . import keys, published
from .columns import label_key
from .conversations import conversation_in, history_in, text_column, unread_columns, with_last_reply
from .fields import with_indexed
from .grid import Cell, Row
from .hints import hints_in
from .lists import flat_texts, written_lists
from .message_log import gathered
from .options import about_keys, find_key_format, key_in, read_options, right_option, shuffled_options
from .references import References, read_references
from .roles import ROLES, choose_columns, columns_of, doubts
from .table import Table, open_table
from .unused import about_unused, unused_by_questions

BLANK_FILE = "question,answers,subset,context,id\r\n"
BLANK_CHOICES_FILE = "question,A,B,C,D,answer,subset,context,id\r\n"
_LISTED = 10
_GIVE_A_ROLE = "Give a role to any that the model should see or be marked by (on the page, [columns] or --column)."


@dataclass(frozen=True)
class Reading:
    """Questions, and whatever the reader had to guess or leave out."""

    questions: list[Question]
    warnings: list[str]


class _Parts(NamedTuple):
    """What a row holds in the columns that are read as a whole."""

    passages: list[Cell]
    options: list[str]
    references: References
    wrong_answers: list[str]


class BadRowsError(InputError):
    """Some rows cannot be read, and the others can."""

    def __init__(self, faults: list[str]) -> None:
        self.faults = faults
        them = "this row" if len(faults) == 1 else f"these {len(faults):,} rows"
        super().__init__(
            f"{' '.join(_first_few(faults))} To go on without {them}, set skip_bad_rows = true under [columns] in the "
            "run file, or pass --skip-bad-rows."
        )


def read_file(path: Path, given: Columns) -> Reading:
    return read_questions(open_table(path, hints_in(given)), given)


def read_questions(table: Table, given: Columns) -> Reading:
    check_limit(table.name, len(table.rows), MOST_QUESTIONS, "questions", SPLIT)
    table = with_last_reply(table if given.text in table.columns else gathered(table))
    table = with_indexed(table, [name for role in ROLES for name in columns_of(given, role)])
    columns = choose_columns(table, given)
    options = read_options(table, columns)
    key_format = find_key_format(table, columns, options)
    references, about_references = read_references(table, columns.references or [])
    wrong = [own.of_turn(None) for own in read_references(table, columns.wrong_answers or [])[0]]
    parts = map(_Parts, _passages(table, columns), options, references, wrong)
    warnings = [*table.warnings, *doubts(table, given, columns), *about_keys(table, columns, key_format, options)]
    warnings += [*about_unused(table, unused_by_questions(table, columns), _GIVE_A_ROLE), *about_references]
    shared = published.additions(table)
    questions: list[tuple[int, Row, Question]] = []
    faults: list[str] = []
    first_seen: dict[str, int] = {}
    subsets: dict[str, str] = {}
    for position, ((number, row), own) in enumerate(zip(table.rows, parts, strict=True), 1):
        try:
            question = _question(position, row, columns, own, key_format)
            subset = question.subset or shared.get("subset", "")
            subset = subsets.setdefault(label_key(subset), subset)
            question = published.completed(replace(question, subset=subset or None, dataset=shared.get("dataset")), row)
            if question.id in first_seen:
                raise InputError(
                    f'the id "{shorten(question.id)}" is also that of {table.row_word} {first_seen[question.id]}. '
                    "Give each question its own id, or use no id column."
                )
            first_seen[question.id] = number
            questions.append((number, row, question))
        except InputError as error:
            faults.append(f"{table.place(number)}: {error}")
    if not questions:
        raise InputError(" ".join(_first_few(faults)))
    if faults and not given.skip_bad_rows:
        raise BadRowsError(faults)
    warnings += _first_few([f"Left out: {fault}" for fault in faults])
    warnings += unread_columns(table, [(row, question) for _, row, question in questions])
    unanswered = [number for number, _, question in questions if not question.has_answer]
    if 0 < len(unanswered) < len(questions):
        others = f", nor have {counted(len(unanswered) - 1, 'other')}" if len(unanswered) > 1 else ""
        warnings.append(f"{table.place(unanswered[0])} has no answer{others}. Accuracy leaves such questions out.")
    return Reading([question for *_, question in questions], warnings)


def combine(readings: Sequence[tuple[str, Reading]]) -> Reading:
    """Join the readings of named files. Where ids clash, every id is prefixed with its file's name."""
    stems = [PurePath(name).stem for name, _ in readings]
    prefixes = [stem if stems.count(stem) == 1 else f"{stem}{place}" for place, stem in enumerate(stems, 1)]
    ids = [question.id for _, reading in readings for question in reading.questions]
    clash = len(set(ids)) < len(ids)
    questions = []
    for prefix, (_, reading) in zip(prefixes, readings, strict=True):
        dataset = prefix if len(readings) > 1 else None
        for question in reading.questions:
            id_ = f"{prefix}-{question.id}" if clash and not question.id.startswith(f"{prefix}-") else question.id
            questions.append(replace(question, id=id_, dataset=question.dataset or dataset))
    if repeated := [id_ for id_, count in Counter(question.id for question in questions).items() if count > 1]:
        raise InputError(f'questions: two files give the id "{shorten(repeated[0])}". Rename one of the files.')
    warnings = [warning for _, reading in readings for warning in reading.warnings]
    times = Counter((question.text, question.context, question.setting, *question.options) for question in questions)
    if repeated := [str(text) for (text, *_), count in times.items() if count > 1]:
        warnings.append(
            f'The set repeats {counted(len(repeated), "question")}, such as "{shorten(repeated[0])}". '
            "Every copy is asked, but they count once as evidence."
        )
    return Reading(questions, warnings)


def answer_shown(question: Question) -> str:
    if question.answer is None:
        return "; ".join(question.references)
    return f"{LETTERS[question.answer]}. {question.options[question.answer]}"


def _question(position: int, row: Row, columns: Columns, parts: _Parts, key_format: KeyFormat | None) -> Question:
    column = text_column(row, columns.text or "")
    if conversation := conversation_in(row, column):
        text, history, follow_ups = conversation
    else:
        text, follow_ups = _one_text(row, column), []
        history = history_in(row, text)
    if not text:
        raise InputError(f'the question ("{columns.text}") is empty. Fill it in, or remove the row.')
    context = "\n\n".join(text for cell in parts.passages for text in flat_texts(cell))
    subset, id_ = _one_text(row, columns.subset), _one_text(row, columns.id)
    question = Question(
        id_ or str(position), text, context or None, subset=subset, follow_ups=follow_ups, history=history
    )
    key = key_in(row, columns, parts.options)
    if parts.options:
        return replace(question, options=parts.options, answer=right_option(key, parts.options, key_format))
    if columns.options and keys.is_letter(key):
        raise InputError(f'the answer is "{key}", but the row has no options. Fill them in, or remove the row.')
    first = _distinct([key, *parts.references.of_turn(0 if follow_ups else None)])
    last = _distinct(parts.references.of_turn(len(follow_ups))) if follow_ups else []
    if parts.wrong_answers:
        options, answer = shuffled_options(text, last or first, parts.wrong_answers)
        return replace(question, options=options, answer=answer)
    return replace(question, references=first, last_references=last)


def _passages(table: Table, columns: Columns) -> list[list[Cell]]:
    read = [written_lists([row[name] for _, row in table.rows]) for name in columns_of(columns, "context")]
    return [[cells[position] for cells in read] for position in range(len(table.rows))]


def _distinct(answers: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, answers)))


def _one_text(row: Row, column: str | None) -> str:
    cell = row[column] if column else ""
    if isinstance(cell, str):
        return cell
    if len(cell) > 1:
        raise InputError(f'"{column}" holds a list of {len(cell)} texts. Choose a column with one text a row.')
    return "".join(cell)


def _first_few(messages: list[str]) -> list[str]:
    more = len(messages) - _LISTED
    return messages[:_LISTED] + ([f"So it is with {counted(more, 'more row')}."] if more > 0 else [])
