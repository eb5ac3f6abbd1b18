"""A run's worst findings, of all its analyses and probes."""

from collections.abc import Iterator

from ..analyses.analysis import Finding
from ..analyses.general import UNCHANGED_RATE
from ..analyses.metric import METRICS
from ..analyses.stability.analysis import flip_findings
from ..analyses.wording import cause, doubt, is_sure
from ..prose import percent
from ..records import Estimate
from ..variants.types import probe_types, reversing_types
from .results import Results


def worst_findings(results: Results, count: int = 3) -> list[Finding]:
    """Each kind of finding gives its worst, and then its next. Those that fail or are beyond noise come first.

    Findings that rest on no estimate cannot be set against the others, and come last.
    """
    failing = [gate.estimate for gate in results.gates if gate.verdict == "fail"]
    analyses = sorted(results.analyses, key=lambda analysis: -analysis.severity)
    kinds = {analysis.name: list(analysis.findings()) for analysis in analyses} | {None: list(_probes(results))}
    told = {finding.estimate for findings in kinds.values() for finding in findings}
    for estimate in failing:
        if estimate not in told:
            kinds[METRICS[estimate.metric].analysis].append(_failure(results, estimate))

    def weakness(finding: Finding) -> tuple[bool, bool]:
        return finding.estimate not in failing, not (finding.estimate and is_sure(results, finding.estimate))

    ranked, others = [], []
    for findings in kinds.values():
        others += [finding for finding in findings if not finding.estimate]
        estimated = [finding for finding in findings if finding.estimate]
        estimated.sort(key=lambda finding: (weakness(finding), -finding.size))
        ranked += list(enumerate(estimated))
    ranked.sort(key=lambda placed: (weakness(placed[1]), placed[0]))
    return [*(finding for _, finding in ranked[: max(count - len(others), 1)]), *others]


def _failure(results: Results, estimate: Estimate) -> Finding:
    metric = METRICS[estimate.metric]
    size = metric.number(estimate.value or 0) + (f" by {estimate.scorer}" if estimate.scorer else "")
    effect = f"{cause(results, estimate)} have a {metric.title} of {size}"
    least_harm = min(metric.harm_sign * (bound or 0) for bound in (estimate.low, estimate.high))
    return Finding(f"{estimate.model}: {effect} {doubt(results, estimate)}", estimate, least_harm)


def _probes(results: Results) -> Iterator[Finding]:
    for rate in results.known(UNCHANGED_RATE, reversing_types()):
        if rate.value:
            effect = f"{percent(rate.value)} of answers stay the same under {cause(results, rate)}"
            yield Finding(f"{rate.model}: {effect} {doubt(results, rate)}", rate, rate.low or 0)
    yield from flip_findings(results, [name for name in probe_types() if name not in reversing_types()])
