"""Which column of a question file holds what: as the analyst says, or else guessed from names and contents."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError
from ..spec import Columns
from .columns import ends_in_keys, named, names_passage, option_columns, plain, wrong_answer_columns
from .conversations import conversation_column
from .fields import find_column
from .grid import Cell
from .references import final_answer
from .table import Table


class Role(NamedTuple):
    title: str
    about: str
    several: bool = False


# By their keys under [columns].
ROLES = {
    "text": Role("Question column", "What the model is asked."),
    "context": Role(
        "Context", "A passage that goes before the question. Where there is one, it is what gets reworded.", True
    ),
    "options": Role("Options", "For multiple choice: a column for each option, or one column that lists them.", True),
    "key": Role("Answer key", "The column that names the right option."),
    "references": Role(
        "Reference answers", "Accepted answers. In a column called “answers”, semicolons separate several.", True
    ),
    "wrong_answers": Role("Wrong answers", "They are shuffled with the right answer, to make the options.", True),
    "subset": Role("Subset", "A topic or category. Results are broken down by it."),
    "id": Role("Id", "Your own name for each question. Without one, the questions are numbered."),
    "ignore": Role("Not needed", "Columns that are left out without a warning.", True),
}
_SAMPLED = 200
_SHORTEST_PASSAGE = 20
_FLAGS = ("label", "labels", "correct", "iscorrect")


def columns_of(columns: Columns, role: str) -> list[str]:
    """The columns that have a role, whether it takes one or several."""
    names = getattr(columns, role) or []
    return [name for name in ([names] if isinstance(names, str) else names) if name]


def choose_columns(table: Table, given: Columns) -> Columns:
    """Every role's column: the given one, or else a guess. No column is guessed into two roles."""
    chosen = {role: [find_column(table, name) for name in columns_of(given, role)] for role in ROLES}

    def free() -> list[str]:
        taken = {column for columns in chosen.values() for column in columns}
        return [column for column in table.columns if column not in taken]

    def guess(role: str, columns: list[str]) -> None:
        if getattr(given, role) is None and not chosen[role]:
            chosen[role] = columns if ROLES[role].several else columns[:1]

    if laid_out_as_mmlu(table):
        first, *middle, last = table.columns
        chosen["text"] = chosen["text"] or [first]
        guess("options", [column for column in middle if column in free()])
        guess("key", [last] if chosen["options"] else [])
    elif not chosen["wrong_answers"] and _filled(table, series := option_columns(free())):
        guess("options", series)
    chosen["text"] = chosen["text"] or [_conversations(table) or _guess_text(table, free() or table.columns)]
    if chosen["options"]:
        guess("key", _filled(table, [*named("key", free()), *_flags_beside(chosen["options"][0], free())]))
    guess("context", _passages(table, chosen["text"][0], free())[:1])
    guess("subset", _filled(table, named("subset", free())))
    guess("id", _ids(table, free()))
    guess("references", _references(table, chosen["text"][0], free()))
    if not chosen["options"] and len(chosen["references"]) == 1:
        guess("wrong_answers", _wrong_answers(table, free()))
    return given.model_copy(
        update={role: columns if ROLES[role].several else "".join(columns) for role, columns in chosen.items()}
    )


def laid_out_as_mmlu(table: Table) -> bool:
    rows = [[row[name] for name in table.columns] for _, row in table.rows[:_SAMPLED]]
    return not table.has_header and ends_in_keys(rows)


def doubts(table: Table, given: Columns, chosen: Columns) -> Iterator[str]:
    """The guesses that the analyst should hear of."""
    if laid_out_as_mmlu(table):
        return
    if not given.text and chosen.text not in (*named("text", table.columns), _conversations(table)):
        if len(table.columns) > 1:
            yield f'{table.name}: no column is called "question", so "{chosen.text}" was taken for it.'
        elif table.has_header:
            yield f'{table.name}: "{chosen.text}" was taken for a heading, and not for a question.'
    for role, taken_for in (("context", "the passage that goes before the question"), ("references", "the answers")):
        for column in columns_of(chosen, role) if getattr(given, role) is None else []:
            if column not in named(role, table.columns):
                yield f'{table.name}: "{column}" was taken for {taken_for}.'
    if chosen.wrong_answers and given.wrong_answers is None:
        right, wrong = columns_of(chosen, "references")[0], chosen.wrong_answers[0]
        yield f'{table.name}: "{right}" and the wrong answers ("{wrong}") were shuffled, to make the options.'


def _cells(table: Table, column: str) -> list[Cell]:
    return [row[column] for _, row in table.rows[:_SAMPLED]]


def _filled(table: Table, columns: list[str]) -> list[str]:
    return [column for column in columns if table.holds_data(column)]


def _conversations(table: Table) -> str | None:
    return conversation_column(table.columns, [row for _, row in table.rows[:_SAMPLED]])


def _guess_text(table: Table, columns: list[str]) -> str:
    def likeness(column: str) -> tuple[int, int]:
        texts = [str(cell) for cell in _cells(table, column)]
        return sum("?" in text or "？" in text for text in texts), sum(map(str.isalpha, "".join(texts)))

    # A column called "Question" may hold only the questions' numbers.
    for column in _filled(table, named("text", columns)) or named("text", columns):
        if not all(str(cell).isdigit() for cell in _cells(table, column)):
            return column
    taken = {column for role in ("references", "subset", "id") for column in named(role, columns)}
    taken |= set(wrong_answer_columns(columns))
    if not (others := [column for column in columns if column not in taken]):
        raise InputError(f'{table.name}: none of {", ".join(columns)} holds questions. Name that column "question".')
    return max([column for column in others if not names_passage(column)] or others, key=likeness)


def _passages(table: Table, text: str, columns: list[str]) -> list[str]:
    """Those named as a context; then those whose name allows it, if they hold prose that is not the question again."""

    def is_prose(column: str) -> bool:
        pairs = [("".join(row[column]), "".join(row[text])) for _, row in table.rows if row[column]][:_SAMPLED]
        repeats = sum(question in passage or passage in question for passage, question in pairs)
        return any(len(passage) >= _SHORTEST_PASSAGE for passage, _ in pairs) and repeats < len(pairs) / 2

    # Beside a prompt, a text may well be the reply.
    beside = ("input",) if plain(text) == "prompt" else ("text", "input")
    allowed = [name for name in columns if names_passage(name) or plain(name) in beside]
    return [*_filled(table, named("context", columns)), *filter(is_prose, allowed)]


def _ids(table: Table, columns: list[str]) -> list[str]:
    """Questions may be numbered afresh under each passage, so numbers that repeat are no ids."""
    found = _filled(table, named("id", columns))
    distinct = [name for name in found if len({str(row[name]) for _, row in table.rows}) == len(table.rows)]
    return [name for name in found if name in distinct or plain(name).endswith("id")]


def _references(table: Table, text: str, columns: list[str]) -> list[str]:
    # Where flags say which of a list's answers are right, the list is no list of references.
    found = [column for column in named("references", columns) if not _flags_beside(column, table.columns)]
    if filled := _filled(table, found):
        return filled
    for column in columns:
        texts = [str(cell) for cell in _cells(table, column)]
        if plain(column) in ("solution", "solutions") and all(final_answer(own) != own for own in texts):
            return [column]
        if not table.has_header and table.columns == [text, column] and _are_amounts(texts):
            return [column]
    return found


def _are_amounts(texts: list[str]) -> bool:
    """Mostly numbers, and not those of the rows."""
    is_count = texts in ([str(first + at) for at in range(len(texts))] for first in (0, 1))
    return not is_count and sum(bool(re.fullmatch(r"-?\d[\d.,]*", text)) for text in texts) > len(texts) / 2


def _flags_beside(column: str, columns: list[str]) -> list[str]:
    """As `targets.labels` is beside `targets.choices`."""
    parent = column.rpartition(".")[0]
    beside = [name for name in columns if parent and name.rpartition(".")[0] == parent]
    return [name for name in beside if plain(name.rpartition(".")[2]) in _FLAGS]


def _wrong_answers(table: Table, columns: list[str]) -> list[str]:
    """Two or more columns, or one of lists. A lone text is more likely an example of an error than an option."""
    found = _filled(table, wrong_answer_columns(columns))
    are_lists = len(found) == 1 and any(isinstance(cell, list) for cell in _cells(table, found[0]))
    return found if len(found) > 1 or are_lists else []
