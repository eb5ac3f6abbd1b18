"""A run's estimates, from its stored rows and the review decisions. No model is needed."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from ..analysis.design import Design
from ..analysis.hypotheses import hypotheses
from ..analysis.stability import Stability
from ..analysis.verdict import verdict
from ..records import ORIGINAL, Estimate, Hypothesis, Question, Variant, Verdict
from ..store import decisions
from ..store.runs import Run
from ..store.workspace import Workspace
from ..variants.types import pools
from .caveats import caveats, why_uncovered
from .review import Review
from .scored import gave_no_answer, load_scored


@dataclass(frozen=True)
class Results:
    """Each part is worked out when first asked for. With an empty log, these are the results before review."""

    review: Review

    @property
    def run(self) -> Run:
        return self.review.scored.run

    @property
    def questions(self) -> dict[str, Question]:
        return self.review.scored.questions

    @property
    def variants(self) -> dict[str, Variant]:
        return self.review.scored.variants

    @property
    def complete(self) -> bool:
        return self.run.status == "done" and not self.review.scored.failed_calls

    @cached_property
    def design(self) -> Design:
        spec, status = self.run.spec, self.review.status
        types = list(dict.fromkeys([*spec.perturbations, *(each.type for each in self.variants.values())]))
        covered: dict[str, set[str]] = {name: set() for name in types if name != ORIGINAL}
        for each in self.variants.values():
            if status[each.id] == "accepted" and each.type != ORIGINAL:
                covered[each.type].add(each.question)
        return Design(
            models=[model.title for model in spec.models],
            types=list(covered),
            pools=pools(list(covered)),
            templates=list(self.run.templates),
            scorers=spec.scorers,
            subsets={question.id: question.subset for question in self.questions.values()},
            covered=covered,
            why_uncovered={name: why_uncovered(self.review, name) for name, found in covered.items() if not found},
            seed=spec.seed,
        )

    @cached_property
    def stability(self) -> Stability:
        scored = self.review.scored
        counted = {variant for variant, status in self.review.status.items() if status == "accepted"}
        within, across, made = (
            table[table["variant"].isin(counted)] for table in (scored.within, scored.across, scored.responses)
        )
        made = made[made["state"] != "failed"]
        made = made.assign(no_answer=gave_no_answer(made).astype(float))
        return Stability(self.design, within, across, made, scored.flip_scorer, scored.withheld)

    @cached_property
    def estimates(self) -> list[Estimate]:
        return self.stability.estimates()

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        return list(hypotheses(self.stability))

    @cached_property
    def warnings(self) -> list[str]:
        return list(caveats(self.review, self.stability))

    @property
    def verdict(self) -> Verdict | None:
        found = verdict(self.estimates, self.run.spec.thresholds.model_dump(exclude_none=True), self.design.perturbing)
        unfinished = self.run.status != "done" or self.review.awaiting_replies
        return "inconclusive" if found == "pass" and unfinished else found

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
            "review": self.review.to_json(),
            "provenance": self.run.provenance,
        }

    @cached_property
    def _index(self) -> dict[tuple[str | None, ...], Estimate]:
        return {(e.metric, e.scorer, e.model, e.type, e.template, e.subset): e for e in self.estimates}


def load_results(workspace: Workspace, run: Run, before_review: bool = False) -> Results:
    log = [] if before_review else decisions.load_log(workspace, run.id)
    return Results(Review(load_scored(workspace, run), log))
