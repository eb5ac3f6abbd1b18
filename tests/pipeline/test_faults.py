"""Kills, a full disk, endpoints that misbehave, and several hands on one run."""

import multiprocessing
import os
import random
import socket
import threading
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import InputError
from core.models.http import client, health
from core.pipeline.workers.execute import execute
from core.review import actions as review
from core.store import decisions, runs, work
from core.store.workspace import Workspace
from tests.models.test_endpoint import ask
from tests.pipeline.test_runs import ROWS
from tests.scripted import Raw, ScriptedLoader, completion, varied

KILLS = int(os.environ.get("PROMPTSWAY_TEST_KILLS", "3"))


@pytest.mark.slow
def test_a_kill_at_any_moment_changes_no_figure_and_repeats_only_the_calls_in_flight(
    workspace, server, stored_run, results_of
):
    def judge(prompt):
        return (["[[A]]", "[[B]]", "[[C]]"] if "[[A]]" in prompt else ["0", "1", "0.4"])[
            zlib.crc32(prompt.encode()) % 3
        ]

    def writer(prompt):
        time.sleep(0.1)
        return "1. " + prompt.rpartition("Text: ")[2].replace("What is", "Which city is")

    server.scripts |= {"target": varied, "other": lambda prompt: varied(prompt[::-1]), "judge": judge, "writer": writer}
    models = [server.model(), server.model("other", defence="restate")]
    keys = {
        "models": models,
        "generator": server.model("writer"),
        "perturbations": ["repeat", "typo", "uncontrolled"],
        "marking": "judge",
    }
    keys |= {"analyses": ["stability", "accuracy", "ranking"], "search": {"budget": 3, "types": ["typo"]}}
    rows, source, stages = [{"question": text, "answer": "x"} for text in ROWS[:5]], random.Random(0), Counter()

    def figures(run):
        found = results_of(run).to_json()
        return [found[key] for key in ("status", "estimates", "ranking", "search")]

    def start(run):
        process = multiprocessing.get_context("fork").Process(
            target=execute, args=(workspace, run), kwargs={"loader": ScriptedLoader()}
        )
        process.start()
        return process

    execute(workspace, undisturbed := stored_run(rows, **keys), loader=ScriptedLoader())
    expected, calls = figures(undisturbed), len(server.calls)
    for trial in range(KILLS):
        server.calls.clear()
        process = start(run := stored_run(rows, **keys))
        stage = ("variants", "responses", "scores", "search", "prepare")[trial % 5]
        while (
            process.is_alive()
            and stage != "prepare"
            and stage not in (workspace.rows("SELECT progress FROM runs WHERE id = ?", run)[0][0] or "")
        ):
            time.sleep(0.002)
        time.sleep(source.uniform(0, {"prepare": 0.02, "variants": 0.2}.get(stage, 0.4)))
        process.kill()
        process.join()
        killed = runs.get_run(workspace, run)
        stages[killed.status, killed.progress and killed.progress.stage] += 1
        assert execute(workspace, run, loader=ScriptedLoader()) is None
        assert figures(run) == expected and len(server.calls) <= calls + client.IN_FLIGHT
    print(f"\n{KILLS} kills survived: {dict(stages)}")
    assert any(status == "stopped" for status, _ in stages) and workspace.health()["integrity"] == "ok"


def test_a_full_disk_stops_the_run_in_words_and_it_resumes_to_the_same_estimates(
    cli, workspace, server, stored_run, audit, results_of, monkeypatch
):
    server.scripts["target"] = lambda prompt: varied(prompt) * 2000
    run, connect = stored_run(ROWS), Workspace._connect
    pages = workspace.rows("PRAGMA page_count")[0][0]

    def cramped(self):
        (db := connect(self)).execute(f"PRAGMA max_page_count = {pages + 40}")
        return db

    monkeypatch.setattr(Workspace, "_connect", cramped)
    found = cli("resume", run)
    assert found.code == 3 and "disk may be full" in found.err
    monkeypatch.setattr(Workspace, "_connect", connect)
    assert 0 < len(results_of(run).responses) < 72 and cli("resume", run).code == 0
    assert results_of(run).estimates == audit(ROWS).estimates


def test_an_endpoint_that_hangs_or_drips_fails_its_calls_and_then_the_run(server, monkeypatch):
    monkeypatch.setattr(health, "MOST_FAILED", 3)
    server.scripts["target"] = lambda prompt: time.sleep(1) or "late"
    with pytest.raises(InputError, match=r"does not answer within 0\.1 s"):
        ask(server.model(timeout=0.1), *"abcd")

    def drip(listener, done):
        with listener.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n")
            while not done.wait(0.05):
                connection.sendall(b" ")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=(listener, done := threading.Event()), daemon=True).start()
        (reply,) = ask(
            {"name": "m", "endpoint": f"http://127.0.0.1:{listener.getsockname()[1]}/v1", "timeout": 0.3}, "a"
        )
        done.set()
    assert "did not answer in time" in reply.error


def test_a_rate_limit_lowers_the_calls_in_flight_and_loses_none(server):
    busy, refused = threading.Semaphore(3), []

    def limited(prompt):
        if not busy.acquire(blocking=False):
            return refused.append(prompt) or Raw(429, headers={"Retry-After": "0.02"})
        time.sleep(0.02)
        busy.release()
        return prompt

    server.scripts["target"], prompts = limited, list(map(str, range(120)))
    assert [reply.text for reply in ask(server.model(in_flight=32), *prompts)] == prompts and 0 < len(refused) < 120


def test_a_server_that_rejects_a_parameter_is_asked_in_its_own_way(server):
    def strict(prompt):
        if "max_tokens" in server.calls[-1]:
            return Raw(
                400, {"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}}
            )
        return Raw(400, {"error": 'Unknown name "seed"'}) if "seed" in server.calls[-1] else "Paris"

    server.scripts["target"] = strict
    assert [reply.text for reply in ask(server.model(), "a", "b", temperature=1.0, max_new_tokens=9)] == ["Paris"] * 2
    assert (len(server.calls), server.calls[-1]["max_completion_tokens"]) == (4, 9)


def test_a_judge_that_takes_no_temperature_is_asked_without_one(server, audit):
    refusal = Raw(400, {"error": {"message": "Unsupported value: 'temperature' does not support 0"}})
    server.scripts |= {
        "target": lambda prompt: prompt[0],
        "judge": lambda prompt: "0" if len(server.prompts("judge")) > 1 else refusal,
    }
    assert audit().complete and "temperature" not in server.calls[-1]


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (Raw(429, {"error": {"code": "insufficient_quota"}}), "takes no more calls"),
        (Raw(429, headers={"Retry-After": "86400"}), "takes no more calls"),
        (
            Raw(400, {"error": {"message": "Unsupported value: 'temperature' does not support 0"}}),
            "does not take this temperature",
        ),
        (Raw(307, headers={"Location": "/elsewhere"}), "HTTP 307"),
    ],
)
def test_a_lasting_refusal_or_a_redirect_ends_the_run_after_one_call(server, raw, message):
    server.scripts["target"] = lambda prompt: raw
    with pytest.raises(InputError, match=message):
        ask(server.model(), "a", "b")
    assert len(server.calls) == 1


@pytest.mark.parametrize(
    ("raw", "state"),
    [
        (completion("Par", "abort"), "failed"),
        (Raw(body=completion("Paris").body | {"usage": {"prompt_tokens": 2048}}), "failed"),
        (Raw(body="[" * 100_000), "failed"),
    ],
)
def test_a_reply_to_a_cut_prompt_or_a_broken_one_is_no_answer(server, raw, state):
    server.scripts["target"] = lambda prompt: raw
    assert [(each.text, each.state) for each in ask(server.model(), "word " * 3000)] == [("", state)]


def test_a_key_reaches_no_file_even_when_the_server_echoes_it(cli, run_file, server, workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("PROMPTSWAY_KEY_X", "sk-very-secret")
    server.scripts["target"] = lambda prompt: "It is sk-very-secret" if prompt[0] == "a" else Raw(403, "sk-very-secret")
    found = cli("run", run_file(models=[server.model(api_key_env="PROMPTSWAY_KEY_X")], cache=True), "--json")
    cli("export", found.json["run"], "--to", tmp_path / "out")
    cli("report", found.json["run"], "-o", tmp_path / "r.html")
    written = (
        b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()) + (found.out + found.err).encode()
    )
    assert b"It is [key]" in written and b"very-secret" not in written


def test_a_second_command_is_turned_away_and_deleting_stops_the_first(
    cli, workspace, server, stored_run, gate, wait_until
):
    run = stored_run(ROWS)
    with ThreadPoolExecutor() as pool:
        working = pool.submit(execute, Workspace(), run)
        wait_until(lambda: len(server.prompts()) > 20)
        second = cli("resume", run)
        assert second.code == 2 and "another process" in second.err
        assert cli("delete", run).code == 0 and working.result() is None
    assert not workspace.rows("SELECT * FROM responses") and not runs.list_runs(workspace)


@pytest.mark.slow
def test_ten_readers_and_reviewers_during_a_run_lose_nothing(
    workspace, server, stored_run, gate, wait_until, results_of
):
    run = stored_run(ROWS)

    def read_and_review(at):
        assert results_of(run).warnings
        typos = [variant for variant in work.load_variants(workspace, run) if variant.type == "typo"]
        review.decide(Workspace(), run, [(typos[at], "accept", "")], f"tab {at}")
        gate.set()
        return results_of(run).warnings

    with ThreadPoolExecutor(11) as pool:
        working = pool.submit(execute, Workspace(), run)
        wait_until(lambda: len(server.prompts()) > 20)
        assert all(pool.map(read_and_review, range(10))) and working.result() is None
    assert results_of(run).complete and len({each.who for each in decisions.load_log(workspace, run)}) == 10
