"""The stability analysis: what it requires, and what it says."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...records import as_row
from ..analysis import Analysis, Block, Chart, Finding
from ..baseline import BASELINE_FLIP_RATE
from ..general import FAVOURABLE_RATE, NO_ANSWER_RATE, UNCHANGED_RATE
from ..metric import METRICS
from ..plots import by_language, by_type, grids
from ..wording import figure, type_name
from .flips import EXCESS_FLIP_RATE, FLIP_RATE, flip_findings, flip_headline, noise_findings
from .hypotheses import CLAIMS, Hypothesis, hypotheses
from .metrics import DRIFT, PDR, SIMILARITY_MAIN, SIMILARITY_VARIATIONS
from .transitions import MOST_CHANGES, TRANSITION, Transition, changes, transitions


class Stability(Analysis):
    name = "stability"
    about = "How far the answers move when the question is reworded: PDR, drift and flip rate."
    link = "PDR, templates and hypotheses"
    compares_replies = True
    tables = (
        ("Answers changed", (FLIP_RATE, EXCESS_FLIP_RATE, UNCHANGED_RATE, NO_ANSWER_RATE)),
        ("Since the baseline", (BASELINE_FLIP_RATE,)),
        ("Outcomes", (FAVOURABLE_RATE,)),
        ("By {scorer}", (SIMILARITY_MAIN, SIMILARITY_VARIATIONS, PDR, DRIFT)),
    )
    charted = (FLIP_RATE, EXCESS_FLIP_RATE, PDR, DRIFT)  # The first is the one that the headline quotes.
    overview = ("Answers that change", FLIP_RATE)

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        return list(hypotheses(self.run))

    @cached_property
    def transitions(self) -> list[Transition]:
        return list(transitions(self.run)) if self.run.spec.outcome else []

    def findings(self) -> Iterator[Finding]:
        yield from flip_findings(self.run, self.run.design.perturbing)
        yield from noise_findings(self.run)

    def headline(self, model: str) -> Finding:
        return flip_headline(self.run, model)

    def notes(self, model: str) -> Iterator[str]:
        for test in self.hypotheses:
            if test.model == model:
                yield f"{test.name}. {CLAIMS[test.name]} ({METRICS[test.metric].titled(test.scorer)}). {test.sentence}"

    def blocks(self) -> Iterator[Block]:
        rows = [
            {
                "Model": cell.model,
                "Type": type_name(cell.type, self.run.spec.custom_types),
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
        yield from by_language(self.run, FLIP_RATE.name)
        for scorer in self.run.design.scorers:
            (chart,) = grids(self.run, PDR.name, scorer, "model")
            yield chart._replace(title=f"{chart.title}, scored by {scorer}")

    def to_json(self) -> dict[str, Any]:
        return {"hypotheses": list(map(as_row, self.hypotheses)), **self.exports()}
