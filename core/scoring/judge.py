"""Putting a yes-or-no question to a judge, and reading its answer as a number from 0 to 1."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..assets import load_asset
from ..errors import shorten
from ..models.interface import LikelihoodModel, Model, Reply, Request
from ..spec import HelperSampling
from .reading.number import read_number

JUDGE_THRESHOLD = 0.5
JUDGE_SAMPLING = HelperSampling(max_new_tokens=512)
_LEAST_YES_OR_NO = 0.05


@dataclass(frozen=True)
class Score:
    """`reply` is the reason for the value, such as what a judge wrote. `error` says why there is no value, or why the
    value is only assumed."""

    value: float | None
    reply: str | None = None
    error: str | None = None


Scores = Iterator[dict[int, Score]]


def ask_judge(judge: Model, task: str, cases: Sequence[Mapping[str, str]]) -> Scores:
    """A local judge gives the probability of yes against no, and one at an endpoint states a number.

    `task` names the prompts in `assets/judge.toml`, and each case fills in their placeholders.
    """
    kind = "local" if isinstance(judge, LikelihoodModel) else "endpoint"
    requests = [Request.of(load_asset("judge.toml")[task][kind].format(**case)) for case in cases]
    if isinstance(judge, LikelihoodModel):
        batches, read = judge.first_word(requests, ("yes", "no")), _odds
    else:
        batches, read = judge.generate(requests, JUDGE_SAMPLING), _stated
    for batch in batches:
        yield {at: Score(None, error=reply.error) if reply.error else read(reply) for at, reply in batch.items()}


def _odds(reply: Reply) -> Score:
    yes, no = reply.probabilities
    if not yes + no >= _LEAST_YES_OR_NO:  # Written so as to catch NaN too.
        return Score(None, error="The judge's reply would not start with yes or no.")
    return Score(yes / (yes + no))


def _stated(reply: Reply) -> Score:
    value = read_number(reply.text)
    fault = f'The judge gave no number from 0 to 1, but "{shorten(reply.text, 60)}".'
    return Score(value, reply.text, fault if value is None else None)
