"""The stages that tie a run to earlier and later ones."""

from dataclasses import replace

from ...errors import InputError
from ...records import ORIGINAL, Progress
from ...results.results import load_results
from ...results.trend import headline_of, members_of, trend_of
from ...store import baselines, runs, work
from ...variants.making import original
from ..planning.baseline import earlier_models, earlier_questions, earlier_templates
from .job import Job

_STEP = "baseline"


def copy_baseline(job: Job) -> None:
    """The run keeps its own copy of the baseline's answers, and so outlives it and can be packed alone."""
    workspace, run = job.workspace, job.run
    done = work.finished(workspace, run.id, _STEP)
    if not run.spec.baseline or done == set(job.ids):
        return
    try:
        baseline = runs.get_run(workspace, run.spec.baseline)
    except InputError:  # It has been deleted, so the questions that are left share nothing with it.
        return
    shared = earlier_questions(workspace, work.load_questions(workspace, run.id), baseline)
    earlier_ids = {question.id: id_ for id_, question in shared.items()}
    for window in job.windows(500, done):
        job.report(Progress("variants", "Copying the baseline's answers"))
        wanted = [earlier_ids[question.id] for question in window if question.id in earlier_ids]
        rows = work.load_responses(workspace, baseline.id, wanted)
        rows = rows[(rows["type"] == ORIGINAL) & (rows["state"] != "failed")]
        questions = [shared[id_] for id_ in rows["question"]]
        rows = rows.assign(question=[own.id for own in questions], variant=[original(own).id for own in questions])
        for model, earlier_model in earlier_models(run.spec, baseline).items():
            for template, earlier_template in earlier_templates(run.templates, baseline).items():
                own = rows[(rows["model"] == earlier_model) & (rows["template"] == earlier_template)]
                baselines.add_answers(workspace, run.id, own.assign(model=model, template=template))
        work.finish(workspace, run.id, _STEP, [question.id for question in window])


def keep_headline(job: Job) -> None:
    """A run with neither limits nor a baseline is in no trend until another names it, and is worked out then."""
    spec = job.run.spec
    if not spec.thresholds.given and not spec.baseline:
        return
    job.report(Progress("scores", "Working out the figures"))
    finished = load_results(job.workspace, replace(job.run, status="done"))
    baselines.save_headline(job.workspace, job.run.id, headline_of(finished))
    if spec.baseline:
        trend_of(job.workspace, members_of(job.workspace, job.run))  # Stores the baseline's, if it has none.
