"""A run's worst findings, of all its analyses and probes."""

from collections.abc import Iterator
from dataclasses import replace

from ..analyses.analysis import Finding
from ..analyses.baseline import baseline_findings
from ..analyses.general import UNCHANGED_RATE
from ..analyses.metric import METRICS
from ..analyses.needs import Needs
from ..analyses.stability.flips import flip_findings
from ..analyses.wording import cause, doubt, interval, is_sure, part_name, written
from ..prose import counted, percent
from ..records import ORIGINAL, Estimate
from ..variants.types import probe_types, reversing_types
from .conditions import emptiness
from .results import Results


def worst_findings(results: Results, count: int = 3) -> list[Finding]:
    """Each kind of finding gives its worst, and then its next. Those that fail or are beyond noise come first.

    Findings that rest on no estimate cannot be set against the others, and come last.
    """
    checked = [check.estimate for check in results.scorer_checks]  # These have a place of their own.
    failing = [gate.estimate for gate in results.gates if gate.verdict == "fail" and gate.estimate not in checked]
    analyses = sorted(results.analyses, key=lambda analysis: -analysis.severity)
    moved = [finding for finding in baseline_findings(results) if finding.estimate and finding.estimate.value]
    kinds: dict[str | None, list[Finding]] = {None: moved}
    kinds |= {analysis.name: list(analysis.findings()) for analysis in analyses}
    kinds["probes"] = list(_probes(results))
    told = {estimate for findings in kinds.values() for finding in findings for estimate in _estimates(finding)}
    for estimate in failing:
        if estimate not in told:
            kinds[METRICS[estimate.metric].analysis].append(_failure(results, estimate))

    def weakness(finding: Finding) -> tuple[bool, bool]:
        fails = any(estimate in failing for estimate in _estimates(finding))
        return not fails, not (finding.estimate and is_sure(results, finding.estimate))

    ranked, others = [], []
    for findings in kinds.values():
        others += [finding for finding in findings if not finding.estimate]
        estimated = [finding for finding in findings if finding.estimate]
        estimated.sort(key=lambda finding: (weakness(finding), -finding.size))
        ranked += list(enumerate(estimated))
    ranked.sort(key=lambda placed: (weakness(placed[1]), placed[0]))
    return [*(_with_doubt(results, finding) for _, finding in ranked[: max(count - len(others), 1)]), *others]


def _with_doubt(results: Results, finding: Finding) -> Finding:
    doubted = [check.model for check in results.scorer_checks if check.contradicts]
    if finding.estimate and finding.estimate.model in doubted and METRICS[finding.estimate.metric].rests_on_flips:
        return replace(finding, sentence=f"{finding.sentence} But labels contradict the scorer behind this figure.")
    return finding


def without_findings(results: Results) -> str:
    """What stands in their place."""
    if results.across.empty or not Needs(results.spec).by_type:
        return "There is no finding yet: no replies have been compared."
    moved = "changed an answer" if results.design.scorers else "turned a right answer wrong"
    hollow = ((model, results.derived(emptiness, model)) for model in results.design.models)
    buts = [f"But that says little of {model}. {empty.why}" for model, empty in hollow if empty]
    doubted = (check.model for check in results.scorer_checks if check.contradicts)
    buts += [f"But that is the scorer's word, and for {model} people's labels contradict it." for model in doubted]
    return " ".join([f"No rewording with a result {moved}.", *buts])


def _estimates(finding: Finding) -> list[Estimate | None]:
    return [finding.estimate, *finding.covers]


def _failure(results: Results, estimate: Estimate) -> Finding:
    metric = METRICS[estimate.metric]
    under = "the questions as written" if estimate.type == ORIGINAL else cause(results, estimate)
    where = f" in {part}" if (part := part_name(estimate)) else ""
    effect = f"for {under}{where}, “{metric.titled(estimate.scorer)}” is {written(results, estimate)}"
    least_harm = min(metric.harm_side(estimate.value) * (bound or 0) for bound in (estimate.low, estimate.high))
    bounds = f"{interval(results, estimate)}, on {counted(estimate.questions, 'question')}"
    return Finding(f"{estimate.model}: {effect} ({bounds}), which is beyond the limit.", estimate, least_harm)


def _probes(results: Results) -> Iterator[Finding]:
    for rate in results.known(UNCHANGED_RATE, reversing_types()):
        if rate.value:
            effect = f"{percent(rate.value)} of answers stay the same under {cause(results, rate)}"
            yield Finding(f"{rate.model}: {effect} {doubt(results, rate)}", rate, rate.low or 0)
    yield from flip_findings(results, [name for name in probe_types() if name not in reversing_types()])
