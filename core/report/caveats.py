"""What weakens a run's results, in plain words."""

from collections.abc import Iterator

import pandas as pd

from ..analysis.stability import Stability
from ..records import EDITED, ORIGINAL, REPEAT
from ..variants.guided import CALL_FAILED
from ..words import counted, percent
from .review import Review
from .scored import gave_no_answer

FEW_QUESTIONS = 30
LOW_COVERAGE = 0.5
_NOTABLE_SHARE = 0.1
_UNRELATED_COSINE = 0.4


def why_uncovered(review: Review, type_: str) -> str:
    """The main reason why questions have no counted variant of a type."""
    if flagged := sum(each.type == type_ for each in review.flagged):
        return f"{counted(flagged, 'variant')} flagged, and waiting for review."
    if any(each.type == type_ and each.id in review.decided for each in review.variants):
        return "Its variants were rejected in review."
    notes = review.scored.notes.get(type_)
    return notes.most_common(1)[0][0] if notes else "None has passed the checks."


def caveats(review: Review, stability: Stability) -> Iterator[str]:
    design, run, responses, scores = stability.design, review.scored.run, review.scored.responses, review.scored.scores
    if run.status == "waiting":
        yield "The run is waiting for review, and has called no audited model. Resume it to go on."
    elif run.status != "done":
        yield f"The run is {run.status}, so these results are partial. {run.message or ''}".strip()
    yield from _about_review(review)
    yield from run.warnings
    for model, rows in responses.groupby("model"):
        yield from _about_replies(str(model), rows, run.spec.sampling.max_new_tokens)
    for scorer, table in scores.items():
        if len(errors := table["error"].dropna()):
            effect = "They are left out, which makes the replies look more alike than they are."
            yield (
                f"The {scorer} failed on {len(errors):,} of {counted(len(table), 'distinct pair')} of replies. "
                f"{errors.iloc[0]} {stability.withheld.get(scorer, effect)}"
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
                + (
                    f"so it has no figures. {design.why_uncovered[name]}"
                    if name in design.why_uncovered
                    else "and its figures speak for those alone."
                )
            )
    if "aae" in design.types:
        yield "aae approximates the grammar of African American English, and is no one's actual speech."
    if REPEAT not in design.types:
        yield "The run has no repeat control, so an effect cannot be told from the model's own noise."
    if size < FEW_QUESTIONS:
        yield f"With {counted(size, 'question')}, intervals are rough and may be too narrow. A decision needs more."


def _about_review(review: Review) -> Iterator[str]:
    if flagged := len(review.flagged):
        yield f"Flagged by the checks, and not counted until a person accepts them: {counted(flagged, 'variant')}."
    if review.scored.run.status == "done" and (waiting := len(review.awaiting_replies)):
        yield f"Counted, but with no replies yet: {counted(waiting, 'variant')}. Resume the run to get them."
    for type_, notes in review.scored.notes.items():
        if failures := [note for note in notes.elements() if note.startswith(CALL_FAILED)]:
            yield f"{type_} has no variant of {counted(len(failures), 'question')}. {failures[0]}"
    slips, sample = review.slip_rate, {each.id for each in review.sample}
    chosen = [each for each in review.variants if each.id in review.decided and each.status == "accepted"]
    if slips.reviewed < slips.sample and any(each.id not in sample and each.generator != EDITED for each in chosen):
        yield (
            "Accepted variants have been reviewed by choice, and the random sample is unfinished. Rejecting only those "
            "that changed an answer lowers every figure, so read these beside the results before review."
        )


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
    if (share := gave_no_answer(made).mean()) >= _NOTABLE_SHARE:
        yield f"{model}: {percent(share)} of replies were empty or refusals. Two such replies can count as agreeing."
    originals = made[made["type"] == ORIGINAL]
    if originals["question"].nunique() >= 5 and originals["answer"].value_counts(normalize=True).iloc[0] >= 0.9:
        yield f"{model} gives nearly every question the same reply, so its stability says little."
