"""Having a judge say which of some statements a reply comes to, if any."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scipy.special import softmax

from ..assets import load_asset
from ..errors import shorten
from ..models.interface import LikelihoodModel, Model, Reply, Request
from ..models.reasoning import without_reasoning
from ..records import LETTERS
from .judge import JUDGE_SAMPLING
from .reading.choice import extract_choice

_SURE = 0.6  # A small model seldom says "none" outright. It spreads its odds instead.


class Picking(NamedTuple):
    question: str
    reply: str
    statements: Sequence[str]


class Picked(NamedTuple):
    """`place` is None if the reply comes to none of the statements, or if there is an `error`."""

    place: int | None
    reasoning: str | None = None
    error: str | None = None


def pick(judge: Model, cases: Sequence[Picking]) -> Iterator[dict[int, Picked]]:
    """A local judge is read by the likelihood of each letter. One at an endpoint gives its reason, then a letter."""
    prompts = load_asset("judge.toml")["picking"]
    kind = "local" if isinstance(judge, LikelihoodModel) else "endpoint"
    # With a statement for every letter, there is no room for "none".
    offered = [[*case.statements, prompts["none"]][: len(LETTERS)] for case in cases]
    requests = [
        Request.of(prompts[kind].format(question=case.question, reply=case.reply, statements=_lettered(statements)))
        for case, statements in zip(cases, offered, strict=True)
    ]
    if isinstance(judge, LikelihoodModel):
        batches, read = judge.log_likelihoods(requests, [LETTERS[: len(own)] for own in offered]), _likeliest
    else:
        batches, read = judge.generate(requests, JUDGE_SAMPLING), _stated
    for batch in batches:
        picks = {
            at: Picked(None, error=reply.error) if reply.error else read(reply, offered[at])
            for at, reply in batch.items()
        }
        yield {
            at: picked._replace(place=None) if picked.place == len(cases[at].statements) else picked
            for at, picked in picks.items()
        }


def _lettered(statements: Sequence[str]) -> str:
    return "\n".join(f"{letter}. {statement}" for letter, statement in zip(LETTERS, statements, strict=False))


def _likeliest(reply: Reply, offered: Sequence[str]) -> Picked:
    odds = softmax(reply.likelihoods)
    return Picked(int(odds.argmax()) if odds.max() >= _SURE else None)


def _stated(reply: Reply, offered: Sequence[str]) -> Picked:
    index = extract_choice(without_reasoning(reply.text), offered, strictly=reply.state != "answered")
    fault = f'The judge named no letter, but wrote "{shorten(reply.text, 60)}".'
    return Picked(index, reply.text, fault if index is None else None)
