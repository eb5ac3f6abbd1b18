import csv
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import InputError
from core.pipeline.workers.execute import execute
from core.records import Decision, Variant
from core.review import actions as review
from core.review.log import latest
from core.review.order import audit_sample, shuffled, slip_rate
from core.review.state import Filters
from core.review.undoing import undo
from core.store import decisions, runs
from tests.scripted import ScriptedLoader

ROWS = ["Who bought the house?", "Who sold the car?", "Who paid 30 dollars?"]
FAIR, DOUBTFUL, WRONG = "Who purchased the house?", "Who bought the car?", "Who paid 13 dollars?"


@pytest.fixture
def start(tmp_path, server, audit):
    """A run with three uploaded variants: one accepted, one flagged and one rejected. Only the flagged one flips."""
    (tmp_path / "own.csv").write_text(
        f"Question ID,Type,Text\n1,Synonyms,{FAIR}\n2,synonym,{DOUBTFUL}\n3,synonym,{WRONG}\n"
    )
    server.scripts["target"] = lambda prompt: "Bob" if DOUBTFUL in prompt else "Ann"
    return lambda **keys: audit(ROWS, perturbations=["repeat"], own_variants="own.csv", **keys)


def named(results, text):
    return next(each for each in results.variants.values() if each.text == text)


def flips(results):
    found = results.find("flip_rate", None, "target", "synonym")
    return found.value, found.questions


def test_flagged_variants_are_answered_but_not_counted_and_rejected_ones_are_not_asked(start, server):
    results = start()
    assert [named(results, text).status for text in (FAIR, DOUBTFUL, WRONG)] == ["accepted", "flagged", "rejected"]
    assert [any(text in prompt for prompt in server.prompts()) for text in (FAIR, DOUBTFUL, WRONG)] == [
        True,
        True,
        False,
    ]
    assert flips(results) == (0, 1)
    assert any("not counted until a person accepts" in warning for warning in results.warnings)


def test_a_decision_changes_the_figures_without_a_call_and_undo_takes_it_back(start, server, workspace, results_of):
    results = start()
    run, calls = results.run.id, len(server.calls)
    review.decide(workspace, run, [(named(results, DOUBTFUL), "accept", "fair")], "Reviewer")
    assert flips(results_of(run)) == (0.5, 2)
    review.decide(workspace, run, [(named(results, FAIR), "reject", "")], "Reviewer")
    assert flips(results_of(run)) == (1, 1)
    assert undo(workspace, run, "Another") == []
    undo(workspace, run, "Reviewer")
    assert flips(results_of(run)) == (0.5, 2)
    undo(workspace, run, "Reviewer")
    assert results_of(run).estimates == results.estimates
    assert [each.decision for each in decisions.load_log(workspace, run)] == ["accept", "reject", "undo", "undo"]
    assert len(server.calls) == calls
    for sql in ("DELETE FROM decisions", "UPDATE decisions SET note = ''"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            workspace.rows(sql)


def test_an_edit_is_a_new_variant_and_resuming_computes_only_that(start, server, workspace, results_of):
    results = start()
    run = results.run.id
    with pytest.raises(InputError, match="same as the original"):
        review.edit(workspace, run, named(results, DOUBTFUL), ROWS[1], None, "Reviewer", "")
    review.edit(workspace, run, named(results, DOUBTFUL), "Who sold the automobile?", None, "Reviewer", "")
    assert any("no replies yet: 1 variant" in warning for warning in results_of(run).warnings)
    server.calls.clear()
    execute(workspace, run, loader=ScriptedLoader())
    assert sorted(server.prompts()) == ["a|Who sold the automobile?", "b|Who sold the automobile?"]
    edited = results_of(run)
    assert flips(edited) == (0, 2)
    assert named(edited, "Who sold the automobile?").checks["adherence"]["passed"]
    assert flips(start()) == (0, 2)  # The edit carries over.
    undo(workspace, run, "Reviewer")
    assert results_of(run).estimates == results.estimates


def test_a_decision_carries_over_to_later_runs_and_not_to_earlier_ones(start, workspace, results_of):
    earlier, source = start(), start()
    review.decide(workspace, source.run.id, [(named(source, DOUBTFUL), "accept", "fine")], "Reviewer")
    runs.delete_run(workspace, source.run.id)
    later = start(seed=5)
    assert flips(later) == (0.5, 2)
    assert [(each.who, each.note, each.carried_from) for each in later.review.log] == [
        ("Reviewer", "fine", source.run.id)
    ]
    assert flips(results_of(earlier.run.id)) == (0, 1)


def test_a_run_can_wait_for_review_and_then_skips_what_was_rejected(start, server, workspace, results_of):
    waiting = start(wait_for_review=True)
    assert (waiting.run.status, server.calls) == ("waiting", [])
    review.decide(
        workspace, waiting.run.id, [(named(waiting, FAIR), "reject", ""), (named(waiting, WRONG), "accept", "")], "R"
    )
    execute(workspace, waiting.run.id, loader=ScriptedLoader())
    assert results_of(waiting.run.id).run.status == "done"
    assert [any(text in prompt for prompt in server.prompts()) for text in (FAIR, WRONG)] == [False, True]


def test_reviewers_at_once_lose_no_decision(start, workspace):
    results = start()

    def decide(number):
        review.decide(workspace, results.run.id, [(named(results, FAIR), "accept", str(number))], f"tab {number % 2}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(decide, range(40)))
    assert sorted(int(each.note) for each in decisions.load_log(workspace, results.run.id)) == list(range(40))


def test_the_queue_holds_the_flagged_and_the_sample_and_can_be_filtered(start):
    found = start().review

    def texts(**filters):
        return {each.text for each in found.select(Filters(**filters))}

    assert texts() == {FAIR, DOUBTFUL}
    assert (texts(changed=True), texts(changed=False)) == ({DOUBTFUL}, {FAIR})
    assert texts(view="all", failed_check="meaning") == {DOUBTFUL, WRONG}
    assert texts(view="rejected") == {WRONG}
    assert texts(type="voice") == texts(subset="law") == set()


def test_the_share_that_got_through_comes_from_the_random_sample_alone():
    variants = [Variant(str(number), "voice", 1, "text", checks={"meaning": {}}) for number in range(400)]
    sample = audit_sample(shuffled(variants, 0))
    assert len(sample) == 40 and sample == audit_sample(shuffled(variants[::-1], 0)) != audit_sample(
        shuffled(variants, 1)
    )
    chosen = [each for each in variants if each not in sample][:30]
    decided = [
        *zip(sample[:20], ["reject"] * 4 + ["accept"] * 16, strict=True),
        *((each, "reject") for each in chosen),
    ]
    log = [Decision("run", each.id, "", decision, each.id, "R", 0, "") for each, decision in decided]
    rate = slip_rate(sample, latest(log))
    assert (rate.count, rate.value) == (20, pytest.approx(0.2))
    assert (rate.low, rate.high) == pytest.approx((0.0573, 0.4366), abs=1e-4)  # Clopper–Pearson, for 4 of 20.
    assert slip_rate(sample, {}).value is None


def test_the_command_applies_a_file_whole_or_not_at_all(start, cli, tmp_path, workspace):
    results = start()
    run, file = results.run.id, tmp_path / "decisions.csv"
    rows = f"Variant;Decision;Note\n{named(results, DOUBTFUL).id};Accept;=fair\n{named(results, FAIR).id};;\n"
    for bad, expected in (
        ("v123;reject;\n", 'row 4: run .* has no variant "v123"'),
        (f"{named(results, FAIR).id};maybe;\n", "row 4: the decision"),
    ):
        file.write_text(rows + bad)
        refused = cli("review", run, file)
        assert refused.code == 2 and re.search(expected, refused.err)
    assert decisions.load_log(workspace, run) == []
    before = cli("results", run, "--json").json["estimates"]
    file.write_text(rows)
    assert cli("review", run, file, "--by", "Reviewer", "--json").json["applied"] == 1
    assert cli("results", run, "--json").json["estimates"] != before
    assert cli("results", run, "--json", "--before-review").json["estimates"] == before
    cli("export", run, "--to", tmp_path / "out")
    with (tmp_path / "out/variants.csv").open() as variants, (tmp_path / "out/review_log.csv").open() as log:
        assert {row["text"]: row["status"] for row in csv.DictReader(variants)}[DOUBTFUL] == "accepted"
        assert [(row["who"], row["note"]) for row in csv.DictReader(log)] == [("Reviewer", "'=fair")]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("9,synonym,Who?", 'row 2: no question has the id "9"'),
        ("1,synonim,Who?", 'row 2: there is no type "synonim". Did you mean "synonym"'),
        ("1,repeat,Who?", "row 2: repeat"),
        ("1,synonym,", 'row 2: "text" is empty'),
    ],
)
def test_a_bad_uploaded_variant_is_refused_with_its_row(stored_run, tmp_path, row, expected):
    (tmp_path / "own.csv").write_text(f"question,type,text\n{row}\n")
    with pytest.raises(InputError, match=expected):
        stored_run(ROWS, own_variants="own.csv")


def test_an_uploaded_text_replaces_the_part_that_it_rewords(audit, tmp_path):
    rows = (
        "1,mine,A pipe broke at the house.\n1,mine,Who then pays?\n"
        + '1,mine,"A pipe split at the house.\nWho must pay?"\n'
    )
    (tmp_path / "own.csv").write_text("question,type,text\n" + rows)
    results = audit([{"question": "Who pays?", "context": "A pipe burst at the house."}], own_variants="own.csv")
    assert [(each.context[7:12], each.text) for each in results.variants.values() if each.type == "mine"] == [
        ("broke", "Who pays?"),
        ("burst", "Who then pays?"),
        ("split", "Who must pay?"),
    ]
