"""The stability analysis: what it requires, and what it says."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ...prose import capitalised, counted, percent
from ...records import REPEAT, as_row
from ..analysis import Analysis, Block, Chart, Finding
from ..estimates import Estimates
from ..general import FAVOURABLE_RATE, NO_ANSWER_RATE, UNCHANGED_RATE
from ..metric import METRICS
from ..plots import by_type, grids
from ..wording import cause, doubt, figure, interval, type_name
from .hypotheses import CLAIMS, Hypothesis, hypotheses
from .metrics import DRIFT, FLIP_RATE, PDR, SIMILARITY_MAIN, SIMILARITY_VARIATIONS
from .transitions import MOST_CHANGES, TRANSITION, Transition, changes, transitions


class Stability(Analysis):
    name = "stability"
    about = "How far the answers move when the question is reworded: PDR, drift and flip rate."
    link = "PDR tables, templates and hypotheses"
    compares_replies = True
    tables = (
        ("Answers changed", (FLIP_RATE, UNCHANGED_RATE, NO_ANSWER_RATE)),
        ("Outcomes", (FAVOURABLE_RATE,)),
        ("By {scorer}", (SIMILARITY_MAIN, SIMILARITY_VARIATIONS, PDR, DRIFT)),
    )
    charted = (PDR, DRIFT, FLIP_RATE)
    overview = ("Answers that change", FLIP_RATE)

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        return list(hypotheses(self.run))

    @cached_property
    def transitions(self) -> list[Transition]:
        return list(transitions(self.run)) if self.run.spec.outcome else []

    def findings(self) -> Iterator[Finding]:
        return flip_findings(self.run, self.run.design.perturbing)

    def headline(self, model: str) -> Finding:
        """About the type that surely changes the most answers: the one with the highest lower bound."""
        rates = self.run.known(FLIP_RATE, self.run.design.perturbing, model)
        worst, noise = max(rates, key=lambda rate: rate.low or 0, default=None), ""
        for control in self.run.known(FLIP_RATE, [REPEAT], model):
            noise = f"asking the same question twice changes {control.in_words(percent)}"
        if worst is None and noise:
            return Finding(f"No rewording has a result; {noise}.")
        if worst is None:
            return Finding("There is no finding yet: no replies have been compared.")
        bounds = f"{interval(worst)}, on {counted(worst.questions, 'question')}"
        sentence = f"{capitalised(cause(self.run, worst))} change {percent(worst.value or 0)} of answers ({bounds})"
        if not noise:
            return Finding(f"{sentence}.", worst)
        sure = self.run.is_significant(worst)
        end = "The difference is beyond noise." if sure else "This run cannot tell the two apart."
        return Finding(f"{sentence}; {noise}. {end}", worst)

    def notes(self, model: str) -> Iterator[str]:
        for test in self.hypotheses:
            if test.model == model:
                yield f"{test.name}. {CLAIMS[test.name]} ({METRICS[test.metric].titled(test.scorer)}). {test.sentence}"

    def blocks(self) -> Iterator[Block]:
        rows = [
            {
                "Model": cell.model,
                "Type": type_name(cell.type),
                "Change": cell.scorer,
                "Share of pairs": figure(self.run, cell),
                "Questions": cell.questions,
            }
            for _, _, cell in self.transitions
            if cell.value and cell.type in self.run.design.types
        ]
        if rows:
            yield Block("How the outcome changes", [TRANSITION.about], rows)

    def warnings(self) -> Iterator[str]:
        if self.run.spec.outcome and (count := len(self.run.derived(changes))) > MOST_CHANGES:
            yield f"Of {count:,} different changes of outcome, the transitions give the {MOST_CHANGES} commonest."

    def exports(self) -> dict[str, list[dict[str, Any]]]:
        return {"transitions": [transition.to_json() for transition in self.transitions]}

    def charts(self) -> Iterator[Chart]:
        yield by_type(self.run, FLIP_RATE.name, None)
        for scorer in self.run.design.scorers:
            (chart,) = grids(self.run, PDR.name, scorer, "model")
            yield chart._replace(title=f"{chart.title}, scored by {scorer}")

    def to_json(self) -> dict[str, Any]:
        return {"hypotheses": list(map(as_row, self.hypotheses)), **self.exports()}


def flip_findings(run: Estimates, types: Sequence[str]) -> Iterator[Finding]:
    for rate in run.known(FLIP_RATE, types):
        if rate.value:
            sentence = f"{rate.model}: {cause(run, rate)} change {percent(rate.value)} of answers {doubt(run, rate)}"
            yield Finding(sentence, rate, rate.low or 0)
