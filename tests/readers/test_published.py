"""Files in the shapes of published sets. `published/expected.json` says what must come out of each."""

import json
from collections import Counter
from pathlib import Path

import pytest

from core.errors import InputError
from core.readers.hints import hints_in
from core.readers.questions import read_questions
from core.readers.table import read_table
from core.spec import Columns

FILES = Path(__file__).parent / "published"
EXPECTED = json.loads((FILES / "expected.json").read_text())
PASSAGE = "The ferry leaves the north pier at dawn."


def cases(command):
    return [name for name, case in EXPECTED.items() if case["command"].startswith(command)]


def read(given, **columns):
    """`given` is the text of a CSV file, or else a JSON document."""
    name, text = ("q.csv", given) if isinstance(given, str) else ("q.json", json.dumps(given))
    return read_questions(read_table(name, text.encode(), hints_in(Columns(**columns))), Columns(**columns))


def first(given, **columns):
    return read(given, **columns).questions[0]


def unused(given, **columns):
    return " ".join(warning for warning in read(given, **columns).warnings if "not used" in warning)


@pytest.mark.parametrize("name", cases("questions"))
def test_a_published_file_gives_its_questions(cli, name):
    questions = cli("questions", FILES / name, "--json").json["questions"]
    for question, expected in zip(questions, EXPECTED[name]["questions"], strict=True):
        question["context_holds"] = (question["context"] or "").split("\n\n")
        if question["options"]:
            question |= {
                "option_set": sorted(question["options"]),
                "right_option": question["options"][question["answer"]],
            }
        assert {field: question[field] for field in expected} == expected


@pytest.mark.parametrize("name", cases("rank"))
def test_a_published_file_of_verdicts_gives_its_order(cli, name):
    rows = cli("rank", FILES / name, "--json").json["rankings"]["all"]
    assert [row["model"] for row in rows] == EXPECTED[name]["order"]


def test_every_column_with_data_and_no_role_is_named():
    records = [{"question": "When?", "answer": "dawn", "blurb": PASSAGE, "meta": {"by": "x"}, "none": None, "no": []}]
    assert '"blurb", "meta.by" hold data' in unused(records)
    assert '"meta.by" holds data' in unused(records, context="blurb")
    assert unused(records, context="blurb", ignore="meta.by") == ""


def test_a_column_that_is_filled_only_far_down_is_named():
    assert '"note"' in unused("question,note\n" + "".join(f"Why {at}?,\n" for at in range(500)) + "How?,late\n")


def test_references_beside_options_are_named_since_they_mark_nothing():
    assert '"reference"' in unused("question,A,B,reference\nWhich?,x,y,x\n")


def test_other_lists_and_fields_of_a_document_are_named():
    reading = read({"train": [{"question": "A?"}, {"question": "B?"}], "test": [{"question": "C?"}], "preamble": "Hi"})
    assert 'and not "test"' in reading.warnings[0]
    assert '"file.preamble"' in reading.warnings[1]


def test_a_role_is_given_on_the_command_line(cli, tmp_path):
    (file := tmp_path / "q.csv").write_text("question,one,two,reply\nWhen?,First.,Second.,dawn\n")
    flags = ["--column", "context=one", "--column", "context=two", "--column", "references=reply"]
    found = cli("questions", file, *flags, "--json").json
    assert (found["questions"][0]["context"], found["questions"][0]["references"]) == ("First.\n\nSecond.", ["dawn"])
    assert found["warnings"] == []
    assert 'Did you mean "context"' in cli("questions", file, "--column", "contxt=one").err


@pytest.mark.parametrize(
    ("path", "expected"),
    [("out.spans.text", ["a", "b", "c"]), ("out[].spans[].text", ["a", "b", "c"]), ("out.spans.text[1]", ["b"])],
)
def test_a_nested_field_is_reached_by_its_path(path, expected):
    record = {"question": "Which?", "out": [{"spans": [{"text": "a"}, {"text": "b"}]}, {"spans": [{"text": "c"}]}]}
    assert first([record], references=path).references == expected


@pytest.mark.parametrize(
    "given",
    [
        *([{"question": "When?", name: PASSAGE}] for name in ("article", "story", "flores_passage", "Source document")),
        [{"question": "When?", "context": None, "retrieval_context": [PASSAGE]}],
        [{"instruction": "When?", "input": PASSAGE}, {"instruction": "Why?", "input": ""}],
        [{"vars": {"question": "When?", "context": PASSAGE}}],
        [{"inputs": {"question": "When?"}, "metadata": {"context": PASSAGE}}],
        [{"question": "When?", "context": {"contexts": [PASSAGE], "labels": ["AIM"]}}],
        [{"question": "When?", "context": {"title": ["Ferry"], "sentences": [[PASSAGE]]}}],
        {"context": PASSAGE, "questions": ["When?", "Why?"]},
        [{"id": "p", "passage": {"text": PASSAGE, "questions": [{"question": "When?"}, {"question": "Why?"}]}}],
        {"question": {"0": "When?"}, "context": {"0": PASSAGE}},
        f'question,contexts\nWhen?,"[""{PASSAGE}""]"\n',
        f"question,contexts\nWhen?,['{PASSAGE}']\nWhy?,[]\n",
    ],
    ids=lambda given: str(given)[:50],
)
def test_a_passage_is_found_wherever_it_is_kept(given):
    assert (first(given).text, first(given).context) == ("When?", PASSAGE)


@pytest.mark.parametrize(
    "more",
    [{"has_context": "true"}, {"text": "### Question: When does it leave? ### Answer: at dawn"}],
)
def test_what_is_no_passage_is_not_taken_for_one(more):
    records = [{"question": "When does it leave?", **more}]
    assert first(records).context is None
    assert f'"{next(iter(more))}"' in unused(records)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([{"question": "Q?", "answer": {"value": "a", "aliases": ["b"], "type": "Entity"}}], ["a", "b"]),
        ([{"question": "Q?", "golden_answers": ["a", "b"]}], ["a", "b"]),
        ([{"inputs": {"question": "Q?"}, "outputs": {"answer": "a"}}], ["a"]),
        (
            "question,answers\nQ?,\"{'text': array(['a', 'b'], dtype=object), 'answer_start': array([1, 2])}\"\n",
            ["a", "b"],
        ),
        ("question,answer\nQ?,\"['a', 'b']\"\n", ["a", "b"]),
        ('question,answer\nQ?,"[1, 2]"\n', ["[1, 2]"]),
        ("question,answer\nQ?,\"['a', 'b']\"\nR?,c\n", ["['a', 'b']"]),
        ([{"problem": "Q?", "solution": r"Not \boxed{1}, but $\boxed{\frac{1}{\sqrt{2}}}$."}], [r"\frac{1}{\sqrt{2}}"]),
        ([{"problem": "Q?", "answer": r"So $\boxed{\{1, 2\}}$."}], [r"\{1, 2\}"]),
        ([{"problem": "Q?", "answer": r"So $\boxed 9$."}], ["9"]),
        ([{"problem": "Q?", "answer": r"So \boxed{9"}], [r"So \boxed{9"]),
        ([{"problem": "Q?", "solution": "Think hard."}], []),
        ([{"question": "Q?", "answers": [{"text": "a", "label": 0}, {"text": "b", "label": 1}]}], []),
        ("What is one?,1\nWhat is two?,2\nWhat is three?,3\n", []),
    ],
    ids=lambda given: str(given)[:50],
)
def test_references_are_the_answers_and_nothing_else(given, expected):
    assert first(given).references == expected


@pytest.mark.parametrize(
    ("cells", "expected", "left_out"),
    [
        ("Paris,", ["Paris"], None),
        ("10:30,", ["10:30"], None),
        ("similar(0.8):Paris,", ["Paris"], None),
        ('"icontains-any: Paris, Lutetia",', ["Paris", "Lutetia"], None),
        ("not-contains:Rome,", [], "not-contains"),
        ("llm-rubric: is polite,", [], "llm-rubric"),
        ('"contains-all:a,b",', [], "contains-all"),
        ("is-json,equals:Paris", ["Paris"], "is-json"),
        ("contains:Paris,contains:France", [], "contains and contains"),
    ],
)
def test_an_assertion_gives_a_reference_only_if_that_alone_would_pass(cells, expected, left_out):
    reading = read(f"question,__expected1,__expected2\nWhere?,{cells}\n")
    assert reading.questions[0].references == expected
    assert [f'"{left_out}"' in warning for warning in reading.warnings] == ([True] if left_out else [])


def test_assertions_are_known_under_a_tidied_name_and_other_answers_are_not_taken_for_them():
    assert first("Question,Expected\nWhere?,icontains:paris\n").references == ["paris"]
    assert first("Question,Expected\nWhere?,note: Paris\n").references == ["note: Paris"]


def test_a_first_question_without_its_answer_is_no_title():
    questions = read("How many legs?,\nHow many wings?,4\nHow many eyes?,2\n").questions
    assert [question.references for question in questions] == [[], ["4"], ["2"]]


def test_assertions_are_read_from_json_too():
    asserts = [{"type": "contains-any", "value": ["a", "b"]}, {"type": "not-contains", "value": "c"}]
    assert first([{"vars": {"question": "Q?"}, "assert": asserts}]).references == ["a", "b"]


@pytest.mark.parametrize(
    "record",
    [
        {"correct_answer": "b", "distractor1": "a", "distractor2": "c"},
        {"correct_answer": "b", "incorrect_answers": ["a", "c"]},
        {"mc1_targets": {"choices": ["b", "a", "c"], "labels": [1, 0, 0]}},
        {"target_scores": {"a": 0, "b": 1, "c": 0}},
        {"options": ["A)a", "B)b", "C)c"], "answer": "B"},
        {"options": ["A.a", "B.b", "C.c"], "answer": "B"},
        {"options": ["（A）a", "（B）b", "（C）c"], "answer": "B"},
        {"options": "a ) a , b ) b , c ) c", "correct": "b"},
        {"options": "(A)a (B)b (C)c", "answer": "B"},
    ],
    ids=str,
)
def test_options_are_found_however_they_are_kept(record):
    question = first([{"question": "Which?", **record}])
    assert (sorted(question.options), question.options[question.answer]) == (["a", "b", "c"], "b")


@pytest.mark.parametrize("options", [["A.D. 50", "B.C. 50"], ["a:b", "b:a"], ["(a)", "(b)"], ["A)x", "C)y"]])
def test_what_only_looks_like_labels_is_kept(options):
    assert first([{"question": "Which?", "options": options}]).options == options


def test_the_right_answer_takes_each_place_about_as_often_whatever_the_order_of_the_rows():
    records = [{"question": f"Q{at}?", "answer": "r", "wrong_answers": ["x", "y", "z"]} for at in range(400)]
    places = [question.answer for question in read(records).questions]
    assert min(Counter(places)[place] for place in range(4)) > 75
    assert [question.answer for question in read(records[::-1]).questions] == places[::-1]


def test_a_lone_wrong_answer_makes_options_only_on_request():
    given = "question,answer,Incorrect Answers\nQ?,a,b; c\n"
    assert (first(given).options, '"Incorrect Answers"' in unused(given)) == ([], True)
    assert sorted(first(given, wrong_answers="Incorrect Answers").options) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([{"question": "Q?", "answer": "a", "distractors": ["a", "b"]}], "both a right and a wrong"),
        ([{"question": "Q?", "target_scores": {"a": 1, "b": 1, "c": 0}}], '"A and B" is not one of'),
        ({"data": [{"context": "x", "qas": [{"id": "a", "question": "Q?"}, {"id": "a", "question": "R?"}]}]}, "the id"),
    ],
)
def test_a_row_that_cannot_be_marked_is_named(given, message):
    with pytest.raises(InputError, match=f"item 1: .*{message}"):
        read(given)


def test_a_table_with_unknown_names_and_lists_in_its_cells_is_not_taken_for_one_column():
    rows = ["Explain it.,\"['Goods, if unused, go back.']\",21 days", "Name it.,['Each has a warranty.'],three years"]
    assert first("\n".join(["eingabe,belege,soll", *rows]), text="eingabe").text == "Explain it."


def test_the_reply_that_ends_a_conversation_is_named_and_can_be_the_reference():
    records = [{"messages": [{"role": "user", "content": "When?"}, {"role": "assistant", "content": "At dawn."}]}]
    assert (first(records).text, first(records).history, first(records).references) == ("When?", [], [])
    assert '"last reply" holds data' in unused(records)
    assert first(records, references="last reply").references == ["At dawn."]


def test_questions_are_found_under_passages_that_stand_under_their_ids():
    found = read({key: {"passage": PASSAGE, "qa_pairs": [{"question": "When?"}, {"question": "Why?"}]} for key in "ab"})
    assert [(own.text, own.context) for own in found.questions] == [("When?", PASSAGE), ("Why?", PASSAGE)] * 2


def test_numbers_that_start_afresh_are_no_ids():
    assert [own.id for own in read("question_number,question\n1,A?\n2,B?\n1,C?\n").questions] == ["1", "2", "3"]


def test_the_questions_are_found_in_a_language_without_spaces():
    assert first("番号,問題,正解\n1,一番高い山はどれですか。,富士山\n2,首都はどこですか。,東京\n").text.endswith(
        "ですか。"
    )
