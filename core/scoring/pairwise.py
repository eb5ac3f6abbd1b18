"""Asking a judge which of two answers is better, and reading its judgement."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..assets import load_asset
from ..models.interface import LikelihoodModel, Model, Reply, Request
from ..spec import HelperSampling, RankingSpec
from .judge import Score, Scores
from .reading.verdict import read_judgement

_PROMPTS = load_asset("judge.toml")["pairwise"]
RUBRIC: str = _PROMPTS["rubric"]
JUDGE_PROMPTS = {
    "general": "For any model. It may call a tie.",
    "prometheus": "In the format that the Prometheus judges were trained on.",
}
_SAMPLING = HelperSampling(max_new_tokens=1024)


class Match(NamedTuple):
    """The questions of a conversation so far, and each side's answers to them."""

    questions: Sequence[str]
    first: Sequence[str]
    second: Sequence[str]
    seed: int


def judge_matches(judge: Model, matches: Sequence[Match], settings: RankingSpec) -> Scores:
    """A value is 1 if the first side won. One that is missing without an error comes from an unreadable reply."""
    yield {at: Score(0.5) for at, match in enumerate(matches) if match.first == match.second}
    left = [at for at, match in enumerate(matches) if match.first != match.second]

    def requests(prompt: str) -> list[Request]:
        return [Request.of(_prompt(prompt, matches[at], settings), matches[at].seed) for at in left]

    if isinstance(judge, LikelihoodModel) and settings.prompt == "general" and not settings.reasoning:
        batches, read = judge.log_likelihoods(requests("letter"), ["AB"] * len(left)), _likelier
    else:
        batches, read = judge.generate(requests(settings.prompt), _SAMPLING), _written
    for batch in batches:
        yield {left[at]: Score(None, error=reply.error) if reply.error else read(reply) for at, reply in batch.items()}


def _prompt(name: str, match: Match, settings: RankingSpec) -> str:
    def joined(texts: Sequence[str], form: str) -> str:
        first, *later = (text or "(no answer)" for text in texts)
        return first + "".join(_PROMPTS[form].format(text=text) for text in later)

    sides = {"first": joined(match.first, "later_answer"), "second": joined(match.second, "later_answer")}
    question = joined(match.questions, "follow_up")
    return str(_PROMPTS[name].format(rubric=settings.rubric or RUBRIC, question=question, **sides))


def _likelier(reply: Reply) -> Score:
    first, second = reply.likelihoods
    if not math.isfinite(first - second):
        return Score(None, "")
    odds = (1 + math.tanh(abs(first - second) / 2)) / 2
    outcome = 0.5 if first == second else float(first > second)
    return Score(outcome, f"{'A' if first > second else 'B'}, with probability {odds:.2f}")


def _written(reply: Reply) -> Score:
    return Score(read_judgement(reply.text), reply.text)
