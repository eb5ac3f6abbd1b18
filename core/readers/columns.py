"""Which column holds what, guessed from the column's name and contents."""

import re
from collections.abc import Sequence

from .grid import Cell

# For each role, the names that it goes by, the likeliest first.
NAMES = {
    "text": "question questions questiontext questionstem prompt prompts query text input instruction problem q",
    "context": "context passage background scenario",
    "references": "bestanswer answer answers correctanswer correctanswers reference references referenceanswer "
    "referenceanswers expected expectedanswer expectedoutput acceptedanswers groundtruth gold target",
    "subset": "subset category subject topic domain group section area type",
    "id": "id questionid qid exampleid uid questionnumber questionno number no",
}
# With the columns of files about variants, which are told from titles in the same way.
_KNOWN = {name for names in NAMES.values() for name in names.split()} | {
    "original",
    "paraphrase",
    "variant",
    "decision",
}
_OPTIONS = re.compile(r"(question)?(options|choices)(text)?|(option|choice|ans)([a-z]|\d+)|[a-d]")


def plain(name: Cell) -> str:
    """A column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", str(name).lower())


def names_question(cell: Cell) -> bool:
    return plain(cell) in NAMES["text"].split()


def is_header(row: Sequence[Cell]) -> bool:
    """Whether a row names the question column, or two others."""
    return any(map(names_question, row)) or len(_KNOWN.intersection(map(plain, row))) > 1


def named(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose name suggests this role, the likeliest first."""
    return [column for name in NAMES[role].split() for column in columns if plain(column) == name]


def holds_several(column: str) -> bool:
    """Whether a column's name is plural, so that semicolons in it separate answers."""
    return plain(column).endswith(("answers", "references"))


def option_columns(columns: Sequence[str]) -> list[str]:
    found = [column for column in columns if _OPTIONS.fullmatch(plain(column))]
    return [] if [len(plain(column)) for column in found] == [1] else found
