"""Carrying decisions and edits over to later runs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..records import ORIGINAL, REPEAT, Decision, Question, Variant
from ..store import decisions, work
from ..store.workspace import Workspace
from .actions import edit_of, text_pair
from .log import latest, standing, wording_in_force


def carried_over(
    workspace: Workspace, run: str, questions: Sequence[Question], variants: Sequence[Variant]
) -> tuple[list[Variant], list[Decision]]:
    """The decisions that earlier runs hold on the same pairs of texts, and the edits that came with them."""
    by_id = {question.id: question for question in questions}
    reworded = [variant for variant in variants if variant.type not in (ORIGINAL, REPEAT)]
    pairs = {variant.id: text_pair(by_id[variant.question], variant) for variant in reworded}
    log = standing(decisions.log_of_pairs(workspace, list(pairs.values())))
    earlier = {entry.pair: entry for entry in log if entry.run != run and not entry.blind}
    held_in = cache(lambda source: latest(decisions.load_log(workspace, source)))
    edits, entries = [], []
    for variant in variants:
        if source := earlier.get(pairs.get(variant.id, "")):
            held = held_in(source.run)
            entry = held.get(source.variant, source)
            last = held.get(wording_in_force(source.variant, held), source)
            entry = replace(entry, run=run, variant=variant.id, pair=source.pair, carried_from=source.run)
            entry = replace(entry, replaced_by=None, redoes=None)
            is_replaced = last.variant != source.variant and last.decision == "accept"
            if is_replaced and (made := work.load_variant(workspace, source.run, last.variant)):
                # The number only keeps its id apart from those of the generated variants.
                new = edit_of(variant, -variant.number, made.text, made.context)
                edits.append(new)
                pair = text_pair(by_id[new.question], new)
                entries.append(replace(entry, variant=new.id, pair=pair, decision="accept"))
                entry = replace(entry, replaced_by=new.id)
            entries.append(entry)
    return edits, entries
