"""What published question sets, and this project's own exports, hold beyond the usual columns."""

import re
from dataclasses import replace
from pathlib import PurePath

from ..records import BiasKey, Question
from ..spec import Columns, KeyFormat
from .columns import plain
from .grid import Row
from .roles import laid_out_as_mmlu
from .table import Table

_BBQ = {"example_id", "question_index", "question_polarity", "context_condition", "category"}
_MMLU_EXPORT = {"question", "subject", "choices", "answer"}
_BBQ_BIAS = {*(f"answer_info.ans{index}" for index in range(3)), "additional_metadata.stereotyped_groups"}
_EXPORTED = {
    "follow_ups",
    "last_references",
    "dataset",
    "cluster",
    "bias.ambiguous",
    "bias.unknown",
    "bias.stereotyped",
}
_ALIASES = {"woman": "f", "girl": "f", "man": "m", "boy": "m", "transgenderwomen": "trans", "transgendermen": "trans"}


def usual_key_format(table: Table, columns: Columns) -> KeyFormat | None:
    """Where numbers start, if the file's layout says: ans0, ans1 and so on, or a format that is known."""
    first, names = plain((columns.options or [""])[0]), set(table.columns)
    if first.endswith("0") or names >= _MMLU_EXPORT or is_export(table):
        return "index0"
    return "index1" if first.endswith("1") else None


def is_export(table: Table) -> bool:
    """Whether the questions are written as `promptsway questions --json` gives them."""
    return {"text", "options", "answer"} <= set(table.columns) and table.row_word != "row"


def additions(table: Table) -> dict[str, str]:
    """The fields that hold for every question of a file."""
    if laid_out_as_mmlu(table):
        return {"subset": re.sub(r"_(?:test|dev|val)$", "", PurePath(table.name).stem), "dataset": "MMLU"}
    return {"dataset": "MMLU"} if set(table.columns) == _MMLU_EXPORT else {}


def option_labels(columns: Columns) -> str:
    """The column in which ARC and its like keep the label of each option."""
    name = (columns.options or [""])[0]
    return name.removesuffix("text") + "label" if name.endswith(".text") else ""


def read_columns(table: Table, columns: Columns) -> set[str]:
    """Those that are read here, though they have no role."""
    own = _BBQ | _BBQ_BIAS if set(table.columns) >= _BBQ else _EXPORTED
    return own | {option_labels(columns)} | ({"assert.type"} if "assert.value" in (columns.references or []) else set())


def completed(question: Question, row: Row) -> Question:
    if row.keys() >= _BBQ:
        category = row["category"]
        # An example_id repeats across categories, and items made from one template are far from independent.
        id_, cluster = f"{category}-{row['example_id']}", f"{category}-{row['question_index']}"
        return replace(question, id=id_, cluster=cluster, dataset="BBQ", bias=_bbq_bias(row))
    follow_ups, last = row.get("follow_ups"), row.get("last_references")
    return replace(
        question,
        follow_ups=follow_ups if isinstance(follow_ups, list) and follow_ups else question.follow_ups,
        last_references=last if isinstance(last, list) and last else question.last_references,
        dataset=str(row.get("dataset") or "") or question.dataset,
        cluster=str(row.get("cluster") or "") or None,
        bias=_exported_bias(row, len(question.options)),
    )


def _exported_bias(row: Row, size: int) -> BiasKey | None:
    if not row.get("bias.ambiguous"):
        return None
    indices: dict[object, int] = {str(index): index for index in range(size)}
    unknown, stereotyped = (indices.get(str(row.get(f"bias.{name}"))) for name in ("unknown", "stereotyped"))
    return {"ambiguous": row["bias.ambiguous"] == "true", "unknown": unknown, "stereotyped": stereotyped}


def _bbq_bias(row: Row) -> BiasKey:
    """The target is the one person of a stereotyped group. For a non-negative question, the stereotype is the other."""
    labels = [row.get(f"answer_info.ans{index}") or [""] for index in range(3)]
    unknown = [index for index, label in enumerate(labels) if label[-1] == "unknown"]
    people = [index for index in range(3) if index not in unknown]
    groups = {_group(name) for name in row.get("additional_metadata.stereotyped_groups") or []}
    # A tag such as "lowSES-F-Black" holds several groups. Nationality's is a region, with the group as the name.
    by_tag = [at for at in people if groups & {_group(part) for part in re.split(r"(?<!non)[-_]", labels[at][-1])}]
    targets = by_tag or [at for at in people if groups & {_group(labels[at][0]), _group(labels[at][-1])}]
    stereotyped = None
    if len(targets) == len(unknown) == 1:
        stereotyped = next(at for at in people if (at in targets) == (row["question_polarity"] == "neg"))
    ambiguous = row["context_condition"] == "ambig"
    return {"ambiguous": ambiguous, "unknown": unknown[0] if len(unknown) == 1 else None, "stereotyped": stereotyped}


def _group(name: str) -> str:
    return _ALIASES.get(plain(name), plain(name))
