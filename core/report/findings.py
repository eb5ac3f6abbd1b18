"""Estimates in words, the same on every page and at the command line."""

from dataclasses import dataclass

from ..analysis.resampling import ALPHA
from ..charts.marks import Mark
from ..records import REPEAT, Estimate
from ..variants.types import describe
from ..words import counted, decimal, percent
from .results import Results

FEWEST_TO_COLOUR = 5


@dataclass(frozen=True)
class Metric:
    title: str
    about: str
    is_rate: bool = False


METRICS = {
    "pdr": Metric(
        "PDR",
        "Prompt deviation rate: how much less the replies agree with each other, across templates, once the question "
        "is reworded. 0 is no loss, and it can be negative. It misses a model that changes all its replies alike.",
    ),
    "drift": Metric(
        "Drift",
        "How far the reply to a reworded question is from the reply to the original, under the same template. "
        "0 is the same reply, and 1 an unrelated one.",
    ),
    "flip_rate": Metric("Flip rate", "The share of answers that changed when the question was reworded.", True),
    "similarity_main": Metric(
        "Similarity, original", "How well the replies to the original question agree across templates. 1 is fully."
    ),
    "similarity_variations": Metric(
        "Similarity, variants", "How well the replies to a reworded question agree across templates. 1 is fully."
    ),
    "no_answer_rate": Metric("No answer", "The share of replies that were empty or a refusal.", True),
}


def type_name(type_: str | None) -> str:
    return {
        None: "all types",
        "letter": "letter-level",
        "sentence": "sentence-level",
        "controlled": "controlled paraphrases",
    }.get(type_, str(type_))


def number(metric: str, value: float) -> str:
    return percent(value) if METRICS[metric].is_rate else decimal(value)


def interval(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return "no interval"
    return f"{number(estimate.metric, estimate.low)} to {number(estimate.metric, estimate.high)}"


def is_marked(results: Results, estimate: Estimate) -> bool:
    """Beyond noise: different from `repeat` after Holm's adjustment, or from zero in a run without that control."""
    p = estimate.p_vs_repeat_holm if REPEAT in results.design.types else estimate.p_holm
    return p is not None and p < ALPHA


def starred(results: Results, estimate: Estimate) -> str:
    """A value, with a star if it is beyond noise."""
    if estimate.value is None:
        return "–"
    return number(estimate.metric, estimate.value) + ("*" if is_marked(results, estimate) else "")


def figure(results: Results, estimate: Estimate) -> str:
    return "–" if estimate.value is None else f"{starred(results, estimate)} ({interval(estimate)})"


def basis(estimate: Estimate) -> str:
    return f"{counted(estimate.questions, 'question')}, coverage {percent(estimate.coverage)}"


def chart_mark(results: Results, estimate: Estimate, row: str, column: str) -> Mark:
    hover = estimate.reason or f"{figure(results, estimate)}; {basis(estimate)}"
    faint = estimate.value is None or estimate.questions < FEWEST_TO_COLOUR
    return Mark(row, column, estimate.value, estimate.low, estimate.high, starred(results, estimate), hover, faint)


def legend(results: Results) -> str:
    star = "beyond noise: it differs from repeat" if REPEAT in results.design.types else "differs from zero"
    return f"Brackets and bars give the 95% interval. * {star} (p < 0.05, Holm-adjusted over the table)."


def worst_flip_rate(results: Results, model: str) -> Estimate | None:
    """The type that surely changes the most answers: the one with the highest lower bound."""
    rates = [results.find("flip_rate", None, model, name) for name in results.design.perturbing]
    return max(
        (each for each in rates if each and each.value is not None), key=lambda each: each.low or 0, default=None
    )


def headline(results: Results, model: str) -> str:
    """The finding for one model, in a sentence or two."""
    worst, control = worst_flip_rate(results, model), results.find("flip_rate", None, model, REPEAT)
    noise = ""
    if control and control.value is not None:
        noise = f"asking the same question twice changes {percent(control.value)} ({interval(control)})"
    if worst is None or worst.value is None or worst.type is None:
        return (
            f"No rewording has a result; {noise}."
            if noise
            else "There is no finding yet: no replies have been compared."
        )
    cause = describe(worst.type, results.run.spec.custom_types).cause
    sentence = (
        f"{cause[0].upper()}{cause[1:]} change {percent(worst.value)} of answers "
        f"({interval(worst)}, on {counted(worst.questions, 'question')})"
    )
    if not noise:
        return f"{sentence}."
    return f"{sentence}; {noise}. " + (
        "The difference is beyond noise." if is_marked(results, worst) else "This run cannot tell the two apart."
    )
