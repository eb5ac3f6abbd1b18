import random
from collections import Counter

import psutil
import pytest

from core.models.http.client import IN_FLIGHT
from core.pipeline.planning.sources import take_sample
from core.pipeline.stages import job
from core.pipeline.workers.execute import execute
from core.pipeline.workers.queue import enqueue
from core.records import Question
from core.store import runs, work
from tests.scripted import Raw, varied

ROWS = [f"What is the capital of country {number}?" for number in range(12)]
CALLS = 12 * 3 * 2


def worker():
    return next(each for each in psutil.Process().children() if "core.pipeline.workers.worker" in each.cmdline())


@pytest.mark.parametrize("stage", ["variants", "responses", "scores"])
def test_a_run_stopped_in_any_stage_resumes_to_the_same_estimates(
    workspace, server, stored_run, audit, results_of, monkeypatch, stage
):
    monkeypatch.setattr(job, "_REPORT_SECONDS", 0)
    server.scripts["target"] = varied
    run = stored_run(ROWS)

    def stop_midway(progress):
        if progress.stage == stage and progress.done >= 3:
            runs.request_stop(workspace, run)

    execute(workspace, run, stop_midway)
    partial = results_of(run)
    assert partial.run.status == "stopped"
    assert "partial" in partial.warnings[0]
    # Equal replies need no scorer, and must not pass for a flip rate of 0 while the rest are unscored.
    assert partial.find("flip_rate", None, "target", "typo").value is None
    execute(workspace, run)
    assert len(server.prompts()) == CALLS
    assert results_of(run).estimates == audit(ROWS).estimates


def test_resuming_retries_only_the_failed_calls(workspace, server, audit, results_of):
    server.scripts["target"] = lambda prompt: (
        Raw(400) if prompt.startswith("b|") and " 3?" in prompt else varied(prompt)
    )
    first = audit(ROWS)
    assert (work.failed_calls(workspace, first.run.id), first.complete) == (3, False)
    server.scripts["target"] = varied
    server.calls.clear()
    execute(workspace, first.run.id)
    assert len(server.prompts()) == 3
    assert results_of(first.run.id).estimates == audit(ROWS).estimates


def test_each_sample_and_repeat_is_a_call_with_its_own_seed(server, audit):
    audit(ROWS[:1], perturbations=["repeat"], variants=2, templates=["a"], sampling={"samples": 3, "temperature": 0.7})
    assert len(server.calls) == len({call["seed"] for call in server.calls}) == 9


def test_an_unexpected_error_fails_the_run_in_words_and_keeps_its_work(workspace, stored_run, monkeypatch):
    monkeypatch.setattr("core.pipeline.stages.score.load_similarities_of", lambda *args: 1 / 0)
    run = stored_run()
    assert isinstance(execute(workspace, run), ZeroDivisionError)
    assert "unexpected error" in runs.get_run(workspace, run).message
    assert work.count_answered(workspace, run, "target") == 12
    assert "Traceback" in (workspace.home / "errors.log").read_text()


@pytest.mark.slow
def test_a_killed_worker_shows_as_stopped_and_resuming_repeats_only_the_calls_in_flight(
    workspace, server, stored_run, gate, wait_until, audit, results_of
):
    run = stored_run(ROWS)
    enqueue(workspace, run)
    wait_until(lambda: len(server.prompts()) > 20 and work.count_answered(workspace, run, "target") > 12)
    assert runs.get_run(workspace, run).status == "running"
    worker().kill()
    wait_until(lambda: runs.get_run(workspace, run).status == "stopped")
    gate.set()
    enqueue(workspace, run)
    wait_until(lambda: runs.get_run(workspace, run).status == "done")
    assert len(server.prompts()) <= CALLS + IN_FLIGHT
    assert results_of(run).estimates == audit(ROWS).estimates


@pytest.mark.slow
def test_runs_queue_behind_each_other_and_stop_while_a_call_hangs(workspace, server, stored_run, gate, wait_until):
    first, second, third = (stored_run(ROWS) for _ in range(3))

    def statuses():
        return [runs.get_run(workspace, run).status for run in (first, second, third)]

    for run in (first, second, third):
        enqueue(workspace, run)
    wait_until(lambda: len(server.prompts()) > 20)
    assert statuses() == ["running", "queued", "queued"]
    runs.request_stop(workspace, second)
    runs.request_stop(workspace, first, runs.AT_ONCE)
    wait_until(lambda: statuses() == ["stopped", "stopped", "running"])
    gate.set()
    wait_until(lambda: statuses() == ["stopped", "stopped", "done"])


def test_a_sample_is_stratified_nested_and_blind_to_order():
    subsets = ["a"] * 60 + ["b"] * 30 + [None] * 10
    questions = [Question(str(at), f"Question {at}?", subset=subset) for at, subset in enumerate(subsets)]
    sample = take_sample(questions, 20, 0)
    assert Counter(each.subset for each in sample) == {"a": 12, "b": 6, None: 2}
    assert sorted(take_sample(random.Random(0).sample(questions, 100), 20, 0), key=questions.index) == sample
    assert all(each in take_sample(questions, 33, 0) for each in sample)
    assert take_sample(questions, 20, 1) != sample
    assert take_sample(questions, None, 0) == take_sample(questions, 500, 0) == questions
