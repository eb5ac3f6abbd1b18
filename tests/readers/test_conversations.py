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
        lines({"messages": [*MESSAGES, {"role": "assistant", "content": "The logged reply."}]}),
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
        sheet({"Turn 1": "Hi", "Turn 2": "And?", "Turn 3": "", "answer": "Paris"}),
    ],
)
def test_turns_are_read_with_the_answer_to_the_last(file):
    (question,) = read(*file).questions
    assert (question.text, question.follow_ups, question.last_references) == ("Hi", ["And?"], ["Paris"])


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
