"""A run in rounds, and what can be seen of it meanwhile."""

import math
import zlib
from collections import Counter
from itertools import pairwise

import pytest

from core.models.hardware import Hardware
from core.pipeline.planning.extend import extend
from core.pipeline.stages import job, rounds
from core.pipeline.stages.rounds import Pace, next_size
from core.pipeline.workers.execute import execute
from core.results.partial import partial_of
from core.store import library, offline, runs, work
from tests.apptest import labelled
from tests.scripted import Raw, ScriptedLoader, varied

ROWS = [
    {"question": f"What is the capital of country {at}?", "answer": "x", "subset": "ab"[at >= 8]} for at in range(16)
]
PLAIN = {"templates": ["a"], "thresholds": {"flip_rate": 0.05}}


@pytest.fixture(autouse=True)
def small_rounds(monkeypatch, server):
    """Of 4, 8 and 16 questions."""
    monkeypatch.setattr(rounds, "FEWEST_QUESTIONS", 4)
    monkeypatch.setattr(rounds, "SHORTEST_SECONDS", 0)
    monkeypatch.setattr(rounds, "_WAVES", 0)
    monkeypatch.setattr(job, "_REPORT_SECONDS", 0)
    server.scripts["target"] = varied


@pytest.fixture
def midway(workspace):
    """Carry out a run, and call `look` in the midst of each round's calls. Returns what it gave."""

    def carry_out(run, look):
        seen = {}

        def watch(progress):
            ready = len(work.finished(workspace, run, work.READY))
            if progress.unit == "calls" and progress.rate and ready not in seen:
                seen[ready] = look()

        assert execute(workspace, run, watch, ScriptedLoader()) is None
        return seen

    return carry_out


def stored_rows(workspace, run):
    tables = ("steps", "variants", "responses", "similarities", "marks", "outcomes", "verdicts", "tries", "usage")
    rows = {table: map(dict, workspace.rows(f"SELECT * FROM {table} WHERE run = ?", run)) for table in tables}
    return {table: sorted(repr(row | {"run": "", "at": 0}) for row in own) for table, own in rows.items()}


def test_rounds_leave_the_rows_and_figures_of_one_go(
    workspace, server, stored_run, audit, results_of, midway, monkeypatch
):
    def judge(prompt):
        return (["[[A]]", "[[B]]"] if "[[A]]" in prompt else ["0", "1"])[zlib.crc32(prompt.encode()) % 2]

    server.scripts |= {"other": lambda prompt: Raw(400) if " 11?" in prompt else varied(prompt[::-1]), "judge": judge}
    keys = PLAIN | {
        "models": [server.model(), server.model("other")],
        "analyses": ["stability", "accuracy", "ranking"],
        "marking": "judge",
        "outcome": {"pattern": "([xyz])"},
        "search": {"budget": 1, "types": ["typo"]},
    }
    run = stored_run(ROWS[4:12], **keys)
    assert list(midway(run, lambda: None)) == [0, 4]
    monkeypatch.setattr(rounds, "FEWEST_QUESTIONS", 16)
    in_rounds, in_one_go = results_of(run), audit(ROWS[4:12], **keys)
    assert stored_rows(workspace, run) == stored_rows(workspace, in_one_go.run.id)
    assert in_rounds.to_json() | {"run": ""} == in_one_go.to_json() | {"run": ""}
    assert in_rounds.all_responses.equals(in_one_go.all_responses)


def test_partial_figures_are_those_of_a_run_of_a_fair_sample_and_have_no_verdict(
    stored_run, audit, results_of, midway, cli, tmp_path
):
    def look():
        assert cli("report", run, "-o", tmp_path / "report.html").code == 0
        return results_of(run), cli("results", run, "--json", "--gate"), (tmp_path / "report.html").read_text()

    seen = midway(run := stored_run(ROWS, **PLAIN), look)
    for _, printed, report in seen.values():
        assert (printed.code, printed.json["verdict"], printed.json["checks"]) == (3, None, [])
        assert "Verdict:" not in report
    assert seen[0][0].all_responses.empty and seen[0][0].warnings[0].startswith("Partial: 0 of 16 questions")
    partial, alone = seen[8][0], audit(ROWS, limit=8, **PLAIN)
    assert Counter(question.subset for question in partial.questions.values()) == {"a": 4, "b": 4}
    assert partial.estimates == alone.estimates and alone.verdict == "fail"
    assert partial.warnings[0].startswith("Partial: 8 of 16 questions")
    assert partial.warnings[1:] == [warning for warning in alone.warnings if warning not in partial.run.warnings]


def test_counts_and_rates_are_of_the_whole_run(workspace, stored_run):
    reports = []
    execute(workspace, stored_run(ROWS, **PLAIN), reports.append)
    calls = [progress for progress in reports if progress.unit == "calls"]
    assert {(own.total, own.estimated) for own in calls} == {(48, True), (48, False)} and calls[-1].done == 48
    for unit in ("calls", "pairs"):
        assert all(a <= b for a, b in pairwise(progress.done for progress in reports if progress.unit == unit))
    (asking,) = (name for name in library.measured_rates(workspace) if name.startswith("asking"))
    assert workspace.rows("SELECT units FROM rates WHERE work = ?", asking)[0][0] == 48


def test_a_stopped_run_keeps_its_rounds_until_it_is_extended(workspace, server, stored_run, midway, results_of):
    def ready():
        return len(partial_of(workspace, runs.get_run(workspace, run)).ready)

    run = stored_run(ROWS, limit=15, **PLAIN)
    midway(run, lambda: ready() == 4 and runs.request_stop(workspace, run))
    assert results_of(run).run.status == "stopped" and len(results_of(run).questions) == 15
    runs.set_status(workspace, run, "queued")
    assert ready() == 4
    extend(workspace, runs.get_run(workspace, run), 1)
    assert not work.finished(workspace, run, work.READY)
    assert execute(workspace, run) is None and len(server.prompts()) == 48


def test_review_and_a_file_of_replies_are_waited_for_with_every_question(workspace, stored_run):
    execute(workspace, reviewed := stored_run(ROWS, wait_for_review=True, **PLAIN))
    assert runs.get_run(workspace, reviewed).awaits_review and len(work.load_variants(workspace, reviewed)) == 48
    execute(workspace, brought := stored_run(ROWS, models=[{"name": "vendor", "api": "offline"}], **PLAIN))
    assert offline.count_owed(workspace, brought) == {"vendor": 48}


@pytest.mark.parametrize(
    ("total", "pace", "sizes"),
    [
        (200, Pace(1, 0), [20, 40, 80, 200]),
        (30, Pace(1, 0), [30]),
        (200, Pace(0.02, 0), [200]),
        (2000, Pace(0.02, 0), [320, 640, 2000]),
        (200, Pace(1, 15), [20, 200]),
        (200, Pace(1, 30), [200]),
        (200, Pace(1, math.inf), [200]),
    ],
)
def test_there_are_rounds_only_where_they_pay(monkeypatch, total, pace, sizes):
    monkeypatch.setattr(rounds, "SHORTEST_SECONDS", 5)
    assert [next_size(done, total, 20, pace, at) for at, done in enumerate([0, *sizes[:-1]], 1)] == sizes


def test_a_snapshot_does_not_see_what_is_written_meanwhile(workspace, stored_run):
    run = stored_run()
    with workspace.snapshot():
        assert not work.finished(workspace, run, "step")
        work.finish(type(workspace)(), run, "step", ["1"])
        assert not work.finished(workspace, run, "step")
    assert work.finished(workspace, run, "step") == {"1"}


def test_pages_show_progress_then_partial_results_then_the_way_on_and_the_verdict(
    workspace,
    server,
    stored_run,
    midway,
    open_page,
):
    def texts(name="overview"):
        page = open_page(name, run=run)
        return page, " ".join(part.value for kind in (page.markdown, page.warning, page.error) for part in kind)

    def look():
        page, said = texts()
        if "Partial" in said:
            assert "Partial: 4 of 16 questions" in texts("stability")[1] and "Review opens" in texts("review")[1]
            labelled(page.button, "Stop").click().run()
        return said

    run = stored_run(ROWS, **PLAIN)
    before, during = midway(run, look).values()
    assert "under way" in before and "Partial: 4 of 16 questions" in during and "Verdict" not in during
    page, said = texts()
    assert "The run was stopped" in said
    labelled(page.button, "Resume").click().run()
    assert runs.get_run(workspace, run).status == "queued"
    execute(workspace, run)
    assert "Partial" not in texts()[1] and "fail" in texts()[0].error[0].proto.title


def test_a_run_that_fails_before_any_reply_shows_its_message_and_no_figures(workspace, server, stored_run, open_page):
    server.scripts["target"] = lambda prompt: Raw(400)
    execute(workspace, run := stored_run(ROWS, **PLAIN))
    page = open_page("overview", run=run)
    assert "The run failed" in page.error[0].value and "Every call" in page.error[0].value
    assert [button.label for button in page.button] == ["Resume", "Mend", "Clone"]


@pytest.mark.parametrize(("gigabytes", "first_round"), [(8, 16), (16, 4)])
def test_a_local_model_on_a_small_machine_gets_one_round(workspace, stored_run, monkeypatch, gigabytes, first_round):
    monkeypatch.setattr(rounds, "hardware", lambda: Hardware("cpu", gigabytes * 10**9))
    run = runs.get_run(workspace, stored_run(ROWS, models=[{"name": "google/flan-t5-small"}], **PLAIN))
    assert rounds._fewest(job.Job(workspace, run, ScriptedLoader(), print)) == first_round
