"""Chat messages in a row of a table, in the forms in which they are commonly saved."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, Literal

from ..errors import InputError, shorten
from ..records import Message
from .columns import label_key
from .grid import Cell, Row

ROLES: dict[str, Literal["system", "user", "assistant"]] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "customer"), "user"),
    **dict.fromkeys(("assistant", "gpt", "bot", "model", "ai", "agent"), "assistant"),
}
SPEAKERS, WORDS = ("role", "from", "speaker"), ("content", "value", "text", "message")
_LIST_START = re.compile(r"""\[\s*[\[({"']""")


def messages_in(row: Row, column: str, as_pairs: bool = True) -> list[Message] | None:
    """None if the column holds no messages. `as_pairs`, a turn and its reply may stand together without roles."""
    if (said := _with_roles(row, column) or (_in_pairs(row, column) if as_pairs else None)) is None:
        return None
    return [_message(number, str(speaker), content) for number, (speaker, content) in enumerate(said, 1)]


def system_first(messages: list[Message]) -> list[Message]:
    """With all the system messages as one, in front."""
    system = "\n\n".join(message["content"] for message in messages if message["role"] == "system")
    turns = [message for message in messages if message["role"] != "system"]
    return [Message(role="system", content=system), *turns] if system else turns


def members(cell: Any) -> list[Any]:
    """Of a list, or of one that is written out as JSON or as Python prints it."""
    if not isinstance(cell, str):
        return list(cell) if isinstance(cell, list | tuple) else []
    if not _LIST_START.match(cell):
        return []
    with suppress(ValueError, RecursionError):
        return list(json.loads(cell))
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
        return list(ast.literal_eval(cell))
    return []


def check_whole(column: str, cell: Cell) -> None:
    if isinstance(cell, str) and _LIST_START.match(cell) and not members(cell):
        raise InputError(f'"{column}" starts as JSON, but is not a whole list. Mend it, or export the file again.')


def texts_in(cell: Cell) -> list[str]:
    return [str(_field(member, WORDS) or member).strip() for member in members(cell)]


def _with_roles(row: Row, column: str) -> list[tuple[Any, Any]] | None:
    """Speakers and their words. A list of records is read as one column for each field, or else is in one cell."""
    name, _, field = column.rpartition(".")
    listed = members(row[column])
    speakers = next((row[f"{name}.{own}"] for own in SPEAKERS if f"{name}.{own}" in row), None)
    if field in WORDS and isinstance(speakers, list):
        return list(zip(speakers, listed or [""] * len(speakers), strict=False))
    if listed and all(_field(member, SPEAKERS) for member in listed):
        return [(_field(member, SPEAKERS), _field(member, WORDS)) for member in listed]
    return None


def _in_pairs(row: Row, column: str) -> list[tuple[Any, Any]] | None:
    name, _, field = column.rpartition(".")
    listed = members(row[column])
    if name and ROLES.get(field) == "user":
        replies = next(
            (row[f"{name}.{own}"] for own in ROLES if ROLES[own] == "assistant" and f"{name}.{own}" in row), []
        )
        pairs = list(map(list, zip_longest(listed, members(replies))))
    else:
        pairs = [_pair(member) for member in listed]
    if not pairs or any(len(pair) != 2 for pair in pairs):
        return None
    return [(role, text) for pair in pairs for role, text in zip(("user", "assistant"), pair, strict=True) if text]


def _pair(member: Any) -> list[Any]:
    """A turn and its reply, as a list of two or under the speakers' names."""
    if not isinstance(member, dict):
        return members(member)
    by_role = {ROLES.get(name): text for name, text in member.items()}
    return [by_role["user"], by_role.get("assistant")] if "user" in by_role else []


def _message(number: int, speaker: str, content: Any) -> Message:
    if not (role := ROLES.get(label_key(speaker))):
        remedy = "Use user, assistant and system, or remove the row."
        raise InputError(f'message {number} has the role "{shorten(speaker, 30)}", which cannot be sent. {remedy}')
    parts = members(content)
    if parts and all(isinstance(part, dict) and "type" in part for part in parts):
        if not all(isinstance(part.get("text"), str) for part in parts):
            raise InputError(f"message {number} holds an image or a file, and only text can be sent. Remove the row.")
        content = "\n".join(part["text"] for part in parts)
    if not (text := str(content or "").strip()):
        raise InputError(f"message {number} of the conversation is empty. Fill it in, or remove it.")
    return Message(role=role, content=text.encode(errors="replace").decode())


def _field(member: Any, names: Sequence[str]) -> Any:
    return next((member[name] for name in names if name in member), None) if isinstance(member, dict) else None
