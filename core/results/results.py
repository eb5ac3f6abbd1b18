"""A run's estimates, from its stored rows and the review decisions. No model is needed."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd

from ..analyses.accuracy.bias import Bias
from ..analyses.accuracy.metrics import Accuracy, hides
from ..analyses.design import Design, Part, QuestionMeans
from ..analyses.measure import Measure, estimate, rate
from ..analyses.ranking.ranking import Ranking
from ..analyses.stability.metrics import Stability
from ..records import NEGATION, ORIGINAL, REPEAT, SEARCH, Estimate, Hypothesis, Question, Variant, Verdict
from ..review.state import Review
from ..search.success import Search
from ..stats.resampling import ALPHA
from ..store import decisions
from ..store.runs import Run
from ..store.work import MARKS
from ..store.workspace import Workspace
from ..variants.types import POOLS, pools
from .caveats import caveats, why_uncovered
from .gates import LIMITED, Check, checks, verdict
from .paraphrases import Resemblance, resemblances
from .stored import load_scored


@dataclass(frozen=True)
class Results:
    """Each part is worked out when first asked for. With an empty log, these are the results before review."""

    review: Review
    _tables: dict[tuple[object, ...], dict[tuple[str | None, ...], Estimate]] = field(default_factory=dict)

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
    def counted(self) -> set[str]:
        """The variants that enter the estimates."""
        return {
            id_ for id_, each in self.review.status.items() if each == "accepted" and self.variants[id_].type != SEARCH
        }

    @cached_property
    def design(self) -> Design:
        spec = self.run.spec
        types = list(dict.fromkeys([*spec.perturbations, *(each.type for each in self.variants.values())]))
        covered: dict[str, set[str]] = {name: set() for name in types if name not in (ORIGINAL, SEARCH)}
        for each in self.variants.values():
            if each.id in self.counted and each.type != ORIGINAL:
                covered[each.type].add(each.question)
        return Design(
            models=[model.title for model in spec.models],
            types=list(covered),
            pools=pools(list(covered)),
            templates=list(self.run.templates),
            scorers=spec.stability_scorers,
            questions=self.questions,
            covered=covered,
            why_uncovered={name: why_uncovered(self.review, name) for name, found in covered.items() if not found},
            seed=spec.seed,
        )

    @cached_property
    def responses(self) -> pd.DataFrame:
        """Those of counted variants, without the failed calls."""
        counted = self._counted(self.review.scored.responses)
        return counted[counted["state"] != "failed"]

    @cached_property
    def across(self) -> pd.DataFrame:
        return self._counted(self.review.scored.across)

    def has(self, analysis: str) -> bool:
        return analysis in self.run.spec.analyses

    @cached_property
    def stability(self) -> Stability:
        scored = self.review.scored
        return Stability(self.design, self._counted(scored.within), self.across, scored.flip_scorer, scored.withheld)

    @cached_property
    def measures(self) -> dict[tuple[str, str | None], Measure]:
        """By metric and scorer."""
        design, found = self.design, []
        if self.has("stability"):
            found += self.stability.measures
        if self.has("accuracy"):
            missing = self.review.scored.withheld.get(MARKS, "No question here has an answer and a marked reply.")
            keyed = Accuracy(design, self.responses, self.across, missing).measures
            if any(question.bias for question in self.questions.values()):
                keyed += Bias(design, self.responses, self.across).measures
            # The key to a question is no key to its negation.
            found += [replace(each, applies=lambda group: group != NEGATION) for each in keyed]
        if NEGATION in design.types:
            flips = QuestionMeans(design, self.across, "flipped")
            found.append(
                Measure(
                    "unchanged_rate",
                    None,
                    lambda *where: 1 - flips.of(*where),
                    rate,
                    "No pair of replies has been scored.",
                    applies=lambda group: group == NEGATION,
                )
            )
        no_answer = QuestionMeans(design, self.responses, "no_answer")
        found.append(Measure("no_answer_rate", None, no_answer.of, rate, "No call has succeeded.", also=(ORIGINAL,)))
        return {(each.metric, each.scorer): each for each in found}

    @cached_property
    def estimates(self) -> list[Estimate]:
        kinds = dict.fromkeys(_kind(part) for part in self.design.parts())
        return [each for key in self.measures for kind in kinds for each in self._table(key, kind).values()]

    @cached_property
    def by_dataset(self) -> list[Estimate]:
        several = self.has("accuracy") and len(self.design.dataset_names) > 1
        return [each for key in self.measures if several for each in self._table(key, "dataset").values()]

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        from ..analyses.stability.hypotheses import (
            hypotheses,  # statsmodels is slow to import, and most pages need none.
        )

        return list(hypotheses(self.stability)) if self.has("stability") else []

    @cached_property
    def uncontrolled(self) -> list[Resemblance]:
        counted = (each for each in self.variants.values() if self.review.status[each.id] == "accepted")
        return resemblances(self.design, counted, POOLS["controlled"])

    @cached_property
    def ranking(self) -> Ranking | None:
        votes, spec = self.review.scored.votes, self.run.spec
        if votes and spec.judges_pairs:
            votes = votes.of_variants(self.counted)
        return Ranking(votes, spec.ranking, spec.seed) if votes else None

    @cached_property
    def warnings(self) -> list[str]:
        found = caveats(self.review, self.design, self.responses, self.across) if self.questions else self.run.warnings
        return list(dict.fromkeys([*found, *(self.ranking.warnings if self.ranking else ())]))

    def is_significant(self, estimate: Estimate) -> bool:
        """Beyond noise: unlike `repeat` after Holm's adjustment, or unlike zero in a run without that control."""
        p = estimate.p_vs_repeat_holm if REPEAT in self.design.types else estimate.p_holm
        return p is not None and p < ALPHA

    @cached_property
    def hidden(self) -> list[tuple[Estimate, Estimate]]:
        """Each marked change in accuracy that its pooled figure hides, with that figure; the largest loss first.

        A type is pooled with the other types, and a subset with the other subsets.
        """
        found = []
        for model, type_, subset in product(
            self.design.models, self.design.perturbing, [None, *self.design.subset_names]
        ):
            pool = "controlled" if type_ in self.design.pools.get("controlled", []) else None
            cell = self.find("accuracy_change", None, model, type_, subset=subset)
            pooled = self.find("accuracy_change", None, model, type_ if subset else pool)
            if cell and pooled and self.is_significant(cell) and hides(pooled, cell, self.is_significant(pooled)):
                found.append((cell, pooled))
        return sorted(found, key=lambda pair: pair[0].value or 0)

    @cached_property
    def checks(self) -> list[Check]:
        thresholds = self.run.spec.thresholds.given
        limited = [key for key in self.measures if key[0] in map(LIMITED.get, thresholds)]
        return checks(
            (each for key in limited for each in self._table(key, None).values()), thresholds, self.design.perturbing
        )

    @property
    def verdict(self) -> Verdict | None:
        if not self.run.spec.thresholds.given:
            return None
        unfinished = self.run.status != "done" or self.review.awaiting_replies
        return "inconclusive" if (found := verdict(self.checks)) == "pass" and unfinished else found

    @cached_property
    def search(self) -> Search | None:
        tries = self.review.scored.tries
        return None if tries is None else Search(self.design, self.run.spec, tries, self.review.status)

    def find(
        self,
        metric: str,
        scorer: str | None,
        model: str,
        type_: str | None,
        template: str | None = None,
        subset: str | None = None,
        dataset: str | None = None,
    ) -> Estimate | None:
        """One estimate. The scorer is ignored for a metric that has none."""
        part = Part(template, subset, dataset)
        key = next((each for each in ((metric, scorer), (metric, None)) if each in self.measures), None)
        return self._table(key, _kind(part)).get((model, type_, *part)) if key else None

    def to_json(self) -> dict[str, Any]:
        return {
            "run": self.run.id,
            "name": self.run.spec.name,
            "status": self.run.status,
            "verdict": self.verdict,
            "checks": [asdict(each) for each in self.checks],
            "warnings": self.warnings,
            "estimates": [asdict(each) for each in self.estimates],
            "by_dataset": [asdict(each) for each in self.by_dataset],
            "hidden_sensitivities": [{"cell": asdict(cell), "pooled": asdict(pooled)} for cell, pooled in self.hidden],
            "uncontrolled": [asdict(each) for each in self.uncontrolled],
            "hypotheses": [asdict(each) for each in self.hypotheses],
            "ranking": self.ranking and self.ranking.to_json(),
            "cache": [
                {"model": name, "reused": count, "replies": total}
                for name, (count, total) in self.review.scored.reused.items()
            ],
            "search": self.search and self.search.to_json(),
            "review": self.review.to_json(),
            "provenance": self.run.provenance,
        }

    def _counted(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["variant"].isin(self.counted)]

    def _table(self, key: tuple[str, str | None], kind: str | None) -> dict[tuple[str | None, ...], Estimate]:
        """A measure overall, or by one kind of part. A page asks only for those that it shows."""
        if (key, kind) not in self._tables:
            parts = (*self.design.parts(), *(Part(dataset=name) for name in self.design.dataset_names))
            found = estimate(self.design, self.measures[key], (part for part in parts if _kind(part) == kind))
            self._tables[key, kind] = {(e.model, e.type, e.template, e.subset, e.dataset): e for e in found}
        return self._tables[key, kind]


def _kind(part: Part) -> str | None:
    return next((name for name, value in part._asdict().items() if value is not None), None)


def load_results(workspace: Workspace, run: Run, before_review: bool = False) -> Results:
    log = [] if before_review else decisions.load_log(workspace, run.id)
    return Results(Review(load_scored(workspace, run), log))
