"""The stage that puts every variant, in every template, to every model."""

from collections.abc import Iterator
from dataclasses import replace

from ..analysis.review import statuses
from ..errors import InputError
from ..models.answers import read_answer
from ..models.hardware import hardware
from ..models.interface import Request
from ..records import REPEAT, Decision, Progress, Question, Response, digest
from ..spec import ModelSpec
from ..store import decisions, work
from ..variants.templates import render
from .job import Job, Meter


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
    for window in job.windows(25):
        calls = list(_missing(job, spec, window, log))
        requests = [Request(call.prompt, int(call.key[:7], 16)) for call in calls]
        for batch in model.generate(requests, run.spec.sampling):
            responses = []
            for position, reply in batch.items():
                answer, state = read_answer(reply)
                responses.append(
                    replace(calls[position], reply=reply.text, answer=answer, state=state, error=reply.error)
                )
                error = reply.error or error
            work.add_responses(job.workspace, run.id, responses, run.spec.scorers)
            meter.advance(len(batch))
    if not work.count_answered(job.workspace, run.id, spec.title):
        raise InputError(f'Every call to "{spec.title}" failed. {error} Mend that, then resume or clone the run.')


def _missing(job: Job, model: ModelSpec, questions: list[Question], log: list[Decision]) -> Iterator[Response]:
    """The calls still to be made, each as a response that has failed until its reply is filled in."""
    run, ids = job.run, [question.id for question in questions]
    answered = work.answered(job.workspace, run.id, model.title, ids)
    source = model.endpoint or (run.provenance["models"][model.title], hardware().precision(model.precision))
    setting = (model.name, source, run.spec.sampling.temperature, run.spec.sampling.max_new_tokens, run.spec.seed)
    variants = work.load_variants(job.workspace, run.id, ids)
    status = statuses(variants, log)
    for variant in variants:
        for name, template in run.templates.items() if status[variant.id] != "rejected" else ():
            prompt = render(template, variant.text, variant.context)
            for sample in range(run.spec.sampling.samples):
                if (variant.id, name, sample) not in answered:
                    key = digest(setting, prompt, sample, variant.number if variant.type == REPEAT else 0)[:32]
                    yield Response(variant.id, model.title, name, sample, key, prompt, "", "", "failed")
