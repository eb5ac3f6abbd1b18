"""For the report: pairs of replies that held and that changed, whatever the verdict."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import pandas as pd
from markupsafe import Markup

from ..analyses.wording import type_name
from ..results.results import Results
from .replies import two_answers


class Example(NamedTuple):
    title: str
    html: Markup


def examples(results: Results, changed: bool, count: int, shown: Collection[str] = ()) -> list[Example]:
    """The earliest pairs of that kind, spread over the models and types, on questions other than those `shown`."""
    pairs = results.across[results.across["type"].isin([*results.design.perturbing, *results.design.group_types])]
    pairs = pairs[_has_changed(results, pairs) == changed]
    if not changed:  # Two silences agree, and show nothing.
        pairs = pairs[(pairs["answer_a"] != "") & (pairs["answer_b"] != "")]
    pairs = pairs.iloc[results.design.places(pairs["question"]).argsort(kind="stable")]
    pairs = pairs[~pairs["question"].isin(shown)].drop_duplicates(["model", "type", "question"])
    pairs = pairs.groupby(["model", "type"], observed=True).head(count)
    found: list[Example] = []
    uses: Counter[tuple[str, str]] = Counter()
    while len(pairs) and len(found) < count:
        pair = min(pairs.itertuples(), key=lambda pair: uses["model", pair.model] + uses["type", pair.type])
        uses.update([("model", pair.model), ("type", pair.type)])
        title = f"{pair.model}: {type_name(pair.type, results.spec.custom_types)}"
        html = two_answers(results, results.variants[pair.variant], pairs.loc[[pair.Index]])
        found.append(Example(title, Markup(html)))
        pairs = pairs[pairs["question"] != pair.question]
    return found


def _has_changed(results: Results, pairs: pd.DataFrame) -> pd.Series:
    """1, 0, or NaN where that is not known. A run that decides no flips goes by the marks."""
    return pairs["flipped"] if results.flip_scorer else (pairs["correct_b"] - pairs["correct_a"]).abs()
