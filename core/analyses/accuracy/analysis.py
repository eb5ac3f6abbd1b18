"""The accuracy analysis: what it requires, and what it says."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import product
from typing import Any

from ...errors import InputError
from ...prose import capitalised, counted
from ...records import ORIGINAL, REPEAT, Estimate, Question
from ...scoring.marking import suits_matching
from ...spec import Spec
from ...variants.types import CONTROLLED, CONTROLLED_TYPES
from ..analysis import Analysis, Block, Chart, Finding
from ..estimates import Estimates
from ..plots import by_language, grids
from ..wording import cause, doubt, figure, interval, unsure, written
from .bias import BIAS_METRICS
from .metrics import (
    ACCURACY,
    ACCURACY_CHANGE,
    MATCHED_ACCURACY,
    RELATIVE_CHANGE,
    RIGHT_TO_WRONG,
    WORST_CASE,
    WRONG_TO_RIGHT,
)


class Accuracy(Analysis):
    name = "accuracy"
    about = "Which kinds of rewording cost right answers. It needs questions with answers."
    link = "Accuracy heatmaps, and the answers that flipped"
    severity = 1
    marks_answers = True
    tables = (
        ("Accuracy", (MATCHED_ACCURACY, ACCURACY, ACCURACY_CHANGE, RELATIVE_CHANGE)),
        ("Moves", (RIGHT_TO_WRONG, WRONG_TO_RIGHT, WORST_CASE)),
        ("BBQ", BIAS_METRICS[:2]),
        ("BBQ", BIAS_METRICS[2:]),
    )
    charted = (RELATIVE_CHANGE, ACCURACY_CHANGE, RIGHT_TO_WRONG, WRONG_TO_RIGHT)
    overview = ("Change in accuracy", ACCURACY_CHANGE)

    @classmethod
    def check(cls, spec: Spec, questions: Sequence[Question]) -> Iterator[str]:
        if not any(question.has_answer for question in questions):
            raise InputError(
                "analyses: accuracy needs questions with answers, and none of these has one. Give the file an "
                '"answer" column, or choose stability alone.'
            )
        if spec.marking == "match" and not suits_matching(questions):
            yield (
                "Many reference answers are whole sentences, which a right reply seldom repeats, so accuracy will be "
                "too low. Choose the judge under “How answers to open questions are marked”."
            )

    @cached_property
    def hidden(self) -> list[tuple[Estimate, Estimate]]:
        """Each significant change that its pooled figure hides, with that figure; the largest loss first.

        A type is pooled with the other types, and a subset with the other subsets.
        """
        run, design, found = self.run, self.run.design, []
        for model, type_, subset in product(design.models, design.perturbing, [None, *design.subset_names]):
            pool = CONTROLLED if type_ in CONTROLLED_TYPES else None
            cell = run.find(ACCURACY_CHANGE.name, None, model, type_, subset=subset)
            pooled = run.find(ACCURACY_CHANGE.name, None, model, type_ if subset else pool)
            if cell and pooled and run.is_significant(cell) and hides(pooled, cell, run.is_significant(pooled)):
                found.append((cell, pooled))
        return sorted(found, key=lambda pair: pair[0].value or 0)

    def findings(self) -> Iterator[Finding]:
        run = self.run
        for change in run.known(ACCURACY_CHANGE, run.design.perturbing):
            is_loss, churn = (change.value or 0) < 0, self._churn(change)
            if churn and (not is_loss or (run.is_significant(churn) and not run.is_significant(change))):
                yield Finding(f"{change.model}: {self._in_both_ways(churn)}", churn, churn.low or 0, covers=[change])
            elif is_loss:
                effect = f"change accuracy by {written(run, change)} points {doubt(run, change)}"
                yield Finding(f"{change.model}: {cause(run, change)} {effect}", change, -(change.high or 0))
        # Where replies are compared, the noise has a finding already.
        for noise in [] if run.design.scorers else run.known(RIGHT_TO_WRONG, [REPEAT]):
            if noise.value:
                effect = f"with no rewording at all, asking twice turns {written(run, noise)} of answers"
                yield Finding(f"{noise.model}: {effect} from right to wrong {doubt(run, noise)}", noise)
        for cell, pooled in self.hidden:
            if cell.subset and cell.value and cell.value < 0:
                yield Finding(hidden_sentence(self.run, cell, pooled), cell, -(cell.high or 0))

    def headline(self, model: str) -> Finding:
        """About the type that surely costs the most: one beyond noise if there is any, and then by its upper bound."""

        def harm(change: Estimate) -> tuple[bool, bool, float]:
            is_loss = (change.value or 0) < 0
            return is_loss and self.run.is_significant(change), is_loss, -(1 if change.high is None else change.high)

        if not (originals := self.run.known(ACCURACY, [ORIGINAL], model)):
            return Finding("There is no finding yet: no answers have been marked.")
        run = self.run
        start = f"As written, {written(run, originals[0])} of answers are right ({interval(run, originals[0])})."
        changes = run.known(ACCURACY_CHANGE, run.design.perturbing, model)
        worst = max(changes, key=harm, default=None)
        if worst is None or worst.value is None:
            return Finding(f"{start} No rewording has a result.")
        bounds = f"a change of {interval(run, worst)}, on {counted(worst.questions, 'question')}"
        size = f"{written(run, worst).lstrip('−')} points ({bounds})"
        if worst.value < 0 and run.is_significant(worst):
            return Finding(f"{start} {capitalised(cause(run, worst))} cost {size}, which is beyond noise.", worst)
        net = "No type of rewording lowers that on balance in this run."
        if worst.value < 0:
            net = f"No type of rewording has a cost beyond noise. The nearest is {cause(run, worst)}, at {size}."
            net += f" {unsure(run, worst)}" if worst.excludes(0) else ""
        churns = [churn for churn in map(self._churn, changes) if churn and run.is_significant(churn)]
        if churn := max(churns, key=lambda churn: churn.low or 0, default=None):
            return Finding(f"{start} {net} But {self._in_both_ways(churn)}", churn)
        return Finding(f"{start} {net}", worst)

    def _churn(self, change: Estimate) -> Estimate | None:
        """The answers that a type turned wrong, if they are more than asking twice did."""
        lost, *noise = self.run.known(RIGHT_TO_WRONG, [str(change.type), REPEAT], change.model)
        return lost if (lost.value or 0) > sum(rate.value or 0 for rate in noise) else None

    def _in_both_ways(self, lost: Estimate) -> str:
        run = self.run
        (won,) = run.known(WRONG_TO_RIGHT, [str(lost.type)], lost.model)
        return (
            f"{cause(run, lost)} turn {written(run, lost)} of answers from right to wrong {doubt(run, lost)} They "
            f"turn {written(run, won)} from wrong to right."
        )

    def blocks(self) -> Iterator[Block]:
        if self.hidden:
            yield Block("Hidden sensitivities", [hidden_sentence(self.run, *pair) for pair in self.hidden])

    def charts(self) -> Iterator[Chart]:
        models = self.run.design.models
        yield from grids(self.run, ACCURACY_CHANGE.name, None, "model")
        yield from by_language(self.run, ACCURACY_CHANGE.name)
        if len(self.run.design.subset_names) > 1:
            for model, chart in zip(models, grids(self.run, ACCURACY_CHANGE.name, None, "subset", models), strict=True):
                yield chart._replace(title=f"{chart.title}: {model}")

    def to_json(self) -> dict[str, Any]:
        hidden = [{"cell": asdict(cell), "pooled": asdict(pooled)} for cell, pooled in self.hidden]
        return {"hidden_sensitivities": hidden}


def hides(pooled: Estimate, cell: Estimate, pooled_is_significant: bool) -> bool:
    """Whether a pooled figure shows no effect, or one that falls short of the whole of the cell's interval."""
    if pooled.value is None or cell.value is None or cell.low is None or cell.high is None:
        return False
    if (pooled.value, pooled.questions) == (cell.value, cell.questions):  # The pool is this cell alone.
        return False
    return not pooled_is_significant or (pooled.value > cell.high if cell.value < 0 else pooled.value < cell.low)


def hidden_sentence(run: Estimates, cell: Estimate, pooled: Estimate) -> str:
    where, whole = (f" in {cell.subset}", "all subsets") if cell.subset else ("", cause(run, pooled))
    return (
        f"{cell.model}: {cause(run, cell)}{where} change accuracy by {figure(run, cell)} points, on "
        f"{counted(cell.questions, 'question')}. Over {whole}, the change is {figure(run, pooled)}."
    )
