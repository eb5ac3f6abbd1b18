import itertools

import pytest

from core.pipeline.workers.execute import execute
from core.store import runs
from tests.scripted import Raw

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
