import json

import pytest

from core.analyses.ranking.votes import file_votes
from core.errors import InputError
from core.readers.contestants import read_reference
from core.readers.questions import read_questions
from core.readers.table import read_table
from core.readers.verdicts import read_votes
from core.spec import Columns


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,227|930", [1227, 930]),
        ("1,810|2,5", [1.81, 2.5]),
        ("1.227,5|930", [1227.5, 930]),
        ("1,227.5|930", [1227.5, 930]),
        ("1.810|−1.230", [1.81, -1.23]),
    ],
)
def test_a_reference_settles_its_decimal_mark_over_the_column(cells, expected):
    text = "Arena, June\n\nModel;ELO\na;{}\nb;{}\nTotal;9\n".format(*cells.split("|"))
    assert list(read_reference(read_table("r.csv", text.encode("utf-16"))).values()) == expected


def test_a_score_that_could_be_read_two_ways_is_refused():
    with pytest.raises(InputError, match="decimal point or a thousands mark"):
        read_reference(read_table("r.csv", b"model;elo\na;1.227\nb;930\n"))


@pytest.mark.parametrize("text", ["model,rank\nb,2\na,1\n", "a\nb\n", "model\na\nb\n"])
def test_a_reference_may_give_ranks_or_only_an_order(text):
    found = read_reference(read_table("r.csv", text.encode()))
    assert len(found) == 2 and found["a"] > found["b"]


def test_spellings_of_one_question_or_category_make_one_graph():
    votes = read_votes(
        read_table("v.csv", b"Question ID,Turn,Category,Model A,Model B,Winner\n81,1,Law,x,y,x\n81.0,1.0,law.,y,z,z\n"),
        {},
    )
    assert votes[["question", "turn_name", "category"]].values.tolist() == [["81", "1", "Law"]] * 2


def test_a_title_above_questions_that_end_in_a_key_does_not_make_them_headerless():
    table = "question,A,B,C,answer\n" + "Who pays?,x,y,z,B\nWho signs?,x,y,z,A\n" * 3
    clean, titled = (
        read_questions(read_table("q.csv", text.encode()), Columns()) for text in (table, f"Claims,,,,\n,,,,\n{table}")
    )
    assert titled.questions == clean.questions


def outcomes_of(records):
    table = read_table("v.json", json.dumps(records).encode())
    return file_votes(table, {}).table["outcome"].fillna(-1).tolist()


def test_alpaca_evals_preference_is_a_side_a_tie_or_a_failure():
    row = {"instruction": "Why?", "generator_1": "a", "generator_2": "b"}
    preferences = [1, 2.0, 1.5, 0, 1.0003, 1.92, None]
    assert outcomes_of([row | {"preference": own} for own in preferences]) == [1, 0, 0.5, 0.5, 1, 0, -1]
    with pytest.raises(InputError, match='item 2: the verdict "3"'):
        outcomes_of([row | {"preference": own} for own in (1, 3)])


@pytest.mark.parametrize("version", [{"uid": "u", "baseline": "anchor"}, {"question_id": "u"}])
def test_arena_hards_second_game_has_the_sides_swapped(version):
    def games(*scores):
        return version | {"model": "fresh", "games": [{"score": score} for score in scores]}

    rows = [games("A>>B", "B>A"), games("B>A", "A>B"), games("A>B", "A>B"), games("A=B", "A=B"), games("B>A", None)]
    assert outcomes_of(rows) == [1, 0, 0.5, 0.5, -1]
    assert outcomes_of([games("B>A"), games("A>B")]) == [0, 1]
    with pytest.raises(InputError, match='item 1: the verdict "A>C"'):
        outcomes_of([games("A>C", "A>B")])


def test_a_column_of_verdicts_that_has_no_role_is_named(cli, tmp_path):
    (file := tmp_path / "v.csv").write_text("model_a,model_b,winner,ticket\nx,y,x,1\ny,z,y,2\n")
    assert '"ticket" holds data' in cli("rank", file, "--json").json["warnings"][0]
    assert '"ticket"' not in str(cli("rank", file, "--column", "question=ticket", "--json").json["warnings"])


def test_an_annotation_that_failed_is_counted(cli, tmp_path):
    row = {"instruction": "Why?", "generator_1": "a", "generator_2": "b"}
    (file := tmp_path / "v.json").write_text(json.dumps([row | {"preference": own} for own in (1, None)]))
    assert "No vote for 1 pair" in str(cli("rank", file, "--json").json["warnings"])
