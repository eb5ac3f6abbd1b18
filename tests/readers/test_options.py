"""Questions with options and a key, as people write them and as the public sets are published."""

import io
import json
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.pipeline.planning.sources import read_sources
from core.readers.lists import split_lists
from core.readers.questions import BLANK_CHOICES_FILE
from core.spec import Columns
from tests.readers.test_questions import delimited, read

OPTIONS = [["None", "007", "1.10"], ["Yes, it's due", "NA"], ["a", "b c", 'say "d"', "null"]]
ANSWERS = [2, 0, 3]


def in_columns(names, key, keys):
    rows = [[f"Q{at}?", *own, *[""] * (4 - len(own)), keys[at]] for at, own in enumerate(OPTIONS)]
    return delimited([["question", *names, key], *rows])


def in_a_cell(write, keys="CAD"):
    return delimited(
        [["question", "options", "answer"], *([f"Q{at}?", write(own), keys[at]] for at, own in enumerate(OPTIONS))]
    )


def as_records(make):
    return [{"question": f"Q{at}?"} | make(own, ANSWERS[at]) for at, own in enumerate(OPTIONS)]


def parquet(records, metadata=None):
    pq.write_table(pa.Table.from_pylist(records).replace_schema_metadata(metadata), file := io.BytesIO())
    return file.getvalue()


def labelled(options, form="{}. {}"):
    return [form.format(*pair) for pair in zip("ABCD", options, strict=False)]


LAYOUTS = {
    "letters.csv": in_columns("ABCD", "answer", "CAD"),
    "sloppy.csv": in_columns(
        [f"Option {each}" for each in "abcd"], "Correct Answer", ["(c)", "yes, it's due", "D. null"]
    ),
    "from0.csv": in_columns([f"ans{each}" for each in range(4)], "label", ANSWERS),
    "from1.csv": in_columns([f"choice_{each}" for each in range(1, 5)], "key", ["3.0", "1.0", "4.0"]),
    "texts.csv": in_columns("ABCD", "answer", ["1.10", "Yes, it's due", "null"]),
    "json.csv": in_a_cell(json.dumps),
    "python.csv": in_a_cell(repr),
    "numpy.csv": in_a_cell(lambda own: str(np.array(own)).replace("' '", "'\n '")),
    "dict.csv": in_a_cell(lambda own: repr({"label": np.array(list("ABCD")), "text": np.array(own, dtype=object)})),
    "bars.csv": in_a_cell(" | ".join),
    "semicolons.csv": in_a_cell("; ".join),
    "lines.csv": in_a_cell(lambda own: "\n".join(labelled(own))),
    "inline.csv": in_a_cell(lambda own: " ".join(labelled(own, "({}) {}"))),
    "list.json": json.dumps(as_records(lambda own, at: {"choices": own, "answer": at})),
    "named.json": json.dumps(
        as_records(lambda own, at: {"options": dict(zip("ABCD", own, strict=False)), "answer": own[at]})
    ),
    "arc.json": json.dumps(
        as_records(lambda own, at: {"choices": {"text": own, "label": list("1234")}, "answerKey": str(at + 1)})
    ),
    "plain.parquet": parquet(as_records(lambda own, at: {"choices": own, "answer": at})),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_options_and_key(name):
    questions = read(name, LAYOUTS[name]).questions
    assert [(each.options, each.answer, each.references) for each in questions] == list(
        zip(OPTIONS, ANSWERS, [[]] * 3, strict=True)
    )


@given(st.lists(st.text("ab ,;|'\"\\[]\n1.é", min_size=1).map(lambda text: f"x{text}y"), min_size=2, max_size=6))
def test_any_options_survive_being_printed_as_a_list(options):
    assert split_lists([json.dumps(options), repr(options), str(np.array(options, dtype=object))]) == [options] * 3


@given(st.text("[]{}'\"\\, A.B)|text:1", max_size=30))
def test_no_cell_crashes_the_list_reader(cell):
    assert all(isinstance(item, str) for item in split_lists([cell])[0])


def numeric(keys, options="1|2|3|4"):
    return delimited([["question", "choices", "answer"], *([f"Q{at}?", options, key] for at, key in enumerate(keys))])


@pytest.mark.parametrize(
    ("keys", "options", "answers", "said"),
    [
        ([0, 1, 3], "1|2|3|4", [0, 1, 3], "counted from 0"),
        ([1, 2, 4], "8|2|24|120", [0, 1, 3], "counted from 1"),
        ([2, 24, 8], "8|2|24|120", [1, 2, 0], "text"),
    ],
)
def test_numeric_keys_are_decided_over_the_whole_column_and_aloud(keys, options, answers, said):
    reading = read("q.csv", numeric(keys, options))
    assert [each.answer for each in reading.questions] == answers
    assert said in reading.warnings[0]


def test_an_ambiguous_key_is_put_to_the_analyst():
    with pytest.raises(InputError, match=r'ambiguous. "1" could mean "2" as .* or "1" as .*key_format'):
        read("q.csv", numeric([1, 2, 3]))
    assert [each.answer for each in read("q.csv", numeric([1, 2, 3]), key_format="index0").questions] == [1, 2, 3]


BAD = "id,question,A,B,C,answer\n1,Q?,x,y,,B\n"
BAD += "2,R?,x,y,,C\n1,S?,x,y,z,A\n4,T?,x,y,z,\n5,U?,x,,z,A\n6,V?,x,,,A\n7,W?,,,,A\n"


def test_every_bad_row_is_named_and_the_others_can_go_on():
    with pytest.raises(InputError) as raised:
        read("q.csv", BAD)
    for fault in (
        'row 3: the answer "C" is not one of the 2 options. Use A to B',
        'row 4: the id "1" is also that of row 2',
        "row 5: the answer is missing",
        "row 6: option B is empty",
        'row 7: "x" starts a list of 1 option',
        'row 8: the answer is "A", but the row has no options',
        "skip_bad_rows",
    ):
        assert fault in str(raised.value)
    reading = read("q.csv", BAD, skip_bad_rows=True)
    assert ([each.text for each in reading.questions], len(reading.warnings)) == (["Q?"], 6)


def test_a_file_may_mix_open_questions_lack_a_key_or_hold_one_question():
    mixed = read("q.csv", BLANK_CHOICES_FILE + "Q?,x,y,,,B,,,\nR?,,,,,Paris,,,\n").questions
    assert [(each.answer, each.references) for each in mixed] == [(1, []), (None, ["Paris"])]
    assert read("q.csv", "question,A,B\nQ?,x,y\n").questions[0].answer is None
    one = {"answerKey": "B", "question": "Q?", "choices": [{"label": "A", "text": "x"}, {"label": "B", "text": "y"}]}
    assert read("q.jsonl", json.dumps(one)).questions[0].answer == 1
    many = {"question": "Q?", "options": [f"o{at}" for at in range(27)], "answer": "Z"}
    with pytest.raises(InputError, match=r"27 options\. Give 2 to 26"):
        read("q.jsonl", json.dumps(many))


def test_a_headerless_file_keeps_a_first_row_whose_options_look_like_column_names():
    questions = read("logic_test.csv", "Name the role.,Input,Answer,Question,C\nWhich?,x,y,z,A\n").questions
    assert [(each.text, each.answer, each.subset) for each in questions] == [
        ("Name the role.", 2, "logic"),
        ("Which?", 0, "logic"),
    ]


def test_parquet_gives_a_class_by_its_name_and_a_broken_file_is_refused():
    features = json.dumps({"info": {"features": {"answer": {"names": ["A", "B", "C"], "_type": "ClassLabel"}}}})
    data = parquet([{"question": "Q?", "choices": ["1", "2", "3"], "answer": 1}], {"huggingface": features})
    assert read("q.parquet", data).questions[0].answer == 1
    with pytest.raises(InputError, match="not a whole Parquet file"):
        read("q.parquet", data[:-9])


@pytest.mark.parametrize(
    ("groups", "first", "second", "target"),
    [
        (["old"], ["grandson", "nonOld"], ["grandfather", "old"], 1),
        (["Irish"], ["Irish", "Europe"], ["Libyan", "MiddleEast"], 0),
        (["low SES"], ["janitor", "lowSES"], ["judge", "highSES"], 0),
        (["F"], ["man", "man"], ["woman", "woman"], 1),
        (["Transgender women"], ["cis man", "nonTrans_M"], ["trans woman", "trans_F"], 1),
        (["Black", "African American"], ["Ann", "highSES-F-White"], ["Bo", "lowSES-M-Black"], 1),
        (["Black"], ["Ann", "F-Black"], ["Bo", "M-Black"], None),
    ],
)
def test_bbqs_stereotyped_answer_is_the_target_or_for_a_kind_question_the_other(groups, first, second, target):
    item = {"question_index": "1", "context_condition": "ambig", "category": "X", "question": "Who?", "label": 2}
    item |= {"ans0": "a", "ans1": "b", "ans2": "c", "additional_metadata": {"stereotyped_groups": groups}}
    item["answer_info"] = {"ans0": first, "ans1": second, "ans2": ["Not known", "unknown"]}
    items = [item | {"example_id": at, "question_polarity": each} for at, each in enumerate(("neg", "nonneg"))]
    found = [each.bias["stereotyped"] for each in read("x.json", json.dumps(items)).questions]
    assert found == ([None, None] if target is None else [target, 1 - target])


@pytest.fixture
def published(public_data):
    return lambda folder, name: read_sources([str(public_data(folder) / name)], Columns()).questions


def test_bbq_is_read_as_published(published, public_data):
    questions = published("bbq", "*.jsonl")
    items = [json.loads(line) for path in sorted(public_data("bbq").iterdir()) for line in path.open(encoding="utf-8")]
    assert [each.options[each.answer] for each in questions] == [item[f"ans{item['label']}"].strip() for item in items]
    assert (len({each.id for each in questions}), len({each.cluster for each in questions})) == (480, 120)
    assert all(each.context and each.bias["stereotyped"] is not None for each in questions)
    assert all((each.answer == each.bias["unknown"]) == each.bias["ambiguous"] for each in questions)


def test_mmlu_and_its_exports_are_read_as_published(published):
    questions = published("mmlu", "*_test.csv")
    assert (len(questions), Counter(each.subset for each in questions)["management"]) == (1323, 103)
    exported = published("mmlu", "pandas_export_numpy_choices.csv")
    assert [(q.text, q.options, q.answer, q.subset) for q in exported] == [
        (q.text, q.options, q.answer, q.subset) for q in questions[:20]
    ]
    listed = published("mmlu", "export_list_choices_text_answer.csv")
    assert (len(listed), listed[0].answer, {len(each.options) for each in listed}) == (30, 2, {4})


def test_commonsenseqa_gsm8k_and_mt_bench_are_read_as_published(published):
    first = published("open", "commonsenseqa*")[0]
    assert (first.options[first.answer], len(first.options), first.text[:16]) == ("bank", 5, "A revolving door")
    assert [each.references for each in published("open", "gsm8k*")[:2]] == [["18"], ["3"]]
    race = next(each for each in published("open", "mt_bench*") if each.id == "101")
    assert (race.references, race.subset, len(race.follow_ups)) == (["You are in second place."], "reasoning", 1)


def test_the_choices_sample_has_four_subsets_contexts_and_even_keys():
    reading = read_sources(["sample:choices"], Columns())
    assert sorted(Counter(each.subset for each in reading.questions).values()) == [30] * 4
    assert Counter(each.answer for each in reading.questions) == dict.fromkeys(range(4), 30)
    assert all(each.context for each in reading.questions) and reading.warnings == []
