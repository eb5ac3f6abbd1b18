"""What holds at the end of the review log."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..records import EDITED, Decision, Variant, VariantStatus

_STATUSES: dict[str, VariantStatus] = {"accept": "accepted", "reject": "rejected", "flag": "flagged"}


def standing(log: Sequence[Decision]) -> list[Decision]:
    """The lines that have not been undone, oldest first."""
    undone = {entry.action for entry in log if entry.decision == "undo"}
    return [entry for entry in log if entry.action not in undone]


def holding(log: Sequence[Decision]) -> dict[str, Decision]:
    """The decision that holds for each variant, and for each pair of replies.

    Of a variant and its edits only one wording stands: to accept or flag one rejects the others in its favour.
    """
    lineages = _lineages(log)
    held: dict[str, Decision] = {}
    for entry in standing(log):
        if entry.blind:
            continue
        if entry.decision != "reject" and entry.subject in lineages:
            first, *edits = lineages[entry.subject]
            for rival in (first, *(edit for edit in edits if edit in held)):
                if rival not in held or held[rival].decision != "reject":
                    held[rival] = replace(entry, variant=rival, decision="reject", replaced_by=entry.variant)
        held[entry.subject] = entry
    return held


def latest(log: Sequence[Decision]) -> dict[str, Decision]:
    """The decision that holds for each variant."""
    return {subject: entry for subject, entry in holding(log).items() if not entry.replies}


def wording_in_force(variant: str, held: dict[str, Decision]) -> str:
    """The variant that has taken this one's place, after any number of edits; or else itself."""
    while variant in held and (successor := held[variant].replaced_by) in held:
        variant = str(successor)
    return variant


def statuses(variants: Iterable[Variant], log: Sequence[Decision]) -> dict[str, VariantStatus]:
    """A person's decision overrides the checks. An edit counts only by the decision that made it."""
    decided = latest(log)

    def status(variant: Variant) -> VariantStatus:
        if variant.id in decided:
            return _STATUSES[decided[variant.id].decision]
        return "rejected" if variant.generator == EDITED else variant.status

    return {variant.id: status(variant) for variant in variants}


def _lineages(log: Sequence[Decision]) -> dict[str, list[str]]:
    """For each variant that was edited or is an edit: the first wording, and all that were made from it."""
    found: dict[str, list[str]] = {}
    for entry in log:
        if entry.replaced_by and entry.replaced_by not in found:
            found[entry.replaced_by] = found.setdefault(entry.variant, [entry.variant])
            found[entry.variant].append(entry.replaced_by)
    return found
