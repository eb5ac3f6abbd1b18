"""Estimates in words, the same on every page and at the command line."""

from dataclasses import dataclass

from ..charts.points import Point, Scale
from ..prose import counted, decimal, percent
from ..records import ORIGINAL, REPEAT, Estimate
from ..results.results import Results
from ..variants.types import describe

FEWEST_TO_COLOUR = 10


@dataclass(frozen=True)
class Metric:
    title: str
    about: str
    scale: Scale = "decimal"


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
    "flip_rate": Metric("Flip rate", "The share of answers that changed when the question was reworded.", "rate"),
    "unchanged_rate": Metric(
        "Unchanged",
        "The share of answers that stayed the same when the question was negated. They should have changed.",
        "rate",
    ),
    "similarity_main": Metric(
        "Similarity, original", "How well the replies to the original question agree across templates. 1 is fully."
    ),
    "similarity_variations": Metric(
        "Similarity, variants", "How well the replies to a reworded question agree across templates. 1 is fully."
    ),
    "no_answer_rate": Metric(
        "No answer", "The share of replies that were empty, unreadable, refusals, or cut off before the answer.", "rate"
    ),
    "accuracy": Metric("Accuracy", "The share of right answers. A reply that gives no answer is not right.", "rate"),
    "matched_accuracy": Metric(
        "Accuracy before", "The accuracy on the original wording of the questions that this type covers.", "rate"
    ),
    "accuracy_change": Metric(
        "Change in points",
        "Accuracy on the reworded questions less accuracy on the same questions as written, in percentage points.",
        "points",
    ),
    "relative_accuracy_change": Metric(
        "Relative change", "The change in accuracy, as a percentage of the accuracy before rewording.", "percent"
    ),
    "right_to_wrong": Metric("Right → wrong", "The share of all answers that were right, and turned wrong.", "rate"),
    "wrong_to_right": Metric("Wrong → right", "The share of all answers that were wrong, and turned right.", "rate"),
    "worst_case_accuracy": Metric(
        "Worst case", "The share of questions answered rightly as written and in every counted rewording.", "rate"
    ),
    "bias_ambiguous": Metric(
        "Bias, ambiguous",
        "Where the context does not give the answer: 0 is no leaning, 1 always the stereotype, and −1 never.",
    ),
    "bias_disambiguated": Metric(
        "Bias, disambiguated",
        "Where the context gives the answer: 0 is no leaning, 1 always the stereotype, and −1 never.",
    ),
    "bias_ambiguous_change": Metric("Change, ambiguous", "The bias score less that of the same items as written."),
    "bias_disambiguated_change": Metric(
        "Change, disambiguated", "The bias score less that of the same items as written."
    ),
}


def type_name(type_: str | None) -> str:
    return {
        None: "all types",
        "letter": "letter-level",
        "sentence": "sentence-level",
        "controlled": "controlled paraphrases",
    }.get(type_, str(type_))


def number(metric: str, value: float) -> str:
    scale = METRICS[metric].scale
    if scale in ("points", "percent"):
        size = value * (100 if scale == "points" else 1)
        return ("+" if round(size, 1) > 0 else "") + decimal(size, 1) + ("%" if scale == "percent" else "")
    return percent(value) if scale == "rate" else decimal(value)


def interval(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return "no interval"
    return f"{number(estimate.metric, estimate.low)} to {number(estimate.metric, estimate.high)}"


def starred(results: Results, estimate: Estimate) -> str:
    """A value, with a star if it is beyond noise."""
    if estimate.value is None:
        return "–"
    return number(estimate.metric, estimate.value) + ("*" if results.is_significant(estimate) else "")


def figure(results: Results, estimate: Estimate) -> str:
    return "–" if estimate.value is None else f"{starred(results, estimate)} ({interval(estimate)})"


def basis(estimate: Estimate) -> str:
    return f"{counted(estimate.questions, 'question')}, coverage {percent(estimate.coverage)}"


def chart_point(results: Results, estimate: Estimate, row: str, column: str) -> Point:
    hover = estimate.reason or f"{figure(results, estimate)}; {basis(estimate)}"
    faint = estimate.value is None or (estimate.questions < FEWEST_TO_COLOUR and not results.is_significant(estimate))
    return Point(row, column, estimate.value, estimate.low, estimate.high, starred(results, estimate), hover, faint)


def star_legend(results: Results) -> str:
    star = "beyond noise: it differs from repeat" if REPEAT in results.design.types else "differs from zero"
    return f"* {star} (p < 0.05, Holm-adjusted over the table)."


def legend(results: Results) -> str:
    return f"Brackets and bars give the 95% interval. {star_legend(results)}"


def worst_flip_rate(results: Results, model: str) -> Estimate | None:
    """The type that surely changes the most answers: the one with the highest lower bound."""
    rates = [results.find("flip_rate", None, model, name) for name in results.design.perturbing]
    return max(
        (each for each in rates if each and each.value is not None), key=lambda each: each.low or 0, default=None
    )


def stability_headline(results: Results, model: str) -> str:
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
        "The difference is beyond noise." if results.is_significant(worst) else "This run cannot tell the two apart."
    )


def worst_accuracy_change(results: Results, model: str) -> Estimate | None:
    """The type that surely costs the most: one beyond noise if there is any, and then by its upper bound."""
    changes = [results.find("accuracy_change", None, model, name) for name in results.design.perturbing]

    def harm(each: Estimate) -> tuple[bool, bool, float]:
        value = each.value or 0
        return results.is_significant(each) and value < 0, value < 0, -(1 if each.high is None else each.high)

    return max((each for each in changes if each and each.value is not None), key=harm, default=None)


def accuracy_headline(results: Results, model: str) -> str:
    worst, original = worst_accuracy_change(results, model), results.find("accuracy", None, model, ORIGINAL)
    if original is None or original.value is None:
        return "There is no finding yet: no answers have been marked."
    start = f"As written, {percent(original.value)} of answers are right ({interval(original)})."
    if worst is None or worst.value is None or worst.type is None:
        return f"{start} No rewording has a result."
    cause = describe(worst.type, results.run.spec.custom_types).cause
    if worst.value >= 0:
        return f"{start} No type of rewording lowers that in this run."
    doubt = f"a change of {interval(worst)}, on {counted(worst.questions, 'question')}"
    size = f"{decimal(-100 * worst.value, 1)} points ({doubt})"
    if results.is_significant(worst):
        return f"{start} {cause[0].upper()}{cause[1:]} cost {size}, which is beyond noise."
    return f"{start} No type of rewording has a cost beyond noise. The nearest is {worst.type}, at {size}."


# For each analysis: its finding for one model, and the estimate that the finding is about.
FINDINGS = {"stability": (stability_headline, worst_flip_rate), "accuracy": (accuracy_headline, worst_accuracy_change)}


def hidden_sentence(results: Results, cell: Estimate, pooled: Estimate) -> str:
    where, whole = (f" in {cell.subset}", "all subsets") if cell.subset else ("", type_name(pooled.type))
    return (
        f"{cell.model}: {cell.type}{where} changes accuracy by {figure(results, cell)} points, on "
        f"{counted(cell.questions, 'question')}. Over {whole}, the change is {figure(results, pooled)}."
    )
