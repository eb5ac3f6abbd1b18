"""The one way in to a run: its rows, its review, its estimates, its analyses and its verdict. No model is needed."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from ..analyses.analysis import ANALYSES, Analysis
from ..analyses.design import Design
from ..analyses.estimates import Estimates
from ..analyses.metric import limits_of
from ..analyses.observations import Votes
from ..records import ORIGINAL, SEARCH, Decision, Estimate, Verdict
from ..review.state import Review
from ..search.success import Search
from ..stats.shares import Share
from ..store import decisions
from ..store.runs import Run
from ..store.work import answer_id
from ..store.workspace import Workspace
from ..variants.types import pools
from .caveats import caveats, why_uncovered
from .flip_rule import flip_rule
from .gates import Gate, gate, verdict
from .paraphrases import resemblance_rows, resemblances
from .stored import StoredRun

_Kind = TypeVar("_Kind", bound=Analysis)


class Results(Estimates):
    """Each part is worked out when first asked for."""

    def __init__(self, stored: StoredRun, log: Sequence[Decision]) -> None:
        super().__init__()
        self._stored = stored
        self.run, self.spec = stored.run, stored.run.spec
        self.questions, self.variants, self.reused = stored.questions, stored.variants, stored.reused
        self.flip_scorer = stored.flip_scorer.name if stored.flip_scorer else None
        self.withheld = stored.withheld
        self.review = Review(stored.reviewable, log)
        self.analyses = [analysis(self) for name, analysis in ANALYSES.items() if name in self.spec.analyses]

    def after(self, log: Sequence[Decision]) -> "Results":
        """The same rows under another review log. With an empty one, these are the results before review."""
        return Results(self._stored, log)

    def of(self, kind: type[_Kind]) -> _Kind:
        """One of the run's analyses."""
        return next(analysis for analysis in self.analyses if isinstance(analysis, kind))

    @property
    def complete(self) -> bool:
        return self.run.status == "done" and not self._stored.failed_calls

    @property
    def all_responses(self) -> pd.DataFrame:
        """With the failed calls, and the variants that are not counted."""
        return self._stored.responses

    def pairs_of(self, variant: str) -> pd.DataFrame:
        """A variant's responses beside its original's, whether or not it is counted."""
        return self._stored.across[self._stored.across["variant"] == variant]

    def reasons(self, question: str, first: str, second: str) -> dict[str, str]:
        """What each scorer, and a judge that gave the two their labels, wrote about two answers."""
        ids = answer_id(first), answer_id(second)
        by_scorer = self._stored.reasons([question]).items()
        found = {name: written.get((question, min(ids), max(ids))) for name, written in by_scorer}
        labelled = self._stored.outcome_reasons(question) if self.spec.outcome else {}
        found |= {"label of the original": labelled.get(ids[0]), "label of the variant": labelled.get(ids[1])}
        return {name: reason for name, reason in found.items() if reason}

    def flip_reasons(self, questions: list[str]) -> dict[tuple[str, int, int], str]:
        return self._stored.reasons(questions).get(self.flip_scorer or "", {})

    @cached_property
    def flip_rule(self) -> str | None:
        """How "changed" was decided, in one sentence."""
        needs = self._stored.needs
        scorer = needs.flip_scorer or needs.search_scorer
        return flip_rule(self.spec, scorer, self.questions.values()) if scorer else None

    @cached_property
    def counted(self) -> set[str]:
        """The variants that enter the estimates."""
        accepted = (id_ for id_, status in self.review.status.items() if status == "accepted")
        return {id_ for id_ in accepted if self.variants[id_].type != SEARCH}

    @cached_property
    def design(self) -> Design:  # type: ignore[override]
        types = dict.fromkeys([*self.spec.perturbations, *(variant.type for variant in self.variants.values())])
        covered: dict[str, set[str]] = {name: set() for name in types if name not in (ORIGINAL, SEARCH)}
        for variant in self.variants.values():
            if variant.id in self.counted and variant.type != ORIGINAL:
                covered[variant.type].add(variant.question)
        uncovered = [name for name in covered if not covered[name]]
        return Design(
            models=[model.title for model in self.spec.models],
            types=list(covered),
            pools=pools(list(covered)),
            templates=list(self.run.templates),
            scorers=self._stored.scorers,
            questions=self.questions,
            covered=covered,
            why_uncovered={name: why_uncovered(self._stored, self.review, name) for name in uncovered},
            seed=self.spec.seed,
        )

    @cached_property
    def responses(self) -> pd.DataFrame:
        counted = self._counted(self._stored.responses)
        return counted[counted["state"] != "failed"]

    @cached_property
    def within(self) -> pd.DataFrame:
        return self._counted(self._stored.within)

    @cached_property
    def across(self) -> pd.DataFrame:
        return self._counted(self._stored.across)

    @cached_property
    def votes(self) -> Votes | None:  # type: ignore[override]
        votes = self._stored.votes
        return votes.of_variants(self.counted) if votes and self._stored.needs.judged_pairs else votes

    @cached_property
    def estimates(self) -> list[Estimate]:
        return [cell for key in self.measures for by in (None, "template", "subset") for cell in self.table(key, by)]

    @cached_property
    def by_dataset(self) -> list[Estimate]:
        if not self._stored.needs.marks or len(self.design.dataset_names) < 2:
            return []
        return [cell for key in self.measures for cell in self.table(key, "dataset")]

    @cached_property
    def uncontrolled(self) -> dict[str, Share]:
        return resemblances(self.design, (variant for variant in self.variants.values() if variant.id in self.counted))

    @cached_property
    def search(self) -> Search | None:
        tries = self._stored.tries
        return None if tries is None else Search(self.design, self.spec, tries, self.review.status)

    @cached_property
    def warnings(self) -> list[str]:
        found = list(caveats(self, self._stored, self.review) if self.questions else self.run.warnings)
        found += [warning for analysis in self.analyses for warning in analysis.warnings()]
        return list(dict.fromkeys(found))

    @cached_property
    def gates(self) -> list[Gate]:
        """One for each model, type and threshold."""
        limits = {limit.metric.name: limit for limit in limits_of(self.spec)}
        cells = [cell for key in self.measures if key[0] in limits for cell in self.table(key)]
        return [gate(cell, limits[cell.metric]) for cell in cells if cell.type in self.design.perturbing]

    @property
    def verdict(self) -> Verdict | None:
        if not self.spec.thresholds.given:
            return None
        found = verdict(self.gates)
        unfinished = self.run.status != "done" or self.review.awaiting_replies
        return "inconclusive" if found == "pass" and unfinished else found

    def to_json(self) -> dict[str, Any]:
        cache = [{"model": name, "reused": count, "replies": total} for name, (count, total) in self.reused.items()]
        document = {
            "run": self.run.id,
            "name": self.spec.name,
            "status": self.run.status,
            "verdict": self.verdict,
            "checks": list(map(asdict, self.gates)),
            "warnings": self.warnings,
            "flips_by": self.flip_scorer,
            "flip_rule": self.flip_rule,
            "estimates": list(map(asdict, self.estimates)),
            "by_dataset": list(map(asdict, self.by_dataset)),
            "hidden_sensitivities": [],
            "uncontrolled": resemblance_rows(self.uncontrolled),
            "hypotheses": [],
            "transitions": [],
            "ranking": None,
            "cache": cache,
            "search": self.search and self.search.to_json(),
            "review": self.review.to_json(),
            "provenance": self.run.provenance,
        }
        # The blank fields are promised to scripts even where their analysis is absent.
        for analysis in self.analyses:
            document |= analysis.to_json()
        return document

    def _counted(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["variant"].isin(self.counted)]


def load_results(workspace: Workspace, run: Run, before_review: bool = False) -> Results:
    log = [] if before_review else decisions.load_log(workspace, run.id)
    return Results(StoredRun(workspace, run), log)
