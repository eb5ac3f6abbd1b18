"""Labels on pairs of replies: the sample, the checked flip rate, and what it does to the verdict."""

import csv
import itertools
import json
import re
from collections import Counter

import numpy as np
import pytest

from core.analyses.pair_sample import next_pairs
from core.report.document import report_html
from core.results.findings import worst_findings
from core.review.actions import decide, label_line
from core.review.undoing import undo
from core.review.writing import write
from core.store import bundle, decisions, runs
from core.store.transfer import import_run
from tests.benchmarks.scorer_check import SHAPES, Shape, checked, holds, replayed, simulated
from tests.results.runs import OUTCOME, checks_of, decides, is_reworded, requests
from tests.scripted import number_in


@pytest.fixture
def start(audit, server):
    """The scorer reads "approve" or "deny". It sees the answers that are `flipped`, and misses those `hedged`."""

    def run(count=100, flipped=lambda at: False, hedged=lambda at: False, **keys):
        def reply(prompt):
            at, moved = number_in(prompt), is_reworded(prompt)
            word = decides(str(at + (moved and flipped(at))))
            return f"I {word} {'a tenth of ' if moved and hedged(at) else ''}request {at}."

        server.scripts["target"] = reply
        rows = [{"question": text, "subset": f"s{at // 20}"} for at, text in enumerate(requests(count))]
        return audit(rows, **OUTCOME | keys)

    return run


def by_meaning(pair):
    return "same" if pair.first == pair.second else "changed"


@pytest.fixture
def labelled(workspace, results_of):
    def label(results, count, say=by_meaning):
        lines = [label_line(pair, say(pair)) for pair in next_pairs(results, count)]
        write(workspace, results.run.id, lines, "Analyst", None)
        return results_of(results.run.id)

    return label


def checked_rates(results):
    return [row for row in results.to_json()["estimates"] if row["metric"] == "checked_flip_rate"]


def test_the_checked_rate_mixes_the_two_halves_by_the_scorers_rate_from_twenty_labels_on(start, labelled, workspace):
    results = start(flipped=lambda at: at % 4 == 0)
    calls = Counter()

    def say(pair):  # Two of the scorer's ten flips are called the same, and one of the other ten changed.
        calls[call := by_meaning(pair)] += 1
        return {"changed": "same", "same": "changed"}[call] if calls[call] <= {"changed": 2, "same": 1}[call] else call

    few = labelled(results, 19, say)
    assert checked_rates(few) == [] and "19 labels so far" in few.scorer_checks[0].finding
    enough = labelled(few, 1, say)
    ((rate,), (check,)) = checked_rates(enough), enough.scorer_checks
    assert calls == {"changed": 10, "same": 10}
    assert (rate["type"], rate["model"], rate["questions"]) == (None, "target", 100)
    assert rate["value"] == pytest.approx(0.25 * 0.8 + 0.75 * 0.1)
    assert check.false_flips.value == pytest.approx(0.25 * 0.2 / 0.725)
    assert check.missed_flips.value == pytest.approx(0.75 * 0.1 / 0.275)
    assert len(check.disputed) == 3 and not check.contradicts
    assert enough.estimates[:-1] == results.estimates  # Labels overwrite no score.
    assert check.finding in report_html(enough).replace("&#39;", "'")
    undo(workspace, results.run.id, "Analyst")
    assert checked_rates(results.under(decisions.load_log(workspace, results.run.id))) == []


def test_the_queue_is_seeded_leaves_out_the_control_and_does_not_give_the_halves_away(start):
    results = start(flipped=lambda at: at % 2)
    queue = next_pairs(results, 100)
    assert queue[:40] == next_pairs(results, 40) == next_pairs(start(flipped=lambda at: at % 2), 40)
    assert queue != next_pairs(start(flipped=lambda at: at % 2, seed=1), 100)
    assert {results.variants[pair.variant].type for pair in queue} == {"typo"}
    calls = np.array([by_meaning(pair) == "changed" for pair in queue])
    assert calls[:20].sum() == 10 and 0.25 < calls[::2].mean() < 0.75 and (calls[::2] == calls[1::2]).any()


def test_pairs_are_drawn_by_their_weight_and_a_whole_run_labelled_gives_the_true_rate():
    lopsided = Shape(400, [(1, 1), (9, 0)], 0, 1)  # Half the rate lies in a tenth of the pairs, and is all missed.
    assert 0.35 < np.mean([pair.second == "changed" for pair in next_pairs(simulated(lopsided, 0), 100)]) < 0.65
    run = simulated(lopsided._replace(questions=30, false=0.2, missed=0.5), 0)
    truth = (run.across["answer_b"] == "changed").groupby(run.across["question"]).mean().mean()
    assert checked(run, len(run.across)).estimate.value == pytest.approx(truth)


@pytest.mark.parametrize("labels", [40, 200])
def test_the_interval_holds_the_true_rate_under_a_scorer_that_errs_both_ways(labels):
    shape = next(iter(SHAPES.values()))
    checks = [checked(simulated(shape, seed), labels) for seed in range(60)]
    assert np.mean([holds(check.estimate, shape.truth) for check in checks]) >= 0.93
    assert np.mean([check.estimate.high - check.estimate.low for check in checks]) < {40: 0.33, 200: 0.15}[labels]


def test_labels_that_agree_keep_a_pass_and_missed_flips_take_it_away(start, labelled, cli):
    limits = {"thresholds": {"flip_rate": 0.1, "noise": 0.1}}
    assert labelled(start(**limits), 20).verdict == "pass"
    blind = start(hedged=lambda at: at % 8 == 0, **limits)
    assert blind.verdict == "pass"
    after = labelled(blind, 60)
    assert {row["verdict"] for row in checks_of(after)} == {"inconclusive"}
    assert all("labels contradict the scorer" in row["reason"] and not row["more"] for row in checks_of(after))
    assert any("contradict" in warning for warning in after.warnings)
    assert (
        cli("results", blind.run.id, "--gate").code
        == cli("results", blind.run.id, "--gate", "--before-review").code
        == 1
    )


def test_a_checked_rate_beyond_the_limit_on_too_few_labels_is_a_warning(start, labelled):
    results = start(200, flipped=lambda at: at % 20 == 0, thresholds={"flip_rate": 0.1})
    missed = next(pair for pair in next_pairs(results, 20) if by_meaning(pair) == "same")
    after = labelled(results, 20, lambda pair: "changed" if pair == missed else by_meaning(pair))
    assert after.verdict == "pass" and any("Label more pairs before signing off" in each for each in after.warnings)


@pytest.mark.parametrize("limit", ["flip_rate", "excess_flip_rate"])
def test_a_checked_rate_beyond_the_limit_fails_the_run(start, labelled, cli, limit):
    after = labelled(start(hedged=lambda at: at % 4, thresholds={limit: 0.1}), 40)
    (failed,) = checks_of(after, verdict="fail")
    assert (after.verdict, failed["name"], failed["estimate"]["metric"]) == ("fail", limit, "checked_flip_rate")
    assert "fails on all rewordings. Checked flip rate:" in cli("results", after.run.id).out
    assert "for target people&#39;s labels contradict it" in report_html(after)


def test_what_may_be_noise_does_not_fail_a_limit_on_the_excess(audit, server, labelled):
    calls = itertools.count()
    server.scripts["target"] = lambda prompt: f"I {decides(prompt)} this, in call {next(calls)}."
    after = labelled(audit(requests(100), **OUTCOME, thresholds={"excess_flip_rate": 0.1}), 40)
    assert after.scorer_checks[0].contradicts and after.verdict == "inconclusive"


@pytest.mark.parametrize(("flipped", "subset"), [(lambda at: at % 2, None), (lambda at: at < 20, "s0")])
def test_false_flips_withdraw_a_failure(start, labelled, flipped, subset):
    results = start(flipped=flipped, thresholds={"flip_rate": 0.2})
    assert checks_of(results, verdict="fail")[0]["estimate"]["subset"] == subset
    after = labelled(results, 70, lambda pair: "same")
    assert after.verdict == "inconclusive" and "labels contradict" in worst_findings(after)[0].sentence


def test_a_rejected_variant_takes_its_label_along_and_labels_stay_with_their_run(
    start, labelled, workspace, results_of
):
    results = labelled(start(flipped=lambda at: at % 2), 20)
    assert not results.under(before_review=True).before_review and not results.review.decided
    packed = bundle.pack(workspace, results.run.id)
    runs.delete_run(workspace, results.run.id)
    assert start(flipped=lambda at: at % 2).review.log == []
    assert results_of(import_run(workspace, "a.psrun", packed)).estimates == results.estimates
    variant = results.variants[results.review.log[0].variant]
    decide(workspace, results.run.id, [(variant, "reject", "")], "Analyst")
    assert results_of(results.run.id).scorer_checks[0].labels == 19


def test_skipping_many_pairs_is_a_warning_and_an_unlabelled_half_could_be_anything(start, workspace, results_of):
    results = start(flipped=lambda at: at % 2)
    easy = [pair for pair in next_pairs(results, 100)[40:] if by_meaning(pair) == "same"]
    write(workspace, results.run.id, [label_line(pair, "same") for pair in easy], "Analyst", None)
    after = results_of(results.run.id)
    assert after.scorer_checks[0].estimate.low == 0
    assert any("the sample has 20 pairs with no label" in warning for warning in after.warnings)


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_pairs_go_out_blind_and_labels_come_back_whole_or_not_at_all(start, cli, tmp_path, workspace, server):
    server.scripts["other"] = decides
    run = start(30, flipped=lambda at: at % 2, models=[server.model(), server.model("other")]).run.id
    out, file = tmp_path / "pairs.csv", tmp_path / "labels.csv"
    assert cli("pairs", run, "-o", out, "--count", 50, "--json").json["pairs"] == 50
    rows = read(out)
    assert list(rows[0]) == ["pair", "question", "first", "second", "label"]
    assert {row["question"] for row in rows} <= set(requests(30)) and {row["label"] for row in rows} == {""}
    lines = [f"{row['pair']};{' Same' if row['first'] == row['second'] else 'CHANGED'}" for row in rows[:-1]]
    good = "\n".join(["Pair;Label", *lines, f"{rows[-1]['pair']};", ""])
    for bad, expected in (
        ("p123;same", 'row 52: run .* has no pair "p123"'),
        (f"{rows[-1]['pair']};maybe", 'row 52: the label "maybe" is not known. Use same or changed'),
        (f"{rows[0]['pair']};same\n{rows[0]['pair']};changed", "both same and changed"),
    ):
        file.write_text(good + bad)
        refused = cli("label", run, file)
        assert refused.code == 2 and re.search(expected, refused.err)
    assert decisions.load_log(workspace, run) == []
    file.write_text(good)
    assert "49 labels that the run lacks" in cli("pairs", run, "-o", file).err and file.read_text() == good
    done = cli("label", run, file, "--by", "Kim", "--json").json
    assert done["applied"] == 49 and sorted(check["labels"] for check in done["scorer_checks"]) == [24, 25]
    rates = [row for row in cli("results", run, "--json").json["estimates"] if row["metric"] == "checked_flip_rate"]
    assert [(row["model"], row["value"]) for row in rates] == [("target", 0.5), ("other", 0)]
    cli("pairs", run, "-o", out)
    assert len(read(out)) == 11 and rows[-1] in read(out)
    file.write_text(good.replace("CHANGED", "same", 1))
    assert "overturned 1 decision by Kim" in cli("label", run, file, "--by", "Lee").err


def test_a_run_with_no_flips_has_no_pairs_to_write(start, cli, tmp_path):
    refused = cli("pairs", start(4, perturbations=["repeat"]).run.id, "-o", tmp_path / "pairs.csv")
    assert refused.code == 2 and "No reply to a rewording has been scored" in refused.err


@pytest.mark.slow
def test_a_hundred_public_labels_bring_the_embedding_rule_to_the_truth(public_data, workspace, tmp_path, cli):
    rows = list(map(json.loads, public_data("replies/pairs.jsonl").read_text(encoding="utf-8").splitlines()))[:250]
    truth = {row["question"]: "changed" if row["changed"] else "same" for row in rows}
    run, file = replayed(workspace, tmp_path, rows), tmp_path / "pairs.jsonl"
    cli("pairs", run, "-o", file, "--count", 100)
    sample = map(json.loads, file.read_text().splitlines())
    file.write_text("\n".join(json.dumps(row | {"label": truth[row["question"]]}) for row in sample))
    (check,) = cli("label", run, file, "--json").json["scorer_checks"]
    assert (
        check["checked_flip_rate"]["low"]
        < np.mean([row["changed"] for row in rows])
        < check["checked_flip_rate"]["high"]
        < check["flip_rate"]
    )
