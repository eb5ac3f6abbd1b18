"""From a spec to a stored run. Whatever can be found wrong beforehand is found here, and leaves nothing behind."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..assets import load_asset
from ..errors import InputError, shorten, suggest
from ..models.hardware import hardware
from ..models.preflight import check_model
from ..records import Question
from ..scoring.similarity import SCORERS
from ..spec import ModelSpec, Spec
from ..store import runs
from ..store.workspace import Workspace
from ..variants.templates import choose_templates
from ..variants.types import TYPES, check_types
from .sources import read_sources, take_sample

ANALYSES = ("stability",)
MASKED_MODEL = ModelSpec(name=load_asset("presets.toml")["masked_model"])


@dataclass(frozen=True)
class Plan:
    """A spec with every default filled in, and the questions and templates that it names."""

    spec: Spec
    questions: list[Question]
    templates: dict[str, str]
    warnings: list[str]

    @property
    def calls(self) -> int:
        """The most calls to the audited models. There are fewer where a type has no variant of a question."""
        wordings = len(self.questions) * (1 + len(self.spec.perturbations) * self.spec.variants)
        return wordings * len(self.templates) * self.spec.sampling.samples * len(self.spec.models)


def plan_run(workspace: Workspace, spec: Spec) -> Plan:
    """Check the spec's names and read its questions. This is quick, and touches no model."""
    check_types(spec.perturbations)
    _check_names("analyses", spec.analyses, ANALYSES)
    _check_names("scorers", spec.scorers, list(SCORERS))
    if spec.thresholds.accuracy_drop is not None:
        raise InputError("thresholds.accuracy_drop: the run has no accuracy analysis. Remove that threshold.")
    templates = choose_templates(spec.templates, spec.custom_templates)
    reading = read_sources(spec.questions, spec.columns, workspace)
    questions = take_sample(reading.questions, spec.limit, spec.seed)
    warnings = list(reading.warnings)
    if spec.generator:
        warnings.append(f'The generator "{spec.generator.title}" was not used: these types are made by rules.')
    defaults: dict[str, object] = {"templates": list(templates)}
    if "judge" in spec.scorers:
        defaults["judge"] = spec.judge or hardware().proposed("judge")
    if "embedding" in spec.scorers:
        defaults["embedder"] = spec.embedder or ModelSpec(name=load_asset("presets.toml")["embedder"])
    return Plan(spec.model_copy(update=defaults), questions, templates, warnings)


def create_run(workspace: Workspace, plan: Plan) -> str:
    """Check every model that the run will need, then store it."""
    for model in needed_models(plan.spec):
        check_model(model)
    return runs.create_run(workspace, plan.spec, plan.templates, plan.questions, plan.warnings)


def writers(spec: Spec) -> list[ModelSpec]:
    """The models that must be able to write text."""
    return [*spec.models, *([spec.judge] if spec.judge and "judge" in spec.scorers else [])]


def needed_models(spec: Spec) -> list[ModelSpec]:
    embedder = [spec.embedder] if spec.embedder and "embedding" in spec.scorers else []
    masked = [MASKED_MODEL] if any(TYPES[name].uses_masked_model for name in spec.perturbations) else []
    return list(dict.fromkeys([*writers(spec), *embedder, *masked]))


def _check_names(key: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(f'{key}: "{shorten(name)}" is not available. {suggest(name, known)}')
