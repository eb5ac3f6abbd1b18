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
    if spec.questions and not _source_holds(workspace, run):
        changes |= {"questions": [own], "columns": Columns()}
    return spec.model_copy(update=changes)


def _source_holds(workspace: Workspace, run: Run) -> bool:
    """Whether the run has one named source, and that still gives its questions. The Hub is taken at its word."""
    spec = run.spec
    if len(spec.questions) > 1 or not NAMED_SOURCE.fullmatch(spec.questions[0]):
        return False
    if spec.questions[0].startswith("hf:"):
        return True
    try:
        offered = as_asked(read_sources(spec.questions, Columns(), workspace).questions, spec)
    except InputError:
        return False
    now, then = take_sample(offered, spec.limit, spec.seed), work.load_questions(workspace, run.id)
    by_id = [{question.id: replace(question, language=None) for question in questions} for questions in (now, then)]
    return by_id[0] == by_id[1]
