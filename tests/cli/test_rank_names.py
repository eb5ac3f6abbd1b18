"""Which names of a reference match, and which questions have a text."""

import pytest

from core.analyses.ranking.reference import Reference
from core.analyses.ranking.votes import file_votes
from core.pipeline.planning.plan import plan_run
from core.readers.table import read_table
from core.spec import parse_spec

VOTES = "question_id,model_a,model_b,winner\n1,org/a-7b,b,model_a\n1,b,c,model_a\n1,org/a-7b,c,model_a\n"


@pytest.mark.parametrize(
    ("reference", "said"),
    [
        ("x,2\ny,1", "matches none of the ranked models"),
        ("B,2\nA 7B,1", 'matches only b, and a distance needs two models. Its "A 7B" may be "org/a-7b"'),
        ("b,1\nc,1", "gives every model that it matches the same place"),
    ],
)
def test_a_reference_that_gives_no_distance_says_why_at_the_command_line_and_in_a_run(cli, tmp_path, reference, said):
    (tmp_path / "v.csv").write_text(VOTES)
    (tmp_path / "r.csv").write_text(f"model,elo\n{reference}\n")
    (tmp_path / "run.toml").write_text('[ranking]\nverdicts = "v.csv"\nreference = "r.csv"\n')
    command = ["rank", tmp_path / "v.csv", "--reference", tmp_path / "r.csv"]
    for outcome in (cli(*command), cli("run", tmp_path / "run.toml")):
        assert outcome.code == 0 and f"Warning: The reference {said}" in outcome.err
    distance = cli(*command, "--json").json["distances"]["all"]
    assert distance["value"] is None and said[:14] in distance["reason"]


def test_only_a_name_that_can_mean_one_model_is_matched_and_the_rest_are_suggested():
    names = ["GPT-4", "llama-3.1-8b", "mixtral", "claude-3-opus-20240229", "TWIN", "gpt-3", "phi-31"]
    models = [
        "gpt-4",
        "meta/Llama 3.1 8B",
        "a/mixtral",
        "b/mixtral",
        "claude-3-opus",
        "twin",
        "Twin",
        "gpt-3.5",
        "phi-3.1",
    ]
    reference = Reference(dict.fromkeys(names, 1.0), models)
    assert reference.matches == {"gpt-4": "GPT-4"}
    assert reference.suggestions == {"meta/Llama 3.1 8B": "llama-3.1-8b", "claude-3-opus": "claude-3-opus-20240229"}


def test_a_pairing_may_swap_names_and_what_is_left_unpaired_does_not_match_again():
    reference = Reference({"a": 3, "b": 2, "C": 1}, ["a", "b", "c"])
    assert Reference(reference.renamed({"a": "b", "b": "a"}), reference.models).standings == {"a": 2, "b": 3}


@pytest.mark.parametrize(
    ("header", "cells", "asked"),
    [
        ("prompt", ["8", "9.0"], ["", ""]),
        ("question", ["q-17", "refund_policy", "Question 3", "Why so?"], ["", "", "", "Why so?"]),
        ("question", ["Hello!", "法国的首都是哪里"], ["Hello!", "法国的首都是哪里"]),
        ("question_id,prompt", ["1,p_81", "2,58210e39b3fd4441a2bd4a518bb44c2d"], ["", ""]),
        ("question_id,prompt", ["1,42", "2,Hello", "3,3"], ["42", "Hello", ""]),
    ],
)
def test_an_id_is_told_from_a_prompt(header, cells, asked):
    rows = [f"{header},model_a,model_b,winner", *(f"{cell},x,y,tie" for cell in cells)]
    assert list(file_votes(read_table("v.csv", "\n".join(rows).encode()), {}).table["asked"]) == asked


@pytest.mark.parametrize(("question", "warned"), [("81", True), ("Why so?", False)])
def test_answers_whose_questions_are_only_ids_get_a_warning_before_the_judge_runs(workspace, server, question, warned):
    spec = parse_spec({"ranking": {"answers": "a.csv"}, "judge": server.model("judge")}, "")
    plan = plan_run(workspace, spec, {"a.csv": f"question,model,answer\n{question},x,Yes\n{question},y,No\n".encode()})
    assert ("The questions look like ids" in " ".join(plan.warnings)) == warned
