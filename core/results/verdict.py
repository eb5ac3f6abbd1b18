"""A run's verdict in words, and what can be said of it before launch."""

from collections.abc import Iterator
from typing import Any

from ..analyses.metric import METRICS, limits_of
from ..analyses.needs import Needs
from ..analyses.wording import figure
from ..prose import counted, decimal, percent, questions_in_groups
from ..records import REPEAT, Question
from ..spec import Spec
from ..stats.power import CHURN, smallest_effect
from .gates import Gate, fewest_questions
from .results import Results


def verdict_in_words(results: Results) -> str:
    gates = results.gates
    limits = " and ".join(map(str, limits_of(results.spec)))
    count = {name: sum(gate.verdict == name for gate in gates) for name in ("pass", "fail", "inconclusive")}
    said = (
        f"The limit is {limits}. Of {counted(len(gates), 'figure')}, {count['pass']} pass, {count['fail']} fail and "
        f"{count['inconclusive']} are inconclusive."
    )
    if results.verdict == "inconclusive" and gates and not count["inconclusive"]:
        return f"{said} But the run is unfinished, so resume it."
    if results.verdict == "inconclusive" and (more := questions_to_settle(results)):
        all_settle = all(gate.more for gate in gates if gate.verdict == "inconclusive")
        most = "them" if all_settle else "those that more questions can settle"
        return f"{said} About {counted(more, 'more question')} would settle {most}, if the figures stay where they are."
    return said


def questions_to_settle(results: Results) -> int:
    return max((gate.more or 0 for gate in results.gates), default=0)


def gate_rows(results: Results) -> list[dict[str, Any]]:
    """The failures first."""

    def row(gate: Gate) -> dict[str, Any]:
        estimate, metric = gate.estimate, METRICS[gate.estimate.metric]
        to_settle = f"about {gate.more:,} more" if gate.more else estimate.reason or "too near the limit to say"
        return {
            "Verdict": gate.verdict,
            "Model": estimate.model,
            "Type": estimate.type,
            "Measure": metric.titled(estimate.scorer),
            "Figure": figure(results, estimate),
            "Limit": metric.number(metric.harm_sign * gate.threshold),
            "Questions": estimate.questions,
            "To settle it": to_settle if gate.verdict == "inconclusive" else "",
        }

    order = ("fail", "inconclusive", "pass")
    return [row(gate) for gate in sorted(results.gates, key=lambda gate: order.index(gate.verdict))]


def power_in_words(spec: Spec, questions: list[Question]) -> Iterator[str]:
    """What can be said before launch. Questions that are resampled together count as one."""
    units = len({question.cluster or question.id for question in questions})
    basis = questions_in_groups(len(questions), units)
    if Needs(spec).by_type:
        effect = smallest_effect(units, len(spec.models) * max(len(set(spec.perturbations) - {REPEAT}), 1))
        if effect is None:
            yield f"{basis} are too few to detect any effect reliably."
        else:
            yield (
                f"The smallest effect that {basis} detect four times in five is {decimal(100 * effect, 1)} points: "
                f"that share of answers lost or changed. This takes {percent(CHURN)} to move each way anyhow, and a "
                "variant of every question."
            )
    for limit in limits_of(spec):
        if len(questions) < (fewest := fewest_questions(limit.most)):
            yield f"No model can pass “{limit}” on fewer than {fewest:,} questions."
