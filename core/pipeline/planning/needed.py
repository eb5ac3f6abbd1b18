"""Which models a run needs."""

from ...analyses.needs import Needs
from ...defences import DEFENCES
from ...models.backends import backend_of
from ...models.hardware import HELPERS, hardware, model_for
from ...records import ENGLISH_CODE
from ...scoring.flips import deciding_scorer
from ...spec import ModelSpec, Spec
from ...variants.making import uses_generator
from ...variants.types import check_types, describe
from .workload import Workload


def with_generator(spec: Spec) -> Spec:
    """Settle what makes the variants. Naming a generator puts it in place of the rules, unless the spec keeps them."""
    check_types(spec.perturbations, spec.custom_types)
    if spec.generate_by == "auto":
        spec = spec.model_copy(update={"generate_by": "model" if spec.generator else hardware().generate_by})
    generator = None
    if any(uses_generator(name, spec) for name in _types_made(spec)):
        generator = spec.generator or hardware().proposed("generator")
    return spec.model_copy(update={"generator": generator})


def with_scoring_models(spec: Spec, multilingual: bool) -> Spec:
    """Settle what decides the flips, which turns on whether a judge was named. Then fill in the judge and embedder."""
    models = {role: model_for(role, spec) for role in Needs(spec).roles() if role in Spec.model_fields}
    if multilingual and "embedder" in models:
        models["embedder"] = spec.embedder or HELPERS["multilingual_embedder"]
    return spec.model_copy(update={"flips_by": deciding_scorer(spec).name, **models})


def generating_models(spec: Spec, variants_only: bool) -> list[ModelSpec]:
    """The models that must be able to generate text."""
    models = []
    if not variants_only:
        models += spec.models if spec.asks_models else []
        models += [model_for("judge", spec)] if "judge" in Needs(spec).roles() else []
    return [*models, spec.generator] if spec.generator else models


def needed_models(workload: Workload, variants_only: bool) -> list[ModelSpec]:
    spec, has_english = workload.spec, any(size.language == ENGLISH_CODE for size in workload.sizes)
    searched = spec.search.types if spec.search and not variants_only else []
    kinds = [describe(name, spec.custom_types) for name in (*_types_made(spec), *searched)]
    checked = [
        kind for kind in (*kinds, *(describe(name, {}) for name in workload.uploaded_types)) if kind.family.checked
    ]
    models = generating_models(spec, variants_only)
    if has_english and (searched or any(not kind.into for kind in checked)):
        models += [HELPERS[role] for role in ("embedder", "perplexity", "entailment")]
    is_foreign = any(size.language != ENGLISH_CODE for size in workload.sizes)
    if workload.targets or (is_foreign and any(kind.uses_generator(spec) or spec.own_variants for kind in checked)):
        models += [HELPERS[role] for role in ("multilingual_embedder", "multilingual_entailment")]
    by_rules = [kind for kind in kinds if kind.name in searched or not kind.uses_generator(spec)]
    if has_english and any(kind.uses_masked_model for kind in by_rules):
        models.append(HELPERS["masked"])
    if not variants_only:
        models += [model_for(role, spec) for role in workload.needs.roles(workload.free_text, workload.multilingual)]
    return list(dict.fromkeys(models))


def count_local(workload: Workload) -> int:
    """The models that a run loads on this machine."""
    return sum(backend_of(model).in_process for model in needed_models(workload, False))


def _types_made(spec: Spec) -> list[str]:
    defences = [DEFENCES[model.defence] for model in spec.models if model.defence]
    return [*spec.perturbations, *(name for defence in defences for name in defence.types(spec))]
