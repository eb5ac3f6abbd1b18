"""Changing how an unfinished run reaches its models. Nothing that is asked of them can change."""

from collections.abc import Mapping
from typing import Any

from ...errors import InputError, shorten, suggest
from ...models.backends import check_model
from ...models.http.keys import lacks_key
from ...prose import counted
from ...spec import ModelSpec, parse_model
from ...store import runs, work
from ...store.runs import Run
from ...store.workspace import Workspace


def endpoints_of(run: Run) -> dict[str, ModelSpec]:
    """By title."""
    return {model.title: model for model in reversed(run.spec.named_models) if model.endpoint}


def only_endpoint(run: Run, title: str | None) -> str:
    """The title of the model that is meant, which need not be given where there is one alone."""
    known = endpoints_of(run)
    if not known:
        raise InputError(f"Run {run.id} calls no endpoint, so there is no address, key or timeout to mend.")
    if title is None and len(known) > 1:
        raise InputError(f"--model: run {run.id} calls several endpoints. Say which to mend: {', '.join(known)}.")
    if title is not None and title not in known:
        raise InputError(f'--model: run {run.id} calls no endpoint as "{shorten(title)}". {suggest(title, known)}')
    return title or next(iter(known))


def mend(workspace: Workspace, run: Run, changes: Mapping[str, Mapping[str, Any]], max_calls: int | None) -> None:
    """`changes` are by title: an `endpoint`, `api_key_env`, `timeout` or `in_flight`. A mended model is tried."""

    def mended(model: ModelSpec) -> ModelSpec:
        if model.title not in changes or model.endpoint != endpoints_of(run)[model.title].endpoint:
            return model
        changed = parse_model(model.model_dump() | dict(changes[model.title]), f'The model "{model.title}"')
        if changed != model or lacks_key(changed):
            check_model(changed)
        return changed

    spec = run.spec.with_models(mended).model_copy(update={"max_calls": max_calls})
    warnings = list(run.warnings)
    for before, after in zip(run.spec.named_models, spec.named_models, strict=True):
        if before.endpoint != after.endpoint and (answered := work.count_answered(workspace, run.id, before.title)):
            warnings.append(
                f"{before.title}: after {counted(answered, 'reply', 'replies')} from {before.endpoint}, the address "
                f"was changed to {after.endpoint}. If another model answers there, some pairs compare two models."
            )
    runs.mend_run(workspace, run.id, spec, warnings)
