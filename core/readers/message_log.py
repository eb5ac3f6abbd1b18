"""A log with one message a row, as a table with one conversation a row."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError
from .columns import label_key, named, plain
from .grid import Cell, Row
from .messages import ROLES, SPEAKERS, WORDS
from .table import Table

_IDS = ("conversationid", "conversation", "sessionid", "session", "chatid", "threadid", "id")
_ORDERS = ("turn", "turnnumber", "turnindex", "order", "sequence", "position", "index")


def gathered(table: Table) -> Table:
    """Any other table is left as it is."""
    by_name = {plain(column): column for column in table.columns}

    def column(names: Sequence[str]) -> str:
        return next((by_name[name] for name in names if name in by_name), "")

    speaker, words, id_, order = map(column, (SPEAKERS, WORDS, _IDS, _ORDERS))
    if not (speaker and words):
        return table
    speakers = {label_key(str(row[speaker])) for _, row in table.rows}
    conversations: dict[str, list[tuple[int, Row]]] = {}
    for number, row in table.rows:
        conversations.setdefault(str(row.get(id_, number)), []).append((number, row))
    are_grouped = len(conversations) < len(table.rows)
    if "assistant" not in speakers and not (are_grouped and {"user", "assistant"} <= set(map(ROLES.get, speakers))):
        return table
    if not are_grouped:
        remedy = 'Add a column "conversation id", to say which belong together.'
        raise InputError(f"{table.name}: its rows are messages, each under an id of its own or none. {remedy}")
    others = [name for name in table.columns if name not in (speaker, words, id_, order) and plain(name) != "id"]
    rows = []
    for name, numbered in conversations.items():
        messages = [row for _, row in numbered]
        if order and all(str(row[order]).isdecimal() for row in messages):
            messages.sort(key=lambda row: (int(str(row[order])), _role(row, speaker) == "assistant"))
        said = {"messages.role": _all(messages, speaker), "messages.content": _all(messages, words)}
        rows.append((numbered[0][0], {"id": name, **said, **_shared(messages, speaker, others)}))
    return replace(table, columns=["id", "messages.role", "messages.content", *others], rows=rows)


def _shared(messages: list[Row], speaker: str, columns: list[str]) -> dict[str, Cell]:
    """The first value in each column. An answer is looked for only from the user's last message on."""
    last = max((place for place, row in enumerate(messages) if _role(row, speaker) == "user"), default=0)
    answers = {*named("references", columns), *named("key", columns)}
    return {
        name: next((row[name] for row in (messages[last:] if name in answers else messages) if row[name]), "")
        for name in columns
    }


def _role(row: Row, speaker: str) -> str | None:
    return ROLES.get(label_key(str(row[speaker])))


def _all(messages: list[Row], column: str) -> Cell:
    return [str(row[column]) for row in messages]
