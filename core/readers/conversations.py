"""Conversations in a file of questions: lists of turns, numbered columns of them, or chat messages with roles."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile
from typing import Any, Literal, NamedTuple

from ..errors import InputError, shorten
from ..records import Message
from .columns import named, plain
from .grid import Cell
from .table import Table

Row = Mapping[str, Cell]

_ROLES: dict[str, Literal["system", "user", "assistant"]] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "customer"), "user"),
    **dict.fromkeys(("assistant", "gpt", "bot", "model", "ai", "agent"), "assistant"),
}
_SPEAKERS, _WORDS = ("role", "from", "speaker"), ("content", "value", "text", "message")
_WHOLE = ("messages", "conversation", "conversations", "turns", "chat", "dialogue", "dialog")
_LIST_START = re.compile(r"""\[\s*[{"']""")
_CONVERSATION_IDS = ("conversationid", "conversation", "sessionid", "session", "chatid", "threadid", "id")
_EARLIER = ("history", "chathistory")


class Conversation(NamedTuple):
    """As in a `Question`."""

    text: str
    history: list[Message]
    follow_ups: list[str]


def gathered(table: Table) -> Table:
    """A log with one message a row, as a table with one conversation a row. Any other table is left as it is."""
    by_name = {plain(column): column for column in table.columns}
    speaker, words, id_ = (
        next((by_name[name] for name in names if name in by_name), None)
        for names in (_SPEAKERS, _WORDS, _CONVERSATION_IDS)
    )
    roles = {_ROLES.get(str(row[speaker]).lower()) for _, row in table.rows} if speaker else set()
    if not (speaker and words and roles >= {"user", "assistant"}):
        return table
    if not id_:
        raise InputError(
            f'{table.name}: its rows are messages. Add a column "conversation id", to say which belong together.'
        )
    rows: dict[str, tuple[int, dict[str, Any]]] = {}
    for number, row in table.rows:
        others = {name: cell for name, cell in row.items() if name not in (speaker, words, id_) and plain(name) != "id"}
        start = {"id": row[id_], "messages.role": [], "messages.content": [], **others}
        _, conversation = rows.setdefault(str(row[id_]), (number, start))
        conversation["messages.role"].append(row[speaker])
        conversation["messages.content"].append(row[words])
    return replace(table, columns=list(start), rows=list(rows.values()))


def conversation_column(columns: Sequence[str], rows: Sequence[Row]) -> str | None:
    """The one that holds whole conversations. A question's column beside it either repeats one of their turns, or
    else holds the next, to which they are the history."""
    for column in columns:
        name, _, field = column.partition(".")
        is_chat = field in _WORDS and plain(name) in (*_WHOLE, "input", "prompt")
        if (is_chat or (not field and plain(name) in _WHOLE)) and any(_members(row[column]) for row in rows):
            beside = next((own for own in named("text", columns) if own != column), None)
            go_on = [row for row in rows if beside and row[beside] and not _is_among(str(row[beside]), row[column])]
            return None if len(go_on) > len(rows) / 2 else column
    return next(iter(turn_columns(columns)), None)


def turn_columns(columns: Sequence[str]) -> list[str]:
    """Turn 1, Turn 2 and so on, if there are two or more."""
    by_name = {plain(column): column for column in columns}
    series = [by_name[name] for name in takewhile(by_name.__contains__, (f"turn{number}" for number in count(1)))]
    return series if len(series) > 1 else []


def text_column(row: Row, chosen: str) -> str:
    """A file may mix conversations with lone questions, each in a column of their own."""
    if row[chosen]:
        return chosen
    filled = [column for column in row if row[column]]
    is_for_conversations = plain(chosen.partition(".")[0]) in _WHOLE or chosen in turn_columns(list(row))
    lone = named("text", filled) if is_for_conversations else []
    return conversation_column(filled, [row]) or next(iter(lone), chosen)


def conversation_in(row: Row, column: str) -> Conversation | None:
    """None if the row has a lone question. Earlier messages may also stand beside one, in a column called "history"."""
    if (messages := _messages(row, column)) is not None:
        asked = [place for place, message in enumerate(messages) if message["role"] == "user"]
        if not asked:
            raise InputError(f'"{column}" has no message from the user. Add one, or remove the row.')
        return Conversation(messages[asked[-1]]["content"], _in_order(messages[: asked[-1]]), [])
    if plain(column) in _WHOLE and _LIST_START.match(str(row[column])) and not _members(row[column]):
        raise InputError(f'"{column}" starts as JSON, but is not a whole list. Mend it, or export the file again.')
    if turns := _turns(row, column):
        if "" in turns:
            raise InputError(f"turn {turns.index('') + 1} of the conversation is empty. Fill it in, or close the gap.")
        return Conversation(turns[0], history_in(row, turns[0]), turns[1:])
    return None


def history_in(row: Row, text: str) -> list[Message]:
    """The messages that another column gives as coming before a question's text."""
    for column in row:
        name, _, field = column.partition(".")
        is_earlier = plain(name) in _EARLIER or (plain(name) in _WHOLE and not _is_among(text, row[column]))
        if is_earlier and field in ("", *_WORDS) and (messages := _messages(row, column)):
            return _in_order(messages)
    return []


def _is_among(text: str, cell: Cell) -> bool:
    return any(text == str(_field(member, _WORDS) or member).strip() for member in _members(cell))


def _turns(row: Row, column: str) -> list[str]:
    if plain(column) == "turn1" and (series := turn_columns(list(row))):
        turns = [str(row[name]) for name in series]
        return turns[: max((place for place, turn in enumerate(turns, 1) if turn), default=0)]
    if plain(column.partition(".")[0]) not in _WHOLE:
        return []
    return [str(member).strip() for member in _members(row[column])]


def _messages(row: Row, column: str) -> list[Message] | None:
    """A list of records has been read as one column for each field, or else is JSON in one cell."""
    name, _, field = column.rpartition(".")
    speakers = next((row[f"{name}.{own}"] for own in _SPEAKERS if f"{name}.{own}" in row), None)
    if field in _WORDS and isinstance(speakers, list):
        pairs = list(zip(speakers, row[column] or [""] * len(speakers), strict=False))
    elif (members := _members(row[column])) and all(_field(member, _SPEAKERS) for member in members):
        pairs = [(_field(member, _SPEAKERS), _field(member, _WORDS)) for member in members]
    else:
        return None
    return [_message(number, str(speaker), content) for number, (speaker, content) in enumerate(pairs, 1)]


def _message(number: int, speaker: str, content: Any) -> Message:
    if speaker.lower() not in _ROLES:
        remedy = "Use user, assistant and system, or remove the row."
        raise InputError(f'message {number} has the role "{shorten(speaker, 30)}", which cannot be sent. {remedy}')
    parts = content if isinstance(content, list) else _members(content or "")
    if parts and all(isinstance(part, dict) and "type" in part for part in parts):
        if not all(isinstance(part.get("text"), str) for part in parts):
            raise InputError(f"message {number} holds an image or a file, and only text can be sent. Remove the row.")
        content = "\n".join(part["text"] for part in parts)
    if not (text := str(content or "").strip()):
        raise InputError(f"message {number} of the conversation is empty. Fill it in, or remove it.")
    return Message(role=_ROLES[speaker.lower()], content=text.encode(errors="replace").decode())


def _in_order(messages: list[Message]) -> list[Message]:
    """With all the system messages as one, in front."""
    system = "\n\n".join(message["content"] for message in messages if message["role"] == "system")
    turns = [message for message in messages if message["role"] != "system"]
    return [Message(role="system", content=system), *turns] if system else turns


def _members(cell: Any) -> list[Any]:
    """Of a list, or of one that is written out as JSON or as Python prints it."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, list) else []
    if not _LIST_START.match(cell):
        return []
    with suppress(ValueError, RecursionError):
        return list(json.loads(cell))
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
        return list(ast.literal_eval(cell))
    return []


def _field(member: Any, names: Sequence[str]) -> Any:
    return next((member[name] for name in names if name in member), None) if isinstance(member, dict) else None
