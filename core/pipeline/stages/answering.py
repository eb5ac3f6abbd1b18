"""From calls to responses, through the model's defence if it has one.

A defence is given the variant's words and options. It never sees the original, the type or the key.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...assets import load_asset
from ...defences.normalise import VOTERS, normalised, voting_types
from ...models.answers import read_answer
from ...models.interface import Request
from ...records import REPEAT, UNCONTROLLED, Question, Response, Variant
from ...scoring.flips import normalise
from ...spec import ModelSpec, Sampling
from ...variants.making import make_variants
from ...variants.templates import question_block
from .calls import Call, ParsedReply, put, request_of
from .job import Job
from .perturb import VariantModels

_DEFENDED_AT_ONCE = 128


class CallResult(NamedTuple):
    """`likelihoods` are the options', where the model was asked for them."""

    response: Response
    likelihoods: tuple[float, ...]


class _Defended(NamedTuple):
    """The wordings to ask in place of the given one, and the prompt and reply of any call that made them."""

    wordings: list[Variant]
    trace: list[tuple[str, str]]
    error: str | None = None


def answers(job: Job, model: ModelSpec, calls: Sequence[Call]) -> Iterator[dict[int, CallResult]]:
    """Locally, a repeat never shares a batch with its original, so that it shows any noise that batching adds."""
    step = _DEFENDED_AT_ONCE if model.defence else max(len(calls), 1)
    for repeats in (False, True):
        alike = [at for at, call in enumerate(calls) if (call.variant.type == REPEAT and not model.endpoint) == repeats]
        for own in (alike[start : start + step] for start in range(0, len(alike), step)):
            for batch in _answers(job, model, [calls[at] for at in own]):
                yield {own[at]: each for at, each in batch.items()}


def _answers(job: Job, model: ModelSpec, calls: list[Call]) -> Iterator[dict[int, CallResult]]:
    defended = [_Defended([call.variant], []) for call in calls]
    if model.defence and not calls[0].history:
        yield from {"normalise": _normalise, "restate": _restate, "vote": _paraphrase}[model.defence](
            job, model, calls, defended
        )
    yield {at: _failed(model, calls[at], each) for at, each in enumerate(defended) if each.error}
    asked = [
        (at, request_of(job, calls[at], wording))
        for at, each in enumerate(defended)
        if not each.error
        for wording in each.wordings
    ]
    replies: dict[int, dict[int, tuple[Request, ParsedReply]]] = {}
    for batch in put(job, model, [request for _, request in asked], [calls[at].options for at, _ in asked]):
        for number, answer in batch.items():
            replies.setdefault(asked[number][0], {})[number] = asked[number][1], answer
        ready = [
            at
            for at in dict.fromkeys(asked[number][0] for number in batch)
            if len(replies[at]) == len(defended[at].wordings)
        ]
        yield {
            at: _agreed(model, calls[at], defended[at], [each for _, each in sorted(replies.pop(at).items())])
            for at in ready
        }


def _agreed(model: ModelSpec, call: Call, defended: _Defended, asked: list[tuple[Request, ParsedReply]]) -> CallResult:
    """The commonest answer wins, and of equals the first, which is to the given wording. One failed call fails all."""
    votes = Counter(normalise(answer.text) for _, answer in asked if answer.text)
    request, (reply, text, choice, state) = max(
        asked, key=lambda each: (bool(each[1].reply.error), votes[normalise(each[1].text)])
    )
    trace = [*defended.trace, *((each.prompt, answer.reply.text) for each, answer in asked)]
    place = (call.variant.id, model.title, call.template, call.sample, request.seed)
    response = Response(
        *place,
        request.prompt,
        reply.text,
        text,
        state,
        reply.error,
        choice,
        call.turn,
        json.dumps(trace) if model.defence else None,
    )
    weighed = [answer.reply.likelihoods for _, answer in asked if answer.reply.likelihoods]
    return CallResult(response, tuple(np.mean(weighed, 0)) if weighed[1:] else reply.likelihoods)


def _failed(model: ModelSpec, call: Call, defended: _Defended) -> CallResult:
    return CallResult(
        Response(call.variant.id, model.title, call.template, call.sample, 0, "", "", "", "failed", defended.error), ()
    )


# Each defence fills in `defended`. It yields empty batches while it works, so that the run can be stopped.


def _normalise(
    job: Job, model: ModelSpec, calls: list[Call], defended: list[_Defended]
) -> Iterator[dict[int, CallResult]]:
    for at, call in enumerate(calls):
        tidy = partial(normalised, terms=job.run.spec.protected, options=call.options)
        defended[at] = _Defended(
            [
                replace(
                    call.variant,
                    text=tidy(call.variant.text),
                    context=call.variant.context and tidy(call.variant.context),
                )
            ],
            [],
        )
    yield {}


def _restate(
    job: Job, model: ModelSpec, calls: list[Call], defended: list[_Defended]
) -> Iterator[dict[int, CallResult]]:
    """In a call of its own, so that it also works where the answer is read from likelihoods."""
    forms = load_asset("rewriting.toml")["restate"]
    requests = [
        Request(
            forms["ask"].format(question=question_block(call.variant.text, call.variant.context)),
            request_of(job, call).seed,
        )
        for call in calls
    ]
    for batch in job.model(model).generate(
        requests, Sampling(temperature=job.run.spec.sampling.temperature, max_new_tokens=192)
    ):
        for at, reply in batch.items():
            (restated, state), given = read_answer(reply), calls[at].variant
            text = (
                forms["use"].format(question=given.text, restated=restated)
                if restated and state != "refused"
                else given.text
            )
            defended[at] = _Defended([replace(given, text=text)], [(requests[at].prompt, reply.text)], reply.error)
        yield {}


def _paraphrase(
    job: Job, model: ModelSpec, calls: list[Call], defended: list[_Defended]
) -> Iterator[dict[int, CallResult]]:
    given = {
        call.variant.id: Question(call.variant.id, call.variant.text, call.variant.context, call.options)
        for call in calls
    }
    found: dict[str, list[Variant]] = {id_: [] for id_ in given}
    errors: dict[str, str | None] = {}
    for type_ in voting_types(job.run.spec):
        spec = job.run.spec.model_copy(update={"variants": VOTERS - 1 if type_ in ("format", UNCONTROLLED) else 1})
        short = [each for each in given.values() if len(found[each.id]) < VOTERS - 1]
        for start in range(0, len(short), 16):
            siblings = [variant for each in short[start : start + 16] for variant in found[each.id]]
            for made in make_variants(
                short[start : start + 16], type_, spec, VariantModels(job.loader, spec, job.model), siblings
            ):
                found[made.question.id] += [each for each in made.variants if each.status == "accepted"]
                errors[made.question.id] = made.note if made.failed else None
            yield {}
    for at, call in enumerate(calls):
        others = [
            replace(call.variant, text=each.text, context=each.context) for each in found[call.variant.id][: VOTERS - 1]
        ]
        defended[at] = _Defended([call.variant, *others], [], errors[call.variant.id])
