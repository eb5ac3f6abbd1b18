"""Similarity, PDR and drift ("Risk Benchmarking for LLMs"; docs/methods.md gives the definitions)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...prose import decimal
from ...records import ORIGINAL
from ...spec import Spec
from ...stats.resampling import NOISE, Values
from ...stats.summaries import MEAN, OfMeans
from ...tables import similarity_column
from ..limits import limits_of
from ..metric import NO_PAIRS, Evidence, Explained, Metric, Threshold
from ..observations import Observations, Where, of_across, of_within

_NOTHING_TO_LOSE = "The replies to the original questions have no similarity to lose."
_ONE_RESPONSE = "It needs two replies to each wording. Clone the run, and choose a second template or raise “Samples”."


def pdr(similarity_main: Values, similarity_variations: Values) -> Values:
    """The paper's Eq. 3. It is negative when the replies to variants agree more than those to the original."""
    return np.where(similarity_main > NOISE, 1 - similarity_variations / np.maximum(similarity_main, NOISE), np.nan)


def similarities(run: Observations, where: Where) -> Values:
    """Two columns: S(q, original), and the mean of S(q, v) over the group's variants."""
    column = similarity_column(str(where.scorer))
    return np.column_stack([run.mean(of_within, column, side) for side in (where._replace(group=ORIGINAL), where)])


def drift(run: Observations, where: Where) -> Values:
    return 1 - run.mean(of_across, similarity_column(str(where.scorer)), where)


def _why_no_similarity(run: Observations, scorer: str | None) -> str:
    return run.withheld.get(str(scorer)) or (_ONE_RESPONSE if run.within.empty and len(run.across) else NO_PAIRS)


def why_no_pair(run: Observations, scorer: str | None) -> str:
    return run.withheld.get(str(scorer or run.flip_scorer), NO_PAIRS)


def _alone(spec: Spec) -> str | None:
    if any(limit.metric is not PDR and not limit.threshold.type for limit in limits_of(spec)):
        return None
    return (
        "PDR is the only limit on the rewordings, and it is 0 for a model that reverses every answer. Set "
        "“Most answers changed” or “Most answers changed beyond noise” too."
    )


def _least_alike(pairs: pd.DataFrame, scorer: str) -> list[pd.Series]:
    return [1 - pairs[similarity_column(scorer)]]


def _of_similarities(name: str, title: str, about: str, harm: Callable[[float, float], float], **fields: Any) -> Metric:
    def explain(row: list[float]) -> Explained:
        named = dict(zip(("similarity_main", "similarity_variations"), row, strict=True))
        return Explained(named, f"Similarity {decimal(row[0], 2)} → {decimal(row[1], 2)}", harm(*row))

    fields |= {"evidence": Evidence(explain, _least_alike, spans_templates=True), "missing": _why_no_similarity}
    return Metric(name, title, about, similarities, analysis="stability", scale="decimal", by_scorer=True, **fields)


SIMILARITY_MAIN = _of_similarities(
    "similarity_main",
    "Similarity, original",
    "How well the replies to the original question agree across templates. 1 is fully.",
    lambda main, variations: -main,
    summary=OfMeans(lambda main, variations: main, linear=True),
    higher_is_better=True,
)
SIMILARITY_VARIATIONS = _of_similarities(
    "similarity_variations",
    "Similarity, variants",
    "How well the replies to a reworded question agree across templates. 1 is fully.",
    lambda main, variations: -variations,
    summary=OfMeans(lambda main, variations: variations, linear=True),
    higher_is_better=True,
)
PDR = _of_similarities(
    "pdr",
    "PDR",
    "Prompt deviation rate: how much less the replies agree with each other, across templates, once the question "
    "is reworded. 0 is no loss, and it can be negative. It misses a model that changes all its replies alike.",
    lambda main, variations: main - variations,
    summary=OfMeans(pdr, _NOTHING_TO_LOSE),
    effect=lambda rows: rows[:, 0] - rows[:, 1],
    thresholds=(Threshold("pdr", "Highest PDR", "PDR at most {}", warning=_alone),),
    compared="yes",
)
DRIFT = Metric(
    "drift",
    "Drift",
    "How far the reply to a reworded question is from the reply to the original, under the same template. "
    "0 is the same reply, and 1 an unrelated one.",
    drift,
    analysis="stability",
    scale="decimal",
    summary=MEAN,
    effect=np.asarray,
    evidence=Evidence(telling=_least_alike),
    compared="yes",
    by_scorer=True,
    missing=why_no_pair,
)
SIMILARITY_METRICS = (SIMILARITY_MAIN, SIMILARITY_VARIATIONS, PDR, DRIFT)
