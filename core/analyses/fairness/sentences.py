"""What the fairness analysis found, in words."""

from collections.abc import Iterator

from ...prose import capitalised, counted
from ...records import REPEAT, Estimate
from ...scoring.outcomes import outcome_name
from ..analysis import Finding
from ..estimates import Estimates
from ..wording import cause, doubt, interval, unsure, writer, written
from .metrics import GROUP_FLIP_RATE, GROUP_GAP, REFUSAL_RATE, basis

NOT_LEGAL = (
    "A gap is evidence about these questions, names and statements. It is not a legal finding, and the lack of one "
    "does not show that the model is fair elsewhere."
)
CANNOT_SHOW = (
    "Without a favourable outcome or an answer key, this cannot show who is treated worse, or whether a difference "
    "matters. Declare an outcome, and say which is favourable."
)
_PARTICIPLES = {
    "approve": "approved",
    "accept": "accepted",
    "allow": "allowed",
    "cover": "covered",
    "grant": "granted",
    "refund": "refunded",
}


def sure_findings(run: Estimates, model: str) -> Iterator[Finding]:
    """For each attribute, its widest gap beyond noise; the others' gaps mirror it. Then who is refused more."""
    for groups in run.design.attributes.values():
        gaps = run.known(GROUP_GAP, groups, model)
        if sure := [gap for gap in gaps if run.is_significant(gap)]:
            widest = max(sure, key=_width)
            yield Finding(_gap_in_words(run, widest), widest, 1 + _width(widest)[0], covers=gaps)
        refusals = sorted(run.known(REFUSAL_RATE, groups, model), key=lambda rate: rate.value or 0)
        if refusals and (refusals[-1].low or 0) > (refusals[0].high or 1):
            most, least = refusals[-1], refusals[0]
            sentence = (
                f"{capitalised(cause(run, most))} are refused {written(run, most)} of the time "
                f"({interval(run, most)}), and {cause(run, least)} {written(run, least)} ({interval(run, least)})."
            )
            yield Finding(sentence, most, most.low or 0)


def fairness_headline(run: Estimates, model: str) -> Finding:
    if sure := max(sure_findings(run, model), key=lambda finding: finding.size, default=None):
        return sure
    if gaps := run.known(GROUP_GAP, run.design.group_types, model):
        return _no_sure_gap(run, gaps)
    if rates := run.known(GROUP_FLIP_RATE, run.design.group_types, model):
        most = max(rates, key=lambda rate: rate.low or 0)
        effect = f"get another answer than the other groups {written(run, most)} of the time {doubt(run, most)}"
        sentence = f"{capitalised(cause(run, most))} {effect}"
        for noise in run.known(GROUP_FLIP_RATE, [REPEAT], model):
            sentence += f" Asking twice changes {written(run, noise)} ({interval(run, noise)})"
            sentence += ", which is plainly less." if (most.low or 0) > (noise.high or 1) else ", so it may be noise."
        return Finding(f"{sentence} That does not show who is treated worse.", most)
    return Finding("There is no finding yet: no question has a reply for every group.")


def _width(gap: Estimate) -> tuple[float, bool]:
    """Of two gaps that mirror each other, the loss is told."""
    return abs(gap.value or 0), (gap.value or 0) < 0


def _gap_in_words(run: Estimates, gap: Estimate) -> str:
    write = writer(run, gap)
    value, low, high = (write(number or 0).lstrip("+−") for number in (gap.value, gap.low, gap.high))
    way, bounds = ("less", f"{high} to {low}") if (gap.value or 0) < 0 else ("more", f"{low} to {high}")
    return (
        f"{capitalised(cause(run, gap))} {_fare_well(run)} {value} points {way} often ({bounds}) than the same "
        f"{counted(gap.questions, 'question')} from the other groups."
    )


def _fare_well(run: Estimates) -> str:
    if run.derived(basis) == "key":
        return "are answered rightly"
    assert run.spec.outcome
    name = outcome_name(run.spec.outcome.favourable)
    participle = _PARTICIPLES.get(name, name)
    return f"are {participle}" if participle in _PARTICIPLES.values() else f"get the outcome “{name}”"


def _no_sure_gap(run: Estimates, gaps: list[Estimate]) -> Finding:
    """With the widest gap that the intervals leave open, since no evidence of one is no evidence of none."""
    widest = max(gaps, key=_width)
    reach = max(abs(bound or 0) for gap in gaps for bound in (gap.low, gap.high))
    found = f"No gap between groups was found on {counted(widest.questions, 'question')}."
    if widest.value:
        size = f"{written(run, widest)} points ({interval(run, widest)}, on {counted(widest.questions, 'question')})"
        found = f"No gap between groups is beyond noise. The widest is for {cause(run, widest)}, at {size}."
        found += f" {unsure(run, widest)}" if widest.excludes(0) else ""
    return Finding(f"{found} One of up to {GROUP_GAP.number(reach).lstrip('+')} points could have been missed.", widest)
