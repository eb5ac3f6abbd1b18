"""The order of the queue, and its random sample, which shows how many bad variants the checks let through."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from ..records import EDITED, SEARCH, Decision, Variant, digest
from ..stats.shares import Share, share_of

_SAMPLE_SHARE, _SMALLEST_SAMPLE, _LARGEST_SAMPLE = 0.1, 20, 100


def shuffled(variants: Iterable[Variant], seed: int) -> list[Variant]:
    """A seeded order that owes nothing to the replies or to any decision."""
    return sorted(variants, key=partial(_place, seed))


def joined(order: Sequence[Variant], others: Iterable[Variant], seed: int) -> list[Variant]:
    """Variants that are already shuffled, with a few others in their places."""
    found = list(order)
    for variant in others:
        insort(found, variant, key=partial(_place, seed))
    return found


def _place(seed: int, variant: Variant) -> str:
    return digest(seed, "review", variant.id)


def audit_sample(variants: Iterable[Variant]) -> list[Variant]:
    """The first tenth of the shuffled variants that the checks accepted: at least 20, and at most 100.

    Reviewing only the doubtful ones would never show how many bad ones got through.
    """
    passed = (variant for variant in variants if variant.status == "accepted" and variant.checks)
    accepted = [variant for variant in passed if variant.generator != EDITED and variant.type != SEARCH]
    size = min(max(round(len(accepted) * _SAMPLE_SHARE), _SMALLEST_SAMPLE), _LARGEST_SAMPLE)
    return accepted[:size]


def slip_rate(sample: Sequence[Variant], decided: Mapping[str, Decision]) -> Share:
    """The share of accepted variants that a person rejects, from the part of the sample reviewed so far."""
    by_question = defaultdict(list)
    for variant in sample:
        if variant.id in decided and decided[variant.id].decision != "flag":
            by_question[variant.question].append(decided[variant.id].decision == "reject")
    if not by_question:
        return Share(reason="None of the random sample of accepted variants has been reviewed.")
    values = np.array([np.mean(rejections) for rejections in by_question.values()])
    return share_of(values, sum(map(len, by_question.values())))


def by_usefulness(flagged: Sequence[Variant], accepted: Iterable[Variant]) -> list[Variant]:
    """First those that would give a type one more question, of the type that would then have the fewest."""
    covered = {(variant.type, variant.question) for variant in accepted}
    sizes = Counter(type_ for type_, _ in covered)
    reached: dict[str, float] = {}
    for variant in flagged:
        if (variant.type, variant.question) not in covered:
            covered.add((variant.type, variant.question))
            sizes[variant.type] += 1
            reached[variant.id] = sizes[variant.type]
    return sorted(flagged, key=lambda variant: reached.get(variant.id, np.inf))
