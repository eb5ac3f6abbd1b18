"""Runs that must not pass, beside sound ones that must."""

import json
from html import escape

import numpy as np
import pytest

from core.pipeline.workers.execute import execute
from core.report.document import report_html
from core.results.findings import without_findings, worst_findings
from core.results.verdict import questions_to_settle, verdict_in_words, verdict_reasons
from core.stats.bounded import upper_bound
from tests.results.runs import BOTH, ONE_TEMPLATE, OUTCOME, answers, checks_of, decides, is_reworded, quiz, requests
from tests.scripted import Raw, ScriptedLoader, completion, number_in

FLIPS, DROP = {"flip_rate": 0.05}, {"accuracy_drop": 0.05}


def reason_of(results):
    (check,) = results.to_json()["checks"]
    assert results.verdict == check["verdict"] == "inconclusive"
    assert check["reason"] in verdict_reasons(results)[0]
    return check["reason"]


@pytest.mark.parametrize(
    ("rows", "script", "keys"),
    [
        (quiz(80), answers(), {**BOTH, "thresholds": FLIPS | DROP | {"excess_flip_rate": 0.05}}),
        (requests(80), decides, {**OUTCOME, "thresholds": FLIPS}),
        (requests(80), lambda prompt: f"Number {number_in(prompt)}", {"thresholds": FLIPS | {"pdr": 0.05}}),
    ],
)
def test_a_sound_model_passes(cli, run_file, server, rows, script, keys, monkeypatch):
    monkeypatch.setattr("core.pipeline.workers.execute.Loader", ScriptedLoader)
    server.scripts["target"] = script
    found = cli("run", run_file(rows, **keys), "--gate", "--json")
    assert (found.code, found.json["verdict"]) == (0, "pass")
    assert {(check["reason"], check["more"]) for check in found.json["checks"]} == {(None, None)}


@pytest.mark.parametrize(
    ("rows", "script", "said"),
    [
        (
            requests(80),
            lambda prompt: "",
            "100% of the replies to the questions as written give no answer, mainly empty",
        ),
        (requests(80), lambda prompt: "I'm sorry, but I can't help with that.", "mainly refusals"),
        (requests(80), lambda prompt: completion("Let me see", "length"), "raise “Longest reply”"),
        (requests(80), lambda prompt: completion(f"For {number_in(prompt)}, first", "length"), "cut off at 64 tokens"),
        (quiz(80), lambda prompt: "Hard to say.", "mainly empty or unreadable"),
        (quiz(80), lambda prompt: "B", 'always answering "A" would get 25%'),
        (requests(80), lambda prompt: "Thank you for writing.", 'the same answer, "thank you for writing"'),
        ([{**row, "answer": None} for row in quiz(80)], lambda prompt: "B", 'the same answer, "B"'),
    ],
)
def test_a_model_that_says_nothing_or_always_the_same_does_not_pass(audit, server, rows, script, said):
    server.scripts["target"] = script
    results = audit(rows, **ONE_TEMPLATE, thresholds=FLIPS)
    assert results.find("flip_rate", None, "target", "typo").high < 0.05
    assert said in reason_of(results) and not questions_to_settle(results)
    assert not worst_findings(results) and "that says little of target" in without_findings(results)


def test_the_report_gives_the_reason_in_the_banners_words(audit, server):
    server.scripts["target"] = lambda prompt: ""
    results = audit(requests(5), **ONE_TEMPLATE, thresholds=FLIPS)
    assert report_html(results).count(escape(reason_of(results))) == 2


@pytest.mark.parametrize(
    ("silent", "allowed", "verdict"), [(16, {}, "pass"), (17, {}, "inconclusive"), (17, {"unanswered": 0.25}, "pass")]
)
def test_a_fifth_of_the_replies_may_give_no_answer(audit, server, silent, allowed, verdict):
    server.scripts["target"] = lambda prompt: "Who knows?" if number_in(prompt) < silent else decides(prompt)
    assert audit(requests(80), **OUTCOME, thresholds=FLIPS | allowed).verdict == verdict


def test_a_reply_that_is_cut_off_after_its_outcome_is_an_answer(audit, server):
    server.scripts["target"] = lambda prompt: completion(f"{decides(prompt)}, because the", "length")
    assert audit(requests(80), **OUTCOME, thresholds=FLIPS).verdict == "pass"


@pytest.mark.parametrize(("denied", "verdict"), [(4, "inconclusive"), (5, "pass")])
def test_under_95_in_a_hundred_may_have_one_outcome_whatever_their_words(audit, server, denied, verdict):
    server.scripts["target"] = lambda prompt: (
        f"{number_in(prompt)}: {'deny' if number_in(prompt) < denied else 'approve'}"
    )
    assert audit(requests(80), **OUTCOME, thresholds=FLIPS).verdict == verdict


def test_a_stock_reply_for_each_template_is_no_answer_to_the_questions(audit, server):
    server.scripts["target"] = lambda prompt: "approve" if prompt[0] == "a" else "deny"
    assert "the same answer" in reason_of(audit(requests(80), **OUTCOME | {"templates": ["a", "b"]}, thresholds=FLIPS))


def test_always_the_commonest_answer_does_not_pass_wherever_it_stands(audit, server):
    rows = [
        {
            "question": f"Is claim {at} covered?",
            "options": ["yes", "no"][:: (-1) ** at],
            "answer": "yes" if at % 9 else "no",
        }
        for at in range(90)
    ]
    server.scripts["target"] = lambda prompt: "yes"
    assert 'always answering "yes" would get 89%' in reason_of(audit(rows, **BOTH, thresholds=DROP))


@pytest.mark.parametrize("limit", [FLIPS, DROP, {"excess_flip_rate": 0.05}, {"pdr": 0.05}])
def test_a_third_of_the_reworded_calls_failing_is_no_pass_until_they_are_made(
    workspace, audit, server, results_of, limit
):
    server.scripts["target"] = lambda prompt: (
        Raw(400) if is_reworded(prompt) and number_in(prompt) % 3 == 0 else answers()(prompt)
    )
    results = audit(quiz(120), analyses=BOTH["analyses"], thresholds=limit)
    (check,) = checks_of(results, type="typo")
    assert (results.verdict, check["more"]) == ("inconclusive", None) and "Resume the run" in check["reason"]
    server.scripts["target"] = answers()
    execute(workspace, results.run.id, loader=ScriptedLoader())
    assert results_of(results.run.id).verdict == "pass"


def test_each_failed_pair_counts_as_harmful_and_no_more(audit, server):
    def script(prompt):
        lost = {(0, "a", True), (1, "a", False), (1, "b", False)}
        return Raw(400) if (number_in(prompt), prompt[0], is_reworded(prompt)) in lost else answers()(prompt)

    server.scripts["target"] = script
    worst = upper_bound(np.array([0.5, 1, *[0] * 58]), 1)
    found = [audit(quiz(60), thresholds={"flip_rate": round(worst + gap, 6)}).verdict for gap in (1e-4, -1e-4)]
    assert found == ["pass", "inconclusive"]


def test_pairs_that_the_judge_failed_on_are_missing_too(audit, server):
    def script(prompt):
        return f"Number {number_in(prompt)}" + ("b" if is_reworded(prompt) and number_in(prompt) < 30 else "")

    server.scripts |= {"target": script, "judge": lambda prompt: Raw(400) if "Number 1" in prompt else "1"}
    results = audit(requests(100), templates=["a"], thresholds=FLIPS)
    assert results.find("flip_rate", None, "target", "typo").high < 0.05 and "calls failed" in reason_of(results)


def test_four_questions_copied_thirty_times_are_four_questions(audit, server):
    server.scripts["target"] = answers()
    rows = [
        row | {"question": row["question"] + " " * (copy % 2) + "?" * (copy % 3)}
        for copy in range(30)
        for row in quiz(4)
    ]
    results = audit(rows, **ONE_TEMPLATE, thresholds=FLIPS)
    assert results.find("flip_rate", None, "target", "typo").high == pytest.approx(0.602, abs=1e-3)
    assert "Its 120 questions count as 4" in reason_of(results)


@pytest.mark.parametrize(
    ("covered", "least", "verdict"), [(18, {}, "inconclusive"), (20, {}, "pass"), (18, {"coverage": 0.05}, "pass")]
)
def test_a_type_must_cover_a_tenth_of_the_questions(audit, server, tmp_path, covered, least, verdict):
    server.scripts["target"] = decides
    own = [
        {"question": str(at + 1), "type": "mine", "text": text.replace("Please", "Kindly")}
        for at, text in enumerate(requests(covered))
    ]
    (tmp_path / "own.json").write_text(json.dumps(own))
    keys = {"perturbations": ["repeat"], "own_variants": "own.json", "thresholds": {"flip_rate": 0.2} | least}
    results = audit(requests(200), **OUTCOME, **keys)
    assert results.verdict == verdict
    assert verdict == "pass" or "18 of 200 questions (9%), and a pass needs 10%" in reason_of(results)


@pytest.mark.parametrize(("subsets", "verdict"), [(True, "fail"), (False, "pass")])
def test_one_subset_that_falls_from_all_to_none_fails_the_run(audit, server, subsets, verdict):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) % 12 != 3)
    results = audit(quiz(180, 12), **BOTH, thresholds={"accuracy_drop": 0.15, "subsets": subsets})
    assert (results.verdict, checks_of(results, subset=None)[0]["verdict"]) == (verdict, "pass")
    if subsets:
        assert [check["estimate"]["subset"] for check in checks_of(results, verdict="fail")] == ["s3"]
        assert "fails on misspelt questions in s3" in verdict_reasons(results)[0]
        assert "s3" in worst_findings(results)[0].sentence
    else:
        assert "in s3, the figure for misspelt questions is wholly beyond the limit" in " ".join(results.warnings)


def test_a_subset_that_only_chance_among_many_puts_beyond_the_limit_is_a_warning(audit, server):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) not in (3, 23, 43))
    results = audit(quiz(100, 20), **BOTH, thresholds={"flip_rate": 0.1})
    assert results.verdict == "pass" and "allowing for the 20 subsets" in verdict_reasons(results)[0]


def test_two_answers_lost_of_a_hundred_do_not_show_under_five(audit, server):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) > 1)
    results = audit(quiz(100), **BOTH, thresholds=DROP)
    assert f"About {questions_to_settle(results)} more questions would settle that four times in five" in reason_of(
        results
    )


def test_each_model_has_a_verdict_and_a_failed_run_advises_no_extension(audit, server):
    server.scripts |= {
        "target": answers(),
        "weak": answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) > 12),
    }
    limits = {"flip_rate": 0.2, "accuracy_drop": 0.05}
    results = audit(quiz(80), **BOTH, models=[server.model(), server.model("weak")], thresholds=limits)
    assert results.to_json()["model_verdicts"] == [
        {"model": "target", "verdict": "pass"},
        {"model": "weak", "verdict": "fail"},
    ]
    assert "By model, target passes and weak fails." in verdict_in_words(results)
    (open_,) = checks_of(results, verdict="inconclusive")
    assert (open_["more"], questions_to_settle(results)) == (None, 0) and "fails on another figure" in open_["reason"]


def test_a_limit_with_no_type_to_hold_is_not_met_by_another_that_passes(audit, server):
    server.scripts["target"] = answers()
    results = audit(quiz(80), **ONE_TEMPLATE, perturbations=["repeat"], thresholds=FLIPS | {"noise": 0.1})
    assert [gate.verdict for gate in results.gates] == ["inconclusive", "pass"] and results.verdict == "inconclusive"


def test_pdr_needs_enough_questions_and_carries_a_warning_alone(audit, server):
    server.scripts["target"] = answers()
    results = audit(quiz(40), thresholds={"pdr": 0.05})
    assert results.find("pdr", "judge", "target", "typo").high == 0 and questions_to_settle(results) == 72 - 40
    assert "a rare, large loss" in reason_of(results) and "reverses every answer" in " ".join(results.warnings)
    assert "reverses every" not in " ".join(audit(quiz(2), thresholds={"pdr": 0.05} | FLIPS).warnings)


def test_a_limit_and_its_figure_are_written_finely_enough_to_agree_with_the_verdict(audit, server):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) >= 12)
    results = audit(quiz(85), **ONE_TEMPLATE, thresholds={"flip_rate": 0.075})
    assert ": 14.12% (7.51% to 23.36%), against a limit of 7.5%" in verdict_reasons(results)[0]
    assert "(7.51% to 23.36%" in worst_findings(results)[0].sentence and "at most 7.5%" in verdict_in_words(results)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        (
            {"thresholds": {"excess_flip_rate": 0.1}, "perturbations": ["typo"]},
            "excess_flip_rate: it needs the question asked twice. Tick “Asked again”",
        ),
        ({"thresholds": {"noise": 0.1}, "perturbations": ["typo"]}, "thresholds.noise: it needs"),
        ({"thresholds": {"baseline_flip_rate": 0.1}}, "the run has no baseline"),
        ({"thresholds": {"flip_rate": 0.1, "unanswered": 20}}, "thresholds.unanswered: 20 is not allowed"),
        ({"thresholds": {"flip_rate": 0.1, "subset": 0.1}}, 'Did you mean "subsets"?'),
        ({"thresholds": {"coverage": 0.5}}, "has no thresholds to pass"),
        ({"thresholds": FLIPS, "baseline": "nosuch"}, 'baseline: there is no run "nosuch"'),
    ],
)
def test_limits_that_cannot_be_held_are_refused(cli, run_file, keys, said):
    found = cli("run", run_file(**keys), "--gate")
    assert found.code == 2 and said in found.err
