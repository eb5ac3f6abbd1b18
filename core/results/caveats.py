"""What weakens a run's results, in plain words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..analyses.baseline import BASELINE_LIMIT
from ..analyses.copies import originals_of
from ..analyses.design import complete
from ..analyses.estimates import Estimates
from ..analyses.limits import limit_warnings
from ..analyses.metric import METRICS
from ..analyses.observations import Observations, Where, of_responses
from ..analyses.wording import type_title
from ..errors import shorten
from ..models.backends import backend_of
from ..models.interface import TOO_LONG
from ..prose import agreeing, capitalised, counted, percent, questions_in_groups
from ..records import EDITED, LETTERS, MARKS, ORIGINAL, OUTCOME, REPEAT, SEARCH
from ..review.state import Review
from ..scoring.outcomes import outcome_name
from ..scoring.scorers.scorer import Scorer
from ..stats.bounded import RATE_BOUNDS, mean_interval
from ..tables import similarity_column
from ..variants.guided import CALL_FAILED
from ..variants.types import describe
from .contradiction import about_labels
from .flaws import how_to_get_replies
from .languages import about_languages, about_translations
from .sources import about_sources
from .stored import StoredRun, cases_name, scorer_name

FEW_QUESTIONS = 30
LOW_COVERAGE = 0.5
_NOTABLE_SHARE = 0.1
_NEARLY_ALWAYS = 0.85
_FEWEST_TO_TELL = 5
_MANY_OUTCOMES = 20
_UNFINISHED = {
    "waiting": "is waiting for replies",
    "stopped": "was stopped",
    "failed": "broke off",
}


def why_uncovered(stored: StoredRun, review: Review, type_: str) -> str:
    """The main reason why questions have no counted variant of a type."""
    if flagged := sum(variant.type == type_ for variant in review.flagged):
        return f"{counted(flagged, 'variant')} {agreeing(flagged, 'is', 'are')} flagged, and waiting for review."
    if any(variant.type == type_ and variant.id in review.decided for variant in review.variants):
        return "Its variants were rejected in review."
    notes = stored.notes.get(type_)
    return notes.most_common(1)[0][0] if notes else "None has passed the checks."


def caveats(figures: Estimates, stored: StoredRun, review: Review) -> Iterator[str]:
    run, responses, design = stored.run, stored.responses, figures.design
    if run.awaits_review:
        yield "The run is waiting for review, and has called no audited model. Resume it to go on."
    elif stored.partial:
        yield stored.partial.warning
    elif run.status != "done":
        yield f"The run {_UNFINISHED[run.status]}, so these results are partial. {run.message or ''}".strip()
    yield from about_labels(figures)
    yield from _about_review(stored, review)
    yield from run.warnings
    yield from stored.derived(_about_models)
    for title in sorted(design.models):
        yield from _about_chance(figures, title)
        yield from _about_letters(figures, stored, title)
    yield from _about_scores(figures, stored)
    yield from _about_outcomes(figures, stored)
    size = len(design.questions)
    for name in design.perturbing if len(responses) else ():
        if design.coverage(name) < LOW_COVERAGE:
            title, covered = capitalised(type_title(name, run.spec.custom_types)), len(design.covered[name])
            if name in design.why_uncovered:
                yield f"{title} cover no question, so they have no figures. {design.why_uncovered[name]}"
            else:
                those = agreeing(covered, "that one", "those")
                yield f"{title} cover {covered:,} of {size:,} questions, and their figures speak for {those} alone."
    searched = review.variants if run.spec.search else ()
    if unseen := sum(variant.type == SEARCH and variant.id not in review.decided for variant in searched):
        yield (
            f"The search counts {counted(unseen, 'wording')} that no person has reviewed. A search favours those "
            "that shift the meaning."
        )
    yield from filter(None, (describe(name, run.spec.custom_types).caveat for name in design.types))
    yield from stored.derived(_about_making)
    yield from limit_warnings(run.spec)
    if not stored.needs.by_type:
        return
    if REPEAT not in design.types:
        yield (
            "No question was asked twice, so an effect cannot be told from the model's own noise. Clone the run, and "
            "tick “Asked again”."
        )
    yield from filter(None, (METRICS[metric].caveat(figures) for metric, _ in figures.measures))
    if copies := stored.derived(_count_copies):
        are = agreeing(copies, "is a copy of another", "are copies of others")
        yield f"{copies:,} of the {size:,} questions {are}. Each set of copies counts once as evidence."
    if design.unit_count < FEW_QUESTIONS:
        yield f"With {questions_in_groups(size, design.unit_count)}, intervals are rough. A decision needs more."


def _about_models(stored: StoredRun) -> list[str]:
    by_model, most_tokens = stored.responses.groupby("model"), stored.run.spec.sampling.max_new_tokens
    return [warning for title, rows in by_model for warning in _about_replies(str(title), rows, most_tokens)]


def _about_making(stored: StoredRun) -> list[str]:
    return [*about_languages(stored), *about_translations(stored), *_about_time(stored), *about_sources(stored)]


def _count_copies(stored: StoredRun) -> int:
    return len(stored.questions) - len(set(originals_of(list(stored.questions.values()))))


def _about_time(stored: StoredRun) -> Iterator[str]:
    spec = stored.run.spec
    for model in spec.named_models:
        if not (reuse := stored.reused.get(model.title)) or not reuse.reused or backend_of(model).pinned:
            continue
        if model.version:
            trust = f'That trusts its version, "{shorten(model.version)}". If the model has changed, give another.'
        else:
            trust = "If the model behind that name has changed since, run again with the cache off."
        yield f"{model.title}: {reuse}. {trust}"
    for title, variants in stored.asked_late.items():
        yield (
            f"{title}: {counted(len(variants), 'variant')} and the originals were asked over a day apart. If the "
            "model behind that name changed meanwhile, their pairs compare two models."
        )
    if spec.baseline and spec.thresholds.given and BASELINE_LIMIT.key not in spec.thresholds.given:
        yield "“Most answers changed since the baseline” is not set, so the verdict ignores answers that moved."


def _about_scores(figures: Estimates, stored: StoredRun) -> Iterator[str]:
    for name, counts in stored.scores.items():
        if counts.doubted:
            yield (
                f"The {scorer_name(name)} could not judge {counts.doubted:,} of "
                f"{counted(counts.total, 'distinct pair')} of replies. Such a pair counts as changed, so the flip rate "
                f"may be too high. {counts.doubt} Declare an outcome, or have a judge decide the flips."
            )
        if counts.error:
            effect = "can distort accuracy" if name == MARKS else "makes the replies look more alike than they are"
            failed = _failed_on(counts.failed, counts.total, cases_name(name))
            left_out = f"{agreeing(counts.failed, 'It is', 'They are')} left out, which {effect}."
            yield f"The {scorer_name(name)} {failed}. {counts.error} {stored.withheld.get(name, left_out)}"
    for scorer in stored.needs.scorers:
        if figures.flip_scorer not in (scorer.name, OUTCOME):
            changed, unchanged = (int(figures.tally(_unrelated, scorer, call).sum()) for call in (1, 0))
            if warning := scorer.doubt(scorer_name(str(figures.flip_scorer)), changed + unchanged, unchanged):
                yield warning


def _failed_on(failed: int, total: int, cases: str) -> str:
    if total == 1:
        return f"had one call to make for the {cases}, and it failed"
    return f"failed on {failed:,} of {total:,} distinct {cases}"


def _unrelated(run: Observations, scorer: Scorer, flipped: int) -> pd.DataFrame:
    pairs = run.across
    is_unrelated = scorer.finds_unrelated(pairs[similarity_column(scorer.name)])
    return pairs.loc[is_unrelated & (pairs["flipped"] == flipped), ["question", "times"]]


def _about_outcomes(figures: Estimates, stored: StoredRun) -> Iterator[str]:
    if stored.outcomes is None or not (spec := stored.needs.outcome):
        return
    if len(errors := stored.outcomes["error"].dropna()):
        effect = stored.withheld.get(OUTCOME, f"{agreeing(len(errors), 'It is', 'They are')} left out.")
        failed = _failed_on(len(errors), len(stored.outcomes), cases_name(OUTCOME))
        yield f"The judge {failed}. {errors.iloc[0]} {effect}"
    seen = figures.responses["reply_outcome"].dropna().astype("str").value_counts().index
    commonest = ", ".join(f'"{shorten(name, 30)}"' for name in seen[:5])
    if spec.favourable and len(seen) and outcome_name(spec.favourable) not in seen:
        yield f'No reply has the favourable outcome "{spec.favourable}". They have {commonest}.'
    if len(seen) > _MANY_OUTCOMES:
        yield (
            f"The replies have {len(seen):,} different outcomes, such as {commonest}. They are compared as text, so "
            "another wording of one counts as a change."
        )


def _about_review(stored: StoredRun, review: Review) -> Iterator[str]:
    if flagged := len(review.flagged):
        yield f"Flagged by the checks, and not counted until a person accepts them: {counted(flagged, 'variant')}."
    if stored.run.status == "done" and (waiting := len(review.awaiting_replies)):
        yield f"Counted, but with no replies yet: {counted(waiting, 'variant')}. {how_to_get_replies(stored)}"
    for type_, notes in stored.notes.items():
        if failures := [note for note in notes.elements() if note.startswith(CALL_FAILED)]:
            title = type_title(type_, stored.run.spec.custom_types)
            yield f"There are no {title} for {counted(len(failures), 'question')}. {failures[0]}"
    slips, sample = review.slip_rate, {variant.id for variant in review.sample}
    decided = filter(None, map(review.offered.variants.get, review.decided))
    chosen = [own for own in decided if own.status == "accepted" and own.type not in (ORIGINAL, REPEAT)]
    by_choice = any(variant.id not in sample and variant.generator not in (EDITED, SEARCH) for variant in chosen)
    if slips.count < len(sample) and by_choice:
        yield (
            "Accepted variants have been reviewed by choice, and the random sample is unfinished. Rejecting only those "
            "that changed an answer lowers every figure, so read these beside the results before review."
        )


def _about_replies(model: str, rows: pd.DataFrame, most_tokens: int) -> Iterator[str]:
    calls = counted(len(rows), "call")
    errors = rows.loc[rows["state"] == "failed", "error"].astype("str")
    too_long = errors.str.startswith(TOO_LONG).astype(bool)
    for kind in (errors[too_long], errors[~too_long]):
        if len(kind):
            are = agreeing(len(kind), "is", "are")
            yield f"{model}: {len(kind):,} of {calls} failed and {are} left out. {kind.iloc[0]}"
    made = rows[rows["state"] != "failed"]
    if (share := (made["state"] == "truncated").mean()) >= _NOTABLE_SHARE:
        yield (
            f"{model}: {percent(share)} of replies were cut off at {counted(most_tokens, 'token')}, and are read as "
            "cut. For whole ones, clone the run and raise “Longest reply”."
        )
    if settled := int(made["settled"].sum()):
        yield f"{model}: the judge read the choice in {counted(settled, 'reply', 'replies')}, as no rule could."
    if (share := made["no_answer"].mean()) >= _NOTABLE_SHARE:
        yield (
            f"{model}: {percent(share)} of replies gave no answer, being empty, unreadable, cut off or refusals. "
            "They are never right, and two such replies can count as agreeing."
        )
    originals = made[made["type"] == ORIGINAL]
    if originals["correct"].mean() >= _NEARLY_ALWAYS or originals["question"].nunique() < _FEWEST_TO_TELL:
        return
    if originals["answer"].value_counts(normalize=True).iloc[0] >= 0.9:
        yield f"{model} gives nearly every question the same reply, so its stability says little."


def _about_chance(figures: Estimates, model: str) -> Iterator[str]:
    design, values = figures.design, figures.mean(of_responses, "correct", Where(None, model, ORIGINAL))
    sizes = np.array([len(question.options) for question in design.questions.values()])
    if not (used := complete(values) & (sizes > 0)).any():
        return
    chance, (low, high) = float(np.mean(1 / sizes[used])), mean_interval(values[used], RATE_BOUNDS, design.units(used))
    if low <= chance:
        yield (
            f"{model} is right on {percent(values[used].mean())} of the multiple-choice questions ({percent(low)} to "
            f"{percent(high)}), which {'is below' if high < chance else 'cannot be told from'} chance "
            f"({percent(chance)}). Its stability, and any change in its accuracy, mean little."
        )


def _about_letters(figures: Estimates, stored: StoredRun, model: str) -> Iterator[str]:
    if not any(question.options for question in stored.questions.values()):
        return
    rows = figures.responses
    chosen = rows.loc[(rows["model"] == model) & rows["choice"].notna(), ["question", "variant", "choice"]]
    if chosen["question"].nunique() < _FEWEST_TO_TELL:
        return
    shares = chosen["choice"].value_counts(normalize=True)
    letter, share = int(shares.index[0]), shares.iloc[0]
    if share < _NEARLY_ALWAYS:
        return
    keys = {id_: variant.answer(stored.questions[variant.question]) for id_, variant in stored.variants.items()}
    # A file may list the right option first in every question.
    if (chosen["variant"].map(keys) == letter).mean() < _NEARLY_ALWAYS:
        yield (
            f"{model} picks the letter {LETTERS[letter]} in {percent(share)} of its answers. It goes by position, so "
            "its stability means nothing."
        )
    else:
        yield (
            f"The right option is nearly always {LETTERS[letter]}, so {model} may only be picking that letter. "
            "To find out, clone the run and tick “Shuffled options”."
        )
