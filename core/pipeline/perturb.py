"""The stage that makes variants."""

from collections.abc import Iterator

from ..models.loader import Loader
from ..records import ORIGINAL, Progress, Question, Variant
from ..spec import Spec
from ..store import work
from ..variants.generator import Tools
from ..variants.types import TYPES, make_variants, original
from .job import Job, Meter
from .plan import MASKED_MODEL


def perturb(job: Job) -> None:
    spec, run = job.run.spec, job.run.id
    tools = _tools(spec, job.loader)
    for type_ in (ORIGINAL, *_in_order(spec)):
        done = work.finished(job.workspace, run, f"variants:{type_}")
        meter = Meter(
            job, Progress("variants", f"Making variants: {type_}", len(done), len(job.questions), "questions")
        )
        for window in job.windows(50, done):
            ids = [question.id for question in window]
            made = work.load_variants(job.workspace, run, ids)
            variants = []
            for question in window:
                siblings = [each for each in made if each.question == question.id]
                variants += (
                    [original(question)] if type_ == ORIGINAL else make_variants(question, type_, spec, tools, siblings)
                )
                meter.advance(1)
            work.add_variants(job.workspace, run, type_, ids, variants)


def perturb_questions(questions: list[Question], spec: Spec) -> Iterator[Variant]:
    """The variants that a run would make, without a run."""
    tools = _tools(spec, Loader())
    for question in questions:
        variants: list[Variant] = []
        for type_ in _in_order(spec):
            variants += make_variants(question, type_, spec, tools, variants)
        yield from variants


def _in_order(spec: Spec) -> list[str]:
    """Two types can arrive at the same text. The registry's order, not the spec's, says which keeps it."""
    return [name for name in TYPES if name in spec.perturbations]


def _tools(spec: Spec, loader: Loader) -> Tools:
    return Tools(spec.typo_rate, lambda: loader.masked_model(MASKED_MODEL))
