"""Setting a run against an earlier one: which of its models, templates and questions stand for which."""

from collections.abc import Iterator, Mapping, Sequence

from ...analyses.baseline import BASELINE_LIMIT
from ...analyses.copies import shared_places
from ...errors import InputError, shorten
from ...prose import counted
from ...records import Question
from ...spec import Spec, parse_spec
from ...store import runs, work
from ...store.runs import Run
from ...store.transfer import find_run
from ...store.workspace import Workspace


def earlier_models(spec: Spec, baseline: Run) -> dict[str, str]:
    """Each model's namesake, or else the baseline's only model."""
    theirs = [model.title for model in baseline.spec.models]
    namesakes = {model.title: model.title for model in spec.models if model.title in theirs}
    return {model.title: theirs[0] for model in spec.models} if len(theirs) == 1 else namesakes


def earlier_templates(templates: Mapping[str, str], baseline: Run) -> dict[str, str]:
    """For each template, the baseline's with the same text, or else name. If none has one, all take its first."""
    by_text = {text: name for name, text in baseline.templates.items()}
    found = {name: by_text.get(text, name) for name, text in templates.items()}
    shared = {name: earlier for name, earlier in found.items() if earlier in baseline.templates}
    return shared or dict.fromkeys(templates, next(iter(baseline.templates)))


def earlier_questions(workspace: Workspace, questions: Sequence[Question], baseline: Run) -> dict[str, Question]:
    """By their ids in the baseline."""
    theirs = work.load_questions(workspace, baseline.id)
    return {theirs[other].id: questions[own] for own, other in shared_places(questions, theirs)}


def check_baseline(
    workspace: Workspace, spec: Spec, questions: Sequence[Question], templates: Mapping[str, str]
) -> Iterator[str]:
    """Refuse a baseline that cannot be set against this run, and warn of what else differs besides the time."""
    if not spec.baseline:
        return
    baseline = _usable_baseline(workspace, spec.baseline)
    start = f"baseline: run {baseline.id}"
    if not (shared := earlier_questions(workspace, questions, baseline)):
        raise InputError(f'{start} has none of these questions. Ask its own (questions = "run:{baseline.id}").')
    if not (models := earlier_models(spec, baseline)):
        titles = ", ".join(f'"{model.title}"' for model in baseline.spec.models)
        raise InputError(f"{start} has no model of this run, but {titles}. Give each model its forerunner's label.")
    if len(shared) < len(questions):
        share = f"{len(shared):,} of these {counted(len(questions), 'question')}"
        yield f"The baseline has {share}. Only those are set against it."
    for model in spec.models:
        if model.title not in models:
            yield f"The baseline has no model called {model.title}, so its answers are set against none."
        elif models[model.title] != model.title:
            yield f"{model.title} is set against the baseline's only model, {models[model.title]}."
    pairs = earlier_templates(templates, baseline).items()
    systems = {model.title: model.system for model in baseline.spec.models}
    differs = {
        "system prompt": any(own.system != systems[models[own.title]] for own in spec.models if own.title in models),
        "templates": any(templates[own] != baseline.templates[other] for own, other in pairs),
        "temperature": spec.sampling.temperature != baseline.spec.sampling.temperature,
        "longest reply": spec.sampling.max_new_tokens != baseline.spec.sampling.max_new_tokens,
        "way of reading a choice": (spec.scoring or "letter") != (baseline.spec.scoring or "letter"),
    }
    if changed := [name for name, has_changed in differs.items() if has_changed]:
        yield f"The baseline differs in its {' and '.join(changed)}, which alone can move an answer."


def repeated(workspace: Workspace, run: Run, most_changed: float | None) -> Spec:
    """The same audit of the same questions, against the run's baseline, or else against the run itself.

    Nobody has said which version answers now, so none is claimed, and no endpoint's earlier reply is reused.
    """
    own, spec = f"run:{run.id}", run.spec
    has_baseline = any(earlier.id == spec.baseline for earlier in runs.list_runs(workspace))
    changes = {
        "questions": own,
        "limit": None,
        "columns": {},
        "own_variants": spec.own_variants and own,
        "baseline": spec.baseline if has_baseline else run.id,
        "models": [model.model_dump() | {"version": None} for model in spec.models],
        "thresholds": spec.thresholds.model_dump() | {BASELINE_LIMIT.key: most_changed},
    }
    return parse_spec(spec.model_dump() | changes, "Audit again")


def _usable_baseline(workspace: Workspace, run: str) -> Run:
    try:
        baseline = find_run(workspace, run)
    except InputError:
        remedy = 'Name one that "promptsway runs" lists, import it, or remove the baseline.'
        raise InputError(f'baseline: there is no run "{shorten(run)}" in this workspace. {remedy}') from None
    if not baseline.spec.models:
        raise InputError(f"baseline: run {run} was made from a file of verdicts, and has no answers. Name another.")
    if baseline.status != "done":
        raise InputError(f"baseline: run {run} is {baseline.status}. Let it finish first, or name another.")
    return baseline
