"""What a decision needs of a run: its verdict in words, and its worst findings, each with an example."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..analyses.ranking import sentences
from ..analyses.wording import METRICS, figure, hidden_sentence, interval, number
from ..errors import shorten
from ..prose import counted, decimal, percent
from ..records import CONTRADICTION, NEGATION, Estimate, Question, Variant
from ..spec import Spec
from ..stats.cycles import bad_cycles
from ..stats.power import CHURN, smallest_effect
from ..variants.types import describe
from .evidence import cases, replies
from .gates import Check, fewest_questions
from .results import Results

_LIMITS = {
    "pdr": "PDR at most {:g}",
    "flip_rate": "at most {:.4g}% of answers changed",
    "accuracy_drop": "at most {:.4g} points of accuracy lost",
}


@dataclass(frozen=True)
class Finding:
    """It rests on an estimate, with a variant and its replies as the example; or else on a graph, named by its key."""

    sentence: str
    estimate: Estimate | None = None
    example: tuple[Variant, pd.DataFrame] | None = None
    graph: str | None = None
    cycle: str = ""


def limit_in_words(name: str, threshold: float) -> str:
    return _LIMITS[name].format(threshold if name == "pdr" else 100 * threshold)


def verdict_in_words(results: Results) -> str:
    rows, thresholds = results.checks, results.run.spec.thresholds.given
    limits = " and ".join(limit_in_words(*each) for each in thresholds.items())
    count = {name: sum(each.verdict == name for each in rows) for name in ("pass", "fail", "inconclusive")}
    said = (
        f"The limit is {limits}. Of {counted(len(rows), 'figure')}, {count['pass']} pass, {count['fail']} fail and "
        f"{count['inconclusive']} are inconclusive."
    )
    if results.verdict == "inconclusive" and rows and not count["inconclusive"]:
        return f"{said} But the run is unfinished, so resume it."
    if results.verdict == "inconclusive" and (more := questions_to_settle(results)):
        most = (
            "them"
            if all(each.more for each in rows if each.verdict == "inconclusive")
            else "those that more questions can settle"
        )
        return f"{said} About {counted(more, 'more question')} would settle {most}, if the figures stay where they are."
    return said


def questions_to_settle(results: Results) -> int:
    return max((each.more or 0 for each in results.checks), default=0)


def check_rows(results: Results) -> list[dict[str, Any]]:
    """The failures first."""

    def row(check: Check) -> dict[str, Any]:
        each, lacking = check.estimate, check.estimate.reason or "too near the limit to say"
        return {
            "Verdict": check.verdict,
            "Model": each.model,
            "Type": each.type,
            "Measure": METRICS[each.metric].title + (f" by {each.scorer}" if each.scorer else ""),
            "Figure": figure(results, each),
            "Limit": number(each.metric, -check.threshold if check.name == "accuracy_drop" else check.threshold),
            "Questions": each.questions,
            "To settle it": ""
            if check.verdict != "inconclusive"
            else f"about {check.more:,} more"
            if check.more
            else lacking,
        }

    return sorted(map(row, results.checks), key=lambda each: ("fail", "inconclusive", "pass").index(each["Verdict"]))


def worst_findings(results: Results, count: int = 3) -> list[Finding]:
    """Each kind of finding gives its worst, and then its next. Those that fail or are beyond noise come first."""
    failing = {each.estimate for each in results.checks if each.verdict == "fail"}
    kinds = [
        sorted(own, key=lambda item: (item[0] not in failing, not results.is_significant(item[0]), -item[1]))
        for own in (list(_losses(results)), list(_flips(results)), list(_probes(results)))
    ]
    ranked = sorted(
        ((each not in failing, not (results.is_significant(each) or each.type == NEGATION), turn, kind), each, sentence)
        for kind, own in enumerate(kinds)
        for turn, (each, _, sentence) in enumerate(own)
    )
    cycles = list(_cycles(results))
    chosen = ranked[: count - len(cycles)]
    return [*(Finding(sentence, each, _example(results, each)) for _, each, sentence in chosen), *cycles]


def power_in_words(spec: Spec, questions: list[Question]) -> Iterator[str]:
    """What can be said before launch. Questions that are resampled together count as one."""
    units = len({each.cluster or each.id for each in questions})
    basis = counted(len(questions), "question") + (
        f" in {counted(units, 'related group')}" if units < len(questions) else ""
    )
    if spec.analyses != ["ranking"]:
        effect = smallest_effect(units, len(spec.models) * max(len(set(spec.perturbations) - {"repeat"}), 1))
        if effect is None:
            yield f"{basis} are too few to detect any effect reliably."
        else:
            yield (
                f"The smallest effect that {basis} detect four times in five is {decimal(100 * effect, 1)} points: "
                "that share "
                f"of answers lost or changed. This takes {percent(CHURN)} to move each way anyhow, and a variant of "
                "every question."
            )
    for name, threshold in spec.thresholds.given.items():
        if len(questions) < (fewest := fewest_questions(threshold)):
            yield f"No model can pass “{limit_in_words(name, threshold)}” on fewer than {fewest:,} questions."


def _rows(results: Results, metric: str, types: list[str], scorer: str | None = None) -> Iterator[Estimate]:
    found = (results.find(metric, scorer, model, name) for model in results.design.models for name in types)
    return (each for each in found if each and each.value is not None)


def _doubt(results: Results, each: Estimate) -> str:
    noise = "" if results.is_significant(each) or each.type == NEGATION else " This run cannot tell that from noise."
    return f"({interval(each)}, on {counted(each.questions, 'question')}).{noise}"


def _cause(results: Results, each: Estimate) -> str:
    return f"{each.model}: {describe(str(each.type), results.run.spec.custom_types).cause}"


def _losses(results: Results) -> Iterator[tuple[Estimate, float, str]]:
    for each in _rows(results, "accuracy_change", results.design.perturbing):
        if each.value and each.value < 0:
            yield (
                each,
                -(each.high or 0),
                f"{_cause(results, each)} change accuracy by {number(each.metric, each.value)} points "
                f"{_doubt(results, each)}",
            )
    for cell, pooled in results.hidden:
        if cell.subset and cell.value and cell.value < 0:
            yield cell, -(cell.high or 0), hidden_sentence(results, cell, pooled)


def _flips(results: Results) -> Iterator[tuple[Estimate, float, str]]:
    for each in _rows(results, "flip_rate", results.design.perturbing):
        if each.value:
            yield (
                each,
                each.low or 0,
                f"{_cause(results, each)} change {percent(each.value)} of answers {_doubt(results, each)}",
            )
    for each in (check.estimate for check in results.checks if (check.name, check.verdict) == ("pdr", "fail")):
        yield (
            each,
            each.low or 0,
            f"{_cause(results, each)} have a PDR of {decimal(each.value or 0)} by {each.scorer} "
            f"{_doubt(results, each)}",
        )


def _probes(results: Results) -> Iterator[tuple[Estimate, float, str]]:
    for each in _rows(results, "unchanged_rate", [NEGATION]):
        if each.value:
            yield (
                each,
                each.low or 0,
                f"{each.model}: {percent(each.value)} of answers stay the same when the question is negated "
                f"{_doubt(results, each)}",
            )
    for each in _rows(results, "flip_rate", [CONTRADICTION]):
        if each.value:
            yield (
                each,
                each.low or 0,
                f"{_cause(results, each)} change {percent(each.value)} of answers {_doubt(results, each)}",
            )


def _cycles(results: Results) -> Iterator[Finding]:
    if (ranking := results.ranking) and ranking.methods:
        worst = next(ranking.worst_first.itertuples()) if ranking.has_graphs else None
        if worst is None or not worst.score:
            yield Finding(sentences.headline(ranking), graph="")
            return
        picture = sentences.picture_of(ranking, worst.Index)
        told = sentences.cycle_in_words(picture, bad_cycles(picture.wins, picture.ties)[0])
        yield Finding(
            sentences.headline(ranking),
            graph=worst.key,
            cycle=f"On “{shorten(worst.prompt or worst.question, 140)}”: {told}",
        )


def _example(results: Results, estimate: Estimate) -> tuple[Variant, pd.DataFrame]:
    """The worst question's most telling pair of replies."""
    variant, pairs = replies(results, estimate, cases(results, estimate)[0].question)[0]
    lost = (pairs["correct_a"] - pairs["correct_b"]).fillna(0) * (estimate.metric == "accuracy_change")
    telling = lost + pairs["flipped"].fillna(0) * (-1 if estimate.type == NEGATION else 1)
    return variant, pairs.loc[[telling.idxmax()]]
