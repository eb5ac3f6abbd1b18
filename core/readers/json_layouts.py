"""Where a JSON document keeps its records."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .columns import is_header, named, plain

_QUESTION_LISTS = ("qas", "qa", "qapairs", "questions")


class Records(NamedTuple):
    """`left_out` names the document's other fields, where they could not be made columns."""

    items: list[Any]
    left_out: list[str]


def records_in(document: Any) -> Records:
    """A list of records or texts, an object that holds one, records under their ids, or a list for each column."""
    if isinstance(document, list):
        return Records([document] if is_chat(document) else document, [])
    # A file of one line may be one question, whose list of options is no table.
    if not isinstance(document, dict) or isinstance(document.get("question"), str):
        return Records([document], [])
    if document and all(isinstance(member, dict) for member in document.values()):
        return Records(_keyed(document), [])
    lists = {name: member for name, member in document.items() if isinstance(member, list) and member}
    is_one = isinstance(document.get("question"), dict) or "turns" in document or "assert" in document
    if is_one or any(map(is_chat, lists.values())):
        return Records([document], [])
    if tables := [name for name, items in lists.items() if all(isinstance(item, dict) for item in items)]:
        return _unwrapped(document, max(tables, key=lambda name: len(lists[name])))
    if isinstance(document.get("questions"), list):
        return _unwrapped(document, "questions")
    if len(lists) == len(document) and len({len(items) for items in lists.values()}) == 1:
        return Records([dict(zip(document, row, strict=True)) for row in zip(*lists.values(), strict=True)], [])
    return Records([document], [])


def unnested(record: Any) -> list[Any]:
    """Where questions are listed under their passage, as SQuAD's are, one record each, with the fields above it."""
    return list(_questions_under(record)) or [record]


def is_chat(value: Any) -> bool:
    """A list of messages is one conversation, and no table."""
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(member, dict) and set(member) in ({"role", "content"}, {"from", "value"}) for member in value)


def _keyed(document: dict[str, dict[str, Any]]) -> list[Any]:
    rows = dict.fromkeys(key for member in document.values() for key in member)
    if rows and all(key.isdigit() for key in rows):  # pandas writes each column under the rows' numbers.
        return [{name: column.get(key) for name, column in document.items()} for key in rows]
    are_records = is_header(list(rows)) or any(any(_questions_under(member)) for member in document.values())
    if is_header(list(document)) or not are_records or {"vars", "inputs"} & document.keys():
        return [document]
    own = "record" if named("id", list(rows)) else "id"
    return [{own: key, **record} for key, record in document.items()]


def _unwrapped(document: dict[str, Any], table: str) -> Records:
    """The texts beside the table hold for all its records, and become columns such as `file.version`."""
    shared = {f"file.{name}": member for name, member in document.items() if isinstance(member, str)}
    others = [name for name, member in document.items() if member and name != table and f"file.{name}" not in shared]
    items = [{"question": item} if isinstance(item, str) else item for item in document[table]]
    return Records([item | shared if isinstance(item, dict) else item for item in items], others)


def _questions_under(record: Any) -> Iterator[dict[str, Any]]:
    if not isinstance(record, dict) or record.keys() & {"question", "prompt", "query", "turns", "messages"}:
        return
    for name, value in record.items():
        if isinstance(value, str):
            continue
        members = value if isinstance(value, list) else [value]
        if plain(name) in _QUESTION_LISTS and isinstance(value, list) and all(map(_has_question, members)):
            found = members
        else:
            found = [question for member in members for question in _questions_under(member)]
        if found:
            for question in found:
                yield _with_outer(question, {key: own for key, own in record.items() if key != name})
            return


def _has_question(member: Any) -> bool:
    return isinstance(member, dict) and any(plain(key) == "question" for key in member)


def _with_outer(question: dict[str, Any], outer: dict[str, Any]) -> dict[str, Any]:
    """A passage's id is shared by its questions, so it cannot be theirs."""
    record = dict(question)
    for name, value in outer.items():
        while name in record or named("id", [name]):
            name = f"outer.{name}"
        record[name] = value
    return record
