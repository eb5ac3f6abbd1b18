"""Where a table starts: which row names the columns, and which rows above it are titles."""

import re
from collections import Counter

from ..errors import InputError
from .columns import ends_in_keys, is_header, known_names, names_question
from .grid import Cell, Hints, Rows

_SEARCHED = 20
_LABEL = re.compile(r"(?:[^\s:]+ ){0,2}[^\s:]+ ?:(?: |$)")  # "Prepared by:", with or without its value
_ABBREVIATION = re.compile(r"[^\W\d]{1,3}\.")  # "No."
_DATE = re.compile(r"\b\d\d?\W+(?:\w+\W+)?20\d\d\b|\b20\d\d-\d\d-\d\d")


def find_start(name: str, rows: Rows, hints: Hints) -> tuple[int, bool]:
    """The index of the table's first row, and whether that is a header."""
    numbers = [number for number, _ in rows]
    if hints.header_row:
        if hints.header_row not in numbers:
            raise InputError(
                f"{name}: row {hints.header_row} is empty, so it cannot be the header. The rows that hold something "
                f"run from {numbers[0]} to {numbers[-1]}. Choose one of them, or 0 if the file has no header."
            )
        return numbers.index(hints.header_row), True
    header = False if hints.header_row == 0 else hints.header
    # This comes first, since an option such as "Input" would pass for a column's name.
    if not header and ends_in_keys([cells for _, cells in rows[:200]]):
        return 0, False
    usual = Counter(len(filled(cells)) for _, cells in rows[:200]).most_common(1)[0][0]
    top = rows[:_SEARCHED]
    if header is not False:
        for find in (_by_names, _below_titles):
            if (start := find(top, usual)) is not None:
                return start, True
    start = next(index for index, (_, cells) in enumerate(rows) if len(filled(cells)) >= min(usual, 2))
    if header is None:
        header = len(rows) > start + 1 and _like_names(rows[start][1])
    if not header:  # A question whose other cells are empty is no title.
        width = len(rows[start][1])
        start = next((at for at, (_, cells) in enumerate(rows[:start]) if len(cells) == width and _asks(cells)), start)
    return start, header


def _by_names(top: Rows, usual: int) -> int | None:
    """The likeliest of the rows that hold known names of columns. A title may hold one too, such as "Questions"."""
    found: list[int] = []
    for index, (_, cells) in enumerate(top):
        if found and _asks(cells):
            break
        if is_header(cells) and (not found or (_may_name(cells) and not _recurs(top, index))):
            found.append(index)

    def likeness(index: int) -> tuple[int, ...]:
        cells = top[index][1]
        width, known = len(filled(cells)), len(known_names(cells))
        names = (known > 2, any(map(names_question, cells)), known)
        return width >= min(usual, 2), not _is_labelled(cells), *names, not _ends_block(top, index), min(width, usual)

    best = max(found, key=likeness, default=None)
    if best is not None and _is_labelled(top[best][1]):
        return _below_titles(top, usual) or best
    return best


def _below_titles(top: Rows, usual: int) -> int | None:
    """A row of unknown names, as wide as the table, under rows that all look like titles."""
    for index, (_, cells) in enumerate(top[:-1]):
        if _asks(cells):
            return None
        texts, names_follow = filled(cells), _like_names(top[index + 1][1])
        is_title = len(texts) < usual or _is_labelled(cells) or any(map(_DATE.search, texts))
        if not is_title and not (_ends_block(top, index) and names_follow):
            return index if index and _like_names(cells) and not names_follow else None
    return None


def filled(cells: list[Cell]) -> list[str]:
    return [str(cell) for cell in cells if cell]


def _asks(cells: list[Cell]) -> bool:
    return any(text.endswith(("?", "？")) and len(text.split()) != 1 for text in filled(cells))


def _is_labelled(cells: list[Cell]) -> bool:
    """Whether some cells are labels, as in a title. Where all are, they may be the columns' names."""
    labels = [bool(_LABEL.match(text)) for text in filled(cells)]
    return any(labels) and not all(text.endswith(":") for text in filled(cells))


def _may_name(cells: list[Cell]) -> bool:
    """Whether most cells are short, and none is a number."""
    texts = filled(cells)
    return sum(len(text.split()) <= 3 for text in texts) > len(texts) / 2 and not any(map(str.isdigit, texts))


def _like_names(cells: list[Cell]) -> bool:
    return not _is_labelled(cells) and all(map(_like_name, filled(cells)))


def _like_name(text: str) -> bool:
    is_sentence = text[-1] in "?.!？。！" and not _ABBREVIATION.fullmatch(text)
    return len(text.split()) <= 3 and not is_sentence and not text.isdigit()


def _recurs(top: Rows, index: int) -> bool:
    """Whether a cell stands again further down its column, as a value does and a name does not."""
    cells = top[index][1]
    return any(
        cell and cell == other for _, below in top[index + 1 :] for cell, other in zip(cells, below, strict=False)
    )


def _ends_block(top: Rows, index: int) -> bool:
    """Whether a blank row follows."""
    return index + 1 < len(top) and top[index + 1][0] > top[index][0] + 1
