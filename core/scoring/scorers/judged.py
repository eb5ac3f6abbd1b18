"""Similarity as a judge sees it."""

from collections.abc import Sequence

from ..judge import JUDGE_THRESHOLD, Scores, ask_judge
from .scorer import Pair, Scorer, ScoringModels


class JudgeScorer(Scorer):
    name = "judge"
    about = "A language model's answer, from 0 to 1, to whether the two replies say the same."
    roles = ("judge",)
    precedence = 1

    def compare(self, pairs: Sequence[Pair], models: ScoringModels) -> Scores:
        """The two texts go in sorted order, so that a pair has one score."""
        cases = [{"question": question, "first": min(texts), "second": max(texts)} for question, *texts in pairs]
        return ask_judge(models.judge(), "similarity", cases)

    def tells_apart(self, first: str, second: str, similarity: float) -> bool:
        return similarity < JUDGE_THRESHOLD
