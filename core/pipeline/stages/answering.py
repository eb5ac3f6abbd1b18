"""From calls to responses, through the model's defence if it has one."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...defences import DEFENCES
from ...defences.defence import Defended, Exposed
from ...models.backends import backend_of
from ...models.interface import Reply, Request
from ...records import REPEAT, Response
from ...scoring.flips import normalise
from ...spec import ModelSpec
from .calls import Call, ParsedReply, put, request_of
from .earlier_turns import Histories
from .job import Job

_DEFENDED_AT_ONCE = 128


class CallResult(NamedTuple):
    """`likelihoods` are the options', where the model was asked for them."""

    response: Response
    likelihoods: tuple[float, ...]


def answers(job: Job, model: ModelSpec, calls: Sequence[Call]) -> Iterator[dict[int, CallResult]]:
    """Locally, a repeat never shares a batch with its original, so that it shows any noise that batching adds.

    A call whose earlier turn failed fails too, and one that is waiting for a file of replies is left out.
    """
    histories = Histories()
    for _ in histories.gather(job, model, (call.question for call in calls)):
        yield {}
    errors = {at: histories.errors.get(call.question.id) for at, call in enumerate(calls)}
    yield {at: _failed(model, calls[at], error) for at, error in errors.items() if error}
    ready = [at for at, call in enumerate(calls) if call.question.id in histories.ready]
    step = _DEFENDED_AT_ONCE if model.defence else max(len(calls), 1)
    in_process = backend_of(model).in_process
    apart = [in_process and call.variant.type == REPEAT for call in calls]
    for alike in ([at for at in ready if not apart[at]], [at for at in ready if apart[at]]):
        for own in (alike[start : start + step] for start in range(0, len(alike), step)):
            placed = [calls[at]._replace(earlier=histories.ready[calls[at].question.id]) for at in own]
            for batch in _answers(job, model, placed):
                yield {own[at]: result for at, result in batch.items()}


def _answers(job: Job, model: ModelSpec, calls: list[Call]) -> Iterator[dict[int, CallResult]]:
    defended = {at: Defended([call.variant], []) for at, call in enumerate(calls)}
    if model.defence and not calls[0].history:
        exposed = [Exposed(call.variant, call.options, request_of(job, call).seed, call.language) for call in calls]
        for changed in DEFENCES[model.defence].apply(exposed, job.run.spec, job.model(model), job.models):
            defended |= changed
            yield {}
    yield {at: _failed(model, calls[at], defence.error) for at, defence in defended.items() if defence.error}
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
    exchanges = (pair for sent, answer in asked for pair in _exchanges(sent, answer.reply))
    trace = json.dumps([*defended.trace, *exchanges]) if model.defence or reply.replayed else None
    place = (call.variant.id, model.title, call.template, call.sample, request.seed)
    response = Response(*place, request.prompt, reply.text, text, state, reply.error, choice, call.turn, trace, settled)
    likelihoods = [answer.reply.likelihoods for _, answer in asked if answer.reply.likelihoods]
    return CallResult(response, tuple(np.mean(likelihoods, 0)) if len(likelihoods) > 1 else reply.likelihoods)


def _exchanges(request: Request, reply: Reply) -> list[tuple[str, str]]:
    """The prompt and reply of each call that it took."""
    return [*zip(request.prompts, reply.replayed, strict=False), (request.prompt, reply.text)]


def _failed(model: ModelSpec, call: Call, error: str) -> CallResult:
    place = (call.variant.id, model.title, call.template, call.sample, 0)
    return CallResult(Response(*place, "", "", "", "failed", error), ())
