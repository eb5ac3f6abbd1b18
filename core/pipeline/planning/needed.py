"""Which models a run needs."""

from ...analyses.needs import Needs
from ...defences import DEFENCES
from ...models.backends import backend_of
from ...models.hardware import HELPERS, hardware, model_for
from ...scoring.flips import deciding_scorer
from ...spec import ModelSpec, Spec
from ...variants.making import uses_generator
from ...variants.types import check_types, describe


def with_generator(spec: Spec) -> Spec:
    """Settle what makes the variants. Naming a generator puts it in place of the rules, unless the spec keeps them."""
    check_types(spec.perturbations, spec.custom_types)
    if spec.generate_by == "auto":
        spec = spec.model_copy(update={"generate_by": "model" if spec.generator else hardware().generate_by})
    generator = None
    if any(uses_generator(name, spec) for name in _types_made(spec)):
        generator = spec.generator or hardware().proposed("generator")
    return spec.model_copy(update={"generator": generator})


def with_scoring_models(spec: Spec) -> Spec:
    """Settle what decides the flips, which turns on whether a judge was named. Then fill in the judge and embedder."""
    models = {role: model_for(role, spec) for role in Needs(spec).roles() if role in Spec.model_fields}
    return spec.model_copy(update={"flips_by": deciding_scorer(spec).name, **models})


def generating_models(spec: Spec, variants_only: bool) -> list[ModelSpec]:
    """The models that must be able to generate text."""
    models = []
    if not variants_only:
        models += spec.models if spec.asks_models else []
        models += [model_for("judge", spec)] if "judge" in Needs(spec).roles() else []
    return [*models, spec.generator] if spec.generator else models


def needed_models(spec: Spec, variants_only: bool, free_text: bool = True) -> list[ModelSpec]:
    searched = spec.search.types if spec.search and not variants_only else []
    kinds = [describe(name, spec.custom_types) for name in (*_types_made(spec), *searched)]
    models = generating_models(spec, variants_only)
    if spec.own_variants or searched or any(kind.family.checked for kind in kinds):
        models += [HELPERS[role] for role in ("embedder", "perplexity", "entailment")]
    if any(kind.uses_masked_model and (kind.name in searched or not kind.uses_generator(spec)) for kind in kinds):
        models.append(HELPERS["masked"])
    if not variants_only:
        models += [model_for(role, spec) for role in Needs(spec).roles(free_text)]
    return list(dict.fromkeys(models))


def count_local(spec: Spec, free_text: bool) -> int:
    """The models that a run loads on this machine."""
    return sum(backend_of(model).in_process for model in needed_models(spec, False, free_text))


def _types_made(spec: Spec) -> list[str]:
    defences = [DEFENCES[model.defence] for model in spec.models if model.defence]
    return [*spec.perturbations, *(name for defence in defences for name in defence.types(spec))]
