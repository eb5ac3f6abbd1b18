"""The two scorers. Each takes pairs of unequal, non-empty answers, and yields their scores as they become ready."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..assets import load_asset
from ..errors import shorten
from ..models.answers import without_reasoning
from ..models.interface import Embedder, Model, Reply, Request, WeighsWords
from ..spec import Sampling

SCORERS = {
    "embedding": "The cosine between the two replies' sentence embeddings. Quick, but blind to small words like “not”.",
    "judge": "A language model's answer, from 0 to 1, to whether the two replies say the same.",
}
_JUDGE_SAMPLING = Sampling(max_new_tokens=512)
_LEAST_YES_OR_NO = 0.05
_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"


@dataclass(frozen=True)
class Pair:
    question: str
    first: str
    second: str


@dataclass(frozen=True)
class Score:
    """A similarity, or the reason that there is none. `reply` is what a judge wrote."""

    value: float | None
    reply: str | None = None
    error: str | None = None


Scores = Iterator[dict[int, Score]]


def by_embedding(embedder: Embedder, pairs: Sequence[Pair]) -> Scores:
    texts = sorted({text for pair in pairs for text in (pair.first, pair.second)})
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    cosines = (np.clip(vectors[pair.first] @ vectors[pair.second], -1, 1) for pair in pairs)
    yield {position: Score(float(cosine)) for position, cosine in enumerate(cosines)}


def by_judge(judge: Model, pairs: Sequence[Pair]) -> Scores:
    """A local judge gives the probability of yes against no, and one at an endpoint states a number."""
    if isinstance(judge, WeighsWords):
        batches, read = judge.first_word([_prompt("local", pair) for pair in pairs], ("yes", "no")), _odds
    else:
        batches, read = judge.generate([Request(_prompt("endpoint", pair)) for pair in pairs], _JUDGE_SAMPLING), _stated
    for batch in batches:
        yield {at: Score(None, error=reply.error) if reply.error else read(reply) for at, reply in batch.items()}


def read_number(reply: str) -> float | None:
    """The number from 0 to 1 that a judge stated: bare, labelled or in JSON. None rather than a guess."""
    text = re.sub(r"```\w*|[*`]", "", without_reasoning(reply)).strip()
    if found := re.search(r"\{[^{}]*\}", text):
        try:
            numbers = [str(each) for each in json.loads(found[0]).values() if re.fullmatch(_NUMBER, str(each))]
            text = numbers[0] if len(numbers) == 1 else text
        except ValueError:
            pass
    end = r"(?![\d%]|[.,]\d| ?(?:/|out of|to |or |-\d))"
    stated = (
        re.findall(rf"\[\[({_NUMBER})\]\]", text)
        or re.findall(rf"(?:score|similarity|rating)(?:\"?:| is| of| =) ?({_NUMBER}){end}", text, re.IGNORECASE)
        or re.findall(rf"^[^\w\n-]*?({_NUMBER})[^\w\n%]*$", text, re.MULTILINE)
        or re.findall(rf"\A({_NUMBER})(?: [-–(]|[,;:] )", text)
    )
    values = {float(number.replace(",", ".")) for number in stated}
    return values.pop() if len(values) == 1 and max(values) <= 1 else None


def _prompt(kind: str, pair: Pair) -> str:
    first, second = sorted((pair.first, pair.second))
    return str(load_asset("judge.toml")["similarity"][kind].format(question=pair.question, first=first, second=second))


def _odds(reply: Reply) -> Score:
    yes, no = reply.probabilities
    if not yes + no >= _LEAST_YES_OR_NO:  # Written so as to catch NaN too.
        return Score(None, error="The judge's reply would not start with yes or no.")
    return Score(yes / (yes + no))


def _stated(reply: Reply) -> Score:
    value = read_number(reply.text)
    fault = f'The judge gave no number from 0 to 1, but "{shorten(reply.text, 60)}".'
    return Score(value, reply.text, fault if value is None else None)
