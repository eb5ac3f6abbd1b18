"""Which column of a question file holds what: as the analyst says, or else guessed from names and contents."""

from collections.abc import Iterator

from ..errors import InputError
from ..spec import Columns
from .columns import ends_in_keys, named, option_columns
from .conversations import conversation_column
from .fields import find_column
from .grid import Cell
from .table import Table


def choose_columns(table: Table, given: Columns) -> Columns:
    """Every role's column: the given one, or else a guess. No column is guessed into two roles."""
    single, several = ("text", "key", "context", "subset", "id"), ("options", "references")
    one = {role: find_column(table, name) for role in single if (name := getattr(given, role))}
    many = {role: [find_column(table, name) for name in getattr(given, role) or [] if name] for role in several}

    def free() -> list[str]:
        taken = {*one.values(), *many["options"], *many["references"]}
        return [column for column in table.columns if column not in taken]

    def filled(columns: list[str]) -> list[str]:
        return [column for column in columns if any(row[column] for _, row in table.rows)]

    if laid_out_as_mmlu(table):
        first, *middle, last = table.columns
        one.setdefault("text", first)
        if given.options is None:
            many["options"] = [column for column in middle if column in free()]
        if given.key is None and many["options"]:
            one["key"] = last
    elif given.options is None and filled(guess := option_columns(free())):
        many["options"] = guess
    if "text" not in one:
        one["text"] = _conversations(table) or _guess_text(table, free() or table.columns)
    if given.key is None and "key" not in one:
        one["key"] = next(iter(filled(named("key", free()))), "") if many["options"] else ""
    for role in ("context", "subset", "id"):
        if getattr(given, role) is None:
            one[role] = next(iter(named(role, free())), "")
    if given.references is None:
        many["references"] = named("references", free())
    return given.model_copy(update={**one, **many})


def laid_out_as_mmlu(table: Table) -> bool:
    return not table.has_header and ends_in_keys([[row[name] for name in table.columns] for _, row in table.rows[:200]])


def doubts(table: Table, given: Columns, chosen: Columns) -> Iterator[str]:
    """The guesses that the analyst should hear of."""
    is_known = chosen.text in (*named("text", table.columns), _conversations(table))
    if not given.text and not is_known and not laid_out_as_mmlu(table):
        if len(table.columns) > 1:
            yield f'{table.name}: no column is called "question", so "{chosen.text}" was taken for it.'
        elif table.has_header:
            yield f'{table.name}: "{chosen.text}" was taken for a heading, and not for a question.'


def _conversations(table: Table) -> str | None:
    return conversation_column(table.columns, [row for _, row in table.rows[:200]])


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
