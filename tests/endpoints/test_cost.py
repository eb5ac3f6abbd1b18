"""The calls that are promised, made, capped and kept."""

import signal
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.assets import ROOT
from core.models.http import keys
from core.pipeline.planning.paths import load_spec
from core.pipeline.planning.plan import plan_run
from core.pipeline.workers import signals
from core.pipeline.workers.execute import execute
from core.pipeline.workers.queue import enqueue
from core.store import runs, work
from core.store.workspace import Workspace
from tests.endpoints.test_conversations import talks
from tests.results.runs import ONE_TEMPLATE, quiz, requests
from tests.scripted import Raw, ScriptedLoader, Server, completion

KEYED = [{"question": text, "answer": "x"} for text in requests(3)]
LABELS = {"labels": {"approve": "Granted.", "deny": "Turned down."}}


@pytest.fixture
def spent(workspace, server, run_file, audit):
    """The calls that were promised and those that were made, where no two replies are equal."""

    def compare(rows, **keys):
        server.scripts |= dict.fromkeys(("target", "other"), lambda prompt: f"Reply {uuid.uuid4()}")
        server.scripts["writer"] = lambda prompt: "1. " + prompt.rpartition("Text: ")[2].replace("Please", "Kindly")
        promised = plan_run(workspace, load_spec(run_file(rows, **keys))).cost
        server.calls.clear()
        audit(rows, **keys)
        made = [len(server.prompts(name)) for name in ("target", "other", "judge", "writer")]
        return tuple(promised), (made[0] + made[1], *made[2:])

    return compare


def test_the_promise_is_exact_where_nothing_can_be_saved(spent, server, audit):
    both = [server.model(), server.model("other")]
    for rows, given in [
        (requests(3), {"sampling": {"samples": 2}}),
        (talks(2), {"models": both, "analyses": ["stability", "ranking"]}),
        (KEYED, {"analyses": ["accuracy"], "marking": "judge"}),
        (quiz(3), {"analyses": ["accuracy"], "settle": True}),
        (requests(3), {"baseline": audit(requests(3), sampling={"samples": 1}).run.id}),
    ]:
        server.scripts["judge"] = lambda prompt, given=given: "A" if "settle" in given else "0"
        promised, made = spent(rows, **given)
        assert promised == made and made[1] > 0, given
    promised, made = spent(requests(3), generator=server.model("writer"), perturbations=["uncontrolled", "formal"])
    assert promised[2] == made[2] == 6


def test_the_promise_is_never_exceeded(spent, server):
    server.scripts["judge"] = lambda prompt: "A" if "Granted." in prompt else "1"
    searched = {"search": {"budget": 3, "types": ["typo"]}}
    voting = {"models": [server.model(defence="vote")], "generator": server.model("writer")}
    for given in (searched, searched | {"outcome": LABELS}, voting, {"models": [server.model(defence="restate")]}):
        promised, made = spent(requests(2), **given)
        assert all(actual <= most for actual, most in zip(made, promised, strict=True)), (given, promised, made)


def test_a_cap_stops_the_run_at_its_number_and_a_higher_one_pays_for_nothing_twice(cli, run_file, server):
    usage = {"usage": {"prompt_tokens": 7, "completion_tokens": 2}}
    server.scripts["target"] = lambda prompt: Raw(body=completion(prompt).body | usage)
    found = cli("run", run_file(max_calls=14), "--json")
    assert "up to 26 calls (12 to the audited models, 14 to the judge)" in found.err and "cap of 14" in found.err
    assert (found.code, found.json["status"], len(server.prompts()), len(server.prompts("judge"))) == (
        3,
        "stopped",
        12,
        2,
    )
    assert cli("resume", found.json["run"]).code == 3 and len(server.prompts("judge")) == 2
    done = cli("resume", found.json["run"], "--max-calls", 99, "--json")
    assert done.code == 0 and len(set(server.prompts("judge"))) <= len(server.prompts("judge")) <= 14
    assert done.json["usage"] == [
        {
            "model": "judge",
            "calls": len(server.prompts("judge")),
            "prompt_tokens": None,
            "completion_tokens": None,
            "served": [],
        },
        {"model": "target", "calls": 12, "prompt_tokens": 84, "completion_tokens": 24, "served": []},
    ]


def test_stop_waits_for_the_calls_in_flight_and_keeps_them(workspace, server, stored_run, gate, wait_until):
    run = stored_run(requests(20), **ONE_TEMPLATE)
    with ThreadPoolExecutor() as pool:
        working = pool.submit(execute, Workspace(), run, loader=(loader := ScriptedLoader()))
        wait_until(lambda: len(server.prompts()) == 16 + work.count_answered(workspace, run, "target") > 20)
        runs.request_stop(workspace, run)
        wait_until(lambda: next(iter(loader._clients.values()))._client.throttle.closed)
        gate.set()
        assert working.result() is None
    assert runs.get_run(workspace, run).status == "stopped"
    assert work.count_answered(workspace, run, "target") == len(server.prompts()) < 60
    assert execute(workspace, run, loader=ScriptedLoader()) is None and len(server.prompts()) == 60


def test_stop_does_not_wait_out_a_rate_limit(workspace, server, stored_run):
    server.scripts["target"] = lambda prompt: (
        runs.request_stop(workspace, run) or Raw(429, headers={"Retry-After": "500"})
    )
    run = stored_run(**ONE_TEMPLATE)
    assert execute(workspace, run, loader=ScriptedLoader()) is None
    assert (runs.get_run(workspace, run).status, len(server.calls), work.failed_calls(workspace, run)) == (
        "stopped",
        1,
        0,
    )


@pytest.mark.slow
def test_ctrl_c_keeps_the_calls_in_flight(workspace, server, stored_run, gate, wait_until):
    run = stored_run(requests(20))
    process = subprocess.Popen(
        [sys.executable, "-m", "core", "resume", run], cwd=ROOT, stderr=subprocess.PIPE, text=True
    )
    wait_until(lambda: len(server.prompts()) == 16 + work.count_answered(workspace, run, "target") > 20)
    process.send_signal(signal.SIGINT)
    assert any("Waiting for the calls in flight" in line for line in process.stderr)
    gate.set()
    process.communicate()
    assert process.returncode == 3 and work.count_answered(workspace, run, "target") == len(server.prompts()) < 120


def test_one_signal_is_enough_while_a_call_hangs(workspace, server, stored_run, gate, monkeypatch):
    monkeypatch.setattr(signals, "GRACE_SECONDS", 0.1)
    run, sent = stored_run(requests(20)), []

    def watch(progress):
        if len(server.prompts()) > 20 and not sent:
            sent.append(signal.raise_signal(signal.SIGTERM))

    with pytest.raises(KeyboardInterrupt):
        execute(workspace, run, watch, ScriptedLoader())
    assert runs.get_run(workspace, run).status == "stopped" and not gate.is_set()


def test_a_failed_run_is_mended_and_says_that_its_address_changed(cli, run_file, server, no_retries):
    server.scripts["target"] = lambda prompt: Raw(502) if len(server.prompts()) > 5 else "Paris"
    run = cli("run", run_file(requests(10)), "--json").json["run"]
    assert "Say which to mend" in cli("resume", run, "--timeout", 9).err
    moved = Server()
    assert "is not allowed" in cli("resume", run, "--model", "target", "--in-flight", 0).err
    found = cli("resume", run, "--model", "target", "--endpoint", moved.url, "--timeout", 9, "--json")
    moved.close()
    assert found.code == 0 and 0 < len(moved.prompts()) < 60
    assert any(f"was changed to {moved.url}" in warning for warning in found.json["warnings"])


@pytest.mark.slow
def test_a_typed_key_reaches_a_run_that_is_queued_behind_another(workspace, server, stored_run, wait_until):
    opened = threading.Event()
    server.scripts |= {"target": lambda prompt: opened.wait(90) and "Paris", "keyed": lambda prompt: "Paris"}
    first, second = (
        stored_run(),
        stored_run(models=[server.model("keyed", api_key_env=keys.hold("typed-key", server.url))]),
    )
    enqueue(workspace, first)
    wait_until(server.prompts)
    enqueue(workspace, second)
    opened.set()
    wait_until(lambda: not runs.get_run(workspace, second).active)
    assert [runs.get_run(workspace, run).status for run in (first, second)] == ["done", "done"]
    assert server.headers[-1]["Authorization"] == "Bearer typed-key"
