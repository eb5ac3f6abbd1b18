"""Decisions and labels that come in a file. All of a file's are recorded, or none."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from ..analyses.single_pairs import ReplyPair
from ..errors import InputError, shorten
from ..readers.table import Table
from ..readers.variants import read_decisions, read_labels
from ..records import ORIGINAL, Decision
from ..store import decisions, work
from ..store.workspace import Workspace
from .actions import Ruling, label_line, ruling_lines
from .writing import colleagues_overturned, write


class Applied(NamedTuple):
    rows: int
    warnings: list[str]


def decide_from_file(workspace: Workspace, run: str, table: Table, who: str) -> Applied:
    variants = {variant.id: variant for variant in work.load_variants(workspace, run) if variant.type != ORIGINAL}
    choices: dict[str, Ruling] = {}
    for place, row in read_decisions(table):
        variant = variants.get(row["variant"].lower())
        if variant is None:
            raise InputError(
                f'{place}: run {run} has no variant "{shorten(row["variant"])}". No decision was applied. '
                'Use the ids in the variants.csv that "promptsway export" writes.'
            )
        if choices.setdefault(variant.id, (variant, row["decision"], row["note"]))[1] != row["decision"]:
            raise InputError(
                f"{place}: the variant {variant.id} is both accepted and rejected. Remove one of the rows."
            )
    lines = ruling_lines(workspace, run, list(choices.values()))
    return Applied(len(choices), [*table.warnings, *_apply(workspace, run, lines, who)])


def label_from_file(
    workspace: Workspace, run: str, table: Table, who: str, find: Callable[[Collection[str]], Mapping[str, ReplyPair]]
) -> Applied:
    """`find` gives those of some pairs that the run has, by their ids."""
    rows = list(read_labels(table))
    pairs = find([row["pair"].lower() for _, row in rows])
    lines: dict[str, Decision] = {}
    for place, row in rows:
        pair = pairs.get(row["pair"].lower())
        if pair is None:
            raise InputError(
                f'{place}: run {run} has no pair "{shorten(row["pair"])}". No label was applied. '
                f'Use the ids in the file that "promptsway pairs {run} -o FILE" writes.'
            )
        if lines.setdefault(pair.id, label_line(pair, row["label"], row["note"])).decision != row["label"]:
            raise InputError(f"{place}: the pair {pair.id} is labelled both same and changed. Remove one of the rows.")
    empty = [] if lines else [f'{table.name}: no row has a label. Write "same" or "changed" under "label".']
    return Applied(len(lines), [*table.warnings, *empty, *_apply(workspace, run, list(lines.values()), who)])


def _apply(workspace: Workspace, run: str, lines: Sequence[Decision], who: str) -> list[str]:
    """Returns a warning if that overturned what others had decided."""
    theirs = colleagues_overturned(decisions.load_log(workspace, run), lines, who)
    write(workspace, run, lines, who, None)
    remedy = f"Undo on the Review page, under the name {who}, takes the whole file back."
    return [f"The file overturned {theirs}. {remedy}"] if theirs else []
