"""Warnings about a run's translations."""

from collections import defaultdict
from collections.abc import Iterator

from ..records import target_of
from .stored import StoredRun

# The checks fault about a tenth of careful translations, and over half of a small model's.
_POOR, _FEWEST = 0.3, 10


def about_translations(stored: StoredRun) -> Iterator[str]:
    faulted = defaultdict(list)
    for variant in stored.variants.values():
        if target_of(variant.type) and variant.checks:
            faulted[variant.type].append(variant.status != "accepted")
    for type_, found in faulted.items():
        if len(found) >= _FEWEST and sum(found) > _POOR * len(found):
            yield (
                f"{type_}: the checks faulted {sum(found):,} of its {len(found):,} translations. From such a source, "
                "most that pass are bad too, so do not quote its figures as the language's cost until a speaker has "
                "reviewed them all. Or name a better generator."
            )
    for (model, type_), questions in stored.unmarkable.items():
        yield (
            f"{model}: under {type_} it replies in that language, where the words of a key cannot be found. Questions "
            f"that are not marked there: {len(questions):,}. To mark them, have a judge mark the answers."
        )
