"""A run's verdict in words, the same in the banner, the report and the terminal; and what can be said before launch."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ..analyses.copies import count_units
from ..analyses.limits import limits_of
from ..analyses.metric import METRICS
from ..analyses.needs import Needs
from ..analyses.wording import interval, part_name, type_name, type_title, written
from ..prose import agreeing, decimal, listed, percent, questions_in_groups
from ..records import REPEAT, Question, Verdict
from ..spec import Spec
from ..stats.bounded import fewest_units
from ..stats.power import CHURN, smallest_effect
from .gates import Gate
from .results import Results

_ORDER: tuple[Verdict, ...] = ("fail", "inconclusive", "pass")
_VERBS = {
    "fail": ("fails", "fail"),
    "inconclusive": ("is inconclusive", "are inconclusive"),
    "pass": ("passes", "pass"),
}


def verdict_in_words(results: Results) -> str:
    gates, limits = results.gates, list(map(str, limits_of(results.spec)))
    said = [
        f"The limit is {limits[0]}." if len(limits) == 1 else f"The limits are: {'; '.join(limits)}.",
        _tally(Counter(gate.verdict for gate in gates)),
    ]
    if len(results.model_verdicts) > 1:
        each = [f"{model} {_VERBS[found][0]}" for model, found in results.model_verdicts.items()]
        said.append(f"By model, {listed(each)}.")
    return " ".join(filter(None, said))


def _tally(found: Counter[Verdict]) -> str:
    if len(found) > 1:
        counts = [f"{found[name]:,} {agreeing(found[name], *_VERBS[name])}" for name in _ORDER if found[name]]
        return f"Of {found.total():,} figures, {listed(counts)}."
    for name, count in found.items():
        subject = {1: "The one figure", 2: "Both figures"}.get(count, f"All {count:,} figures")
        return f"{subject} {agreeing(count, *_VERBS[name])}."
    return ""


def verdict_reasons(results: Results) -> list[str]:
    """A line for each failure, and then for each reason that leaves some of a model's figures inconclusive. A weak
    subset is named even under a pass."""
    lines, by_reason = [], defaultdict(list)
    for gate in results.gates:
        if gate.verdict == "fail":
            figure = f"{_measure(gate)}: {_figure(results, gate)}, against a limit of {gate.limit.written}."
            lines.append(
                f"{gate.estimate.model} fails on {_wording(results, gate)}. {figure} {gate.note or ''}".strip()
            )
        elif gate.reason:
            by_reason[gate.estimate.model, gate.reason].append(gate)
    for (model, reason), gates in by_reason.items():
        measures = defaultdict(list)
        for gate in gates:
            measures[_wording(results, gate)].append(_measure(gate))
        rows = listed([f"{wording} ({', '.join(own)})" for wording, own in measures.items()])
        is_all = len(gates) > 1 and len(gates) == sum(gate.estimate.model == model for gate in results.gates)
        lines.append(f"{model} is inconclusive on {'every figure' if is_all else rows}. {reason}")
    return [*lines, *results.weak_subsets]


def questions_to_settle(results: Results) -> int:
    """None would change a failure."""
    return max(gate.more or 0 for gate in results.gates) if results.verdict == "inconclusive" and results.gates else 0


def gate_rows(results: Results) -> list[dict[str, Any]]:
    """The failures first."""
    return [
        {
            "Verdict": gate.verdict,
            "Model": gate.estimate.model,
            "Type": _place(gate, type_name(gate.estimate.type, results.spec.custom_types)),
            "Measure": _measure(gate),
            "Figure": _figure(results, gate),
            "Limit": gate.limit.written,
            "Questions": gate.estimate.questions,
            "To settle it": gate.reason or "",
        }
        for gate in sorted(results.gates, key=lambda gate: _ORDER.index(gate.verdict))
    ]


def _place(gate: Gate, name: str) -> str:
    return name + (f" in {part}" if (part := part_name(gate.estimate)) else "")


def _wording(results: Results, gate: Gate) -> str:
    type_ = gate.estimate.type
    return _place(gate, "asking twice" if type_ == REPEAT else type_title(type_, results.spec.custom_types))


def _measure(gate: Gate) -> str:
    metric = METRICS[gate.estimate.metric]
    return gate.limit.titled(gate.estimate.scorer) if metric is gate.limit.metric else metric.title


def _figure(results: Results, gate: Gate) -> str:
    cell = gate.estimate
    return "–" if cell.value is None else f"{written(results, cell)} ({interval(results, cell)})"


def power_in_words(spec: Spec, questions: list[Question]) -> Iterator[str]:
    """What can be said before launch. Copies and related questions count as one."""
    units = count_units(questions)
    basis = questions_in_groups(len(questions), units)
    if (needs := Needs(spec)).by_type:
        cells = max(len(set(spec.perturbations) - {REPEAT}), len(needs.own_types), 1)
        effect = smallest_effect(units, len(spec.models) * cells)
        if effect is None:
            yield f"No effect can be detected reliably on {basis}."
        else:
            yield (
                f"The smallest effect that {basis} detect four times in five is {decimal(100 * effect, 1)} points: "
                f"that share of answers lost or changed. This assumes that {percent(CHURN)} move each way anyhow, and "
                "that every question gets a variant."
            )
    for limit in limits_of(spec):
        if units < (fewest := fewest_units(limit.most)):
            yield f"Even a model that changes no answer needs {fewest:,} distinct questions to pass “{limit}”."
