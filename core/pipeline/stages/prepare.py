"""The first stage: fetch every model, so that a bad one is found before any work is spent."""

import sys
import time
from importlib.metadata import version

from ... import __version__
from ...errors import InputError
from ...models.backend import Facts
from ...models.backends import backend_of
from ...models.hardware import hardware
from ...policy import policy
from ...records import Progress
from ...store import library, runs
from ..planning.needed import generating_models, needed_models
from ..planning.workload import STARTING
from .job import Job, Meter

_LIBRARIES = ("torch", "transformers", "sentence-transformers")
_CHANGES = {
    ("revision", "base_revision"): 'The files of "{}" have changed',
    ("opening", "thinking_switch"): 'The way in which promptsway prompts "{}" has been corrected',
}


def prepare(job: Job) -> None:
    """What says which model each is, such as its revision, is recorded, and a resumed run uses the same."""
    known = job.run.provenance.get("models", {})
    models, meters, is_first = {}, [], not job.loader.runs_finished
    if job.run.spec.ray:
        policy().check_unshared("Ray")
    for model in needed_models(job.workload, job.run.kind == "preview"):
        backend_of(model).check_allowed()
        meters.append(meter := Meter(job, Progress("prepare", f"Fetching {model.title}", unit="bytes")))
        before = known.get(model.title, {})
        models[model.title] = job.loader.fetch(model, before, meter.reach)
        if "revision" in before:
            _check_same(model.title, before, models[model.title])
    versions = {"promptsway": __version__, **{name: version(name) for name in _LIBRARIES}}
    facts = {"models": models, "device": hardware().device, "versions": versions}
    runs.record_provenance(job.workspace, job.run.id, facts)
    job.run.provenance.update(facts)
    for model in generating_models(job.run.spec, job.run.kind == "preview"):
        job.report(Progress("prepare", f"Checking {model.title}"))
        job.loader.verify(model)
    # A process that has only started has spent its time on that, unless it has downloaded something.
    if job.is_timed and is_first and "torch" in sys.modules and not any(meter.done for meter in meters):
        library.record_rate(job.workspace, STARTING, 1, time.process_time())


def _check_same(title: str, before: Facts, now: Facts) -> None:
    for keys, change in _CHANGES.items():
        if any(before.get(key) != now.get(key) for key in keys):
            raise InputError(
                f"{change.format(title)} since this run began, and its replies must not be mixed with the earlier "
                "ones. Clone the run to start afresh."
            )
