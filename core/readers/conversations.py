"""Which columns of a file of questions hold a conversation: a list of turns, numbered ones, or chat messages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, takewhile
from typing import NamedTuple

from ..errors import InputError
from ..limits import MOST_COLUMNS
from ..prose import counted
from ..records import Message, Question
from .columns import named, plain
from .grid import Row
from .messages import ROLES, SPEAKERS, WORDS, check_whole, members, messages_in, system_first, texts_in
from .table import Table

_WHOLE = ("messages", "conversation", "conversations", "turns", "chat", "dialogue", "dialog")
_EARLIER = ("history", "chathistory", "conversationhistory", "previousturns", "previousmessages")
_TURNS = {*_WHOLE, *_EARLIER}
_SYSTEM = ("system", "systemprompt", "systemmessage")
_LAST_REPLY = "last reply"
_PARTS = ("", *SPEAKERS, *WORDS, *ROLES)


class Conversation(NamedTuple):
    """As in a `Question`."""

    text: str
    history: list[Message]
    follow_ups: list[str]


def conversation_column(columns: Sequence[str], rows: Sequence[Row]) -> str | None:
    """The one that holds whole conversations. A question's column beside it either repeats one of their turns, or
    else holds the next, to which they are the history."""
    for column in columns:
        field = column.partition(".")[2]
        is_chat = _stem(column) in (*_WHOLE, "input", "prompt") and field in (*WORDS, "user")
        if (is_chat or (not field and _stem(column) in _WHOLE)) and any(members(row[column]) for row in rows):
            beside = next((own for own in named("text", columns) if own != column), None)
            go_on = [row for row in rows if beside and row[beside] and row[beside] not in _texts(row, column)]
            return None if len(go_on) > len(rows) / 2 else column
    return next(iter(_turn_columns(columns)), None)


def text_column(row: Row, chosen: str) -> str:
    """A file may mix conversations with lone questions, each in a column of their own."""
    if row[chosen]:
        return chosen
    filled = [column for column in row if row[column]]
    is_for_conversations = _stem(chosen) in _WHOLE or chosen in _turn_columns(list(row))
    lone = named("text", filled) if is_for_conversations else []
    return conversation_column(filled, [row]) or next(iter(lone), chosen)


def conversation_in(row: Row, column: str) -> Conversation | None:
    """None if the column has a lone question."""
    # Elsewhere, a list of pairs or of records is the data of a question.
    may_be_chat = _stem(column) in (*_WHOLE, "input", "prompt") or column.partition(".")[2] in WORDS
    if may_be_chat and (messages := messages_in(row, column, as_pairs=_stem(column) in _WHOLE)) is not None:
        asked = [place for place, message in enumerate(messages) if message["role"] == "user"]
        if not asked:
            raise InputError(f'"{column}" has no message from the user. Add one, or remove the row.')
        return Conversation(messages[asked[-1]]["content"], system_first(messages[: asked[-1]]), [])
    if turns := _turns(row, column):
        return Conversation(turns[0], history_in(row, turns[0]), turns[1:])
    return None


def with_last_reply(table: Table) -> Table:
    """A reply that ends a conversation is not sent. It gets a column of its own, which can then be given a role."""
    column = conversation_column(table.columns, [row for _, row in table.rows[:200]])
    if column is None or _LAST_REPLY in table.columns:
        return table
    rows = [(number, row | {_LAST_REPLY: _last_reply(row, column)}) for number, row in table.rows]
    extended = replace(table, columns=[*table.columns, _LAST_REPLY], rows=rows)
    return extended if extended.holds_data(_LAST_REPLY) else table


def _last_reply(row: Row, column: str) -> str:
    try:
        messages = messages_in(row, column, as_pairs=_stem(column) in _WHOLE) or []
    except InputError:  # Reading the question names the fault.
        return ""
    return messages[-1]["content"] if messages and messages[-1]["role"] == "assistant" else ""


def history_in(row: Row, text: str) -> list[Message]:
    """The messages that another column gives as coming before a question's text."""
    for column in (column for column in row if _stem(column) in _TURNS):
        check_whole(column, row[column])
        if _stem(column) in _EARLIER or text not in _texts(row, column):
            if messages := messages_in(row, column):
                return system_first(messages)
            if plain(column) == "turns":
                return [Message(role="user", content=turn) for turn in _turns(row, column)]
    return []


def conversation_columns(table: Table, text: str) -> set[str]:
    """Those that are read as parts of conversations, or else named by `unread_columns`."""
    found = {text_column(row, text) for _, row in table.rows}
    if text in (series := _turn_columns(table.columns)):
        found |= set(series)
    chats = {_stem(column) for column in found if column.partition(".")[2] in (*WORDS, "user")}
    for stem in {*_TURNS, *_SYSTEM, *chats}:
        columns = [column for column in table.columns if _stem(column) == stem]
        found.update([column for column in columns if column.partition(".")[2] in _PARTS] or columns)
    for column in set(named("text", table.columns)) - found:  # It may only repeat one of the turns.
        if all(not row[column] or row[column] in _texts(row, text) for _, row in table.rows):
            found.add(column)
    return found


def unread_columns(table: Table, rows: Sequence[tuple[Row, Question]]) -> Iterator[str]:
    """Warnings for what looks like a part of a conversation, and will not be sent."""
    by_stem = {_stem(column): column for column in table.columns if _stem(column) in (*_TURNS, *_SYSTEM)}
    for stem, column in by_stem.items():
        if unread := sum(_is_unread(row, column, question) for row, question in rows):
            remedy = 'Write it as a list of {"role": …, "content": …}, or else it is left out.'
            if stem in _SYSTEM:
                remedy = "If it is a system prompt, give that with the model, or in a list of messages."
            yield f'{table.name}: "{column.partition(".")[0]}" is not sent, in {counted(unread, "row")}. {remedy}'


def _is_unread(row: Row, column: str, question: Question) -> bool:
    cell = row[column]
    if not cell or cell in ("[]", question.text, question.context, question.subset, question.id):
        return False
    if _stem(column) in _SYSTEM:
        return all(message["content"] != cell for message in question.history)
    if question.history or question.follow_ups:
        return False
    # Where a log ends with the reply, two messages are still one turn.
    messages = next(filter(None, (messages_in(row, own) for own in row if _stem(own) == _stem(column))), None)
    return sum(message["role"] == "user" for message in messages) > 1 if messages else texts_in(cell) != [question.text]


@lru_cache(MOST_COLUMNS)  # It is asked of every column in every row.
def _stem(column: str) -> str:
    """A list of records is read as a column for each field, such as "messages.role"."""
    return plain(column.partition(".")[0])


def _texts(row: Row, column: str) -> list[str]:
    return [text for own in row if _stem(own) == _stem(column) for text in texts_in(row[own])]


def _turn_columns(columns: Sequence[str]) -> list[str]:
    """Turn 1, Turn 2 and so on, from 0 or 1, if there are two or more."""
    by_name = {plain(column): column for column in columns}
    names = (f"turn{number}" for number in count(0 if "turn0" in by_name else 1))
    series = [by_name[name] for name in takewhile(by_name.__contains__, names)]
    return series if len(series) > 1 else []


def _turns(row: Row, column: str) -> list[str]:
    turns = []
    if _stem(column) in _WHOLE:
        check_whole(column, row[column])
        turns = texts_in(row[column])
    elif _stem(column) in ("turn0", "turn1") and (series := _turn_columns(list(row)))[:1] == [column]:
        turns = [str(row[name]) for name in series]
        while turns and not turns[-1]:
            turns.pop()
    if "" in turns:
        raise InputError(f"turn {turns.index('') + 1} of the conversation is empty. Fill it in, or close the gap.")
    return turns
