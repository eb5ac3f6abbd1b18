"""Finding the JSON in a reply."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.models.json_replies import json_in


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ('{"a": 1}', {"a": 1}),
        ('Here it is:\n```json\n{"a": {"b": [1, 2]}}\n```\nAnything else?', {"a": {"b": [1, 2]}}),
        ('First {"a": 1}, then on reflection {"a": 2}.', {"a": 2}),
        ('{"a": "a } and a \\" and a {"}', {"a": 'a } and a " and a {'}),
        ('{"a": "two\nlines"}', {"a": "two\nlines"}),
        ('{"a": 1} as the policy says [1], [2, 3] and [[A]].', {"a": 1}),
        ('On [0, 1) and {x}, a 5" nail gives {"a": 1}', {"a": 1}),
        ('The tags are ["a", "b"].', ["a", "b"]),
        ('[{"a": true}, {"a": null}]', [{"a": True}, {"a": None}]),
        ('```\n{"a": 1,\n```\nCorrected:\n```\n{"a": 2}\n```', {"a": 2}),
        ("[1, 2, 3]", [1, 2, 3]),
        ("```json\n[1]\n```", [1]),
        ("{}", {}),
    ],
)
def test_the_last_top_level_value_is_found_with_its_place(reply, value):
    found = json_in(reply)
    assert found.value == value == json.loads(reply[found.start : found.end], strict=False)


@pytest.mark.parametrize(
    "reply",
    [
        *["", "Paris [1].", "[1]", "[[A]]", "[[8]]", "Rating: [[0.5]]", "- [ ] call back", "It lies in [0, 1]."],
        *['Use row["name"] or {}.', '{"a": {"b": 1}, "c": "cut', '{"a": oops, "b": {"c": 1}}', '{tags: ["a"]}'],
        *[pytest.param(part * 50_000, id=f"many {part}") for part in ("[", '{"a":', '["', "[1 x", '{"a"}')],
        pytest.param('{"a":' * 5000 + "1" + "}" * 5000, id="deep"),
        pytest.param('{"a": ' + "1" * 5000 + "}", id="long number"),
    ],
)
def test_citations_marks_and_broken_json_are_not_json(reply):
    assert json_in(reply) is None


@given(st.dictionaries(st.text(), st.recursive(st.text() | st.integers(), st.lists, max_leaves=5), min_size=1))
def test_any_object_is_found_among_prose(value):
    assert json_in(f"As [1] says: {json.dumps(value, ensure_ascii=False)} Thanks!").value == value
