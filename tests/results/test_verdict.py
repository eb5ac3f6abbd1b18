"""Verdicts, what would settle them, the smallest detectable effect, and extending a run."""

import json

import numpy as np
import pytest

from core.results.evidence import example_of
from core.results.findings import worst_findings
from core.stats.power import CHURN, smallest_effect
from core.stats.resampling import sign_flip_p
from tests.scripted import choice_rows, number_in, picks

ACCURACY = {"analyses": ["accuracy"], "templates": ["a"], "thresholds": {"accuracy_drop": 0.05}}


def as_written(prompt):
    return "Which option is the right one for item" in prompt


@pytest.mark.parametrize(
    ("size", "is_right", "verdict", "code"),
    [(80, lambda prompt: True, "pass", 0), (25, lambda prompt: True, "inconclusive", 1), (25, as_written, "fail", 1)],
)
def test_each_verdict_has_its_exit_code(cli, run_file, server, size, is_right, verdict, code):
    server.scripts["target"] = picks(is_right)
    found = cli("run", run_file(choice_rows(size), **ACCURACY), "--gate", "--json")
    assert (found.json["verdict"], found.code) == (verdict, code)


def test_extending_by_the_stated_number_settles_a_flawless_model_and_costs_only_the_new_calls(
    cli, run_file, server, audit
):
    server.scripts["target"] = picks(lambda prompt: True)
    first = cli("run", run_file(choice_rows(75), limit=25, **ACCURACY), "--json").json
    assert [each["more"] for each in first["checks"]] == [72 - 25]
    server.calls.clear()
    second = cli("extend", first["run"], "--by", 47, "--gate", "--json")
    assert (second.code, second.json["verdict"], len(server.calls)) == (0, "pass", 47 * 3)
    assert second.json["estimates"] == audit(choice_rows(75), limit=72, **ACCURACY).to_json()["estimates"]
    assert "extended by 47 questions" in " ".join(second.json["warnings"])
    assert "Questions added: 3. The source has no more" in cli("extend", first["run"], "--by", 9).err
    assert "already has every question" in cli("extend", first["run"], "--by", 1).err


def test_questions_from_another_file_keep_apart_from_the_runs_own_ids(cli, run_file, tmp_path, results_of):
    run = cli("run", run_file(), "--json").json["run"]
    (tmp_path / "more.json").write_text(json.dumps(["Who pays the bill?", "What is the capital of France?"]))
    assert cli("extend", run, "--by", 5, "--from", tmp_path / "more.json").code == 0
    assert list(results_of(run).questions) == ["1", "2", "2+1"]


@pytest.mark.parametrize(("size", "cells"), [(40, 1), (100, 2), (600, 10)])
def test_the_smallest_effect_is_found_four_times_in_five(size, cells):
    effect = smallest_effect(size, cells)
    moves = np.random.default_rng(0).choice(
        [-1.0, 1.0, 0.0], (1500, size), p=[CHURN + effect, CHURN, 1 - 2 * CHURN - effect]
    )
    assert np.mean([cells * sign_flip_p(each, 0) < 0.05 for each in moves]) == pytest.approx(0.8, abs=0.03)
    assert smallest_effect(5, 1) is None


def test_the_worst_finding_comes_first_with_an_answer_that_was_really_lost(audit, server):
    server.scripts["target"] = picks(lambda prompt: as_written(prompt) or number_in(prompt) % 2)
    results = audit(choice_rows(40), **ACCURACY)
    first = worst_findings(results)[0]
    assert first.sentence.startswith("target: misspelt questions change accuracy by −50.0 points")
    assert example_of(results, first.estimate)[1][["answer_a", "answer_b"]].values.tolist() == [["right", "wrong"]]
