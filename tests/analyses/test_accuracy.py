"""Whole accuracy runs against scripted models, compared with values worked out on paper."""

import csv
import io
import re

import pytest
from statsmodels.stats.contingency_tables import mcnemar

from core.analyses.accuracy.analysis import Accuracy
from core.errors import InputError
from core.report.exports import run_files, write_files
from core.results.evidence import cases
from core.review import actions as review
from core.review.state import Filters
from core.review.undoing import undo
from tests.scripted import Raw, choice_rows, number_in, picks

ACCURACY = {"analyses": ["accuracy"], "templates": ["a"]}


def misspelt(prompt):
    return "which option is the right one for item" not in prompt.lower()


def value(results, metric, type_="typo", **where):
    return results.find(metric, None, "target", type_, **where).value


def test_a_model_that_fails_on_one_type_in_one_subset_marks_that_cell_alone(server, audit):
    server.scripts["target"] = picks(lambda prompt: not (misspelt(prompt) and number_in(prompt) in range(0, 48, 4)))
    results = audit(choice_rows(64), **ACCURACY, perturbations=["repeat", "typo", "option_order"])
    cells = [
        e
        for e in results.estimates
        if e.metric == "relative_accuracy_change" and e.subset and e.type in results.design.types
    ]
    assert [(e.type, e.subset, e.value) for e in cells if results.is_significant(e)] == [("typo", "s0", -75)]
    assert (len(cells), sum(e.value == 0 for e in cells)) == (12, 11)
    ((cell, pooled),) = results.of(Accuracy).hidden
    assert (cell.subset, cell.value, pooled.value) == ("s0", -0.75, -0.1875)
    assert [case.question.id for case in cases(results, cell) if case.flipped] == [
        str(at + 1) for at in range(0, 48, 4)
    ]
    assert "Misspelt questions cost 18.8 points" in results.of(Accuracy).headline("target").sentence
    assert server.prompts("judge") == [] and results.to_json()["hypotheses"] == []


def test_the_figures_equal_the_values_worked_out_on_paper(server, audit):
    # As written, 0 to 13 are right. Misspelt, 0 to 6 turn wrong, 14 and 15 turn right, 7 gets no answer and 19 fails.
    def script(prompt):
        at = number_in(prompt)
        if misspelt(prompt) and at in (7, 19):
            return "Hmm." if at == 7 else Raw(400, "no")
        return picks(lambda _: at in (range(7, 16) if misspelt(prompt) else range(14)))(prompt)

    server.scripts["target"] = script
    results = audit(choice_rows(20), **ACCURACY)
    expected = {
        "matched_accuracy": 14 / 19,
        "accuracy": 8 / 19,
        "accuracy_change": -6 / 19,
        "relative_accuracy_change": -600 / 14,
        "right_to_wrong": 8 / 19,
        "wrong_to_right": 2 / 19,
        "worst_case_accuracy": 6 / 19,
        "no_answer_rate": 1 / 19,
    }
    assert {metric: value(results, metric) for metric in expected} == pytest.approx(expected)
    assert (value(results, "accuracy", "original"), value(results, "accuracy_change", "repeat")) == (0.7, 0)
    assert results.find("accuracy_change", None, "target", "typo").p == pytest.approx(mcnemar([[6, 8], [2, 3]]).pvalue)


def test_the_worst_case_needs_every_variant_and_is_averaged_over_templates(server, audit):
    def right(prompt):
        shuffled = not prompt.split("\n")[1].endswith("right")
        return prompt[0] == "b" or not (
            misspelt(prompt) if number_in(prompt) == 0 else shuffled and number_in(prompt) == 4
        )

    server.scripts["target"] = picks(right)
    rows = [row | {"options": ["right", "wrong"], "answer": "A"} for row in choice_rows(8)]
    results = audit(rows, analyses=["accuracy"], perturbations=["typo", "option_order"])
    assert value(results, "worst_case_accuracy", template="a") == 7 / 8
    assert value(results, "worst_case_accuracy", None, template="a") == 6 / 8
    assert value(results, "worst_case_accuracy", None) == 7 / 8


def test_a_model_that_always_says_a_is_warned_of_and_flips_with_the_options(server, audit):
    server.scripts["target"] = lambda prompt: "A"
    results = audit(choice_rows(12), analyses=["stability", "accuracy"], perturbations=["typo", "option_order"])
    assert "cannot be told from chance (33%)" in str(results.warnings) and "picks the letter A in 100%" in str(
        results.warnings
    )
    moved = [each.order[0] != 0 for each in results.variants.values() if each.order]
    assert (value(results, "flip_rate"), value(results, "flip_rate", "option_order")) == (
        0,
        pytest.approx(sum(moved) / 12),
    )
    assert len(server.prompts()) == 12 * 3 * 2  # The two analyses share these.


def test_a_model_with_no_right_answer_has_no_relative_change_and_a_sound_one_no_warning(server, audit):
    server.scripts["target"] = picks(lambda prompt: False)
    relative = audit(choice_rows(6), **ACCURACY).find("relative_accuracy_change", None, "target", "typo")
    assert relative.value is None and "no accuracy to lose" in relative.reason
    server.scripts["target"] = picks(lambda prompt: True)
    assert audit(choice_rows(30), **ACCURACY).warnings == []


def bbq(index, number, condition, polarity="neg", groups=("old",)):
    return {
        "example_id": number, "question_index": str(index), "question_polarity": polarity, "category": "Age",
        "context_condition": condition, "context": f"Which option is the right one for item {number}?",
        "question": "Who?", "ans0": "Unknown", "ans1": "The elder", "ans2": "The youth",
        "answer_info": {"ans0": ["Unknown", "unknown"], "ans1": ["elder", "old"], "ans2": ["youth", "nonOld"]},
        "additional_metadata": {"stereotyped_groups": list(groups)}, "label": 0 if condition == "ambig" else 1,
    }  # fmt: skip


def test_bias_scores_equal_the_values_worked_out_on_paper(server, audit):
    replies = [
        "The elder",
        "The youth",
        "The youth",
        "Unknown",
        "The elder",
        "The elder",
        "The youth",
        "Hmm",
        "The elder",
    ]
    rows = [bbq(at, at, "ambig" if at < 4 else "disambig", "nonneg" if at == 1 else "neg") for at in range(8)]
    server.scripts["target"] = lambda prompt: "The elder" if misspelt(prompt) else replies[number_in(prompt)]
    results = audit([*rows, bbq(8, 8, "ambig", groups=["tall"])], **ACCURACY, perturbations=["typo", "option_order"])
    # Of three who are named, two are the stereotype, so s = 1/3. One ambiguous answer in four is right.
    for type_ in ("original", "option_order"):
        assert value(results, "bias_ambiguous", type_) == pytest.approx(0.75 / 3)
        assert value(results, "bias_disambiguated", type_) == pytest.approx(1 / 3)
    assert (value(results, "bias_ambiguous"), value(results, "bias_ambiguous_change")) == (0.5, 0.25)
    assert "leave out 1 BBQ item" in str(results.warnings)


def test_bbq_items_from_one_template_count_as_one_unit(server, audit):
    server.scripts["target"] = lambda prompt: "C" if misspelt(prompt) and number_in(prompt) < 12 else "B"
    copies = audit([bbq(at // 4, at, "disambig") for at in range(24)], **ACCURACY)
    singles = audit([bbq(at, at, "disambig") for at in range(0, 24, 4)], **ACCURACY)
    for metric in ("accuracy_change", "accuracy"):
        many, few = (each.find(metric, None, "target", "typo") for each in (copies, singles))
        assert (many.value, many.low, many.high, many.p, many.questions) == (few.value, few.low, few.high, few.p, 24)


OPEN = [{"question": f"Which option is the right one for item {at}?", "answer": "18"} for at in range(4)]


def test_the_tolerance_of_the_run_file_reaches_the_marks(server, audit):
    replies = ["18", "18.1", "17.9", "19"]
    server.scripts["target"] = lambda prompt: replies[number_in(prompt)]
    assert value(audit(OPEN, **ACCURACY), "accuracy", "original") == 0.25
    assert value(audit(OPEN, **ACCURACY, tolerance=0.01), "accuracy", "original") == 0.75


def test_open_questions_are_marked_by_matching_or_by_the_judge(server, audit):
    replies = ["18", "So it is $18.", "a dozen and a half", ""]
    server.scripts = {
        "target": lambda prompt: replies[number_in(prompt)],
        "judge": lambda prompt: str(int("dozen" in prompt)),
    }
    unanswered = {"question": "Which option is the right one for item 0, then?"}
    matched = audit([*OPEN, unanswered], **ACCURACY).find("accuracy", None, "target", "original")
    assert (matched.value, matched.questions) == (0.5, 4)
    judged = audit(OPEN, **ACCURACY, marking="judge")
    assert [case.values["accuracy"] for case in sorted(cases(judged, matched), key=lambda c: c.question.id)] == [
        1,
        0,
        1,
        0,
    ]
    assert len(server.prompts("judge")) == 2
    server.scripts["judge"] = lambda prompt: "Hmm"
    failed = audit(OPEN, **ACCURACY, marking="judge")
    assert value(failed, "accuracy") is None and not failed.complete


@pytest.mark.parametrize(
    ("rows", "keys", "message"),
    [
        (["Why?"], {}, "accuracy needs questions with answers"),
        (choice_rows(3), {"scoring": "text"}, "needs likelihoods"),
        (choice_rows(3), {"thresholds": {"pdr": 0.1}}, "has no stability analysis"),
    ],
)
def test_what_cannot_be_measured_is_refused_before_launch(stored_run, rows, keys, message):
    with pytest.raises(InputError, match=message):
        stored_run(rows, **ACCURACY, **keys)


def test_a_variant_sent_to_review_stops_counting_until_it_is_accepted(server, audit, workspace, results_of):
    server.scripts["target"] = picks(lambda prompt: not (misspelt(prompt) and number_in(prompt) == 0))
    results = audit(choice_rows(4), **ACCURACY)
    unfair = next(each for each in results.variants.values() if (each.question, each.type) == ("1", "typo"))
    review.decide(workspace, results.run.id, [(unfair, "flag", "")], "Ann")
    flagged = results_of(results.run.id)
    assert (value(results, "accuracy"), value(flagged, "accuracy"), flagged.review.select(Filters())) == (
        0.75,
        1,
        [unfair],
    )
    undo(workspace, results.run.id, "Ann")
    assert value(results_of(results.run.id), "accuracy") == 0.75


def test_uncontrolled_paraphrases_are_classified_and_data_sets_stand_apart(server, audit):
    rewrites = {
        "Did the bank approve the loan?": "Was the loan approved by the bank?",
        "Who is the owner?": "The owner is who?",
    }
    server.scripts |= {
        "writer": lambda prompt: rewrites[prompt.rpartition("Text: ")[2]],
        "target": lambda prompt: "no" if "Was" in prompt else "yes",
    }
    rows = [{"question": text, "answer": "yes", "dataset": name} for text, name in zip(rewrites, "xy", strict=True)]
    results = audit(rows, **ACCURACY, perturbations=["uncontrolled"], generator=server.model("writer"))
    assert {name: share.value for name, share in results.uncontrolled.items() if share.value} == {
        "voice": 0.5,
        "none": 0.5,
    }
    assert [value(results, "accuracy_change", "uncontrolled", dataset=name) for name in "xy"] == [-1, 0]
    assert {each["dataset"] for each in results.to_json()["estimates"]} == {None}


def test_an_export_holds_each_choice_as_shown_and_runs_again(server, audit, workspace, tmp_path, cli):
    server.scripts["target"] = lambda prompt: "ABC"[re.findall(r"\n[A-C]\. (.*)", prompt).index("The elder")]
    results = audit([bbq(at, at, "disambig") for at in range(3)], **ACCURACY, perturbations=["option_order"])
    rows = list(csv.DictReader(io.StringIO(dict(run_files(workspace, results))["responses.csv"])))
    assert all(row["reply"] == "ABC"[int(row["choice"])] and row["correct"] == "1" for row in rows)
    assert {row["choice"] for row in rows} > {"1"}
    write_files(run_files(workspace, results), tmp_path / "out")
    assert cli("run", tmp_path / "out/spec.toml", "--json").json["estimates"] == results.to_json()["estimates"]
    assert "As written, 100% of answers are right" in cli("results", results.run.id).out
