"""What the review log makes of the variants, and how many bad ones the checks let through."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from ..records import EDITED, SEARCH, Decision, Variant, VariantStatus, digest
from ..stats.shares import Share, share_of

_SAMPLE_SHARE, _SMALLEST_SAMPLE, _LARGEST_SAMPLE = 0.1, 20, 100
_STATUSES: dict[str, VariantStatus] = {"accept": "accepted", "reject": "rejected", "flag": "flagged"}


def standing(log: Sequence[Decision]) -> list[Decision]:
    """The decisions that have not been undone, oldest first."""
    undone = {entry.action for entry in log if entry.decision == "undo"}
    return [entry for entry in log if entry.action not in undone]


def latest(log: Sequence[Decision]) -> dict[str, Decision]:
    """The decision that holds for each variant."""
    return {entry.variant: entry for entry in standing(log)}


def statuses(variants: Iterable[Variant], log: Sequence[Decision]) -> dict[str, VariantStatus]:
    """A person's decision overrides the checks. An edit counts only by the decision that made it."""
    decided = latest(log)

    def status(variant: Variant) -> VariantStatus:
        if variant.id in decided:
            return _STATUSES[decided[variant.id].decision]
        return "rejected" if variant.generator == EDITED else variant.status

    return {variant.id: status(variant) for variant in variants}


def shuffled(variants: Iterable[Variant], seed: int) -> list[Variant]:
    """A seeded order that owes nothing to the replies or to any decision."""
    return sorted(variants, key=lambda variant: digest(seed, "review", variant.id))


def audit_sample(variants: Iterable[Variant]) -> list[Variant]:
    """The first tenth of the shuffled variants that the checks accepted: at least 20, and at most 100.

    Reviewing only the doubtful ones would never show how many bad ones got through.
    """
    passed = (variant for variant in variants if variant.status == "accepted" and variant.checks)
    accepted = [variant for variant in passed if variant.generator != EDITED and variant.type != SEARCH]
    size = min(max(round(len(accepted) * _SAMPLE_SHARE), _SMALLEST_SAMPLE), _LARGEST_SAMPLE)
    return accepted[:size]


def slip_rate(sample: Sequence[Variant], log: Sequence[Decision]) -> Share:
    """The share of accepted variants that a person rejects, from the part of the sample reviewed so far."""
    decided, by_question = latest(log), defaultdict(list)
    for variant in sample:
        if variant.id in decided and decided[variant.id].decision != "flag":
            by_question[variant.question].append(decided[variant.id].decision == "reject")
    if not by_question:
        return Share(reason="None of the random sample of accepted variants has been reviewed.")
    values = np.array([np.mean(rejections) for rejections in by_question.values()])
    return share_of(values, sum(map(len, by_question.values())))
