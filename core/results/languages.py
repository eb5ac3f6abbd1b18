"""Warnings about a run's languages and translations."""

from collections import defaultdict
from collections.abc import Iterator

from ..analyses.wording import type_title
from ..language import language_named
from ..prose import percent
from ..records import ORIGINAL, target_of
from .stored import StoredRun

# The checks fault about a tenth of careful translations, and over half of a small model's.
_POOR, _FEWEST = 0.3, 10


def about_languages(stored: StoredRun) -> Iterator[str]:
    """A language that gets no answers is perfectly steady, and may be too small a part of the run to stop a pass."""
    codes = {id_: question.language for id_, question in stored.questions.items()}
    if len(set(codes.values())) < 2:
        return
    rows = stored.responses[(stored.responses["type"] == ORIGINAL) & (stored.responses["state"] != "failed")]
    shares = rows.groupby(["model", rows["question"].astype(object).map(codes)])["no_answer"].mean()
    for (model, code), share in shares[shares > stored.run.spec.thresholds.unanswered].items():
        title = language_named(code).title
        yield f"{model}: {percent(share)} of its replies in {title} give no answer, so its steadiness there is empty."


def about_translations(stored: StoredRun) -> Iterator[str]:
    faulted = defaultdict(list)
    for variant in stored.variants.values():
        if target_of(variant.type) and variant.checks:
            faulted[variant.type].append(variant.status != "accepted")
    for type_, found in faulted.items():
        if len(found) >= _FEWEST and sum(found) > _POOR * len(found):
            yield (
                f"The checks faulted {sum(found):,} of the {len(found):,} {type_title(type_)}. From such a source, "
                "most that pass are bad too, so do not quote its figures as the language's cost until a speaker has "
                "reviewed them all. Or name a better generator."
            )
    for (model, type_), questions in stored.unmarkable.items():
        yield (
            f"{model}: it answers {type_title(type_)} in that language, where the words of a key cannot be found. "
            f"Questions that are not marked there: {len(questions):,}. To mark them, choose the judge under “How "
            "answers to open questions are marked”."
        )
