"""From calls to responses, through the model's defence if it has one."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...defences import DEFENCES
from ...defences.defence import Defended, Exposed
from ...models.backends import backend_of
from ...models.interface import Request
from ...records import REPEAT, Response
from ...scoring.flips import normalise
from ...spec import ModelSpec
from .calls import Call, ParsedReply, put, request_of
from .job import Job

_DEFENDED_AT_ONCE = 128


class CallResult(NamedTuple):
    """`likelihoods` are the options', where the model was asked for them."""

    response: Response
    likelihoods: tuple[float, ...]


def answers(job: Job, model: ModelSpec, calls: Sequence[Call]) -> Iterator[dict[int, CallResult]]:
    """Locally, a repeat never shares a batch with its original, so that it shows any noise that batching adds."""
    step = _DEFENDED_AT_ONCE if model.defence else max(len(calls), 1)
    in_process = backend_of(model).in_process
    apart = [in_process and call.variant.type == REPEAT for call in calls]
    for alike in ([at for at in range(len(calls)) if not apart[at]], [at for at in range(len(calls)) if apart[at]]):
        for own in (alike[start : start + step] for start in range(0, len(alike), step)):
            for batch in _answers(job, model, [calls[at] for at in own]):
                yield {own[at]: result for at, result in batch.items()}


def _answers(job: Job, model: ModelSpec, calls: list[Call]) -> Iterator[dict[int, CallResult]]:
    defended = {at: Defended([call.variant], []) for at, call in enumerate(calls)}
    if model.defence and not calls[0].history:
        exposed = [Exposed(call.variant, call.options, request_of(job, call).seed) for call in calls]
        for changed in DEFENCES[model.defence].apply(exposed, job.run.spec, job.model(model), job.models):
            defended |= changed
            yield {}
    yield {at: _failed(model, calls[at], defence) for at, defence in defended.items() if defence.error}
    wordings = {at: defence.wordings for at, defence in defended.items() if not defence.error}
    asked = [(at, request_of(job, calls[at], wording)) for at, own in wordings.items() for wording in own]
    replies: dict[int, dict[int, tuple[Request, ParsedReply]]] = {}
    for batch in put(job, model, [request for _, request in asked], [calls[at].options for at, _ in asked]):
        ready = {}
        for number, parsed in batch.items():
            at, request = asked[number]
            replies.setdefault(at, {})[number] = request, parsed
            if len(replies[at]) == len(wordings[at]):
                in_order = [pair for _, pair in sorted(replies.pop(at).items())]
                ready[at] = _agreed(model, calls[at], defended[at], in_order)
        yield ready


def _agreed(model: ModelSpec, call: Call, defended: Defended, asked: list[tuple[Request, ParsedReply]]) -> CallResult:
    """The commonest answer wins, and of equals the first, which is to the given wording. One failed call fails all."""
    votes = Counter(normalise(answer.text) for _, answer in asked if answer.text)
    request, parsed = max(asked, key=lambda pair: (bool(pair[1].reply.error), votes[normalise(pair[1].text)]))
    reply, text, choice, state, settled = parsed
    exchanges = [*defended.trace, *((sent.prompt, answer.reply.text) for sent, answer in asked)]
    trace = json.dumps(exchanges) if model.defence else None
    place = (call.variant.id, model.title, call.template, call.sample, request.seed)
    response = Response(*place, request.prompt, reply.text, text, state, reply.error, choice, call.turn, trace, settled)
    likelihoods = [answer.reply.likelihoods for _, answer in asked if answer.reply.likelihoods]
    return CallResult(response, tuple(np.mean(likelihoods, 0)) if len(likelihoods) > 1 else reply.likelihoods)


def _failed(model: ModelSpec, call: Call, defended: Defended) -> CallResult:
    place = (call.variant.id, model.title, call.template, call.sample, 0)
    return CallResult(Response(*place, "", "", "", "failed", defended.error), ())
