"""Adding questions to a run. Working on it again then computes those alone."""

from dataclasses import replace

from ...errors import InputError
from ...prose import counted
from ...readers.grid import NO_HINTS, Hints
from ...records import Question
from ...spec import Columns
from ...store import runs, work
from ...store.runs import Run
from ...store.workspace import Workspace
from ...variants.making import wording_key
from .conversations import as_asked, conversation_warnings
from .languages import language_warnings, with_languages
from .sources import read_sources, take_sample
from .workload import Workload, check_size, sizes_of


def spare_questions(
    workspace: Workspace, run: Run, count: int | None = None, source: str | None = None, hints: Hints = NO_HINTS
) -> list[Question]:
    """Those that a larger sample would have added, from the run's own sources or from another."""
    if not run.spec.asks_models or run.kind != "audit":
        raise InputError(f"Run {run.id} holds given or recorded answers, so it cannot be extended. Set up a new run.")
    have = work.load_questions(workspace, run.id)
    sources, columns = ([source], Columns()) if source else (run.spec.questions, run.spec.columns)
    columns = columns.model_copy(update=hints.given)
    offered = as_asked(read_sources(sources, columns, workspace).questions, run.spec)
    wordings, ids = set(map(wording_key, have)), {question.id for question in have}
    if not source and (missing := wordings - set(map(wording_key, offered))):
        raise InputError(
            f"{', '.join(sources)} has changed since run {run.id}: it lacks {len(missing):,} of the run's "
            f"{counted(len(wordings), 'question')}, so more from it may be of another kind. To take them all the same, "
            "choose it under “Take questions from”."
        )
    limit = count and count + sum(wording_key(question) in wordings for question in offered)
    sample = take_sample(offered, limit, run.spec.seed)
    unseen = [question for question in sample if wording_key(question) not in wordings]
    spare = take_sample(unseen, count, run.spec.seed)
    return [
        replace(question, id=f"{len(have)}+{question.id}") if question.id in ids else question for question in spare
    ]


def extend(workspace: Workspace, run: Run, count: int, source: str | None = None, hints: Hints = NO_HINTS) -> int:
    """Returns how many were added, which is fewer than `count` where the source has no more."""
    if not (added := spare_questions(workspace, run, count, source, hints)):
        origin = source or ", ".join(run.spec.questions)
        raise InputError(f"Run {run.id} already has every question of {origin}. Name another set to take more from.")
    have = work.load_questions(workspace, run.id)
    added = with_languages([*have, *added], run.spec)[len(have) :]
    questions = [*have, *added]
    check_size(workload := Workload(run.spec, sizes_of(questions)))
    doubts = [*conversation_warnings(run.spec, added), *language_warnings(workload, run.templates)]
    sources = [*run.spec.questions, source] if source else run.spec.questions
    spec = run.spec.model_copy(update={"limit": len(questions), "questions": list(dict.fromkeys(sources))})
    note = (
        f"The run was extended by {counted(len(added), 'question')}, to {len(questions):,}. Extending until a verdict "
        "appears makes a chance verdict likelier than the intervals say."
    )
    runs.extend_run(workspace, run.id, spec, added, list(dict.fromkeys([*run.warnings, *doubts, note])))
    return len(added)
