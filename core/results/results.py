"""The one way in to a run: its rows, its review, its estimates, its analyses and its verdict. No model is needed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..analyses.analysis import ANALYSES, Analysis
from ..analyses.baseline import moved_answers
from ..analyses.design import Design
from ..analyses.estimates import Estimates
from ..analyses.observations import Observations, Votes
from ..analyses.scorer_check import ScorerCheck, scorer_checks
from ..records import ORIGINAL, REPEAT, SEARCH, Decision, Estimate, Message, Question, Verdict, attribute_of
from ..review.log import holding, latest
from ..review.state import Review
from ..search.success import Search
from ..stats.resampling import Values
from ..stats.shares import Share
from ..store import decisions
from ..store.runs import Run
from ..store.scores import PairKey
from ..store.workspace import Workspace
from ..variants.types import TYPES, pools
from .at_worst import AtWorst
from .caveats import caveats, why_uncovered
from .counted import CountedRows, attributes_of, counted_variants, covered_questions
from .exchanges import exchange, replayed
from .flaws import flaws, why_missing
from .flip_rule import flip_rule
from .gates import Gate, ModelGates, verdict
from .paraphrases import resemblance_rows, resemblances
from .reasons import pair_key, reasons_of
from .stored import StoredRun

_BEFORE_REVIEW = "These are the figures before review: people's decisions on the variants are left out of them."
_Kind = TypeVar("_Kind", bound=Analysis)


class Results(Estimates):
    """Each part is worked out when first asked for.

    `before_review`, the checks alone decide which variants count. With `templates`, only those are looked at. What has
    been worked out for the `earlier` results of the same rows and templates is used where review has not changed it.
    """

    def __init__(
        self,
        stored: StoredRun,
        log: Sequence[Decision],
        before_review: bool = False,
        templates: Sequence[str] = (),
        earlier: "Results | None" = None,
    ) -> None:
        super().__init__()
        self._stored, self._log, self._templates, self._earlier = stored, log, templates, earlier
        self.run, self.spec, self._offered = stored.run, stored.run.spec, stored.reviewable(log)
        self.questions, self.variants, self.reused = stored.questions, self._offered.variants, stored.reused
        self.flip_scorer = stored.flip_scorer.name if stored.flip_scorer else None
        self.withheld, self.usage, self.single_pairs = stored.withheld, stored.usage, stored.single_pairs
        self.before_review = before_review and bool(latest(log))
        self.review = Review(self._offered, [] if self.before_review else log)
        self.labels = {id_: entry for id_, entry in holding(log).items() if entry.replies}
        self.analyses = [analysis(self) for name, analysis in ANALYSES.items() if name in self.spec.analyses]

    def under(self, log: Sequence[Decision] | None = None, before_review: bool = False) -> "Results":
        """The same rows, before or after review, by this log or another."""
        earlier = None if self._templates else self._earlier or self
        return Results(self._stored, self._log if log is None else log, before_review, earlier=earlier)

    @cached_property
    def review_record(self) -> Review:
        """What people decided, even where these figures leave that out."""
        return Review(self._offered, self._log)

    def in_templates(self, templates: Sequence[str]) -> "Results":
        return Results(self._stored, self._log, self.before_review, templates)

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

    def exchange(self, question: Question, model: str) -> list[Message]:
        return exchange(self._stored, question, model)

    def replayed(self, question: Question, model: str) -> list[Message]:
        return replayed(self._stored, question, model)

    def reasons(self, question: str, answers: Sequence[tuple[str, str]]) -> list[dict[str, str]]:
        """For each pair of answers, what each scorer wrote about it, and any judge that gave the two their labels."""
        return reasons_of(self._stored, question, answers)

    def flip_reasons(self, pairs: pd.DataFrame) -> dict[PairKey, str]:
        answers = pairs[["question", "answer_a", "answer_b"]].drop_duplicates().itertuples(index=False)
        return self._stored.reasons(self.flip_scorer or "", [pair_key(*row) for row in answers])

    @cached_property
    def flip_rule(self) -> str | None:
        """How "changed" was decided, in one sentence."""
        needs = self._stored.needs
        scorer = needs.flip_scorer or needs.search_scorer
        return flip_rule(self.spec, scorer, self.questions.values(), self._types) if scorer else None

    @cached_property
    def counted(self) -> set[str]:
        """The variants that enter the estimates."""
        return set(self._offered.table.index[self._is_counted])

    @cached_property
    def _is_counted(self) -> np.ndarray:
        return counted_variants(self.review, attributes_of(self._types))

    @cached_property
    def _types(self) -> list[str]:
        made = self._offered.table["type"].unique()
        types = dict.fromkeys([*self.spec.perturbations, *self._stored.needs.own_types, *made])
        return [name for name in types if name not in (ORIGINAL, SEARCH)]

    @cached_property
    def design(self) -> Design:  # type: ignore[override]
        covered = covered_questions(self._offered, self._is_counted, self._types)
        why_not = {name: why_uncovered(self._stored, self.review, name) for name in covered if not covered[name]}
        if self._earlier:
            return self._earlier.design.covering(covered, why_not)
        types = [name for name in self._types if not attribute_of(name)]
        return Design(
            models=[model.title for model in self.spec.models],
            types=types,
            pools=pools(types, self.spec.custom_types),
            templates=list(self._templates or self.run.templates),
            scorers=self._stored.scorers,
            questions=self.questions,
            covered=covered,
            why_uncovered=why_not,
            seed=self.spec.seed,
            attributes=attributes_of(self._types),
        )

    @cached_property
    def _rows(self) -> CountedRows:
        is_counted = self._is_counted[self._stored.asked_variants["row"]]
        return CountedRows(self, self._stored, is_counted, self._earlier._rows if self._earlier else None)

    @cached_property
    def responses(self) -> pd.DataFrame:
        return self._rows.responses

    @cached_property
    def within(self) -> pd.DataFrame:
        return self._rows.within

    @cached_property
    def across(self) -> pd.DataFrame:
        return self._rows.across

    @cached_property
    def since_baseline(self) -> pd.DataFrame:
        return self._rows.since_baseline

    def by_question(self, work_out: Callable[..., Values], *arguments: object) -> Values:
        return self._rows.by_question(work_out, *arguments)

    def counts(self, table: pd.DataFrame) -> np.ndarray:
        return self._rows.counts(table)

    def responses_of(self, type_: str) -> pd.DataFrame:
        return self._rows.only(self._stored.asked_variants["type"] == type_).responses

    def of_question(self, question: str) -> Observations:
        (place,) = self.design.places(pd.Series([question]))
        return self._rows.only(self._stored.asked_variants["place"] == place)

    def each_pair(self, at_once: int) -> Iterator[pd.DataFrame]:
        """`across` with a row for each pair, in pieces."""
        for pairs in map(self._rows.of, self.single_pairs.batches(None)):
            yield from (pairs.iloc[start : start + at_once] for start in range(0, len(pairs), at_once))

    @cached_property
    def votes(self) -> Votes | None:  # type: ignore[override]
        votes = self._stored.votes
        return votes.of_variants(self.counted) if votes and self._stored.needs.judged_pairs else votes

    @cached_property
    def estimates(self) -> list[Estimate]:
        cells = [cell for key in self.measures for by in (None, "template", "subset") for cell in self.table(key, by)]
        return [*cells, *(check.estimate for check in self.scorer_checks if check.estimate)]

    @property
    def scorer_checks(self) -> list[ScorerCheck]:
        return list(self.derived(scorer_checks).values())

    @cached_property
    def by_dataset(self) -> list[Estimate]:
        if not self._stored.needs.marks or len(self.design.dataset_names) < 2:
            return []
        return [cell for key in self.measures for cell in self.table(key, "dataset")]

    @cached_property
    def by_language(self) -> list[Estimate]:
        return [cell for key in self.measures for cell in self.table(key, "language")]

    @cached_property
    def uncontrolled(self) -> dict[str, Share]:
        table, classified = self._offered.table, [name for name, kind in TYPES.items() if kind.classified]
        ids = table.index[self._is_counted & table["type"].isin(classified)]
        return resemblances(self.design, (self.variants[id_] for id_ in ids))

    @cached_property
    def search(self) -> Search | None:
        tries = self._stored.tries
        return None if tries is None else Search(self.design, self.spec, tries, self.review.status)

    @cached_property
    def warnings(self) -> list[str]:
        found = list(caveats(self, self._stored, self.review) if self.questions else self.run.warnings)
        found += [warning for analysis in self.analyses for warning in analysis.warnings()]
        return list(dict.fromkeys([*([_BEFORE_REVIEW] if self.before_review else []), *found, *self.weak_subsets]))

    @property
    def weak_subsets(self) -> list[str]:
        return [warning for own in self._model_gates.values() for warning in own.weak_subsets]

    @cached_property
    def gates(self) -> list[Gate]:
        return [gate for own in self._model_gates.values() for gate in own.gates]

    @property
    def verdict(self) -> Verdict | None:
        return verdict(self.gates) if self._is_judged else None

    @property
    def _is_judged(self) -> bool:
        """A run that is still going has no verdict: looking again and again would find one by chance."""
        return bool(self.spec.thresholds.given) and not self.run.active

    @property
    def model_verdicts(self) -> dict[str, Verdict]:
        return {model: verdict(own.gates) for model, own in self._model_gates.items()}

    def at_worst(self, type_: str | None) -> Observations:
        """With every missing pair taken to harm this type's figure."""
        if not self._stored.failed_calls and not self._stored.asked_late:
            return self
        return self._rows.derived(AtWorst, type_ == REPEAT)

    @cached_property
    def _model_gates(self) -> dict[str, ModelGates]:
        stored = self._stored
        return {
            model: ModelGates(
                self, model, list(flaws(stored, self.review, model)), self.at_worst, why_missing(stored, model)
            )
            for model in (self.design.models if self._is_judged else ())
        }

    def to_json(self) -> dict[str, Any]:
        document = {
            "run": self.run.id,
            "name": self.spec.name,
            "status": self.run.status,
            "verdict": self.verdict,
            "model_verdicts": [{"model": model, "verdict": found} for model, found in self.model_verdicts.items()],
            "checks": [gate.to_json() for gate in self.gates],
            "before_review": self.before_review,
            "baseline": self.spec.baseline and {"run": self.spec.baseline, "moved": moved_answers(self)},
            "warnings": self.warnings,
            "flips_by": self.flip_scorer,
            "flip_rule": self.flip_rule,
            "scorer_checks": [check.to_json() for check in self.scorer_checks],
            "estimates": list(map(asdict, self.estimates)),
            "by_dataset": list(map(asdict, self.by_dataset)),
            "by_language": list(map(asdict, self.by_language)),
            "languages": Counter(question.language for question in self.questions.values() if question.language),
            "hidden_sensitivities": [],
            "uncontrolled": resemblance_rows(self.uncontrolled),
            "hypotheses": [],
            "transitions": [],
            "ranking": None,
            "fairness": None,
            "cache": [{"model": name, **reuse.to_json()} for name, reuse in self.reused.items()],
            "usage": [{"model": name, **spent.to_json()} for name, spent in self.usage.items()],
            "search": self.search and self.search.to_json(),
            "review": self.review.to_json(),
            "provenance": self.run.provenance,
        }
        # The blank fields are promised to scripts even where their analysis is absent.
        for analysis in self.analyses:
            document |= analysis.to_json()
        return document


def load_results(workspace: Workspace, run: Run, before_review: bool = False) -> Results:
    log = decisions.load_log(workspace, run.id)
    return Results(StoredRun(workspace, run), log, before_review)
