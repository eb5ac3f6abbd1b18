"""Loading a run's rows and estimating everything from them. No model is needed."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..analysis import pairs
from ..analysis.design import Design
from ..analysis.hypotheses import hypotheses
from ..analysis.stability import Stability
from ..analysis.verdict import verdict
from ..records import Estimate, Hypothesis, Question, Variant, Verdict
from ..scoring.flips import flipped
from ..store import work
from ..store.runs import Run
from ..store.workspace import Workspace
from ..variants.types import pools
from .caveats import caveats, reason_to_withhold


@dataclass(frozen=True)
class Results:
    run: Run
    questions: dict[str, Question]
    variants: dict[str, Variant]
    stability: Stability
    estimates: list[Estimate]
    hypotheses: list[Hypothesis]
    warnings: list[str]
    failed_calls: int

    @property
    def design(self) -> Design:
        return self.stability.design

    @property
    def complete(self) -> bool:
        return self.run.status == "done" and not self.failed_calls

    @property
    def verdict(self) -> Verdict | None:
        found = verdict(self.estimates, self.run.spec.thresholds.model_dump(exclude_none=True), self.design.perturbing)
        return "inconclusive" if found == "pass" and self.run.status != "done" else found

    def find(
        self,
        metric: str,
        scorer: str | None,
        model: str,
        type_: str | None,
        template: str | None = None,
        subset: str | None = None,
    ) -> Estimate | None:
        """One estimate. The scorer is ignored for a metric that has none."""
        rest = (model, type_, template, subset)
        return self._index.get((metric, scorer, *rest)) or self._index.get((metric, None, *rest))

    def to_json(self) -> dict[str, Any]:
        return {
            "run": self.run.id,
            "name": self.run.spec.name,
            "status": self.run.status,
            "verdict": self.verdict,
            "warnings": self.warnings,
            "estimates": [asdict(each) for each in self.estimates],
            "hypotheses": [asdict(each) for each in self.hypotheses],
            "ranking": None,
            "provenance": self.run.provenance,
        }

    @cached_property
    def _index(self) -> dict[tuple[str | None, ...], Estimate]:
        return {(e.metric, e.scorer, e.model, e.type, e.template, e.subset): e for e in self.estimates}


def load_results(workspace: Workspace, run: Run) -> Results:
    spec = run.spec
    # Read before the rows that they vouch for, in case the run is still being worked on.
    scored = {scorer: work.finished(workspace, run.id, f"scores:{scorer}") for scorer in spec.scorers}
    responses = work.load_responses(workspace, run.id)
    scores = {scorer: work.load_similarities(workspace, run.id, scorer) for scorer in spec.scorers}
    questions = {question.id: question for question in work.load_questions(workspace, run.id)}
    variants = {variant.id: variant for variant in work.load_variants(workspace, run.id)}
    counted = [variant for variant in variants.values() if variant.status == "accepted"]
    design = Design(
        models=[model.title for model in spec.models],
        types=spec.perturbations,
        pools=pools(spec.perturbations),
        templates=list(run.templates),
        scorers=spec.scorers,
        subsets={question.id: question.subset for question in questions.values()},
        covered={name: {each.question for each in counted if each.type == name} for name in spec.perturbations},
        seed=spec.seed,
    )
    stability = _stability(design, responses[responses["variant"].isin({each.id for each in counted})], scores, scored)
    return Results(
        run,
        questions,
        variants,
        stability,
        stability.estimates(),
        list(hypotheses(stability)),
        list(caveats(run, stability, responses, scores)),
        work.failed_calls(workspace, run.id),
    )


def _stability(
    design: Design, responses: pd.DataFrame, scores: dict[str, pd.DataFrame], scored: dict[str, set[str]]
) -> Stability:
    within, across = pairs.within_pairs(responses), pairs.across_pairs(responses)
    withheld = {scorer: reason for scorer, table in scores.items() if (reason := reason_to_withhold(scorer, table))}
    for scorer in design.scorers:
        for table in (within, across):
            table[scorer] = pairs.similarity(table, scores[scorer], set() if scorer in withheld else scored[scorer])
    flip_scorer = "judge" if "judge" in design.scorers else "embedding"
    across["flipped"] = np.array(
        [
            np.nan if np.isnan(similarity) else first != second and flipped(first, second, flip_scorer, similarity)
            for first, second, similarity in zip(
                across["answer_a"], across["answer_b"], across[flip_scorer], strict=True
            )
        ],
        dtype=float,
    )
    made = responses[responses["state"] != "failed"]
    made = made.assign(no_answer=((made["answer"] == "") | (made["state"] == "refused")).astype(float))
    return Stability(design, within, across, made, flip_scorer, withheld)
