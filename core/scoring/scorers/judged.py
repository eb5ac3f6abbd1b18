"""Similarity as a judge sees it."""

from collections.abc import Sequence

from ...models.hardware import model_for
from ...spec import Spec
from ..judge import JUDGE_THRESHOLD, Scores, ask_judge
from .scorer import Pair, Scorer, ScoringModels


class JudgeScorer(Scorer):
    name = "judge"
    about = "A language model's answer, from 0 to 1, to whether the two replies say the same."
    roles = ("judge",)

    def compare(self, pairs: Sequence[Pair], models: ScoringModels) -> Scores:
        """The two texts go in sorted order, so that a pair has one score."""
        cases = [
            {"question": pair.question, "first": min(pair.first, pair.second), "second": max(pair.first, pair.second)}
            for pair in pairs
        ]
        return ask_judge(models.judge(), "similarity", cases)

    def tells_apart(self, first: str, second: str, similarity: float) -> bool:
        return similarity < JUDGE_THRESHOLD

    def rule(self, spec: Spec) -> str:
        return f"the judge, {model_for('judge', spec).title}, finds that the two replies do not say the same"
