"""A run's stored rows, with every pair of replies scored. None of it depends on review, so it can be kept."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..analyses.ranking.votes import Votes, load_votes
from ..records import EDITED, ORIGINAL, REPEAT, Question, Variant, VariantStatus
from ..review import log as review
from ..scoring import pairs
from ..scoring.correctness import with_choices, with_marks
from ..scoring.flips import flipped, normalise
from ..store import cache, work
from ..store.runs import Run
from ..store.work import MARKS
from ..store.workspace import Workspace

_NAMES = ["model", "question", "type", "variant"]
_RESPONSES_AT_ONCE = 100_000


@dataclass(frozen=True)
class Scored:
    """`scores` holds each scorer's table, and the judge's marks if it gives any. `finished` gives, for each of those,
    the questions that are wholly scored. `notes` counts, for each type, why questions have no accepted variant."""

    run: Run
    questions: dict[str, Question]
    variants: dict[str, Variant]
    stored: pd.DataFrame
    scores: dict[str, pd.DataFrame]
    finished: dict[str, set[str]]
    notes: dict[str, Counter[str]]
    failed_calls: int
    votes: Votes | None
    reused: dict[str, tuple[int, int]]
    tries: pd.DataFrame | None

    @property
    def flip_scorer(self) -> str:
        return "judge" if "judge" in self.scores else "embedding"

    @cached_property
    def withheld(self) -> dict[str, str]:
        """Equal answers never fail to be scored, so a scorer that mostly fails would make any model look stable."""
        failing = [name for name, table in self.scores.items() if table["value"].isna().mean() > 0.5]
        return {
            name: f"The {scorer_name(name)} failed on most {cases_name(name)}, so its figures are withheld."
            for name in failing
        }

    @cached_property
    def responses(self) -> pd.DataFrame:
        """Names and answers are categories, since each recurs in many pairs."""
        table = with_choices(self.stored, self.questions, self.variants)
        if "accuracy" in self.run.spec.analyses:
            table = with_marks(table, self.questions, self.scores.get(MARKS), self._usable(MARKS))
        return table.astype(dict.fromkeys([*_NAMES, "template", "state", "answer"], "category"))

    @cached_property
    def within(self) -> pd.DataFrame:
        columns = [*_NAMES, "template_a", "template_b", *self.run.spec.stability_scorers]
        return pd.concat([table[columns] for table in self._pairs(pairs.within_pairs)], ignore_index=True)

    @cached_property
    def across(self) -> pd.DataFrame:
        return pd.concat(list(map(self._with_flips, self._pairs(pairs.across_pairs))), ignore_index=True)

    @cached_property
    def queue_order(self) -> list[Variant]:
        return review.shuffled(
            (each for each in self.variants.values() if each.type not in (ORIGINAL, REPEAT)), self.run.spec.seed
        )

    @cached_property
    def unreviewed(self) -> dict[str, VariantStatus]:
        return review.statuses(self.variants.values(), [])

    @cached_property
    def types(self) -> list[str]:
        return sorted({each.type for each in self.queue_order})

    @cached_property
    def edits(self) -> set[str]:
        return {id_ for id_, each in self.variants.items() if each.generator == EDITED}

    @cached_property
    def unanswered(self) -> list[Variant]:
        """Those that can be reviewed, and have been put to no model."""
        answered = set(self.stored["variant"].unique())
        return [each for each in self.queue_order if each.id not in answered]

    @cached_property
    def sample(self) -> list[Variant]:
        return review.audit_sample(self.queue_order)

    def _usable(self, name: str) -> set[str]:
        return set() if name in self.withheld else self.finished.get(name, set())

    def _pairs(self, pair_up: Callable[[pd.DataFrame], pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """With their similarities, for some questions at a time, since there are several for each response."""
        ids = list(self.questions)
        step = max(_RESPONSES_AT_ONCE * len(ids) // max(len(self.stored), 1), 1)
        for start in range(0, max(len(ids), 1), step):
            own = ids[start : start + step]
            table = pair_up(self.responses[self.responses["question"].isin(own)])
            for scorer in self.run.spec.stability_scorers:
                scores = self.scores[scorer]
                table[scorer] = pairs.similarity(table, scores[scores["question"].isin(own)], self._usable(scorer))
            yield table

    def _with_flips(self, table: pd.DataFrame) -> pd.DataFrame:
        """A choice flips when it is another option. In a run without a scorer, free text flips when it differs."""
        is_open = ~table["question"].isin([id_ for id_, each in self.questions.items() if each.options])
        flips, scorer = (table["first"] != table["second"]).astype(float), self.flip_scorer
        unequal = table[is_open & (flips == 1)]
        texts = list(zip(*(unequal[name].astype("str").tolist() for name in ("answer_a", "answer_b")), strict=True))
        if scorer in table:
            flips[unequal.index] = [
                float(flipped(a, b, scorer, score)) for (a, b), score in zip(texts, unequal[scorer], strict=True)
            ]
            flips = flips.mask(is_open & table[scorer].isna())
        else:
            flips[unequal.index] = [float(normalise(first) != normalise(second)) for first, second in texts]
        return table.drop(columns=["first", "second"]).assign(flipped=flips)


def scorer_name(name: str) -> str:
    return "judge" if name == MARKS else name


def cases_name(name: str) -> str:
    return "answers to mark" if name == MARKS else "pairs of replies"


def load_scored(workspace: Workspace, run: Run) -> Scored:
    # Each table is read before the one that it refers to, in case the run is still being worked on.
    scorers, marks = run.spec.stability_scorers, [MARKS] if run.spec.marked_by_judge else []
    finished = {name: work.finished(workspace, run.id, f"scores:{name}") for name in (*scorers, *marks)}
    tries = None
    if run.spec.search:
        searched = {
            (model.title, id_)
            for model in run.spec.models
            for id_ in work.finished(workspace, run.id, f"search:{model.title}")
        }
        tries = work.load_tries(workspace, run.id)
        tries = tries.loc[[pair in searched for pair in zip(tries["model"], tries["question"], strict=True)]]
    responses = work.load_responses(workspace, run.id)
    questions = {question.id: question for question in work.load_questions(workspace, run.id)}
    variants = {variant.id: variant for variant in work.load_variants(workspace, run.id)}
    return Scored(
        run,
        questions,
        variants,
        responses,
        {scorer: work.load_similarities(workspace, run.id, scorer) for scorer in scorers}
        | {name: work.load_marks(workspace, run.id) for name in marks},
        finished,
        {name: work.notes(workspace, run.id, f"variants:{name}") for name in run.spec.perturbations},
        work.failed_calls(workspace, run.id),
        load_votes(workspace, run, questions, variants) if "ranking" in run.spec.analyses else None,
        cache.reused(workspace, run.id),
        tries,
    )
