"""Files of verdicts on pairs of models: Arena's and MT-Bench's, FastChat's, LLMFAO's, or any table."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..errors import InputError, shorten, suggest
from ..limits import MOST_RANKED, check_limit
from ..tables import VOTES
from .columns import label_key, plain
from .fields import find_column, find_fields
from .table import Table
from .unused import about_unused, unused_columns
from .verdict_layouts import FAILED, published_layout

# The fields that an analyst may point at other columns.
FIELDS = {
    "model_a": ("model_a", "model_1", "left", "first", "system_a", "a", "model_x", "player_1"),
    "model_b": ("model_b", "model_2", "right", "second", "system_b", "b", "model_y", "player_2"),
    "winner": ("winner", "verdict", "outcome", "result", "preference", "preferred", "label", "vote"),
    "question": ("question_id", "prompt_id", "qid", "question", "prompt", "item", "task"),
    "turn": ("turn",),
    "variant": ("variant", "variant_id", "rewrite", "instance"),
    "category": ("category", "subset", "topic"),
}
_DETAILS = {
    "type": ("type", "perturbation"),
    "by": ("judge", "worker", "annotator"),
    "prompt": ("question", "prompt"),
    "answer_a": ("answer_a", "answer_1", "response_a", "conversation_a.content"),
    "answer_b": ("answer_b", "answer_2", "response_b", "conversation_b.content"),
    "forward": ("g1_winner",),
    "backward": ("g2_winner",),
    "reason_forward": ("g1_judgment", "reasoning", "judgment", "explanation"),
    "reason_backward": ("g2_judgment",),
    "loser": ("loser",),
}
_ONE_HOT = {"winner_model_a": "model_a", "winner_model_b": "model_b", "winner_tie": "tie"}
_TIES = ("tie", "tiebothbad", "bothbad", "tieinconsistent", "draw")
_SIDES = {plain(name): outcome for side, outcome in (("model_a", 1.0), ("model_b", 0.0)) for name in FIELDS[side]}


def verdict_columns(table: Table, given: Mapping[str, str]) -> dict[str, str]:
    """The column of each field that the file has: the given one, or else by its name. "" means that none has it."""
    for field in given.keys() - FIELDS.keys():
        raise InputError(f'{table.name}: "{shorten(field)}" is not a field of a verdict. {suggest(field, FIELDS)}')
    found = find_fields(table, FIELDS | _DETAILS, FIELDS | _DETAILS)
    if "loser" in found and "winner" in found and "model_a" not in found:
        found |= {"model_a": found["winner"], "model_b": found["loser"]}
    found |= {field: source.column for field, source in published_layout(table).items()}
    found |= {field: name and find_column(table, name) for field, name in given.items()}
    return {field: column for field, column in found.items() if column}


def verdict_warnings(table: Table, given: Mapping[str, str]) -> list[str]:
    """Beyond those of the table."""
    used = {*verdict_columns(table, given).values(), *_ONE_HOT}
    used |= {column.replace(".content", ".role") for column in used}
    remedy = "A question, a turn or a category can be chosen on the Ranking page, or with --column FIELD=NAME."
    return about_unused(table, unused_columns(table, used), remedy)


def read_votes(table: Table, given: Mapping[str, str]) -> pd.DataFrame:
    """A table of `VOTES`. Where there are `both_orders`, each has its own outcome in place of `outcome`."""
    columns = verdict_columns(table, given)
    both_orders = {"forward", "backward"} <= columns.keys() and not given.get("winner")
    one_hot = "winner" not in columns and _ONE_HOT.keys() <= set(table.columns)
    for field in ("model_a", "model_b", *(() if both_orders or one_hot else ("winner",))):
        if field not in columns:
            raise InputError(
                f'{table.name}: there is no column "{field}" among {shorten(", ".join(table.columns), 120)}. A file of '
                "verdicts needs model_a, model_b and winner. Rename them, choose them on the Ranking page, or pass "
                f"--column {field}=NAME."
            )
    texts = {field: _texts(table, columns.get(field), field) for field in (*FIELDS, *_DETAILS)}
    may_fail = {"forward", "backward"}
    for field, (column, read) in published_layout(table).items():
        if read and columns.get(field) == column:
            texts[field] = [read(row[column]) for _, row in table.rows]
            may_fail.add(field)
    votes = pd.DataFrame(texts, dtype=object)
    for field in ("model_a", "model_b", "question"):
        if field in columns and len(empty := np.flatnonzero(votes[field] == "")):
            place = table.place(table.rows[empty[0]][0])
            raise InputError(f'{place}: "{columns[field]}" is empty. Fill it in, or remove the row.')
    models = {*votes["model_a"], *votes["model_b"]}
    check_limit(table.name, len(models), MOST_RANKED, "models", "Check that model_a and model_b hold names of models.")
    spellings: dict[str, str] = {}
    ordered = sorted(set(votes["category"]), key=lambda text: (len(text), text))
    votes["category"] = votes["category"].map({text: spellings.setdefault(label_key(text), text) for text in ordered})
    for field in ("question", "turn", "variant"):
        votes[field] = votes[field].map({text: _whole(text) for text in set(votes[field])})
    if one_hot:
        votes["winner"] = [
            " and ".join(label for name, label in _ONE_HOT.items() if _whole(str(row[name])).lower() in ("1", "true"))
            for _, row in table.rows
        ]
    outcomes = {
        field: _outcomes(table, votes, field, columns, field in may_fail)
        if (field != "winner") == both_orders
        else np.nan
        for field in ("winner", "forward", "backward")
    }
    votes = votes.assign(**outcomes, both_orders=both_orders, turn=votes["turn"].replace("", "1"))
    return votes.rename(columns={"winner": "outcome", "turn": "turn_name", "prompt": "asked"})[VOTES]


def _whole(text: str) -> str:
    """A spreadsheet or a data frame may write the id 81 as 81.0."""
    found = re.fullmatch(r"(\d{1,15})[.,]0+", text)
    return found[1] if found else text


def _texts(table: Table, column: str | None, field: str) -> list[str]:
    """Of a list, a judge is the first item, and a conversation all of them."""
    cells = (row[column] if column else "" for _, row in table.rows)
    return [cell if isinstance(cell, str) else "\n\n".join(cell[:1] if field == "by" else cell) for cell in cells]


def _outcomes(table: Table, votes: pd.DataFrame, field: str, columns: Mapping[str, str], may_fail: bool) -> pd.Series:
    """A label names a side or a model. Models may be called A and B, so the column as a whole says which."""
    labels = votes[field]
    sides = _SIDES | {plain(columns["model_a"]): 1.0, plain(columns["model_b"]): 0.0} | dict.fromkeys(_TIES, 0.5)
    by_side = labels.map({label: sides.get(plain(label), np.nan) for label in labels.unique()})
    named = np.select([labels == votes["model_a"], labels == votes["model_b"], by_side == 0.5], [1, 0, 0.5], np.nan)
    by_name = pd.Series(named, index=votes.index)
    wins = by_side != 0.5
    only_sides = by_side.notna().all() and labels[wins].str.lower().nunique() == by_side[wins].nunique()
    outcomes = by_side if only_sides and by_side.count() > by_name.count() else by_name.fillna(by_side)
    failed = (labels.str.lower() == FAILED) & may_fail
    if len(unknown := np.flatnonzero(outcomes.isna() & ~failed)):
        raise InputError(
            f'{table.place(table.rows[unknown[0]][0])}: the verdict "{shorten(labels.iloc[unknown[0]])}" is not known. '
            "Use model_a, model_b, tie, or the winner's name."
        )
    return outcomes.astype(float)
