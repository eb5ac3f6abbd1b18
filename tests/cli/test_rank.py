import json
import random

import pytest

from core.analyses.ranking.ranking import Ranking
from core.analyses.ranking.votes import file_votes
from core.readers.table import open_table
from core.spec import RankingSpec

SIX = ["gpt-4", "claude-v1", "gpt-3.5-turbo", "vicuna-13b-v1.2", "alpaca-13b", "llama-13b"]


@pytest.fixture
def rank(cli, tmp_path):
    def call(rows, *flags, header="question_id,model_a,model_b,winner"):
        (tmp_path / "v.csv").write_text("\n".join([header, *rows]))
        return cli("rank", tmp_path / "v.csv", "--json", *flags)

    return call


def strengths(outcome, method="all"):
    return {each["model"]: each["strength"] for each in outcome.json["rankings"][method]}


@pytest.mark.parametrize(
    ("name", "cycles", "expected"),
    [
        ("gpt4_pair", [0, 218, 291, 87], [1.8104, 0.9894, 0.5260, -0.1706, -1.2298, -1.9253]),
        ("human", [36, 243, 191, 54], [1.0211, 0.6429, 0.5996, -0.0569, -0.7616, -1.4451]),
    ],
)
def test_mt_bench_gives_the_published_values(cli, public_data, tmp_path, name, cycles, expected):
    (tmp_path / "elo.csv").write_text(
        "model,elo\n" + "\n".join(map("{},{}".format, SIX, [1227, 1178, 1130, 1061, 930, 826]))
    )
    found = cli("rank", public_data(f"verdicts/{name}.jsonl"), "--reference", tmp_path / "elo.csv", "--json")
    assert (found.json["graphs"], list(found.json["cycles"].values())) == (160, cycles)
    assert strengths(found) == pytest.approx(dict(zip(SIX, expected, strict=True)), abs=1e-4)
    assert found.json["distances"]["all"]["value"] == 0


def test_llmfao_lies_as_far_from_the_crowd_as_published(cli, public_data, tmp_path):
    def ranking(name, **settings):
        return Ranking(
            file_votes(open_table(public_data(f"verdicts/llmfao_{name}-comparisons.csv")), {}),
            RankingSpec(**settings),
            0,
        )

    crowd = {each.model: each.strength.value for each in ranking("crowd").board("all", rounds=2).standings}
    judged = ranking("gpt4-crowd", reference=crowd)
    found = [judged.distance(judged.board(name, rounds=2)).value for name in ("all", "top_k", "weighted")]
    assert found == pytest.approx([0.135, 0.184, 0.131], abs=0.002)


def test_fastchat_winners_name_the_model_and_an_error_gives_no_edge(cli, tmp_path):
    pairs = [("model_1", "model_1"), ("model_1", "model_1"), ("model_1", "model_2"), ("error", "model_2")]
    rows = [
        {"question_id": at, "model_1": "x", "model_2": "y", "g1_winner": a, "g2_winner": b}
        for at, (a, b) in enumerate(pairs)
    ]
    (tmp_path / "v.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = cli("rank", tmp_path / "v.jsonl", "--json")
    assert (found.json["votes"], strengths(found)["x"]) == (3, pytest.approx(0.80472, abs=1e-4))  # ln(2.5 / 0.5) / 2
    assert [found.json["judge"][name]["value"] for name in ("agreement", "unreadable")] == pytest.approx([2 / 3, 1 / 8])


def test_every_name_for_a_tie_is_one_and_an_unknown_label_is_named(rank):
    found = rank([f"1,x,y,{label}" for label in ("tie (bothbad)", "both_bad", "tie (inconsistent)", "Draw")])
    assert strengths(found) == {"x": 0, "y": 0}
    assert "Every vote is a tie" in " ".join(found.json["warnings"])
    refused = rank(["1,x,y,tie", "1,x,y,neither"])
    assert refused.code == 2 and 'row 3: the verdict "neither"' in refused.err


def test_a_chain_has_finite_strengths_in_its_order_with_a_note(rank):
    found = rank(["1,c,d,model_a", "1,b,c,b", "1,b,a,model_b", "1,a,a,tie"])
    assert list(strengths(found)) == list("abcd")
    assert (
        "weak prior" in (said := " ".join(found.json["warnings"]))
        and "1 vote in which a model is compared with itself" in said
    )


def test_groups_that_never_met_are_ranked_apart(rank):
    found = rank(["1,a,b,model_a", "1,x,y,model_b"]).json
    assert [(each["model"], each["group"], each["rank"]) for each in found["rankings"]["all"]] == [
        ("a", 1, 1),
        ("b", 1, 2),
        ("y", 2, 1),
        ("x", 2, 2),
    ]


def test_the_order_of_rows_and_the_names_change_nothing_and_a_rare_model_has_a_wide_interval(rank):
    source = random.Random(0)
    rows = [
        f"{at % 30},{','.join(source.sample('PQRST', 2))},{source.choice(['model_a', 'model_b', 'tie'])}"
        for at in range(400)
    ]
    rows += ["1,Z,P,model_a", "2,Z,P,model_a"]
    first, second = (
        rank(rows, "--keep", 9),
        rank([row.replace("P", "Y") for row in source.sample(rows, len(rows))], "--keep", 9),
    )
    for method in ("all", "top_k", "weighted"):
        assert {name.replace("P", "Y"): each for name, each in strengths(first, method).items()} == pytest.approx(
            strengths(second, method)
        )
    widths = {each["model"]: each["high"] - each["low"] for each in first.json["rankings"]["all"]}
    assert widths["Z"] > 3 * widths["Q"]


def test_without_a_question_column_there_is_one_ranking_and_columns_can_be_mapped(rank):
    rows, header = ["x,y,x", "x,y,y", "y,x,x"], "Champion,Challenger,Best"
    assert "--column model_a=NAME" in rank(rows, header=header).err
    found = rank(
        rows, *(f"--column={each}" for each in ("model_a=champion", "model_b=Challenger", "winner=Best")), header=header
    )
    assert (strengths(found)["x"], found.json["rankings"]["top_k"], found.json["cycles"]["bad3"]) == (
        pytest.approx(0.34657, abs=1e-4),
        [],
        None,
    )
    assert "Cycles need one" in found.json["warnings"][0]
