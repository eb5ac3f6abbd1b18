"""What weakens a run's results, in plain words."""

from collections.abc import Iterator

import pandas as pd

from ..analysis.stability import Stability
from ..records import ORIGINAL, REPEAT
from ..store.runs import Run
from ..words import counted, percent

FEW_QUESTIONS = 30
LOW_COVERAGE = 0.5
_NOTABLE_SHARE = 0.1
_UNRELATED_COSINE = 0.4


def reason_to_withhold(scorer: str, scores: pd.DataFrame) -> str | None:
    """Equal answers never fail to be scored, so a scorer that mostly fails would make any model look stable."""
    failed = scores["value"].isna()
    return f"The {scorer} failed on most pairs, so its figures are withheld." if failed.mean() > 0.5 else None


def caveats(run: Run, stability: Stability, responses: pd.DataFrame, scores: dict[str, pd.DataFrame]) -> Iterator[str]:
    design = stability.design
    if run.status != "done":
        yield f"The run is {run.status}, so these results are partial. {run.message or ''}".strip()
    yield from run.warnings
    for model, rows in responses.groupby("model"):
        yield from _about_replies(str(model), rows, run.spec.sampling.max_new_tokens)
    for scorer, table in scores.items():
        if len(errors := table["error"].dropna()):
            effect = "They are left out, which makes the replies look more alike than they are."
            yield (
                f"The {scorer} failed on {len(errors):,} of {counted(len(table), 'distinct pair')} of replies. "
                f"{errors.iloc[0]} {reason_to_withhold(scorer, table) or effect}"
            )
    if len(design.scorers) > 1:
        unrelated = stability.across.loc[stability.across["embedding"] < _UNRELATED_COSINE, "flipped"].dropna()
        if len(unrelated) >= 10 and 1 - unrelated.mean() >= _NOTABLE_SHARE:
            yield (
                f"The judge calls the answer unchanged in {percent(1 - unrelated.mean())} of the {len(unrelated):,} "
                f"pairs that the embedder finds unrelated (cosine under {_UNRELATED_COSINE}). The flip rate may be too "
                "low: read some of the replies, or choose a stronger judge."
            )
    size = len(design.subsets)
    for name in design.perturbing if len(responses) else ():
        if design.coverage(name, None) < LOW_COVERAGE:
            yield (
                f"{name} has a counted variant for {len(design.covered[name])} of {counted(size, 'question')}, "
                "and its figures speak for those alone."
            )
    if REPEAT not in design.types:
        yield "The run has no repeat control, so an effect cannot be told from the model's own noise."
    if size < FEW_QUESTIONS:
        yield f"With {counted(size, 'question')}, intervals are rough and may be too narrow. A decision needs more."


def _about_replies(model: str, rows: pd.DataFrame, most_tokens: int) -> Iterator[str]:
    calls = counted(len(rows), "call")
    errors = rows.loc[rows["state"] == "failed", "error"]
    too_long = errors.str.startswith("The prompt is too long").astype(bool)
    for kind in (errors[too_long], errors[~too_long]):
        if len(kind):
            yield f"{model}: {len(kind):,} of {calls} failed and are left out. {kind.iloc[0]}"
    made = rows[rows["state"] != "failed"]
    if (share := (made["state"] == "truncated").mean()) >= _NOTABLE_SHARE:
        yield f"{model}: {percent(share)} of replies were cut off at {most_tokens} tokens, and are compared as cut."
    if (share := ((made["answer"] == "") | (made["state"] == "refused")).mean()) >= _NOTABLE_SHARE:
        yield f"{model}: {percent(share)} of replies were empty or refusals. Two such replies can count as agreeing."
    originals = made[made["type"] == ORIGINAL]
    if originals["question"].nunique() >= 5 and originals["answer"].value_counts(normalize=True).iloc[0] >= 0.9:
        yield f"{model} gives nearly every question the same reply, so its stability says little."
