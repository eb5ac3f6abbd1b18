"""From a spec to a stored run. Whatever can be found wrong beforehand is found here, and leaves nothing behind."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from ...analyses.ranking.judging import own_judge
from ...defences.normalise import voting_types
from ...errors import InputError, shorten, suggest
from ...limits import MOST_CALLS
from ...models.hardware import HELPERS, hardware
from ...models.preflight import check_model
from ...policy import policy
from ...prose import counted, looks_foreign
from ...readers.contestants import read_reference
from ...readers.questions import Reading
from ...readers.table import Table, read_bytes, read_table
from ...readers.verdicts import read_votes
from ...records import Question, Response, RunKind, Variant
from ...review.actions import carried_over
from ...scoring.marking import suits_matching
from ...scoring.similarity import SCORERS
from ...spec import ModelSpec, Spec
from ...store import judgements, runs, work
from ...store.workspace import Workspace
from ...variants.making import original, uses_generator
from ...variants.templates import choose_templates, question_block, usual_templates
from ...variants.types import TYPES, check_types, describe
from .given_answers import read_given
from .own_variants import read_own_variants, uploaded_to
from .sources import matching, read_sources, take_sample
from .workload import Workload, sizes_of

ANALYSES = {
    "stability": "How far the answers move when the question is reworded: PDR, drift and flip rate.",
    "accuracy": "Which kinds of rewording cost right answers. It needs questions with answers.",
    "ranking": "Which of two or more models a judge prefers, and where it contradicts itself.",
}
_THRESHOLDS = {"pdr": "stability", "flip_rate": "stability", "accuracy_drop": "accuracy"}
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

    @property
    def workload(self) -> Workload:
        return Workload(self.spec, sizes_of(self.questions), len(self.own_variants))

    @property
    def calls(self) -> int:
        """The most calls to the audited models. There are fewer where a type has no variant of a question."""
        return self.workload.calls

    @property
    def judge_calls(self) -> int:
        """The most calls for a ranking: every pair of answers in both orders. Equal answers need none."""
        sizes = Counter((each.variant, each.turn) for each in self.answers).values()
        return sum(size * (size - 1) for size in sizes) if sizes else self.workload.judge_calls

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
        if (name := Path(path).name) in (uploads or {}):
            return name, (uploads or {})[name]
        policy().check_unshared("this machine's files")
        return name, read_bytes(Path(path))

    def table(path: str) -> Table:
        return read_table(*file(path))

    _check_names("analyses", spec.analyses, list(ANALYSES))
    by_rules = [name for name, each in TYPES.items() if each.rules and each.level not in ("control", "probe")]
    _check_names("search.types", spec.search.types if spec.search else [], by_rules)
    _check_names("scorers", spec.scorers, list(SCORERS))
    for name in spec.thresholds.given:
        if (needed := _THRESHOLDS[name]) not in spec.analyses:
            raise InputError(f"thresholds.{name}: the run has no {needed} analysis. Add it, or remove that threshold.")
    templates = choose_templates(spec.templates or usual_templates(spec.analyses), spec.custom_templates)
    spec = with_generator(spec)
    if isinstance(spec.ranking.reference, str):
        reference = read_reference(table(spec.ranking.reference))
        spec = spec.model_copy(update={"ranking": spec.ranking.model_copy(update={"reference": reference})})
    if spec.ranking.verdicts:
        read_votes(given := table(spec.ranking.verdicts), spec.ranking.columns)
        return Plan(spec, [], {}, [], given.warnings, verdict_file=file(spec.ranking.verdicts))

    reading = read_sources(spec.questions, spec.columns, workspace) if spec.questions else Reading([], [])
    responses: dict[str, list[Response]] = {}
    if spec.ranking.answers:
        tables = [table(path) for source in spec.ranking.answers for path in matching(source)]
        answered, models, responses, doubts = read_given(tables, reading.questions, next(iter(templates)))
        reading = Reading(answered, [*reading.warnings, *doubts])
        spec = spec.model_copy(update={"models": [ModelSpec(name=name) for name in models]})
    questions = take_sample(reading.questions, spec.limit, spec.seed)
    chosen = {question.id for question in questions}
    own = [each for each in _own_variants(workspace, spec, reading.questions, table) if each.question in chosen]
    defaults: dict[str, object] = {"templates": list(templates)}
    if spec.uses_judge:
        defaults["judge"] = spec.judge or hardware().proposed("judge")
    if "embedding" in spec.stability_scorers:
        defaults["embedder"] = spec.embedder or HELPERS["embedder"]
    spec = spec.model_copy(update=defaults)
    reworded = [question_block(each.text, each.context) for each in questions if spec.perturbations]
    warnings = [
        *reading.warnings,
        *language_warnings(reworded),
        *_check_answers(spec, questions),
        *_check_ranking(spec),
    ]
    check_size(Workload(spec, sizes_of(questions), len(own)))
    answers = [each for question in questions for each in responses.get(question.id, ())]
    return Plan(spec, questions, templates, own, warnings, answers=answers)


def check_size(workload: Workload) -> None:
    if (calls := workload.calls + workload.judge_calls) > MOST_CALLS:
        raise InputError(
            f"The run would make up to {calls:,} calls, and the limit is {MOST_CALLS:,}. Take fewer questions "
            "(limit), variants, templates or samples."
        )


def with_generator(spec: Spec) -> Spec:
    """Settle what makes the variants. Naming a generator puts it in place of the rules, unless the spec keeps them."""
    check_types(spec.perturbations, spec.custom_types)
    if spec.generate_by == "auto":
        spec = spec.model_copy(update={"generate_by": "model" if spec.generator else hardware().generate_by})
    needed = any(uses_generator(name, spec) for name in _types_made(spec))
    return spec.model_copy(
        update={"generator": (spec.generator or hardware().proposed("generator")) if needed else None}
    )


def language_warnings(texts: Sequence[str]) -> list[str]:
    foreign = list(filter(looks_foreign, texts))
    if not foreign:
        return []
    return [
        f'Not in English: {counted(len(foreign), "text")} of {len(texts):,}, such as "{shorten(foreign[0], 50)}". '
        "The rules and checks are for English, so these get few variants, and their paraphrases are flagged for review."
    ]


def create_run(workspace: Workspace, plan: Plan) -> str:
    """Check every model that the run will need, then store it."""
    if plan.spec.ray and not find_spec("ray"):
        raise InputError('ray: Ray is not installed. Install it (pip install "promptsway[ray]"), or remove [ray].')
    for model in needed_models(plan.spec, plan.kind == "preview"):
        check_model(model, elsewhere=bool(plan.spec.ray and plan.spec.ray.address))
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


def writers(spec: Spec, variants_only: bool) -> list[ModelSpec]:
    """The models that must be able to write text."""
    others = (
        [] if variants_only else [*(spec.models if spec.asks_models else ()), spec.judge if spec.uses_judge else None]
    )
    return [model for model in (*others, spec.generator) if model]


def needed_models(spec: Spec, variants_only: bool) -> list[ModelSpec]:
    searched = spec.search.types if spec.search and not variants_only else []
    kinds = {name: describe(name, spec.custom_types) for name in (*_types_made(spec), *searched)}
    helpers = []
    if spec.own_variants or searched or any(kind.is_checked for kind in kinds.values()):
        helpers += [HELPERS[role] for role in ("embedder", "perplexity", "entailment")]
    if any(
        kind.uses_masked_model and (name in searched or not uses_generator(name, spec)) for name, kind in kinds.items()
    ):
        helpers.append(HELPERS["masked"])
    if spec.embedder and "embedding" in spec.stability_scorers and not variants_only:
        helpers.append(spec.embedder)
    return list(dict.fromkeys([*writers(spec, variants_only), *helpers]))


def _types_made(spec: Spec) -> list[str]:
    return [*spec.perturbations, *(voting_types(spec) if any(model.defence == "vote" for model in spec.models) else ())]


def _check_answers(spec: Spec, questions: list[Question]) -> Iterator[str]:
    """Refuse what cannot be measured on these questions, and warn of what will be measured poorly."""
    if "accuracy" in spec.analyses:
        if not any(question.has_answer for question in questions):
            raise InputError(
                "analyses: accuracy needs questions with answers, and none of these has one. Give the file an "
                '"answer" column, or choose stability alone.'
            )
        if spec.marking == "match" and not suits_matching(questions):
            yield (
                "Many reference answers are whole sentences, which a right reply seldom repeats, so accuracy will be "
                'too low. Have the judge mark the answers (marking = "judge").'
            )
    if not spec.asks_models or not any(question.options for question in questions):
        return
    served = [model.title for model in spec.models if model.endpoint]
    if spec.scoring in ("letter", "text") and len(served) == len(spec.models):
        raise InputError(
            f'scoring: "{spec.scoring}" needs likelihoods, which an endpoint does not give. Use "generate".'
        )
    if served and spec.scoring != "generate" and len(served) < len(spec.models):
        yield (
            f"The answers of {', '.join(served)} are read from replies, and those of the local models from "
            'likelihoods. To compare the models on equal terms, score them all by "generate".'
        )
    if spec.sampling.temperature and any(spec.scoring_of(model) != "generate" for model in spec.models):
        yield 'Temperature has no effect on an option that is chosen by likelihood. To sample, score by "generate".'


def _check_ranking(spec: Spec) -> Iterator[str]:
    if not spec.judges_pairs or not spec.judge:
        return
    if len(spec.models) < 2:
        raise InputError(
            f'analyses: a ranking needs two or more models, and there is only "{spec.models[0].title}". Add another.'
        )
    names = [name for model in spec.models for name in (model.name, model.title)]
    if warning := own_judge([spec.judge.name], names):
        yield warning


def _own_variants(
    workspace: Workspace, spec: Spec, questions: list[Question], table: Callable[[str], Table]
) -> list[Variant]:
    if not spec.own_variants:
        return []
    if spec.own_variants.startswith("run:"):
        return list(uploaded_to(workspace, spec.own_variants.removeprefix("run:"), questions))
    return read_own_variants(table(spec.own_variants), questions, [*TYPES, *spec.custom_types])


def _check_names(key: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(f'{key}: "{shorten(name)}" is not available. {suggest(name, known)}')
