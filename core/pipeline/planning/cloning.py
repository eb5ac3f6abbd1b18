"""A run's spec or a run file, to be loaded again in a workspace that has none of its files."""

from dataclasses import replace
from typing import Any, NamedTuple

from ...analyses.analysis import ANALYSES
from ...errors import InputError
from ...spec import NAMED_SOURCE, Columns, Spec
from ...store import work
from ...store.runs import Run
from ...store.workspace import Workspace
from .conversations import as_asked
from .feasibility import check_names
from .sources import read_sources, take_sample


class Copy(NamedTuple):
    """A spec for a form to start from, with one source of questions or none. `notes` say where it departs from the
    original."""

    spec: Spec
    title: str
    notes: list[str]


def copy_of_run(workspace: Workspace, run: Run, analysis: str | None = None) -> Copy:
    """With one more analysis, if it is named."""
    if not run.spec.asks_models:
        raise InputError(f"Run {run.id} ranks given answers or verdicts. Upload those on the Ranking page.")
    spec, notes = spec_in_workspace(workspace, run), []
    kind, _, name = run.spec.questions[0].partition(":")
    if kind == "set" and not run.spec.questions[1:] and spec.questions != run.spec.questions:
        notes.append(
            f"“{name}” has changed since this run, so the run's own questions are chosen. To take it as it is now, "
            "choose it in step 2."
        )
    changes = {
        "name": f"{spec.name} (copy)",
        "analyses": [name for name in ANALYSES if name in (*spec.analyses, analysis)],
        "questions": [f"run:{run.id}"] if kind == "hf" else spec.questions,
        "columns": Columns(),
    }
    return Copy(spec.model_copy(update=changes), f"the run “{spec.name}”", notes)


def copy_of_file(workspace: Workspace, name: str, spec: Spec) -> Copy:
    """A browser sends no paths, so any file that it names is left out."""
    check_names(spec)
    if not spec.asks_models:
        raise InputError(f"{name} ranks given answers or verdicts. Upload those on the Ranking page.")
    changes: dict[str, Any] = {}
    lacking, notes = [], []
    if spec.questions[1:] or not NAMED_SOURCE.fullmatch(spec.questions[0]):
        changes["questions"] = []
        lacking.append("questions")
    if spec.own_variants and not spec.own_variants.startswith("run:"):
        changes["own_variants"] = None
        lacking.append("paraphrases")
    if isinstance(spec.ranking.reference, str):
        changes["ranking"] = spec.ranking.model_copy(update={"reference": None})
        notes.append("Its reference ranking was not sent. Upload that on the Ranking page, once the run has ended.")
    if any(model.system_file for model in spec.named_models):
        spec = spec.with_models(lambda model: model.model_copy(update={"system_file": None}))
        lacking.append("system prompt")
    if lacking:
        notes.append(f"{name} names files for its {' and '.join(lacking)}, which were not sent. Upload them below.")
    try:
        if "questions" not in changes:
            read_sources(spec.questions, Columns(), workspace)
    except InputError as error:
        changes["questions"] = []
        notes.append(f"{error} Choose other questions in step 2.")
    return Copy(spec.model_copy(update=changes | {"columns": Columns()}), f"the file {name}", notes)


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
