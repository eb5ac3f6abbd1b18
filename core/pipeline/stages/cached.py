"""A model as one run uses it: with its system prompt, its calls counted, and its replies kept across runs.

It is not even loaded until a reply is lacking.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from ...errors import StoppedError
from ...models.backends import backend_of
from ...models.interface import Batches, Model, Reply, Request
from ...prose import counted
from ...records import digest
from ...spec import ModelSpec, Sampling
from ...store import cache, usage
from ...store.runs import Run
from ...store.workspace import Workspace


@dataclass(frozen=True)
class CachedModel:
    """`identity` is all about the model that could change a reply. A request's seed tells samples and repeats apart.

    Another run's reply is taken only if it was given `since` that time, and otherwise a new one replaces it. A run that
    was cut short gets its own replies back, unless it is `retrying` those that could not be read.
    """

    workspace: Workspace
    run: Run
    spec: ModelSpec
    identity: object
    since: float
    load: Callable[[], Any]
    retrying: bool

    @property
    def generates_lists(self) -> bool:
        model: Model = self.load()
        return model.generates_lists

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        sent = self._sent(requests)
        asked = [(_keyed(request), sampling.temperature, sampling.max_new_tokens) for request in sent]
        return self._replies(sent, asked, lambda left: self.load().generate([sent[at] for at in left], sampling))

    def log_likelihoods(self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]) -> Batches:
        def call(left: list[int]) -> Any:
            return self.load().log_likelihoods([sent[at] for at in left], [continuations[at] for at in left])

        sent = self._sent(requests)
        asked = [(_keyed(request), list(own)) for request, own in zip(sent, continuations, strict=True)]
        return self._replies(sent, asked, call)

    def _sent(self, requests: Sequence[Request]) -> list[Request]:
        return [request.with_system(self.spec.system) for request in requests]

    def _replies(self, sent: list[Request], asked: Sequence[object], call: Callable[[list[int]], Batches]) -> Batches:
        place = self.workspace, self.run.id, self.spec.title
        keys = [digest(self.identity, inputs)[:32] for inputs in asked]
        kept = cache.take(*place, keys, not self.retrying, self.since)
        reused = {at: _reply(kept[key]) for at, key in enumerate(keys) if key in kept}
        usage.record(*place, {usage.Spent(reply.served, reply.doubt, 0, None) for reply in reused.values()})
        yield reused
        costs = self._costs(sent)
        lacking = [at for at, key in enumerate(keys) if key not in kept]
        left = lacking[: self._affordable([costs[at] for at in lacking])]
        for batch in call(left) if left else ():
            replies = {left[at]: reply for at, reply in batch.items()}
            spent = [usage.Spent(reply.served, reply.doubt, costs[at], reply.tokens) for at, reply in replies.items()]
            usage.record(*place, spent)
            if fresh := {keys[at]: _stored(reply) for at, reply in replies.items() if not reply.error}:
                cache.keep(*place, fresh)
            yield replies
        if len(left) < len(lacking):
            raise StoppedError(
                f"The run has reached its cap of {counted(self.run.spec.max_calls or 0, 'call')}. To go on, raise "
                "“Most calls” under Mend."
            )

    def _costs(self, sent: list[Request]) -> list[int]:
        """In calls. A server that keeps the conversation is asked every turn."""
        if backend_of(self.spec).conversing != "session":
            return [1] * len(sent)
        return [len(request.prompts) for request in sent]

    def _affordable(self, costs: list[int]) -> int:
        if not self.run.spec.max_calls:
            return len(costs)
        room = self.run.spec.max_calls - usage.calls_made(self.workspace, self.run.id)
        return sum(total <= room for total in accumulate(costs))


class CachedLikelihoodModel(CachedModel):
    def first_word(self, requests: Sequence[Request], words: Sequence[str]) -> Batches:
        sent = self._sent(requests)
        asked = [(_keyed(request) if request.system else request.prompt, words) for request in sent]
        return self._replies(sent, asked, lambda left: self.load().first_word([sent[at] for at in left], words))


def _keyed(request: Request) -> dict[str, object]:
    """Workspaces hold replies under keys of this very form. Roles are named only where they do not simply alternate."""
    *history, prompt = (message["content"] for message in request.messages)
    key = {"prompt": prompt, "seed": request.seed, "history": history}
    if request != Request.of(prompt, request.seed, history):
        key["roles"] = [message["role"] for message in request.messages]
    return key


def _stored(reply: Reply) -> str:
    remote = {name: value for name in ("served", "doubt", "replayed") if (value := getattr(reply, name))}
    return json.dumps([reply.text, reply.state, reply.probabilities, reply.likelihoods, *([remote] if remote else [])])


def _reply(stored: str) -> Reply:
    text, state, probabilities, likelihoods, *remote = json.loads(stored)
    return Reply(text, state, None, tuple(probabilities), tuple(likelihoods), **(remote[0] if remote else {}))
