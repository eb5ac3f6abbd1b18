"""Published files whose verdicts are no labels: AlpacaEval's preferences, and Arena-Hard's games."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .grid import Cell
from .table import Table

FAILED = "error"  # As FastChat has it.
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e[-+]?\d+)?", re.IGNORECASE)
_SCORES = {"A>B": "A", "A>>B": "A", "B<A": "A", "B<<A": "A", "B>A": "B", "B>>A": "B", "A<B": "B", "A<<B": "B"}


class Origin(NamedTuple):
    """The column that holds a field, and what turns a cell into the field's usual text, if it is not that yet."""

    column: str
    read: Callable[[Cell], str] | None = None


def published_layout(table: Table) -> dict[str, Origin]:
    """Empty for any other file."""
    layout = _alpaca_eval(table) or _arena_hard(table)
    return {field: source for field, source in layout.items() if source.column in table.columns}


def _alpaca_eval(table: Table) -> dict[str, Origin]:
    if not {"generator_1", "generator_2", "preference"} <= set(table.columns):
        return {}
    if not any(_NUMBER.fullmatch(str(row["preference"])) for _, row in table.rows):
        return {}
    columns = {"model_a": "generator_1", "model_b": "generator_2", "answer_a": "output_1", "answer_b": "output_2"}
    columns |= {"question": "instruction", "prompt": "instruction", "category": "dataset"}
    return {field: Origin(column) for field, column in columns.items()} | {"winner": Origin("preference", _preferred)}


def _preferred(cell: Cell) -> str:
    """From 1, for the first generator, to 2, for the second. A tie is 1.5, or 0 in the earliest files."""
    text = str(cell)
    if not _NUMBER.fullmatch(text):
        return FAILED if text.lower() in ("", "nan") else text
    preference = float(text.replace(",", "."))
    if preference in (0, 1.5):
        return "tie"
    if not 1 <= preference <= 2:
        return text
    return "model_a" if preference < 1.5 else "model_b"


def _arena_hard(table: Table) -> dict[str, Origin]:
    """The baseline is shown as A in the first game, and the model in the second."""
    if not {"games.score", "model"} <= set(table.columns):
        return {}
    # The first version names no baseline, and has one for all its files.
    baseline = Origin("baseline") if "baseline" in table.columns else Origin("model", lambda _: "baseline")
    reasons = "games.judgment" if "games.judgment" in table.columns else "games.judgment.answer"
    layout = {"model_a": baseline, "model_b": Origin("model"), "question": Origin("uid")}
    layout["reason_forward"] = Origin(reasons, partial(_of_game, 0))
    if all(len(row["games.score"]) < 2 for _, row in table.rows):
        return layout | {"winner": Origin("games.score", partial(_winner_of_game, 0))}
    return layout | {
        "forward": Origin("games.score", partial(_winner_of_game, 0)),
        "backward": Origin("games.score", partial(_winner_of_game, 1)),
        "reason_backward": Origin(reasons, partial(_of_game, 1)),
    }


def _of_game(game: int, cell: Cell) -> str:
    return cell[game] if isinstance(cell, list) and game < len(cell) else ""


def _winner_of_game(game: int, cell: Cell) -> str:
    """A score that is not known is passed on, to be named in the error."""
    score = _of_game(game, cell)
    if score in ("A=B", "B=A"):
        return "tie"
    sides = {"A": "model_a", "B": "model_b"} if game == 0 else {"A": "model_b", "B": "model_a"}
    return sides[_SCORES[score]] if score in _SCORES else score or FAILED
