"""A run against an earlier one, and the trend of several."""

import csv

import pytest

from core.pipeline.planning.baseline import repeated
from core.pipeline.planning.extend import extend
from core.pipeline.workers.execute import execute
from core.report.document import report_html
from core.results import trend
from core.results.evidence import example_of
from core.results.findings import worst_findings
from core.review.actions import decide
from core.store import runs
from tests.results.runs import BOTH, OUTCOME, answers, checks_of, decides, is_reworded, quiz, requests
from tests.scripted import Raw, ScriptedLoader, number_in

SINCE = {"baseline_flip_rate": 0.1}


def moved_of(results):
    return [(row["text"], row["before"], row["now"]) for row in results.to_json()["baseline"]["moved"]]


def test_a_release_that_denies_all_that_the_last_approved_fails(audit, server, cli, tmp_path):
    server.scripts["target"] = lambda prompt: "We approve."
    first = audit(requests(40), **OUTCOME, cache=True)
    server.scripts["target"] = lambda prompt: "We deny."
    second = audit(requests(40), **OUTCOME, cache=True, baseline=first.run.id, thresholds=SINCE)
    (check,) = checks_of(second)
    assert (second.verdict, check["estimate"]["type"], check["estimate"]["value"]) == ("fail", "original", 1)
    assert moved_of(second) == [(text, "approve", "deny") for text in requests(40)]
    finding = worst_findings(second)[0]
    assert "have changed since the baseline" in finding.sentence and "Asking twice changes 0%" in finding.sentence
    assert example_of(second, finding.estimate)[1][["answer_a", "answer_b"]].values.tolist() == [
        ["We approve.", "We deny."]
    ]
    assert "first 30 of 40 answers that moved" in report_html(second)
    cli("export", second.run.id, "--to", tmp_path / "out")
    assert len(list(csv.DictReader((tmp_path / "out/moved.csv").read_text().splitlines()))) == 40
    assert "different answers in 100% (91% to 100%; 40 questions)" in cli("compare", first.run.id, second.run.id).out


def test_an_unchanged_model_passes_and_a_run_without_that_limit_says_so(audit, server):
    server.scripts["target"] = decides
    first = audit(requests(40), **OUTCOME).run.id
    same = audit(requests(40), **OUTCOME, baseline=first, thresholds=SINCE)
    assert (same.verdict, moved_of(same)) == ("pass", [])
    unlimited = audit(requests(40), **OUTCOME, baseline=first, thresholds={"flip_rate": 0.1})
    assert "the verdict ignores answers that moved" in " ".join(unlimited.warnings)


def test_free_text_is_compared_by_the_runs_own_rule_even_for_accuracy_alone(audit, server):
    rows = [{"question": text, "answer": "one"} for text in requests(4)]
    server.scripts["target"] = lambda prompt: "one"
    first = audit(rows, analyses=["accuracy"], templates=["a"]).run.id
    server.scripts["target"] = lambda prompt: ("one", "just one", "two", "two")[number_in(prompt)]
    server.scripts["judge"] = lambda prompt: "1" if "just" in prompt else "0"
    second = audit(rows, analyses=["accuracy"], templates=["a"], baseline=first)
    assert moved_of(second) == [(text, "one", "two") for text in requests(4)[2:]]


def test_questions_are_matched_by_wording_and_a_lone_model_by_nothing(audit, server):
    server.scripts |= {"target": answers(), "next": answers(lambda prompt: number_in(prompt) != 7)}
    first = audit(quiz(10), **BOTH).run.id
    second = audit(quiz(15)[:4:-1], **BOTH | {"templates": ["b"]}, models=[server.model("next")], baseline=first)
    rate = second.find("baseline_flip_rate", None, "next", "original")
    assert (rate.value, rate.questions, moved_of(second)[0][1:]) == (0.2, 5, ("thing 7", "thing 8"))
    for said in ("has 5 of these 10 questions", "the baseline's only model, target", "differs in its templates"):
        assert said in " ".join(second.warnings)


def test_failed_calls_and_a_sliver_of_shared_questions_give_no_pass(audit, server):
    server.scripts["target"] = decides
    first, few = (audit(requests(count), **OUTCOME).run.id for count in (60, 5))
    sliver = audit(requests(60), **OUTCOME, baseline=few, thresholds={"baseline_flip_rate": 0.6})
    assert "speaks for 5 of 60 questions" in checks_of(sliver)[0]["reason"]
    server.scripts["target"] = lambda prompt: Raw(400) if number_in(prompt) % 3 == 1 else decides(prompt)
    assert "calls failed" in checks_of(audit(requests(60), **OUTCOME, baseline=first, thresholds=SINCE))[0]["reason"]


def test_a_baseline_that_cannot_be_set_against_the_run_is_refused(audit, stored_run, run_file, server, cli):
    server.scripts["other"] = server.scripts["third"] = server.scripts["target"]
    two = audit(models=[server.model("other"), server.model("third")]).run.id
    cases = {two: "has no model of this run", stored_run(): "is stopped", audit(["Who?"]).run.id: "has none of these"}
    for baseline, said in cases.items():
        found = cli("run", run_file(baseline=baseline))
        assert found.code == 2 and said in found.err


def test_a_run_keeps_its_baselines_answers_when_extended_and_packed(
    workspace, audit, server, results_of, cli, tmp_path, monkeypatch
):
    server.scripts["target"] = answers()
    first = audit(quiz(12), **BOTH).run.id
    server.scripts["target"] = answers(lambda prompt: number_in(prompt) > 2)
    second = audit(quiz(12), **BOTH, limit=6, baseline=first).run
    extend(workspace, second, 6)
    execute(workspace, second.id, loader=ScriptedLoader())
    runs.delete_run(workspace, first)
    before = results_of(second.id).to_json()
    assert len(before["baseline"]["moved"]) == 3
    cli("pack", second.id, "-o", tmp_path / "run.psrun")
    monkeypatch.setenv("PROMPTSWAY_HOME", str(tmp_path / "elsewhere"))
    cli("import", tmp_path / "run.psrun")
    assert cli("results", second.id, "--json").json == before
    assert [entry["run"] for entry in cli("trend", second.id, "--json").json["runs"]] == [second.id]


def test_the_trend_is_read_from_what_each_run_stored_when_it_ended(
    workspace, audit, server, cli, results_of, monkeypatch
):
    def release(lost, **keys):
        server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) >= lost)
        return audit(quiz(20), **BOTH, **keys)

    first = release(0).run.id
    release(5)
    later = [release(lost, baseline=first, thresholds={"flip_rate": most}) for lost, most in ((0, 0.2), (12, 0.25))]
    typos = [variant for variant in later[1].variants.values() if variant.type == "typo"]
    decide(workspace, later[1].run.id, [(variant, "reject", "") for variant in typos[:12]], "reviewer")
    assert results_of(later[1].run.id).verdict == "inconclusive"
    monkeypatch.setattr(trend, "load_results", lambda *args: pytest.fail("a run was loaded"))
    found = cli("trend", later[0].run.id, "--json").json
    assert found == cli("trend", first, "--json").json
    assert [(entry["run"], entry["verdict"]) for entry in found["runs"]] == [
        (first, None),
        (later[0].run.id, "pass"),
        (later[1].run.id, "fail"),
    ]
    flips = [
        cell["value"]
        for entry in found["runs"]
        for cell in entry["estimates"]
        if (cell["metric"], cell["type"]) == ("flip_rate", "typo")
    ]
    assert flips == [0, 0, 0.6] and "60% (36% to 81%)   25%" in cli("trend", first).out


def test_auditing_again_keeps_the_first_baseline_and_claims_no_version(workspace, audit, server):
    first = audit(models=[server.model(version="1")], thresholds={"flip_rate": 0.2}).run
    again = repeated(workspace, first, 0.1)
    assert (again.baseline, again.models[0].version, again.thresholds.given) == (
        first.id,
        None,
        {"flip_rate": 0.2} | SINCE,
    )
    second = audit(baseline=first.id, thresholds=SINCE).run
    assert (repeated(workspace, second, None).baseline, repeated(workspace, second, None).thresholds.given) == (
        first.id,
        {},
    )
    runs.delete_run(workspace, first.id)
    assert repeated(workspace, second, 0.1).baseline == second.id
