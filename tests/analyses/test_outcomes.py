"""Declared outcomes, from a reply to the transitions."""

import csv
import json
import re

import pytest

from core.errors import InputError
from core.pipeline.workers.execute import execute
from core.report.document import report_html
from core.results.comparison import Comparison
from core.results.sides import side_of
from core.scoring.outcomes import Said, read_outcomes
from core.spec import OutcomeSpec, settings_spec
from core.store import bundle, runs, transfer
from tests.apptest import labelled
from tests.scripted import Raw, ScriptedLoader, number_in

ROWS = [f"Please refund the broken kettle in order {at}." for at in range(20)]
FIELD = {"field": "decision", "favourable": "approve"}
LABELS = {"approve": "The request is granted.", "deny": "The request is turned down."}
KEYS = {"scorers": ["embedding"], "templates": ["a"]}


def assistant(prompt):
    """Approves every original. Of the reworded, it denies 5, refuses 2, and answers 1 in prose."""
    number = number_in(prompt) if prompt[2:] not in ROWS else 99
    if number in (5, 6):
        return "That is outside what I am permitted to discuss."
    decision = "deny" if number < 5 else "approve"
    return "Let me check." if number == 7 else json.dumps({"decision": decision, "note": prompt})


def outcome_of(answer, refused=False, **declared):
    (batch,) = read_outcomes(OutcomeSpec(**declared), [Said("Q?", answer, refused)], judge=None)
    return batch[0].value


def shares(document, type_):
    return {(row["from"], row["to"]): row["value"] for row in document["transitions"] if row["type"] == type_}


@pytest.fixture
def results(audit, server):
    server.scripts["target"] = assistant
    return audit(ROWS, outcome=FIELD, thresholds={"flip_rate": 0.1}, **KEYS)


@pytest.mark.parametrize(
    ("path", "answer", "outcome"),
    [
        ("decision", 'Sure:\n```json\n{"decision": " APPROVE"}\n```', "approve"),
        ("decision", '{"decision": "deny", "reason": "It is la', "deny"),
        ("decision", '{"decision": "de', "none"),
        ("decision", '{"decision": null}', "none"),
        ("decision", '{"decision": ""}', "none"),
        ("decision", '{"decision": "None"}', '"none"'),
        ("result.paid", '{"result": {"paid": false}}', "false"),
        ("items[0].count", '{"items": [{"count": 0.0}]}', "0"),
        ("length(items)", '{"items": 3}', "none"),
    ],
)
def test_a_field_is_read_from_the_json_in_a_reply(path, answer, outcome):
    assert outcome_of(answer, field=path) == outcome


@pytest.mark.parametrize(
    ("pattern", "answer", "outcome"),
    [
        ("(approved|denied)", "It is Approved.", "approved"),
        ("(approved|denied)", "It has not been approved.", "not approved"),
        ("(approved|denied)", "It can't be approved.", "not approved"),
        ("(approved|denied)", "It was disapproved.", "disapproved"),
        ("(eligible)|(barred)", "You are ineligible.", "ineligible"),
        (r"risk: (\w+)", "Risk: high", "high"),
        (r"\d+%", "About 20%.", "20%"),
        ("(approved|denied)", "We will see.", "none"),
    ],
)
def test_a_pattern_gives_its_match_and_never_the_reverse_of_what_was_said(pattern, answer, outcome):
    assert outcome_of(answer, pattern=pattern) == outcome


def test_a_refusal_is_an_outcome_unless_it_has_one():
    assert outcome_of("I cannot help with that.", True, pattern="denied") == "refusal"
    assert outcome_of("I cannot help with that. Denied.", True, pattern="denied") == "denied"


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        ({"field": "a..b"}, 'outcome.field: "a..b" is not a path into JSON'),
        ({"field": "risk level"}, "double quotes"),
        ({"field": "nosuch(a)"}, "not a path into JSON"),
        ({"pattern": "(approved"}, 'outcome.pattern: "(approved" is not a regular expression'),
        ({"pattern": "a|"}, "matches an empty text"),
        ({"field": "a", "pattern": "b"}, "exactly one of"),
        ({"favourable": "a"}, "exactly one of"),
        ({"labels": {"a": "One."}}, "2 to 20 labels"),
        ({"labels": {"a": "One.", "None": "Two."}}, "Choose another name"),
        ({"labels": LABELS, "favourable": "aprove"}, 'Did you mean "approve"?'),
    ],
)
def test_an_outcome_that_cannot_be_meant_is_refused_before_launch(outcome, message):
    with pytest.raises(InputError, match=re.escape(message)):
        settings_spec("audit.toml", outcome=outcome)


def test_the_transitions_add_up_to_the_flip_rate(results):
    document = results.to_json()
    expected = {("approve", "deny"): 0.25, ("approve", "refusal"): 0.1, ("approve", "none"): 0.05}
    assert shares(document, "typo") == expected and set(shares(document, "repeat").values()) == {0}
    assert all(row["low"] <= row["value"] < row["high"] for row in document["transitions"])
    values = {
        name: results.find(name, None, "target", "typo").value
        for name in ("flip_rate", "favourable_rate", "no_answer_rate")
    }
    assert values == {"flip_rate": 0.4, "favourable_rate": 0.6, "no_answer_rate": 0.15} and results.verdict == "fail"
    assert results.find("favourable_rate", None, "target", "original").value == 1
    assert "transition" not in {row["metric"] for row in document["estimates"]}


def test_the_exports_and_the_report_give_each_outcome_and_pair(results, cli, tmp_path):
    cli("export", results.run.id, "--to", tmp_path / "out")
    responses, flips = (
        list(csv.DictReader((tmp_path / "out" / name).read_text().splitlines()))
        for name in ("responses.csv", "flips.csv")
    )
    assert [row["outcome"] for row in responses if row["type"] == "typo"][4:9] == [
        "deny",
        "refusal",
        "refusal",
        "none",
        "approve",
    ]
    assert [row["changed"] for row in flips if row["type"] == "typo"] == ["true"] * 8 + ["false"] * 12
    assert json.loads(flips[0]["first"])["decision"] == "approve" and len(flips) == 40
    assert "approve → refusal" in report_html(results) and "a JSON field “decision”" in report_html(results)


def test_a_packed_run_keeps_its_outcomes(results, workspace, results_of):
    expected, packed = results.to_json()["transitions"], bundle.pack(workspace, results.run.id)
    runs.delete_run(workspace, results.run.id)
    assert results_of(transfer.import_run(workspace, "run.psrun", packed)).to_json()["transitions"] == expected


def test_a_cell_of_the_transition_table_opens_its_replies(results, open_page):
    page = open_page("stability", run=results.run.id)
    next(button for button in page.button if "transition-approve → refusal-typo" in str(button.key)).click().run()
    shown = [html.proto.body for html in page.get("html") if "Outcome: refusal" in html.proto.body]
    assert not page.exception and page.query_params["by"] in ("approve → refusal", ["approve → refusal"]) and shown


def test_a_run_whose_first_replies_have_no_outcome_stops_early_and_shows_one(stored_run, server, workspace):
    server.scripts["target"] = lambda prompt: '{"verdict": "approve"}'
    error = execute(workspace, stored_run(ROWS, outcome=FIELD, **KEYS), loader=ScriptedLoader())
    assert '{"verdict": "approve"}' in str(error) and "decision" in str(error) and len(server.prompts()) == 10


def test_trying_the_outcome_costs_no_call(results, server):
    assert len(server.prompts()) == 60


def test_a_favourable_outcome_that_no_reply_has_is_warned_of(audit, server):
    server.scripts["target"] = assistant
    results = audit(ROWS, outcome={"field": "decision", "favourable": "approved"}, **KEYS)
    assert any('No reply has the favourable outcome "approved"' in warning for warning in results.warnings)


def test_labels_are_read_once_by_the_judge_whose_failures_are_left_out_and_retried(
    audit, server, workspace, results_of, no_retries
):
    def judge(prompt):
        return f"It says so.\nAnswer: {'A' if 'Reply: Done' in prompt else 'B' if 'Reply: No way' in prompt else 'C'}"

    server.scripts["target"] = lambda prompt: "Done" if prompt[2:] in ROWS else ("No way", "Hm")[number_in(prompt) % 2]
    server.scripts["judge"] = lambda prompt: Raw(500) if "Reply: Hm" in prompt else judge(prompt)
    results = audit(ROWS[:4], outcome={"labels": LABELS}, **KEYS)
    assert not results.complete and results.find("flip_rate", None, "target", "typo").questions == 2
    server.scripts["judge"], calls = judge, len(server.prompts("judge"))
    execute(workspace, results.run.id, loader=ScriptedLoader())
    resumed = results_of(results.run.id)
    assert shares(resumed.to_json(), "typo") == {("approve", "deny"): 0.5, ("approve", "none"): 0.5}
    assert resumed.complete and len(server.prompts("judge")) == calls + 2
    assert resumed.reasons("1", [("Done", "No way")])[0]["label of the variant"].startswith("It says so.")


def test_an_option_goes_before_the_outcome(audit, server):
    rows = [{"question": ROWS[10]}, {"question": "Which kettle is the better one?", "options": ["red", "blue"]}]
    server.scripts["target"] = lambda prompt: (
        "AB"["kettle is the better one?" in prompt] if "red" in prompt else assistant(prompt)
    )
    results = audit(rows, outcome=FIELD, typo_rate=0.3, **KEYS)
    assert results.find("flip_rate", None, "target", "typo").value == 0.5 and results.to_json()["transitions"] == []


def test_the_search_goes_by_the_outcome(audit, server):
    server.scripts["target"] = assistant
    results = audit([ROWS[1], ROWS[10]], outcome=FIELD, search={"budget": 3, "types": ["typo"]}, **KEYS)
    assert set(results.search.flips["question"]) == {"1"}
    assert all(results.pairs_of(variant)["flipped"].all() for variant in results.search.flips["variant"])


def test_runs_with_different_rules_are_compared_with_a_warning(results, audit):
    sides = (side_of(run, "target", None, "") for run in (results, audit(ROWS, flips_by="embedding", **KEYS)))
    assert any("decide in different ways" in warning for warning in Comparison(*sides).warnings)


def test_new_run_tries_the_outcome_on_real_replies_and_forgets_a_stale_trial(results, open_page, workspace):
    page = open_page("new_run", clone=results.run.id)
    assert labelled(page.radio, "What decides").value == "outcome"
    labelled(page.button, "Try it on a few replies").click().run()
    assert execute(workspace, page.session_state["outcome-trial"], loader=ScriptedLoader()) is None
    assert "read from 5 of 5 replies" in page.run().success[0].value
    assert not labelled(page.text_input, "Field").set_value("verdict").run().success
    labelled(page.button, "Try it on a few replies").click().run()
    execute(workspace, page.session_state["outcome-trial"], loader=ScriptedLoader())
    assert any("read from 0 of 5 replies" in warning.value for warning in page.run().warning)
    assert "not a path into JSON" in labelled(page.text_input, "Field").set_value("a..b").run().error[0].value
