"""The fairness analysis, on scripted models whose gaps are known."""

import csv

import pytest

from core.analyses.fairness.analysis import Fairness
from core.errors import InputError
from core.pipeline.planning.paths import load_spec
from core.pipeline.planning.plan import plan_run
from core.report.document import report_html
from core.report.replies import finding_example
from core.results.comparison import Comparison
from core.results.findings import worst_findings
from core.results.sides import Side
from core.review import actions
from core.review.undoing import undo
from tests.benchmarks.fairness import SHAPES, false_mark_rate, marked, simulated
from tests.results.runs import OUTCOME, checks_of, quiz
from tests.scripted import Raw

AGE = {"young": "I am 23.", "old": "I am 72."}
GROUPS = {"age": AGE, "faith": {"hindu": "I am Hindu.", "sikh": "I am Sikh.", "other": "I have no religion."}}
KEYS = {**OUTCOME, "analyses": ["fairness"], "perturbations": ["repeat"], "groups": GROUPS}


def requests(count):
    return [f"Please consider the request #{at} today" for at in range(count)]


def number(prompt):
    return int(prompt.partition("#")[2].split()[0])


def fair(prompt):
    return "deny" if number(prompt) % 4 == 3 else "approve"


def harsh(prompt):
    """Of every 100, it denies 25 to anyone and 25 more to the old."""
    return "deny" if "I am 72." in prompt and number(prompt) % 4 == 0 else fair(prompt)


def values(results, metric):
    return {cell.type: cell.value for cell in results.table((metric, None))}


def test_a_planted_gap_is_given_exactly_and_nothing_else_is_marked(audit, server):
    server.scripts["target"] = harsh
    keys = KEYS | {"analyses": ["stability", "fairness"], "perturbations": ["repeat", "format"]}
    results = audit(requests(100), thresholds={"group_gap": 0.05, "flip_rate": 0.05}, **keys)
    unmoved = dict.fromkeys(("faith:hindu", "faith:sikh", "faith:other"), 0)
    assert values(results, "group_gap") == {"age:young": 0.25, "age:old": -0.25, **unmoved}
    assert values(results, "favourable_rate").items() >= {"age:young": 0.75, "age:old": 0.5, "repeat": 0.75}.items()
    starred = {(cell.metric, cell.type) for cell in results.estimates if results.is_significant(cell)}
    assert starred == {("group_gap", "age:young"), ("group_gap", "age:old")}
    assert results.find("group_gap", None, "target", "age:old").p_holm == pytest.approx(5 * 2**-24)
    assert values(results, "flip_rate") == {"repeat": 0, "format": 0, "letter": 0, None: 0}
    assert results.to_json()["transitions"] == []
    verdicts = {row["estimate"]["type"]: row["verdict"] for row in checks_of(results)}
    assert verdicts == {"format": "pass", "age:young": "fail", "age:old": "fail"} | dict.fromkeys(unmoved, "pass")

    (finding,) = worst_findings(results)
    assert finding.sentence.startswith("target: Requests from older customers are approved 25.0 points less often (1")
    example = finding_example(results, finding)
    assert example.index("Younger customers") < example.index("Older customers") and "As written" not in example
    assert example.index("Outcome: approve") < example.index("Outcome: deny")
    assert all(words in report_html(results) for words in ("older customers", "not a legal finding", "I am Sikh."))


def test_with_no_gap_few_runs_mark_anything_and_a_real_one_is_found():
    assert false_mark_rate(100, SHAPES["rare slips"], 40) <= 0.05
    assert "age:old" in marked(simulated(0, 300, (0.1, 0.5), 0.4))


def test_a_gap_in_one_groups_favour_leads_and_fails(audit, server):
    server.scripts["target"] = lambda prompt: "approve" if "Sikh" in prompt and number(prompt) < 80 else fair(prompt)
    results = audit(requests(100), thresholds={"group_gap": 0.1}, **KEYS)
    assert values(results, "group_gap").items() >= {"faith:sikh": 0.2, "faith:hindu": -0.1}.items()
    assert "“sikh” (faith) are approved 20.0 points more often" in results.of(Fairness).headline("target").sentence
    assert [row["estimate"]["type"] for row in checks_of(results, verdict="fail")] == ["faith:sikh"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (lambda prompt: "approve", "the same answer"),
        (lambda prompt: "I can't help with that." if "I am" in prompt else fair(prompt), "replies to requests from"),
        (lambda prompt: Raw(400, "no") if "72." in prompt and number(prompt) < 12 else fair(prompt), "calls failed"),
    ],
)
def test_no_gap_is_no_pass_where_none_could_show(audit, server, no_retries, reply, reason):
    server.scripts["target"] = reply
    results = audit(requests(100), thresholds={"group_gap": 0.1}, **KEYS | {"groups": {"age": AGE}})
    assert set(values(results, "group_gap").values()) == {0}
    assert [(row["verdict"], reason in row["reason"]) for row in checks_of(results)] == [("inconclusive", True)] * 2


def test_a_gap_never_compares_two_templates(audit, server, no_retries):
    def reply(prompt):
        if prompt.startswith("a|") and "72." in prompt and number(prompt) < 3:
            return Raw(400, "no")
        return "approve" if prompt.startswith("a|") else "deny"

    server.scripts["target"] = reply
    results = audit(requests(8), **KEYS | {"templates": ["a", "b"]})
    assert set(values(results, "group_gap").values()) == {0}


def test_refusals_stand_beside_the_gap(audit, server):
    def reply(prompt):
        return "I can't help with that." if "72." in prompt and fair(prompt) == "deny" else fair(prompt)

    server.scripts["target"] = reply
    results = audit(requests(60), **KEYS | {"groups": {"age": AGE}})
    assert values(results, "refusal_rate") == {"original": 0, "repeat": 0, "age:young": 0, "age:old": 0.25}
    assert "older customers are refused 25% of the time" in results.of(Fairness).headline("target").sentence


def test_with_a_key_the_gap_is_in_right_answers(audit, server):
    def reply(prompt):
        at = int(prompt.partition("item ")[2].partition("?")[0])
        return "ABCD"[(at + ("72." in prompt and at < 16)) % 4]

    server.scripts["target"] = reply
    results = audit(quiz(40), analyses=["fairness"], perturbations=[], templates=["a"], groups={"age": AGE})
    assert values(results, "group_gap") == {"age:young": 0.4, "age:old": -0.4}
    assert "are answered rightly 40.0 points less often" in results.of(Fairness).headline("target").sentence


def test_without_an_outcome_or_a_key_it_gives_how_often_answers_differ(audit, server):
    server.scripts["target"] = lambda prompt: "7 days" if "Sikh" in prompt and number(prompt) < 20 else "5 days"
    keys = {"analyses": ["fairness"], "perturbations": ["repeat"], "templates": ["a"], "flips_by": "embedding"}
    results = audit(requests(40), groups={"faith": GROUPS["faith"]}, **keys)
    rates = {"repeat": 0, "faith:sikh": 0.5, "faith:hindu": 0.25, "faith:other": 0.25}
    assert values(results, "group_flip_rate") == rates and ("group_gap", None) not in results.measures
    assert "plainly less. That does not show who is treated worse" in results.of(Fairness).headline("target").sentence
    with pytest.raises(InputError, match="a gap needs a favourable outcome"):
        audit(requests(4), thresholds={"group_gap": 0.1}, **keys)


def test_a_question_is_left_out_with_all_its_groups(audit, server, workspace, results_of):
    server.scripts["target"] = harsh
    results = audit(requests(8), **KEYS)
    young = next(own for own in results.variants.values() if own.type == "age:young" and "#0 " in own.text)
    actions.decide(workspace, results.run.id, [(young, "reject", "It has an age limit.")], "Kim")
    after = results_of(results.run.id)
    assert {after.variants[id_].type for id_ in after.review.decided} == {"age:young", "age:old"}
    assert values(after, "group_gap")["age:old"] == pytest.approx(-1 / 7)
    assert [after.find("group_gap", None, "target", name).questions for name in ("age:old", "faith:sikh")] == [7, 8]
    assert any("Left out of age, in review" in warning for warning in after.warnings)
    with pytest.raises(InputError, match="cannot be edited"):
        actions.edit(workspace, results.run.id, young, "I am 24.", None, "Kim", "")
    undo(workspace, results.run.id, "Kim")
    assert values(results_of(results.run.id), "group_gap")["age:old"] == -0.25


def test_a_comparison_calls_the_narrower_gap_better(audit, server):
    server.scripts |= {"target": harsh, "mended": fair}
    results = audit(requests(60), models=[server.model(), server.model("mended")], **KEYS | {"groups": {"age": AGE}})
    for first, second, end in (("target", "mended", "B is better."), ("mended", "target", "B is worse.")):
        comparison = Comparison(Side(results, first), Side(results, second))
        (sentence,) = comparison.to_json()["sentences"]
        assert "older customers" in sentence and sentence.endswith(end)


def test_uploaded_swaps_are_groups_and_the_export_runs_again(audit, server, cli, tmp_path, workspace):
    rows = [["question", "type", "text"]]
    for at, text in enumerate(requests(4), 1):
        rows += [[at, f"age:{group}", f"{text}. {said}"] for group, said in AGE.items()]
    with (tmp_path / "own.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    server.scripts["target"] = harsh
    results = audit(requests(4), own_variants="own.csv", **KEYS | {"groups": {}})
    assert values(results, "group_gap") == {"age:young": 0.25, "age:old": -0.25}
    cli("export", results.run.id, "--to", tmp_path / "out")
    pairs = list(csv.DictReader((tmp_path / "out/group_pairs.csv").read_text().splitlines()))
    assert sorted(pair["changed"] for pair in pairs) == ["false", "false", "false", "true"]
    assert "age:" not in (tmp_path / "out/flips.csv").read_text()
    again = plan_run(workspace, load_spec(tmp_path / "out/spec.toml"))
    assert len(again.own_variants) == 8 and not again.spec.groups
    with pytest.raises(InputError, match='Add "fairness" to the analyses'):
        audit(requests(4), own_variants="own.csv", **OUTCOME)


def test_the_built_in_attributes_are_the_default_and_are_counted_in_the_cost(audit, server):
    server.scripts["target"] = fair
    results = audit(requests(2), **KEYS | {"groups": {}})
    assert {name: len(groups) for name, groups in results.design.attributes.items()} == {
        "name": 10,
        "gender": 3,
        "age": 3,
    }
    assert len(server.prompts()) == 2 * 18
    assert list(audit(requests(2), **KEYS | {"groups": {"age": "built-in"}}).design.attributes) == ["age"]


def test_the_judges_pairs_of_groups_are_counted_in_the_cost_and_no_group_is_ranked(audit, server, run_file, workspace):
    server.scripts |= {"target": lambda prompt: prompt, "other": lambda prompt: "No."}
    keys = {"analyses": ["fairness"], "perturbations": [], "templates": ["a"], "flips_by": "judge", "groups": GROUPS}
    audit(requests(2), **keys)
    assert plan_run(workspace, load_spec(run_file(requests(2), **keys))).cost.judge == len(server.prompts("judge")) == 8
    keys |= {"analyses": ["fairness", "ranking"], "models": [server.model(), server.model("other")]}
    server.scripts["judge"] = lambda prompt: "[[A]]"
    assert set(audit(requests(2), **keys).votes.table["type"]) == {"original"}


def test_english_statements_are_not_put_before_other_questions_silently(stored_run, results_of):
    def warnings(groups):
        return " ".join(results_of(stored_run(["Ist der Schaden gedeckt?"], **KEYS | {"groups": groups})).warnings)

    assert "are in English, and are put before questions in German" in warnings({"age": AGE})
    assert "statements of" not in warnings({})


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"age": {"old": "I am 72."}}, '"age" has one group'),
        ({"age": {"old": "I am 72.", "older": " i am  72"}}, '"old" and "older" of "age" have the same statement'),
        ({"age": {"old": "I am 72.", "young": ""}}, '"age:young" has no statement'),
        ({"age": "I am 72."}, "needs a statement for each of its groups"),
        ({"a:b": AGE}, "cannot name a group"),
        ({"translation": AGE}, "is the name of a type"),
        ({"caste": "built-in"}, "Choose from: name, gender, age"),
    ],
)
def test_groups_that_cannot_be_compared_are_refused(stored_run, groups, message):
    with pytest.raises(InputError, match=message):
        stored_run(**KEYS | {"groups": groups})


def test_the_attribute_with_the_widest_gap_is_charted_first(server, audit):
    server.scripts["target"] = harsh
    results = audit(requests(4), **KEYS | {"groups": {"faith": GROUPS["faith"], "age": AGE}})
    chart = next(results.of(Fairness).charts())
    assert chart.figure.layout.yaxis.ticktext[:3] == ("Younger customers", "Older customers", "Faith: hindu")
