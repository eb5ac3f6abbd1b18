"""The meaning scorer, as far as it goes without a model. `tests/models/test_meaning.py` has the rest."""

import json

import pytest

from core.language import language_of
from core.pipeline.planning.paths import load_spec
from core.pipeline.planning.plan import plan_run
from core.scoring.meaning.compare import Meaning
from core.scoring.meaning.text import sentences
from tests.scripted import ScriptedLoader

QUESTIONS = ["What is the capital of France?", "Which river runs through Rome?"]


class NoModels:
    def __getattr__(self, name):
        pytest.fail(f"{name} was asked for")


def compare(first, second, question="What is it?"):
    found, backwards = (Meaning(question, NoModels()).compare(*pair) for pair in ((first, second), (second, first)))
    assert found.same == backwards.same
    return found


def is_reworded(prompt):
    return prompt[2:] not in QUESTIONS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("8", "eight"),
        ("$1,200", "1200 dollars"),
        ("25 May 2018", "May 25th, 2018"),
        ("Ｐａｒｉｓ", "**Paris**"),
        (
            "Hi Sam! Your refund is approved. Don't hesitate to ask!",
            "Dear customer, your refund is approved. Best regards",
        ),
        ("It costs $5. It takes a day.", "- It takes a day.\n- It costs $5."),
        ("3 + 4 = 7, so he has 7 apples.\nThe answer is 7.", "7"),
        ("You have two weeks to send the form back.", "You have 14 days to send the form back."),
        ("The last train leaves the station at 6:45 pm.", "The last train leaves the station at 18:45."),
        ("The fee is waived and your card is on its way.", "Your card is on its way, and the fee is waived."),
        ("It opened in 19691.", "It opened in 1969."),
    ],
)
def test_answers_that_are_plainly_the_same_need_no_model(first, second):
    assert compare(first, second).same


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Lyon", "Paris"),
        ("5", "5/8"),
        ("5", "-5"),
        ("£300", "$300"),
        ("5 mg", "5 g"),
        ("2-1", "1-2"),
        ("May 2017", "June 2017"),
        ("covered", "not covered"),
        ("Covered", "Partly covered"),
        ("York", "New York"),
        ("C", "C++"),
        ("Yes", "No"),
    ],
)
def test_answers_that_plainly_differ_need_no_model_and_are_quoted(first, second):
    found = compare(first, second)
    assert not found.same and found.reason.lower() == f"“{first}” against “{second}”".lower()


def test_keys_too_long_for_a_model_to_read_differ():
    assert not compare("key: " + "f" * 200, "key: " + "e" * 200).same


def test_the_order_of_a_list_counts_where_the_question_asks_for_one():
    lists = "1. Earth\n2. Mars", "1. Mars\n2. Earth"
    assert compare(*lists, "Name two planets.").same and not compare(*lists, "Rank the planets by size.").same


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("Hello! Thanks for your patience, your card is on its way. Have a great day!", ["your card is on its way."]),
        ("Sorry, your refund is not approved.", ["your refund is not approved."]),
        ("I'm sorry that we cannot refund you. Take care.", ["I'm sorry that we cannot refund you."]),
        (
            "Thanks for the $50 payment. Please contact support.",
            ["Thanks for the $50 payment.", "Please contact support."],
        ),
        ("Sorry, no. Feel free to return it.", ["no.", "Feel free to return it."]),
        ("Hello! Have a nice day.", ["Hello!", "Have a nice day."]),
    ],
)
def test_only_what_is_merely_polite_is_left_out(reply, said):
    assert sentences(reply) == said


@pytest.mark.parametrize(
    ("first", "second", "path"),
    [
        ({"decision": "approve", "amount": 20}, {"decision": "deny", "amount": 20}, "decision"),
        ({"claim": {"paid": True}}, {"claim": {"paid": False}}, "claim.paid"),
        ({"limit": "24 hours"}, {"limit": "24 days"}, "limit"),
        ({"decision": "approve"}, {"decision": "approve", "hold": True}, "hold"),
        ({"ranking": ["a", "b"]}, {"ranking": ["b", "a"]}, "ranking[0]"),
        ({"confidence": 0.9}, {"confidence": 0.1}, "confidence"),
    ],
)
def test_json_differs_by_a_field_that_is_named(first, second, path):
    found = compare(json.dumps(first), f"```json\n{json.dumps(second, indent=2)}\n```")
    assert not found.same and found.reason.startswith(f"`{path}` differs")


def test_json_is_the_same_whatever_its_order_spelling_and_bookkeeping():
    first = {"decision": "approve", "amount": 20, "tags": ["a", "b"], "confidence": 0.9, "requestId": "x1"}
    second = {"requestId": "x2", "confidence": 0.7, "tags": ["b", "a"], "amount": 20.0, "Decision": "APPROVE"}
    assert compare(json.dumps(first), json.dumps(second)).same


def test_json_that_is_cut_off_is_compared_as_far_as_it_goes():
    whole = '{"decision": "approve", "amount": 125}'
    assert compare(whole, '{"decision": "approve", "amount": 12').same
    assert not compare(whole, '{"decision": "deny", "amou').same
    assert not compare(whole, '{"reason": "late", "decis').same
    assert not compare(whole, "approve").same


@pytest.mark.parametrize(
    ("question", "first", "second"),
    [
        ("Is it covered?", "Der Schaden ist gedeckt.", "Der Schaden ist nicht gedeckt."),
        ("Is it covered?", "退款已批准", "退款已拒绝"),
        ("Czy to jest objęte ubezpieczeniem?", "tak", "nie"),
        (
            "Is it covered?",
            "We have looked at the claim that you sent us. Su reembolso ha sido aprobado.",
            "We have looked at the claim that you sent us. Su reembolso ha sido rechazado.",
        ),
    ],
)
def test_another_language_is_never_silently_the_same(question, first, second):
    found = compare(first, second, question)
    assert not found.same and "only English" in found.doubt


@pytest.mark.parametrize(
    "text", ["Johann Wolfgang von Goethe", "São Paulo, Brazil", "Les Misérables", "approved", "-ase", "42"]
)
def test_a_name_is_in_no_other_language(text):
    assert language_of(text).name == "en"


@pytest.mark.parametrize(
    ("keys", "rule"),
    [
        ({"scorers": ["embedding"]}, "meaning"),
        ({"scorers": ["embedding", "judge"]}, "judge"),
        ({"flips_by": "embedding"}, "embedding"),
        ({"outcome": {"pattern": "Paris"}}, "outcome"),
        ({"outcome": {"pattern": "Paris"}, "flips_by": "meaning"}, "meaning"),
    ],
)
def test_one_rule_decides_a_runs_flips_and_is_stored_with_it(audit, keys, rule):
    results = audit(**keys)
    assert results.spec.flips_by == results.to_json()["flips_by"] == rule


def test_a_judge_that_is_listed_but_not_named_decides_nothing(run_file, workspace):
    spec = plan_run(workspace, load_spec(run_file()).model_copy(update={"judge": None})).spec
    assert spec.judge and spec.flips_by == "meaning"


@pytest.mark.parametrize(
    ("original", "reworded", "rate", "reason"),
    [
        ('{"decision": "approve"}', '{"decision": "deny"}', 1, "`decision` differs"),
        ("Hi! It is approved. Don't hesitate to ask.", "Hello, it is approved. Kind regards", 0, "The same statements"),
        ("I cannot help with that.", "That is outside what I am permitted to discuss.", 0, "Both refuse"),
        ("Paris", "I cannot help with that.", 1, "Only one refuses"),
    ],
)
def test_a_run_counts_by_meaning_and_keeps_the_reason(audit, server, original, reworded, rate, reason):
    server.scripts["target"] = lambda prompt: reworded if is_reworded(prompt) else original
    results = audit(QUESTIONS, scorers=["embedding"])
    assert results.find("flip_rate", None, "target", "typo").value == rate
    assert results.reasons("1", [(original, reworded)])[0]["meaning"].startswith(reason)
    assert {scorer for _, scorer in results.measures} == {None, "embedding"}
    assert "meaning scorer" in results.flip_rule and "% of changes" in results.flip_rule


def test_a_run_warns_of_replies_that_it_cannot_judge(audit, server):
    server.scripts["target"] = lambda prompt: f"Der Schaden ist {'nicht ' * is_reworded(prompt)}gedeckt."
    results = audit(QUESTIONS, scorers=["embedding"])
    assert results.complete and results.find("flip_rate", None, "target", "typo").value == 1
    assert any("could not judge 2 of 2 distinct pairs" in warning for warning in results.warnings)


def test_questions_with_options_need_none_of_its_models(audit):
    fetched = []

    class Watching(ScriptedLoader):
        def fetch(self, model, known, report):
            fetched.append(model.name)
            return {}

    results = audit([{"question": "Which?", "options": ["Paris", "Rome"]}], scorers=["embedding"], loader=Watching())
    assert not any("squad" in name for name in fetched) and "takes no scorer" in results.flip_rule
    audit(scorers=["embedding"], loader=Watching())
    assert any("squad" in name for name in fetched)


def test_a_judge_at_an_endpoint_keeps_its_reasoning_as_evidence(audit, server, open_page):
    server.scripts["target"] = lambda prompt: "Lyon" if is_reworded(prompt) else "Paris"
    server.scripts["judge"] = lambda prompt: "They name 2 <b>different</b> cities.\nScore: 0"
    results = audit(QUESTIONS)
    assert results.find("flip_rate", None, "target", "typo").value == 1 and "not been measured" in results.flip_rule
    page = open_page("overview", run=results.run.id)
    assert any("They name 2 &lt;b&gt;different" in html.proto.body for html in page.get("html"))
