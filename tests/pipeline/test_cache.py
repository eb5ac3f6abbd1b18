import itertools

import pytest

from core.pipeline.workers.execute import execute
from core.store import runs
from tests.results.runs import BOTH, answers, is_reworded, quiz
from tests.scripted import Raw, ScriptedLoader

ROWS = [f"What is the capital of country {number}?" for number in range(3)]


@pytest.fixture
def calls(server, audit):
    """The calls that a run costs, against a model that never says the same twice."""
    counter = itertools.count()
    server.scripts["target"] = server.scripts["other"] = lambda prompt: f"reply {next(counter)}"

    def count(rows=ROWS, **keys):
        server.calls.clear()
        count.results = audit(rows, **{"cache": True, **keys})
        return len(server.prompts()) + len(server.prompts("other"))

    assert count() == 18
    return count


def test_the_same_run_again_calls_no_model_and_says_so(calls, server):
    first = calls.results
    assert (calls(), server.calls, calls.results.estimates) == (0, [], first.estimates)
    assert first.find("flip_rate", None, "target", "repeat").value == 1
    assert "target: 18 of 18 replies were reused" in " ".join(calls.results.warnings)


def test_an_addition_costs_only_its_own_calls(calls):
    assert calls(perturbations=["repeat", "typo", "keyboard"]) == 6
    assert calls(templates=["a", "b", "c"]) == 9
    assert calls(["Who is there?", *ROWS]) == 6
    assert calls(sampling={"samples": 2}) == 18


def test_whatever_could_change_a_reply_misses_the_cache(calls, server):
    changes = [{"seed": 1}, {"sampling": {"temperature": 0.5}}, {"sampling": {"max_new_tokens": 9}}, {"cache": False}]
    changes += [
        {"models": [server.model("other", label="target")]},
        {"models": [server.model(endpoint=server.url + "/2")]},
    ]
    assert [calls(**change) for change in changes] == [18] * 6


def test_a_failed_call_is_not_kept(server, audit):
    server.scripts["target"] = lambda prompt: Raw(400) if "b|" in prompt else "x"
    audit(ROWS, cache=True)
    server.scripts["target"], server.calls[:] = lambda prompt: "x", []
    assert audit(ROWS, cache=True).complete and len(server.calls) == 9


def test_a_judge_that_gave_no_number_is_asked_again_on_resuming(workspace, server, calls, results_of):
    server.scripts["judge"] = lambda prompt: "Hm."
    calls(seed=5)
    server.scripts["judge"] = lambda prompt: "0"
    execute(workspace, calls.results.run.id)
    assert not calls.results.complete and results_of(calls.results.run.id).complete


def test_deleting_a_run_can_remove_its_replies_from_the_cache_and_the_file(workspace, calls):
    runs.delete_run(workspace, calls.results.run.id)
    assert calls() == 0
    runs.delete_run(workspace, calls.results.run.id, with_cache=True)
    assert not workspace.rows("SELECT * FROM cache")
    assert b"reply 1" not in workspace.path.read_bytes()


def grow_older(workspace, hours):
    for table in ("cache", "cache_uses", "responses"):
        workspace.rows(f"UPDATE {table} SET at = at - ?", 3600 * hours)


def test_an_endpoints_replies_are_reused_for_a_day_which_reuse_does_not_renew(workspace, calls):
    grow_older(workspace, 23)
    assert calls() == 0
    grow_older(workspace, 2)
    assert calls(perturbations=["repeat", "typo", "keyboard"]) == 24


def test_a_run_with_limits_or_a_baseline_reuses_nothing_of_an_endpoint_nor_of_its_judge(calls, server):
    for keys in ({"baseline": calls.results.run.id}, {"thresholds": {"flip_rate": 0.1}}):
        assert calls(**keys) == 18 and server.prompts("judge")
        assert not any(reuse.reused for reuse in calls.results.reused.values())


def test_a_version_is_trusted_for_as_long_as_it_stays(workspace, calls, server):
    def versioned(version):
        return calls(models=[server.model(version=version)], thresholds={"flip_rate": 0.1})

    assert versioned("2026-11") == 18
    grow_older(workspace, 1000)
    assert versioned("2026-11") == 0 and 'trusts its version, "2026-11"' in " ".join(calls.results.warnings)
    assert versioned("2026-12") == 18


def test_another_key_may_be_another_assistant(calls, server, monkeypatch):
    monkeypatch.setenv("PROMPTSWAY_KEY_OTHER", "secret")
    assert calls(models=[server.model(api_key_env="PROMPTSWAY_KEY_OTHER")]) == 18


def test_a_new_broken_model_behind_the_same_name_does_not_pass_from_the_cache(audit, server):
    keys = {**BOTH, "cache": True, "thresholds": {"accuracy_drop": 0.1}}
    server.scripts["target"] = answers()
    assert audit(quiz(40), **keys).verdict == "pass"
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt))
    assert audit(quiz(40), **keys).verdict == "fail"


def test_a_stored_run_that_did_reuse_an_endpoints_replies_no_longer_passes(workspace, audit, server, results_of):
    server.scripts["target"] = answers()
    run = audit(quiz(40), **BOTH, thresholds={"accuracy_drop": 0.1}).run.id
    workspace.rows("UPDATE cache_uses SET reused = 1")
    assert "of its replies are an earlier run's" in results_of(run).gates[0].reason


@pytest.mark.parametrize("stored_times", ["at", "NULL"], ids=["timed", "from an earlier format"])
def test_resuming_a_month_later_does_not_pair_two_models_into_a_pass(
    workspace, audit, server, results_of, stored_times
):
    server.scripts["target"] = lambda prompt: Raw(400) if is_reworded(prompt) else answers()(prompt)
    run = audit(quiz(40), **BOTH, thresholds={"accuracy_drop": 0.1}).run.id
    grow_older(workspace, 720)
    workspace.rows("UPDATE runs SET created = created - 720 * 3600")
    workspace.rows(f"UPDATE responses SET at = {stored_times}")
    server.scripts["target"] = answers()
    execute(workspace, run, loader=ScriptedLoader())
    results = results_of(run)
    assert results.complete and "40 variants and the originals were asked over a day apart" in results.gates[0].reason


def test_what_was_reused_travels_with_a_packed_run_and_shows_in_a_comparison(calls, cli, tmp_path, monkeypatch):
    first = calls.results.run.id
    calls()
    second, before = calls.results.run.id, calls.results.to_json()
    for run in (first, second):
        cli("pack", run, "-o", tmp_path / run)
    monkeypatch.setenv("PROMPTSWAY_HOME", str(tmp_path / "elsewhere"))
    for run in (first, second):
        cli("import", tmp_path / run)
    after = cli("results", second, "--json").json
    assert (after["cache"], after["warnings"]) == (before["cache"], before["warnings"])
    (sides,) = cli("compare", first, second, "--json").json["cache"]
    assert (sides["a"]["reused"], sides["b"]["reused"]) == (0, 18)
    assert "Under B, 18 of 18 replies were reused from the cache, the oldest of" in cli("compare", first, second).out
