"""From a spec to a stored run. Whatever can be found wrong beforehand is found here, and leaves nothing behind."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from ...analyses.metric import METRICS
from ...analyses.needs import Needs
from ...errors import InputError
from ...models.backends import check_model
from ...policy import policy
from ...prose import counted
from ...readers.contestants import ANSWERS, REFERENCE, read_reference
from ...readers.fields import Fields
from ...readers.grid import Hints
from ...readers.hints import hints_beside_questions
from ...readers.questions import Reading
from ...readers.system_prompt import read_system_prompt
from ...readers.table import Table, read_bytes, read_table
from ...readers.unused import about_unused_fields
from ...readers.variants import OWN_VARIANTS
from ...readers.verdicts import read_votes, verdict_warnings
from ...records import Question, Response, RunKind, Variant, attribute_of
from ...review.carrying import carried_over
from ...spec import ModelSpec, Spec
from ...store import judgements, runs, work
from ...store.workspace import Workspace
from ...variants.making import original
from ...variants.templates import BUILT_IN, choose_templates, render
from ...variants.types import TYPES
from .baseline import check_baseline
from .conversations import as_asked, conversation_warnings
from .cost import Cost, cost_of
from .feasibility import check_names, design_warnings, with_logprobs
from .given_answers import read_given
from .languages import language_warnings, with_languages
from .needed import needed_models, with_generator, with_scoring_models
from .own_variants import read_own_variants, uploaded_to
from .sources import matching, read_sources, take_sample
from .workload import Workload, check_size, sizes_of

PREVIEW_QUESTIONS = 3


@dataclass(frozen=True)
class Plan:
    """A spec with every default filled in, and the questions, templates and uploaded variants that it names."""

    spec: Spec
    questions: list[Question]
    templates: dict[str, str]
    own_variants: list[Variant]
    warnings: list[str]
    kind: RunKind = "audit"
    answers: Sequence[Response] = ()
    verdict_file: tuple[str, bytes] | None = None
    baseline_samples: int = 0

    @cached_property
    def workload(self) -> Workload:
        return _workload(self.spec, self.questions, self.own_variants)

    @cached_property
    def cost(self) -> Cost:
        if sizes := Counter((answer.variant, answer.turn) for answer in self.answers).values():
            return Cost(0, sum(size * (size - 1) for size in sizes), 0)
        return cost_of(self.workload, self.baseline_samples)

    @cached_property
    def example(self) -> str:
        """The shortest question as it will be sent."""
        return min((render(next(iter(self.templates.values())), question) for question in self.questions), key=len)

    @property
    def cap_warnings(self) -> list[str]:
        if not self.spec.max_calls or self.cost.total <= self.spec.max_calls:
            return []
        return [f"The run stops at its cap of {counted(self.spec.max_calls, 'call')}, which may be before its end."]

    def named(self, name: str) -> "Plan":
        return replace(self, spec=self.spec.model_copy(update={"name": name}))

    def as_preview(self) -> "Plan":
        """A plan that only makes one variant of each type, for a few of the questions."""
        questions = take_sample(self.questions, PREVIEW_QUESTIONS, self.spec.seed)
        spec = self.spec.model_copy(update={"variants": 1, "own_variants": None})
        return replace(self, spec=spec, questions=questions, own_variants=[], kind="preview")


def plan_run(workspace: Workspace, spec: Spec, uploads: Mapping[str, bytes] | None = None) -> Plan:
    """Check the spec's names and read its files. This is quick, and touches no model.

    `uploads` holds, by name, the files that came from a browser and not from a path.
    """

    def file(path: str) -> tuple[str, bytes]:
        name = Path(path).name
        if uploads and name in uploads:
            return name, uploads[name]
        policy().check_unshared("this machine's files")
        return name, read_bytes(Path(path))

    guesses: list[str] = []

    def table(path: str, fields: Fields | None = None, hints: Hints | None = None) -> Table:
        read = read_table(*file(path), hints or hints_beside_questions(spec))
        guesses.extend([*read.warnings, *(about_unused_fields(read, fields) if fields else [])])
        return read

    def with_system(model: ModelSpec) -> ModelSpec:
        if not model.system_file:
            return model
        system, doubts = read_system_prompt(*file(model.system_file))
        guesses.extend(doubts)
        return model.model_copy(update={"system": system, "system_file": None})

    check_names(spec)
    spec = spec.with_models(with_system)
    templates = choose_templates(spec.templates or usual_templates(spec), spec.custom_templates)
    spec = with_generator(spec)
    if isinstance(spec.ranking.reference, str):
        reference = read_reference(table(spec.ranking.reference, REFERENCE, Hints(spec.columns.encoding)))
        spec = spec.model_copy(update={"ranking": spec.ranking.model_copy(update={"reference": reference})})
    if spec.ranking.verdicts:
        verdicts = table(spec.ranking.verdicts)
        read_votes(verdicts, spec.ranking.columns)
        guesses += verdict_warnings(verdicts, spec.ranking.columns)
        return Plan(spec, [], {}, [], guesses, verdict_file=file(spec.ranking.verdicts))

    reading = read_sources(spec.questions, spec.columns, workspace) if spec.questions else Reading([], [])
    reading = Reading(as_asked(reading.questions, spec), reading.warnings)
    responses: dict[str, list[Response]] = {}
    if spec.ranking.answers:
        tables = [table(path, ANSWERS) for source in spec.ranking.answers for path in matching(source)]
        answered, models, responses, doubts = read_given(
            tables, reading.questions, next(iter(templates)), spec.refusals
        )
        reading = Reading(answered, [*reading.warnings, *doubts])
        spec = spec.model_copy(update={"models": [ModelSpec(name=name) for name in models]})
    questions = with_languages(take_sample(reading.questions, spec.limit, spec.seed), spec)
    chosen = {question.id for question in questions}
    uploaded = _own_variants(workspace, spec, reading.questions, table)
    own = [variant for variant in uploaded if variant.question in chosen]
    for analysis in Needs(spec).analyses:
        spec = analysis.completed(spec, uploaded)
    spec = with_scoring_models(spec, _workload(spec, questions, own).multilingual)
    spec = spec.model_copy(update={"templates": list(templates)})
    workload = _workload(spec, questions, own)
    doubts = [*language_warnings(workload, templates), *design_warnings(spec, questions)]
    doubts += conversation_warnings(spec, questions)
    doubts += check_baseline(workspace, spec, questions, templates)
    warnings = list(dict.fromkeys([*reading.warnings, *guesses, *doubts]))
    check_size(workload)
    answers = [response for question in questions for response in responses.get(question.id, ())]
    baseline_samples = runs.get_run(workspace, spec.baseline).spec.sampling.samples if spec.baseline else 0
    return Plan(spec, questions, templates, own, warnings, answers=answers, baseline_samples=baseline_samples)


def usual_templates(spec: Spec) -> list[str]:
    """For a run that names none. Only replies that are compared with each other need several."""
    return list(BUILT_IN) if Needs(spec).scorers else ["standard"]


def create_run(workspace: Workspace, plan: Plan) -> str:
    """Check every model that the run will need, then store it."""
    if plan.spec.ray and not find_spec("ray"):
        raise InputError('ray: Ray is not installed. Install it (pip install "promptsway[ray]"), or remove [ray].')
    for model in needed_models(plan.workload, plan.kind == "preview"):
        example = plan.example if model in plan.spec.models else None
        check_model(model, bool(plan.spec.ray and plan.spec.ray.address), example)
    if plan.kind != "preview" and plan.spec.asks_models and any(question.options for question in plan.questions):
        spec, doubts = with_logprobs(plan.spec)
        plan = replace(plan, spec=spec, warnings=[*plan.warnings, *doubts])
    return store_run(workspace, plan)


def store_run(workspace: Workspace, plan: Plan) -> str:
    run = runs.create_run(workspace, plan.spec, plan.templates, plan.questions, plan.warnings, plan.kind)
    edits, decisions = carried_over(workspace, run, plan.questions, plan.own_variants)
    originals = list(map(original, plan.questions)) if plan.answers else []
    work.add_variants(workspace, run, [*originals, *plan.own_variants, *edits], decisions)
    work.add_responses(workspace, run, list(plan.answers), [])
    if plan.verdict_file:
        judgements.add_verdict_file(workspace, run, *plan.verdict_file)
        runs.set_status(workspace, run, "done")
    return run


def _workload(spec: Spec, questions: list[Question], own: list[Variant]) -> Workload:
    return Workload(spec, sizes_of(questions), len(own), sorted({variant.type for variant in own}))


def _own_variants(
    workspace: Workspace, spec: Spec, questions: list[Question], table: Callable[[str, Fields], Table]
) -> list[Variant]:
    if not spec.own_variants:
        return []
    if spec.own_variants.startswith("run:"):
        own = list(uploaded_to(workspace, spec.own_variants.removeprefix("run:"), questions))
    else:
        own = read_own_variants(table(spec.own_variants, OWN_VARIANTS), questions, [*TYPES, *spec.custom_types])
    group = next((variant.type for variant in own if attribute_of(variant.type)), None)
    if group and not any(METRICS[name].of_groups and METRICS[name].analysis in spec.analyses for name in METRICS):
        raise InputError(f'own_variants: "{group}" is a group of people. Add "fairness" to the analyses.')
    return own
