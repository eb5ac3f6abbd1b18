"""The stages that make variants, check those that people wrote, and wait for review."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ...models.hardware import HELPERS
from ...models.interface import Embedder, EntailmentModel, MaskedModel, Model, PerplexityModel
from ...models.loader import Loader
from ...records import CONTRADICTION, EDITED, ORIGINAL, UPLOADED, Progress, Question, Variant
from ...review.actions import carried_over
from ...spec import ModelSpec, Spec
from ...store import work
from ...variants.making import Made, check_variants, make_variants, original, uses_generator
from ...variants.types import TYPES
from .job import Job, Meter, WaitingError

_WINDOW = 16


@dataclass(frozen=True)
class VariantModels:
    """The models that make and check a spec's variants."""

    loader: Loader
    spec: Spec
    open_model: Callable[[ModelSpec], Model] | None = None

    def generator(self) -> Model:
        assert self.spec.generator, "planning fills in the generator"
        return (self.open_model or self.loader.model)(self.spec.generator)

    def embedder(self) -> Embedder:
        # Always this one, whatever scores the replies, since the threshold is set for it.
        return self.loader.embedder(HELPERS["embedder"])

    def masked_model(self) -> MaskedModel:
        return self.loader.masked_model()

    def entailment_model(self) -> EntailmentModel:
        return self.loader.entailment_model()

    def perplexity_model(self) -> PerplexityModel:
        return self.loader.perplexity_model()


def perturb(job: Job) -> None:
    workspace, spec, run = job.workspace, job.run.spec, job.run.id
    for window in job.windows(500, work.finished(workspace, run, f"variants:{ORIGINAL}")):
        steps = [work.Step(f"variants:{ORIGINAL}", question.id) for question in window]
        work.add_variants(workspace, run, [original(question) for question in window], steps=steps)
    for type_ in _in_order(spec):
        with job.timed(job.workload.making(type_)):
            _make(job, type_)


def _make(job: Job, type_: str) -> None:
    workspace, spec, run = job.workspace, job.run.spec, job.run.id
    step = f"variants:{type_}"
    done = work.finished(workspace, run, step)
    meter = Meter(job, Progress("variants", f"Making variants: {type_}", len(done), len(job.ids), "questions"))
    for window in job.windows(_WINDOW, done):
        siblings = work.load_variants(workspace, run, [question.id for question in window])
        made = make_variants(
            window, type_, spec, VariantModels(job.loader, spec, job.model), siblings, partial(meter.advance, 0)
        )
        variants = [variant for each in made for variant in each.variants]
        edits, decisions = carried_over(workspace, run, window, variants)
        steps = [work.Step(step, each.question.id, each.note, each.failed) for each in made]
        work.add_variants(workspace, run, [*variants, *edits], decisions, steps)
        meter.advance(len(window))


def contradict_own_answers(job: Job) -> None:
    """Where a question has no right answer, each model's own answer is contradicted, for that model alone."""
    workspace, spec, run = job.workspace, job.run.spec, job.run.id
    for model in spec.models if CONTRADICTION in spec.perturbations else ():
        step, pulse = (
            f"contradicted:{model.title}",
            partial(job.report, Progress("variants", f"Contradicting {model.title}")),
        )
        for window in job.windows(_WINDOW, work.finished(workspace, run, step)):
            rows = work.load_responses(workspace, run, [each.id for each in window if not each.has_answer])
            rows = rows[
                (rows["type"] == ORIGINAL) & (rows["model"] == model.title) & (rows["answer"] != "")
            ].drop_duplicates("question")
            answers = dict(zip(rows["question"], rows["answer"], strict=True))
            made = make_variants(
                [each for each in window if each.id in answers],
                CONTRADICTION,
                spec,
                VariantModels(job.loader, spec, job.model),
                (),
                pulse,
                answers,
            )
            variants = [replace(variant, model=model.title) for each in made for variant in each.variants]
            edits, decisions = carried_over(workspace, run, window, variants)
            steps = [work.Step(step, each.question.id, each.note, each.failed) for each in made]
            work.add_variants(workspace, run, [*variants, *edits], decisions, steps)


def check_written(job: Job) -> None:
    """Uploaded and edited variants are stored unchecked, since the dashboard has no models."""
    spec, waiting = job.run.spec, work.unchecked_variants(job.workspace, job.run.id, (UPLOADED, EDITED))
    if waiting:
        ids = [each.question for each in waiting]
        questions = {each.id: each for each in work.load_questions(job.workspace, job.run.id, ids)}
        meter = Meter(job, Progress("variants", "Checking your own variants", 0, len(waiting), "variants"))
        for start in range(0, len(waiting), _WINDOW):
            pairs = [(questions[each.question], each) for each in waiting[start : start + _WINDOW]]
            work.set_checks(job.workspace, job.run.id, check_variants(pairs, spec, VariantModels(job.loader, spec)))
            meter.advance(len(pairs))


def wait_for_review(job: Job) -> None:
    """A run waits once. Resuming it is the word to go on."""
    if job.run.spec.wait_for_review and not work.finished(job.workspace, job.run.id, "review"):
        work.finish(job.workspace, job.run.id, "review", [""])
        raise WaitingError


def perturb_questions(questions: list[Question], spec: Spec, loader: Loader) -> Iterator[tuple[str, Made]]:
    """Each type's variants of each question, as a run would make them, without a run."""
    variants: dict[str, list[Variant]] = {question.id: [] for question in questions}
    for type_ in _in_order(spec):
        for start in range(0, len(questions), _WINDOW):
            window = questions[start : start + _WINDOW]
            siblings = [variant for question in window for variant in variants[question.id]]
            for each in make_variants(window, type_, spec, VariantModels(loader, spec), siblings):
                variants[each.question.id] += each.variants
                yield type_, each


def _in_order(spec: Spec) -> list[str]:
    """Two types can arrive at the same text. The registry's order, not the spec's, says which keeps it."""
    names = [name for name in (*TYPES, *sorted(spec.custom_types)) if name in spec.perturbations]
    return sorted(names, key=partial(uses_generator, spec=spec))
