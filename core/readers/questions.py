"""From a table to questions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from ..errors import InputError, shorten
from ..limits import MOST_QUESTIONS, SPLIT, check_limit
from ..prose import counted
from ..records import LETTERS, Question
from ..spec import Columns, KeyFormat
from . import keys, published
from .columns import holds_several, label_key
from .conversations import conversation_in, history_in, text_column, unread_columns
from .grid import Cell, Row
from .lists import split_lists, without_labels
from .message_log import gathered
from .roles import choose_columns, doubts
from .table import Table, open_table

BLANK_FILE = "question,answers,subset,context,id\r\n"
BLANK_CHOICES_FILE = "question,A,B,C,D,answer,subset,context,id\r\n"
_LISTED = 10


@dataclass(frozen=True)
class Reading:
    """Questions, and whatever the reader had to guess or leave out."""

    questions: list[Question]
    warnings: list[str]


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
    return read_questions(open_table(path, given.sheet, given.header, given.encoding), given)


def read_questions(table: Table, given: Columns) -> Reading:
    check_limit(table.name, len(table.rows), MOST_QUESTIONS, "questions", SPLIT)
    table = table if given.text in table.columns else gathered(table)
    columns = choose_columns(table, given)
    options, key_format = _options(table, columns), find_key_format(table, columns)
    warnings = [*table.warnings, *doubts(table, given, columns), *_about_keys(table, columns, key_format)]
    shared = published.additions(table)
    questions: dict[int, Question] = {}
    faults: list[str] = []
    first_seen: dict[str, int] = {}
    subsets: dict[str, str] = {}
    for position, ((number, row), own) in enumerate(zip(table.rows, options, strict=True), 1):
        try:
            question = _question(position, row, columns, own, key_format)
            subset = question.subset or shared.get("subset", "")
            subset = subsets.setdefault(label_key(subset), subset)
            question = published.completed(replace(question, subset=subset or None, dataset=shared.get("dataset")), row)
            if first_seen.setdefault(question.id, number) != number:
                raise InputError(
                    f'the id "{shorten(question.id)}" is also that of {table.row_word} {first_seen[question.id]}. '
                    "Give each question its own id, or use no id column."
                )
            questions[number] = question
        except InputError as error:
            faults.append(f"{table.place(number)}: {error}")
    if not questions:
        raise InputError(" ".join(_first_few(faults)))
    if faults and not given.skip_bad_rows:
        raise BadRowsError(faults)
    warnings += _first_few([f"Left out: {fault}" for fault in faults])
    warnings += unread_columns(table, questions)
    unanswered = [number for number, question in questions.items() if not question.has_answer]
    if 0 < len(unanswered) < len(questions):
        others = f", nor have {counted(len(unanswered) - 1, 'other')}" if len(unanswered) > 1 else ""
        warnings.append(f"{table.place(unanswered[0])} has no answer{others}. Accuracy leaves such questions out.")
    return Reading(list(questions.values()), warnings)


def find_key_format(table: Table, columns: Columns) -> KeyFormat | None:
    """How the key column names an option, or None if there is no key."""
    if not columns.key or not columns.options:
        return None
    if columns.key_format:
        return columns.key_format
    if published.is_export(table) and "references" in table.columns:
        return "index0"
    rows = zip(table.rows, _options(table, columns), strict=True)
    keyed = [(key, own) for (_, row), own in rows if own and (key := _key(row, columns))]
    return keys.decide_format(table.name, keyed, published.usual_key_format(table, columns))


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
            "Copies count as separate questions, which makes intervals look narrower than they are."
        )
    return Reading(questions, warnings)


def answer_shown(question: Question) -> str:
    if question.answer is None:
        return "; ".join(question.references)
    return f"{LETTERS[question.answer]}. {question.options[question.answer]}"


def _question(position: int, row: Row, columns: Columns, options: list[str], key_format: KeyFormat | None) -> Question:
    column = text_column(row, columns.text or "")
    if conversation := conversation_in(row, column):
        text, history, follow_ups = conversation
    else:
        text, follow_ups = _one_text(row, column), []
        history = history_in(row, text)
    if not text:
        raise InputError(f'the question ("{columns.text}") is empty. Fill it in, or remove the row.')
    context, subset, id_ = (_one_text(row, column) for column in (columns.context, columns.subset, columns.id))
    question = Question(
        id_ or str(position), text, context or None, subset=subset, follow_ups=follow_ups, history=history
    )
    key = _key(row, columns)
    if options:
        return replace(question, options=options, answer=_answer(key, options, key_format))
    if columns.options and keys.is_letter(key):
        raise InputError(f'the answer is "{key}", but the row has no options. Fill them in, or remove the row.')
    cells = {name: row[name] for name in columns.references or []}
    turns = 1 + len(follow_ups)
    first = [answer for name, cell in cells.items() for answer in _answers(name, cell, turns > 1)]
    last = [answer for name, cell in cells.items() for answer in _last_answers(name, cell, turns)] if follow_ups else []
    return replace(question, references=_distinct([key, *first]), last_references=_distinct(last))


def _last_answers(column: str, cell: Cell, turns: int) -> list[str]:
    """A list of references has one for each turn. A lone one is the answer to the conversation, and so to its end."""
    return cell[turns - 1 : turns] if isinstance(cell, list) else _answers(column, cell, False)


def _distinct(answers: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, answers)))


def _answer(key: str, options: list[str], key_format: KeyFormat | None) -> int | None:
    size = len(options)
    if not 2 <= size <= len(LETTERS):
        raise InputError(f'"{shorten(options[0], 40)}" starts a list of {counted(size, "option")}. Give 2 to 26.')
    if "" in options:
        letter = LETTERS[options.index("")]
        raise InputError(f"option {letter} is empty. Fill it in, or close the gap and mend the key.")
    if key_format is None:
        return None
    if not key:
        raise InputError(f"the answer is missing. {keys.allowed(size, key_format)}")
    if (answer := keys.read_key(key, options, key_format)) is None:
        remedy = keys.allowed(size, key_format)
        raise InputError(f'the answer "{shorten(key)}" is not one of the {size} options. {remedy}')
    return answer


def _options(table: Table, columns: Columns) -> list[list[str]]:
    names = columns.options or []
    if len(names) == 1:
        lists = split_lists([row[names[0]] for _, row in table.rows])
    else:
        lists = [["; ".join(_answers("", row[name], False)) for name in names] for _, row in table.rows]
    for options in lists:
        while options and not options[-1]:
            options.pop()
    return list(map(without_labels, lists))


def _key(row: Row, columns: Columns) -> str:
    """Where the options carry labels of their own, as ARC's 1 to 4, the key is turned into that option's letter."""
    key = "; ".join(_answers("", row[columns.key], False)) if columns.key else ""
    name = (columns.options or [""])[0]
    labels = row.get(name.removesuffix("text") + "label") if name.endswith(".text") else None
    return LETTERS[labels.index(key)] if isinstance(labels, list) and key in labels[: len(LETTERS)] else key


def _about_keys(table: Table, columns: Columns, key_format: KeyFormat | None) -> list[str]:
    """How a column of numbers was read is said aloud, unless the options' own names show it."""
    if columns.key_format or not key_format or not any(keys.is_number(_key(row, columns)) for _, row in table.rows):
        return []
    layout_shows = len(columns.options or []) > 1 or "references" in table.columns
    if layout_shows and key_format == published.usual_key_format(table, columns):
        return []
    return [f'{table.name}: the numbers in "{columns.key}" are read as {keys.KEY_FORMATS[key_format]}.']


def _one_text(row: Row, column: str | None) -> str:
    cell = row[column] if column else ""
    if isinstance(cell, str):
        return cell
    if len(cell) > 1:
        raise InputError(f'"{column}" holds a list of {len(cell)} texts. Choose a column with one text a row.')
    return "".join(cell)


def _answers(column: str, cell: Cell, first_only: bool) -> list[str]:
    if isinstance(cell, list):
        return cell[:1] if first_only else cell
    return [part.strip() for part in (cell.split(";") if holds_several(column) else [cell]) if part.strip()]


def _first_few(messages: list[str]) -> list[str]:
    more = len(messages) - _LISTED
    return messages[:_LISTED] + ([f"So it is with {counted(more, 'more row')}."] if more > 0 else [])
