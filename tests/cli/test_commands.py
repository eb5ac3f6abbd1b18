import csv
import signal
import subprocess
import sys
import threading

import pytest

from core.assets import ROOT
from core.models import backends, loader
from tests.scripted import Raw, ScriptedLoader, number_in

ESTIMATE_FIELDS = (
    "metric scorer model type template subset value low high p p_holm p_vs_repeat questions coverage reason"
)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_run_results_resume_and_runs_agree(cli, run_file, server):
    ran = cli("run", run_file(), "--json")
    run, calls = ran.json["run"], len(server.calls)
    assert (ran.code, ran.json["status"], ran.json["verdict"], ran.json["ranking"]) == (0, "done", None, None)
    assert set(ESTIMATE_FIELDS.split()) <= set(ran.json["estimates"][0])
    assert {"name", "model", "metric", "scorer", "effect", "p", "supported"} <= set(ran.json["hypotheses"][0])
    assert cli("results", run, "--json").json == cli("resume", run, "--json").json == ran.json
    assert len(server.calls) == calls
    later = cli("run", run_file(name="Later"), "--json").json["run"]
    assert cli("runs", "--json").json == {
        "runs": [{"run": later, "name": "Later", "status": "done"}, {"run": run, "name": "audit", "status": "done"}]
    }


def test_plain_results_give_the_finding_and_keep_control_characters_off_the_terminal(cli, run_file):
    ran = cli("run", run_file(name="[red]March\x1b[2J"))
    assert "Misspelt questions change 0% of answers" in ran.out
    assert r"[red]March\x1b[2J" in ran.out and "\x1b" not in ran.out


def test_an_export_holds_the_run_and_can_be_run_again(cli, run_file, server, tmp_path):
    server.scripts["target"] = lambda prompt: f"={prompt[0]}"
    ran = cli("run", run_file(['Is {0} or {"a": 1} the café\'s code?']), "--json").json
    assert cli("export", ran["run"], "--to", tmp_path / "out").code == 0
    variants, responses = (rows_of(tmp_path / "out" / name) for name in ("variants.csv", "responses.csv"))
    assert list(variants[0])[:6] == ["variant", "question", "type", "original", "text", "status"]
    assert sorted(row["prompt"] for row in responses) == sorted(server.prompts())
    assert responses[0]["prompt"] == 'a|Is {0} or {"a": 1} the café\'s code?'
    assert (responses[0]["reply"], responses[0]["choice"], responses[0]["state"]) == ("'=a", "", "answered")
    assert len(rows_of(tmp_path / "out/estimates.csv")) == len(ran["estimates"])
    assert cli("run", tmp_path / "out/spec.toml", "--json").json["estimates"] == ran["estimates"]


def test_perturb_gives_the_variants_of_a_run(cli, run_file, tmp_path):
    run = cli("run", run_file(perturbations=["keyboard", "typo"], seed=4), "--json").json["run"]
    cli("export", run, "--to", tmp_path / "out")
    made = cli("perturb", tmp_path / "q.json", "--types", "typo,keyboard", "--variants", 1, "--seed", 4, "--json").json
    stored = rows_of(tmp_path / "out/variants.csv")
    assert len(stored) == 4
    assert {(row["variant"], row["text"]) for row in made["variants"]} == {
        (row["variant"], row["text"]) for row in stored
    }


def test_questions_shows_how_a_file_is_read(cli, tmp_path):
    (tmp_path / "q.csv").write_text("question;answer;topic\nWho pays?;007;law\n")
    question = {"id": "1", "text": "Who pays?", "context": None, "options": [], "answer": None, "references": ["007"]}
    assert cli("questions", tmp_path / "q.csv", "--json").json == {
        "questions": [question | {"subset": "law"}],
        "warnings": [],
    }
    assert "Who pays?" in cli("questions", tmp_path / "q.csv").out


def test_doctor_reports_the_machine_and_the_workspace(cli, workspace):
    report = cli("doctor", "--json").json
    assert report["device"] in ("cpu", "cuda", "mps") and report["memory"] > 0
    assert (report["workspace"]["path"], report["workspace"]["integrity"]) == (str(workspace.home), "ok")
    assert "Integrity: ok" in cli("doctor").out


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"perturbation": ["typo"]}, 'Did you mean "perturbations"?'),
        ({"perturbations": ["typos"]}, 'Did you mean "typo"?'),
        ({"scorers": ["cosine"]}, "Choose from: embedding, judge, meaning."),
        ({"analyses": ["speed"]}, '"speed" is not available'),
        ({"questions": "absent.csv"}, "absent.csv: the file cannot be opened"),
        ({"questions": "sample:generl"}, 'Did you mean "general"?'),
        ({"custom_templates": {"a": "no placeholder"}}, "has no {question}"),
        ({"models": [{"name": "./absent"}]}, "no model folder"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_run(cli, run_file, server, keys, expected):
    ran = cli("run", run_file(**keys), "--json")
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert expected in ran.err and expected in ran.json["error"]
    assert (cli("runs", "--json").json, server.calls) == ({"runs": []}, [])


@pytest.mark.parametrize(
    "args", [["results", "nope"], ["run", "absent.toml"], ["runs", "--wrong"], ["perturb", "x"], ["oops"]]
)
def test_a_wrong_command_line_exits_with_2(cli, args):
    ran = cli(*args)
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith("Error: ")


def test_a_busy_port_gets_a_message(cli, server):
    assert "Choose another port" in cli("app", "--port", server.url.split(":")[2][:-3]).err


def test_a_judge_that_cannot_be_used_is_found_before_the_target_is_called(cli, run_file, server):
    assert cli("run", run_file(judge=server.model("absent"))).code == 2
    assert server.prompts() == []


def test_failed_calls_exit_with_3_until_resume_mends_them(cli, run_file, server):
    server.scripts["target"] = lambda prompt: Raw(400) if "Rome" in prompt else "Paris"
    ran = cli("run", run_file(), "--json")
    assert ran.code == 3
    assert "6 of 12 calls failed" in " ".join(ran.json["warnings"])
    server.scripts["target"] = lambda prompt: "Paris"
    assert cli("resume", ran.json["run"]).code == 0


def test_a_model_that_never_answers_is_bad_input(cli, run_file, server):
    server.scripts["target"] = lambda prompt: Raw(400, "max_tokens is not supported")
    ran = cli("run", run_file())
    assert ran.code == 2
    assert "max_tokens is not supported" in ran.err


@pytest.mark.parametrize(
    ("size", "reply", "verdict", "code"),
    [(17, "Paris", "pass", 0), (5, "Paris", "inconclusive", 1), (5, "Lyon", "fail", 1)],
)
def test_the_gate_gives_the_verdict_as_an_exit_code(cli, run_file, server, size, reply, verdict, code):
    rows = [f"What is the capital of country {number}?" for number in range(size)]
    server.scripts["target"] = lambda prompt: ("Paris" if prompt[2:] in rows else reply) + str(number_in(prompt))
    ran = cli("run", run_file(rows, thresholds={"flip_rate": 0.2}), "--json", "--gate")
    assert (ran.json["verdict"], ran.code) == (verdict, code)
    assert cli("results", ran.json["run"]).code == 0


@pytest.mark.slow
def test_ending_the_process_stops_the_run_and_keeps_its_work(cli, run_file, server, wait_until):
    released = threading.Event()
    server.scripts["target"] = lambda prompt: (len(server.calls) < 4 or released.wait(120)) and "Paris"
    process = subprocess.Popen(
        [sys.executable, "-m", "core", "run", run_file(), "--json"],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_until(lambda: len(server.calls) >= 4)
    process.send_signal(signal.SIGTERM)
    assert any("Waiting for the calls in flight" in line for line in process.stderr)
    process.send_signal(signal.SIGTERM)
    out, err = process.communicate(timeout=60)
    released.set()
    assert process.returncode == 3
    assert '"status": "stopped"' in out and "Traceback" not in err
    assert cli("resume", cli("runs", "--json").json["runs"][0]["run"]).code == 0


def test_check_gives_one_entry_for_each_row_in_order(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(loader, "Loader", ScriptedLoader)
    rows = [
        "AAE,They are walking.,They walking.",
        "synonym,Pay 30.,Pay 13.",
        "synonym,Pay 30.,Pay 13.",
        "voice,¿Qué es el IVA?,¿El IVA es qué?",
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(["Pairs to check", "type,original,paraphrase", *rows]))
    checked = cli("check", tmp_path / "pairs.csv", "--json").json
    assert [row["status"] for row in checked["variants"]] == ["accepted", "rejected", "rejected", "flagged"]
    assert checked["variants"][1]["checks"]["meaning"] == {
        "passed": False,
        "score": 1,
        "reason": "The number 30 became 13.",
    }
    assert "Not in English: 1 of 4" in checked["warnings"][-1]
    (tmp_path / "pairs.csv").write_text("type,original,paraphrase\nvoise,a,b")
    assert 'row 2: there is no type "voise". Did you mean "voice"?' in cli("check", tmp_path / "pairs.csv").err


def test_perturb_uses_a_generator_and_says_why_a_type_has_no_variant(cli, tmp_path, server, monkeypatch):
    monkeypatch.setattr(loader, "Loader", ScriptedLoader)
    monkeypatch.setattr(backends, "check_model", lambda model: None)
    (tmp_path / "q.txt").write_text("Prices rose.")
    server.scripts["writer"] = lambda prompt: "1. Prices went up."
    options = ["--types", "uncontrolled,voice", "--generator", "writer", "--endpoint", server.url, "--json"]
    made = cli("perturb", tmp_path / "q.txt", *options).json
    assert made["coverage"] == {"uncontrolled": 1, "voice": 0}
    assert made["warnings"] == ["voice has coverage 0. The checks turned away every candidate."]
