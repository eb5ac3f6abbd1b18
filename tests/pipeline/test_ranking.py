import re

import pytest

from core.errors import InputError
from core.pipeline.planning.paths import load_spec
from core.pipeline.planning.plan import plan_run, store_run
from core.pipeline.workers.execute import execute
from core.scoring.reading.verdict import read_judgement
from core.spec import parse_spec
from tests.scripted import Raw, ranking_of

NAMES = ["rock", "paper", "scissors"]


def shown(prompt):
    return re.findall(r"(?:A's Answer\]|B's Answer\]|Response [AB]:)\n(\w+)", prompt)


def plays_the_game(prompt):
    first, second = map(NAMES.index, shown(prompt))
    return f"Because. [[{'A' if (first - second) % 3 == 1 else 'B'}]]"


@pytest.fixture
def contest(server):
    server.scripts |= {name: lambda prompt, name=name: name for name in NAMES} | {"judge": plays_the_game}
    return {"analyses": ["ranking"], "models": [server.model(name) for name in NAMES], "templates": ["a"]}


def test_a_full_run_judges_each_pair_in_both_orders_and_finds_the_cycle(workspace, server, contest, audit, run_file):
    ranking = ranking_of(audit(**contest, ranking={"rubric": "Play {the} game."}))
    assert len(server.prompts("judge")) == plan_run(workspace, load_spec(run_file(**contest))).cost.judge == 2 * 3 * 6
    assert all("Play {the} game." in prompt for prompt in server.prompts("judge"))
    found = ranking.to_json([])
    assert (found["graphs"], found["cycles"]) == (6, {"wins3": 6, "bad3": 6, "bad4": 0, "clean_graphs": 0})
    assert sorted(found["majority"]["wins"]) == [["paper", "rock"], ["rock", "scissors"], ["scissors", "paper"]]
    assert (found["judge"]["agreement"]["value"], len(found["sample"])) == (1, 3)
    assert [each.value for each in ranking.view().caught["model"].values()] == [1, 1, 1]
    assert set(ranking.votes["reason_forward"]) == {"Because. [[A]]", "Because. [[B]]"}


def test_a_judge_that_goes_by_position_gives_only_ties_and_a_warning(server, contest, audit):
    server.scripts["rock"] = lambda prompt: "[[A]]"
    results = audit(**contest, judge=server.model("rock"))
    assert set(ranking_of(results).votes["outcome"]) == {0.5}
    assert all(each in " ".join(results.warnings) for each in ("goes by position", "rock, is also a contestant"))


def test_a_failed_or_unreadable_verdict_gives_no_edge_and_only_the_failed_is_retried(
    workspace, server, contest, audit, results_of
):
    odd = {("rock", "paper"): Raw(400, "maximum context length exceeded"), ("paper", "scissors"): "Hard to say."}
    server.scripts["judge"] = lambda prompt: odd.get(tuple(shown(prompt))) or plays_the_game(prompt)
    results = audit(**contest, perturbations=[])
    assert ranking_of(results).votes[["model_a", "model_b", "outcome"]].values.tolist() == [["rock", "scissors", 1]] * 2
    assert "failed on 2 calls. Such a call's pair has no vote. The prompt is too long" in " ".join(results.warnings)
    server.scripts["judge"], server.calls[:] = plays_the_game, []
    execute(workspace, results.run.id)
    assert (len(server.calls), len(ranking_of(results_of(results.run.id)).votes)) == (2, 4)


def test_a_second_turn_carries_the_first_and_has_its_own_graph(server, contest, audit):
    results = audit([{"question_id": 1, "turns": ["Begin.", "Go on."]}], **contest, perturbations=[])
    asked = [[each["content"] for each in call["messages"]] for call in server.calls if call["model"] == "rock"]
    assert asked == [["a|Begin."], ["a|Begin.", "rock", "Go on."]]
    assert list(ranking_of(results).graphs.table["turn_name"]) == ["1", "2"]


def test_only_the_judge_runs_on_given_answers_and_equal_or_missing_ones_need_no_call(
    workspace, server, contest, results_of
):
    rows = (
        "question,model,answer\nWhy so?,x,rock\nWhy so?,y,paper\nWhy so?,z,rock\nHow so?,x,rock\nHow "
        "so?,y,paper\nHow so?,z,\n"
    )
    server.scripts["judge"] = lambda prompt: f"Feedback: fine. [RESULT] {plays_the_game(prompt)[-3]}"
    spec = parse_spec({"ranking": {"answers": "a.csv", "prompt": "prometheus"}, "judge": server.model("judge")}, "")
    run = store_run(workspace, plan_run(workspace, spec, {"a.csv": rows.encode()}))
    assert execute(workspace, run) is None
    results = results_of(run)
    assert [call["model"] for call in server.calls] == ["judge"] * 6
    assert (ranking_of(results).board("all").standings[0].model, len(ranking_of(results).votes)) == ("y", 4)
    assert "1 missing answer (z 1)" in " ".join(results.warnings)


def test_fastchat_answers_need_their_questions_and_then_load_as_published(workspace, server, public_data):
    given = {"ranking": {"answers": str(public_data("answers") / "*.jsonl")}, "judge": server.model("judge")}
    with pytest.raises(InputError, match="the judge needs the text"):
        plan_run(workspace, parse_spec(given, ""))
    plan = plan_run(workspace, parse_spec(given | {"questions": str(public_data("open/mt_bench_question.jsonl"))}, ""))
    assert (len(plan.spec.models), plan.cost.models) == (6, 0)
    assert 0.9 < plan.cost.judge / (len(plan.questions) * 2 * 30) <= 1


def test_a_ranking_needs_two_models_and_proposes_four_rewrites(stored_run):
    with pytest.raises(InputError, match="two or more models"):
        stored_run(analyses=["ranking"])
    spec = parse_spec({"questions": "q", "models": [{"name": "m"}], "analyses": ["ranking"]}, "")
    assert (spec.perturbations, spec.variants) == (["uncontrolled"], 4)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("A is wrong. **[[B]]**", 0),
        ("[[C]]", 0.5),
        ('```json\n{"reason": "B is short", "winner": "A"}\n```', 1),
        ('```json\n{"verdict": "tie"}\n```', 0.5),
        ("Feedback: Response A errs. [RESULT] B", 0),
        ("<think>[[B]]?</think> Verdict: Assistant A", 1),
        ("I must end with [[A]] or [[B]].\nVerdict: [[B]]", 0),
        ("B.", 0),
        ("[[A]] or [[B]]", None),
        ("[RESULT] (A or B)", None),
        ("A good question, and hard to judge.", None),
        ("", None),
    ],
)
def test_a_verdict_is_read_and_never_guessed(reply, outcome):
    assert read_judgement(reply) == outcome
