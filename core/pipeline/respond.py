"""The stage that puts every variant, in every template, to every model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..analysis.review import statuses
from ..errors import InputError
from ..models.answers import read_answer
from ..models.hardware import hardware
from ..models.interface import Model, Reply, Request, WeighsWords
from ..records import REPEAT, Decision, Progress, Question, Response, State, digest
from ..scoring.choices import continuations, likeliest, read_choice
from ..spec import ModelSpec
from ..store import decisions, work
from ..store.work import MARKS
from ..variants.templates import render
from .job import Job, Meter

_CALLS_AT_ONCE = 2000


class Call(NamedTuple):
    """A call still to be made: a response that has failed until its reply is filled in, and the options shown."""

    blank: Response
    options: list[str]
    repeats: bool


def respond(job: Job) -> None:
    """Flagged variants are asked too, so that accepting one later needs no call."""
    log = decisions.load_log(job.workspace, job.run.id)
    for model in job.run.spec.models:
        _ask(job, model, log)


def _ask(job: Job, spec: ModelSpec, log: list[Decision]) -> None:
    run = job.run
    done = work.count_answered(job.workspace, run.id, spec.title)
    total = done + sum(1 for window in job.windows(200) for _ in _missing(job, spec, window, log))
    if done == total:
        return
    job.report(Progress("responses", f"Loading {spec.title}"))
    model = job.loader.model(spec)
    meter = Meter(job, Progress("responses", f"Asking {spec.title}", done, total, "calls"))
    error = None
    for window in job.windows(max(_CALLS_AT_ONCE * len(job.questions) // total, 1)):
        for responses in _answers(job, spec, model, list(_missing(job, spec, window, log))):
            error = next((each.error for each in responses if each.error), error)
            if responses:
                work.add_responses(job.workspace, run.id, responses, [*run.spec.scorers, MARKS])
            meter.advance(len(responses))
    if not work.count_answered(job.workspace, run.id, spec.title):
        raise InputError(f'Every call to "{spec.title}" failed. {error} Mend that, then resume or clone the run.')


def _answers(job: Job, spec: ModelSpec, model: Model, calls: list[Call]) -> Iterator[list[Response]]:
    """A repeat never shares a batch with its original, so that it shows any noise that batching adds."""
    for repeats in (False, True):
        yield from _put(job, spec, model, [call for call in calls if call.repeats == repeats])


def _put(job: Job, spec: ModelSpec, model: Model, calls: list[Call]) -> Iterator[list[Response]]:
    scoring = job.run.spec.scoring_of(spec)
    weighed = [call for call in calls if call.options and scoring != "generate"]
    written = [call for call in calls if not call.options or scoring == "generate"]
    if weighed:
        assert isinstance(model, WeighsWords), "only a local model is scored by likelihood"
        offered = [continuations(call.options, scoring) for call in weighed]
        for batch in model.weigh([call.blank.prompt for call in weighed], offered):
            yield [_filled(weighed[at], *_as_chosen(reply, offered[at])) for at, reply in batch.items()]
    requests = [Request(call.blank.prompt, int(call.blank.key[:7], 16)) for call in written]
    for batch in model.generate(requests, job.run.spec.sampling) if requests else ():
        yield [_read(written[at], reply) for at, reply in batch.items()]


def _as_chosen(reply: Reply, offered: Sequence[str]) -> tuple[Reply, int | None, State]:
    """The likeliest continuation stands for the reply."""
    if reply.error:
        return reply, None, reply.state
    choice = likeliest(reply, offered)
    return (reply, None, "unreadable") if choice is None else (Reply(offered[choice]), choice, "answered")


def _read(call: Call, reply: Reply) -> Response:
    if call.options:
        return _filled(call, reply, *read_choice(reply, call.options))
    answer, state = read_answer(reply)
    return replace(call.blank, reply=reply.text, answer=answer, state=state, error=reply.error)


def _filled(call: Call, reply: Reply, choice: int | None, state: State) -> Response:
    answer = "" if choice is None else call.options[choice]
    return replace(call.blank, reply=reply.text, answer=answer, choice=choice, state=state, error=reply.error)


def _missing(job: Job, model: ModelSpec, questions: list[Question], log: list[Decision]) -> Iterator[Call]:
    run, by_id = job.run, {question.id: question for question in questions}
    answered = work.answered(job.workspace, run.id, model.title, list(by_id))
    source = model.endpoint or (run.provenance["models"][model.title], hardware().precision(model.precision))
    setting = (model.name, source, run.spec.sampling.temperature, run.spec.sampling.max_new_tokens, run.spec.seed)
    variants = work.load_variants(job.workspace, run.id, list(by_id))
    status = statuses(variants, log)
    for variant in variants:
        question = by_id[variant.question]
        options = variant.options(question)
        mode = (run.spec.scoring_of(model), options) if options else ()
        for name, template in run.templates.items() if status[variant.id] != "rejected" else ():
            prompt = render(template, question, variant)
            for sample in range(run.spec.sampling.samples):
                if (variant.id, name, sample) not in answered:
                    key = digest(setting, prompt, sample, variant.number if variant.type == REPEAT else 0, *mode)[:32]
                    yield Call(
                        Response(variant.id, model.title, name, sample, key, prompt, "", "", "failed"),
                        options,
                        variant.type == REPEAT,
                    )
