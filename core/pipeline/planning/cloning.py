"""A run's spec, to be loaded again in the same workspace."""

from dataclasses import replace

from ...errors import InputError
from ...spec import NAMED_SOURCE, Columns, Spec
from ...store import work
from ...store.runs import Run
from ...store.workspace import Workspace
from .conversations import as_asked
from .sources import read_sources, take_sample


def spec_in_workspace(workspace: Workspace, run: Run) -> Spec:
    """The run's own copy stands in for each file, and for a set that would now give other questions."""
    spec, own = run.spec, f"run:{run.id}"
    changes: dict[str, object] = {"own_variants": spec.own_variants and own}
    if spec.questions and (not _named_source(spec) or outdated_source(workspace, run)):
        changes |= {"questions": [own], "columns": Columns()}
    return spec.model_copy(update=changes)


def outdated_source(workspace: Workspace, run: Run) -> str | None:
    """The run's source, if it is one in the workspace that has since been replaced, changed or deleted."""
    source, spec = _named_source(run.spec), run.spec
    if source is None or source.startswith("hf:"):
        return None
    try:
        offered = as_asked(read_sources([source], Columns(), workspace).questions, spec)
    except InputError:
        return source
    now, then = take_sample(offered, spec.limit, spec.seed), work.load_questions(workspace, run.id)
    by_id = [{question.id: replace(question, language=None) for question in questions} for questions in (now, then)]
    return None if by_id[0] == by_id[1] else source


def _named_source(spec: Spec) -> str | None:
    return spec.questions[0] if len(spec.questions) == 1 and NAMED_SOURCE.fullmatch(spec.questions[0]) else None
