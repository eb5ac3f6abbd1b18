import json

import pytest

from core.errors import InputError
from core.readers.questions import read_questions
from core.readers.table import read_table
from core.report.spreadsheet import json_lines, to_csv
from core.spec import Columns

EARLIER = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Hi"}]
EARLIER += [{"role": "assistant", "content": "Hello!"}]
MESSAGES = [*EARLIER, {"role": "user", "content": "Refund it?"}]
NAMES = {"system": "system", "user": "human", "assistant": "gpt"}
IN_PARTS = [message | {"content": [{"type": "text", "text": message["content"]}]} for message in MESSAGES]


def read(name, text):
    return read_questions(read_table(name, text.encode()), Columns())


def lines(*records):
    return "q.jsonl", json_lines(records)


def sheet(*records):
    return "q.csv", to_csv(records, list(records[0]))


@pytest.mark.parametrize(
    "file",
    [
        lines({"messages": MESSAGES}),
        lines({"id": "a", "messages": MESSAGES}, {"id": "b", "messages": MESSAGES[1:2]}),
        lines({"input": MESSAGES, "ideal": "x"}),
        lines({"messages": IN_PARTS}),
        lines({"conversations": [{"from": NAMES[own["role"]], "value": own["content"]} for own in MESSAGES]}),
        lines({"prompt": "Hi", "messages": MESSAGES}),
        lines({"question": "Refund it?", "history": EARLIER}),
        lines({"question": "Refund it?", "conversation": EARLIER}),
        lines(MESSAGES, MESSAGES[:2]),
        ("q.json", json.dumps(MESSAGES)),
        sheet({"id": "a", "messages": json.dumps(MESSAGES)}),
        sheet({"Conversation": str(MESSAGES)}),
        sheet({"question": "Refund it?", "Chat history": json.dumps(EARLIER)}),
        sheet(
            *(
                {"Conversation ID": id_, "Role": own["role"].title(), "Message": own["content"]}
                for id_ in "ab"
                for own in MESSAGES
            )
        ),
    ],
)
def test_chat_messages_are_read_however_they_are_saved(file):
    reading = read(*file)
    assert (reading.questions[0].text, reading.questions[0].history) == ("Refund it?", EARLIER)
    assert not [warning for warning in reading.warnings if "repeats" not in warning]


@pytest.mark.parametrize(
    "file",
    [
        lines({"turns": ["Hi", "And?"], "answer": "Paris"}),
        lines({"turns": [{"content": "Hi"}, {"content": "And?"}], "answer": "Paris"}),
        lines({"turns": ["Hi", "And?"], "reference": ["", "Paris"]}),
        sheet({"turns": '["Hi", "And?"]', "answer": "Paris"}),
        sheet({"turn_0": "Hi", "turn_1": "And?", "turn_2": "", "answer": "Paris"}),
        sheet({"Turn 1": "Hi", "Turn 2": "And?", "Turn 3": "", "answer": "Paris"}),
    ],
)
def test_turns_are_read_with_the_answer_to_the_last(file):
    (question,) = read(*file).questions
    assert (question.text, question.follow_ups, question.last_references) == ("Hi", ["And?"], ["Paris"])


@pytest.mark.parametrize(
    "file",
    [
        lines({"question": "Refund it?", "history": [["Hi", "Hello!"]]}),
        lines({"question": "Refund it?", "history": [{"user": "Hi", "assistant": "Hello!"}]}),
        lines(
            {"conversation": [{"user": "Hi", "bot": "Hello!"}, {"user": "Refund it?", "bot": ""}]},
            {"question": "x"},
        ),
        sheet({"question": "Refund it?", "history": str([("Hi", "Hello!")])}),
        sheet({"question": "Refund it?", "history": '[{"human": "Hi", "ai": "Hello!"}]'}),
        sheet(*({"chat id": "a", "turn": at, **own} for at, own in reversed(list(enumerate(MESSAGES[1:]))))),
    ],
)
def test_turns_with_their_replies_are_read_in_their_order(file):
    reading = read(*file)
    assert (reading.questions[0].text, reading.questions[0].history, reading.warnings) == (
        "Refund it?",
        EARLIER[1:],
        [],
    )


def test_a_logs_answer_is_the_one_at_its_last_turn():
    rows = [
        {"session": "a", **own, "reference": answer}
        for own, answer in zip(MESSAGES, ["", "no", "", "yes"], strict=True)
    ]
    assert read(*sheet(*rows)).questions[0].references == ["yes"]


def test_turns_beside_another_question_come_before_it():
    (question,) = read(*lines({"question": "Refund it?", "turns": ["Hi"]})).questions
    assert (question.text, question.earlier_turns) == ("Refund it?", ["Hi"])


@pytest.mark.parametrize(
    "more", [{"history": ["Hi", "Hello!"]}, {"history": "User: Hi"}, {"chat": [{"q": "Hi"}]}, {"system": "Be kind."}]
)
def test_what_looks_like_earlier_turns_and_is_not_sent_is_named(more):
    (warning,) = read(*lines({"question": "Refund it?", **more}, {"question": "Why?"})).warnings
    assert f'"{next(iter(more))}" is not sent, in 1 row' in warning


@pytest.mark.parametrize("column", ["question", "input"])
def test_a_question_that_is_a_list_of_pairs_stays_one_text(column):
    assert read(*sheet({column: "[[1, 2], [3, 4]]", "answer": "10"})).questions[0].text == "[[1, 2], [3, 4]]"


def test_a_file_may_mix_conversations_with_lone_questions():
    records = [{"messages": MESSAGES}, {"question": "Why?"}, {"turns": ["Hi", "And?"]}]
    for more in ([], [{"question": "How?"}] * 5):
        assert [question.text for question in read(*lines(*records, *more)).questions[:3]] == [
            "Refund it?",
            "Why?",
            "Hi",
        ]


def test_exported_conversations_are_read_back_whole():
    questions = read(*lines({"messages": MESSAGES})).questions
    questions += read(*lines({"id": "2", "turns": ["Hi", "And?"], "reference": ["a", "b"]})).questions
    assert read(*lines(*(question.to_json() for question in questions))).questions == questions


@pytest.mark.parametrize(
    ("record", "said"),
    [
        ({"messages": [{"role": "tool", "content": "3"}, *MESSAGES]}, 'message 1 has the role "tool"'),
        ({"messages": EARLIER[::2]}, "no message from the user"),
        ({"messages": [*EARLIER, {"role": "user", "content": " "}]}, "message 4 of the conversation is empty"),
        ({"messages": [{"role": "user", "content": [{"type": "image_url", "image_url": {}}]}]}, "holds an image"),
        ({"messages": ["Hi", "", "And?"]}, "turn 2 of the conversation is empty"),
    ],
)
def test_a_conversation_that_cannot_be_sent_is_named_with_its_line(record, said):
    with pytest.raises(InputError, match=f"line 2: .*{said}"):
        read(*lines({"messages": MESSAGES}, record))


def test_a_conversation_in_a_cell_that_is_broken_is_not_sent_as_a_question():
    with pytest.raises(InputError, match=r"row 3: .*not a whole list"):
        read(*sheet({"id": "a", "messages": json.dumps(MESSAGES)}, {"id": "b", "messages": json.dumps(MESSAGES)[:-9]}))
