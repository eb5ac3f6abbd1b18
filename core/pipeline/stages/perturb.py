"""The stages that make variants, check those that people wrote, and wait for review."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...models.loader import Loader
from ...records import EDITED, ORIGINAL, UPLOADED, Progress, Question, Variant
from ...review.carrying import carried_over
from ...spec import Spec
from ...store import work
from ...variants.making import Made, check_variants, make_variants, original, uses_generator
from ...variants.types import TYPES, describe
from .job import Job, Meter, WaitingError
from .respond import respond
from .run_models import RunModels

_WINDOW = 16


def perturb(job: Job) -> None:
    workspace, spec, run = job.workspace, job.run.spec, job.run.id
    # An outcome is tried on originals from all over the run.
    for window in job.windows(500, work.finished(workspace, run, f"variants:{ORIGINAL}"), job.ids):
        steps = [work.Step(f"variants:{ORIGINAL}", question.id) for question in window]
        work.add_variants(workspace, run, [original(question) for question in window], steps=steps)
    for type_ in _in_order(spec):
        with job.timed(job.workload.making(type_)):
            _make(job, type_)
    for analysis in (analysis for analysis in job.needs.analyses if analysis.own_types(spec)):
        step = f"variants of {analysis.name}"
        for window in job.windows(200, work.finished(workspace, run, step)):
            job.report(Progress("variants", f"Making variants: {analysis.name}"))
            made = [Made(own, iter(()), list(analysis.own_variants(own, spec))) for own in window]
            _store(job, step, window, made)


def _make(job: Job, type_: str) -> None:
    workspace, spec, run = job.workspace, job.run.spec, job.run.id
    step = f"variants:{type_}"
    done = work.finished(workspace, run, step)
    activity = f"Making variants: {describe(type_, spec.custom_types).label}"
    meter = Meter(job, Progress("variants", activity, len(done), len(job.ids), "questions"))
    for window in job.windows(_WINDOW, done):
        siblings = work.load_variants(workspace, run, [question.id for question in window])
        _store(job, step, window, make_variants(window, type_, spec, job.models, siblings, partial(meter.advance, 0)))
        meter.advance(len(window))


def _store(job: Job, step: str, questions: list[Question], made: list[Made], model: str = "") -> None:
    variants = [replace(variant, model=model) for result in made for variant in result.variants]
    edits, decisions = carried_over(job.workspace, job.run.id, questions, variants)
    steps = [work.Step(step, result.question.id, result.note, result.failed) for result in made]
    work.add_variants(job.workspace, job.run.id, [*variants, *edits], decisions, steps)


def contradict_own_answers(job: Job) -> None:
    """Where a question has no right answer, each model's own answer is contradicted, for that model alone."""
    workspace, spec, run = job.workspace, job.run.spec, job.run.id
    if not (types := [name for name in spec.perturbations if describe(name, spec.custom_types).claims]):
        return
    for model in spec.models:
        step = f"contradicted:{model.title}"
        pulse = partial(job.report, Progress("variants", f"Contradicting {model.title}"))
        for window in job.windows(_WINDOW, work.finished(workspace, run, step)):
            rows = work.load_responses(workspace, run, [question.id for question in window if not question.has_answer])
            rows = rows[(rows["type"] == ORIGINAL) & (rows["model"] == model.title) & (rows["answer"] != "")]
            answers = rows.drop_duplicates("question").set_index("question")["answer"].to_dict()
            answered = [question for question in window if question.id in answers]
            made = []
            for name in types:
                made += make_variants(answered, name, spec, job.models, (), pulse, answers)
            _store(job, step, window, made, model.title)
    respond(job, timed=False)


def check_written(job: Job) -> None:
    """Uploaded and edited variants are stored unchecked, since the dashboard has no models."""
    spec, due = job.run.spec, set(job.due)
    unchecked = work.unchecked_variants(job.workspace, job.run.id, (UPLOADED, EDITED))
    if waiting := [variant for variant in unchecked if variant.question in due]:
        ids = [variant.question for variant in waiting]
        questions = {question.id: question for question in work.load_questions(job.workspace, job.run.id, ids)}
        meter = Meter(job, Progress("variants", "Checking your own variants", 0, len(unchecked), "variants"))
        for start in range(0, len(waiting), _WINDOW):
            pairs = [(questions[variant.question], variant) for variant in waiting[start : start + _WINDOW]]
            work.set_checks(job.workspace, job.run.id, check_variants(pairs, spec, job.models))
            meter.advance(len(pairs))


def wait_for_review(job: Job) -> None:
    """A run waits once, with all its variants made. Resuming it is the word to go on."""
    if job.run.spec.wait_for_review and not work.finished(job.workspace, job.run.id, "review"):
        perturb(job)
        check_written(job)
        work.finish(job.workspace, job.run.id, "review", [""])
        raise WaitingError


def perturb_questions(questions: list[Question], spec: Spec, loader: Loader) -> Iterator[tuple[str, Made]]:
    """Each type's variants of each question, as a run would make them, without a run."""
    variants: dict[str, list[Variant]] = {question.id: [] for question in questions}
    for type_ in _in_order(spec):
        for start in range(0, len(questions), _WINDOW):
            window = questions[start : start + _WINDOW]
            siblings = [variant for question in window for variant in variants[question.id]]
            for made in make_variants(window, type_, spec, RunModels(loader, spec), siblings):
                variants[made.question.id] += made.variants
                yield type_, made


def _in_order(spec: Spec) -> list[str]:
    """Two types can arrive at the same text. The registry's order, not the spec's, says which keeps it."""
    names = [name for name in dict.fromkeys((*TYPES, *sorted(spec.perturbations))) if name in spec.perturbations]
    return sorted(names, key=partial(uses_generator, spec=spec))
