"""A model whose replies are kept across runs. It is not even loaded until a reply is lacking."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...models.interface import Batches, Model, Reply, Request
from ...records import digest
from ...spec import Sampling
from ...store import cache
from ...store.workspace import Workspace


@dataclass(frozen=True)
class CachedModel:
    """`identity` is all about the model that could change a reply. A request's seed tells samples and repeats apart.

    Another run's reply is taken only if it was given `since` that time, and otherwise a new one replaces it. A run that
    was cut short gets its own replies back, unless it is `retrying` those that could not be read.
    """

    workspace: Workspace
    run: str
    title: str
    identity: object
    since: float
    load: Callable[[], Any]
    retrying: bool

    @property
    def generates_lists(self) -> bool:
        model: Model = self.load()
        return model.generates_lists

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        asked = [(_keyed(request), sampling.temperature, sampling.max_new_tokens) for request in requests]
        return self._replies(asked, lambda left: self.load().generate([requests[at] for at in left], sampling))

    def _replies(self, asked: Sequence[object], call: Callable[[list[int]], Batches]) -> Batches:
        keys = [digest(self.identity, inputs)[:32] for inputs in asked]
        kept = cache.take(self.workspace, self.run, self.title, keys, not self.retrying, self.since)
        yield {at: _reply(kept[key]) for at, key in enumerate(keys) if key in kept}
        left = [at for at, key in enumerate(keys) if key not in kept]
        for batch in call(left) if left else ():
            if fresh := {keys[left[at]]: _stored(reply) for at, reply in batch.items() if not reply.error}:
                cache.keep(self.workspace, self.run, self.title, fresh)
            yield {left[at]: reply for at, reply in batch.items()}


class CachedLikelihoodModel(CachedModel):
    def log_likelihoods(self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]) -> Batches:
        def call(left: list[int]) -> Any:
            return self.load().log_likelihoods([requests[at] for at in left], [continuations[at] for at in left])

        asked = [(_keyed(request), list(own)) for request, own in zip(requests, continuations, strict=True)]
        return self._replies(asked, call)

    def first_word(self, prompts: Sequence[str], words: Sequence[str]) -> Batches:
        asked = [(prompt, words) for prompt in prompts]
        return self._replies(asked, lambda left: self.load().first_word([prompts[at] for at in left], words))


def _keyed(request: Request) -> dict[str, object]:
    """Workspaces hold replies under keys of this very form."""
    *history, prompt = (message["content"] for message in request.messages)
    return {"prompt": prompt, "seed": request.seed, "history": history}


def _stored(reply: Reply) -> str:
    return json.dumps([reply.text, reply.state, reply.probabilities, reply.likelihoods])


def _reply(stored: str) -> Reply:
    text, state, probabilities, likelihoods = json.loads(stored)
    return Reply(text, state, None, tuple(probabilities), tuple(likelihoods))
