"""The prompts that go out to a model that cannot be reached, and the replies that come back."""

import json
import re
from typing import NamedTuple

from ..errors import InputError, shorten, suggest
from ..models.backends import backend_of
from ..models.interface import Request
from ..readers.fields import find_fields
from ..readers.grid import Cell
from ..readers.table import Table
from ..store import offline
from ..store.offline import OfflineCall
from ..store.runs import Run
from ..store.workspace import Workspace

NO_REPLY = "[no reply]"  # An empty cell is a reply that has yet to come.
_FIELDS = {"id": ("id",), "reply": ("reply", "response", "answer", "output"), "prompt": ("prompt",)}
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|N/A|VALUE!|REF!|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)")
_UNCHANGED = "No reply was taken."


class Brought(NamedTuple):
    taken: int
    owed: int


def owed_prompts(workspace: Workspace, run: Run, model: str | None = None) -> list[dict[str, str]]:
    """`model`, `system` and `history` are columns only where they tell something."""
    titles = _offline_titles(run)
    if model is not None and model not in titles:
        raise InputError(f'--model: run {run.id} has no offline model "{shorten(model)}". {suggest(model, titles)}')
    calls = [call for call in offline.load_calls(workspace, run.id) if call.wanted and call.reply is None]
    rows = [_row(call, len(titles) > 1 and not model) for call in calls if model in (None, call.model)]
    if not rows:
        remedy = "It is done." if run.status == "done" else f'"promptsway resume {run.id}" goes on with it.'
        raise InputError(f"Run {run.id} is owed no reply. {remedy}")
    columns = [name for name in rows[0] if name == "reply" or any(row[name] for row in rows)]
    return [{name: row[name] for name in columns} for row in rows]


def take_replies(workspace: Workspace, run: Run, table: Table) -> Brought:
    """All of a file's replies, or none. One that has been brought before must be the same again."""
    _offline_titles(run)
    if nested := [column for column in table.columns if column.startswith("reply.")]:
        place = table.place(next((number for number, row in table.rows if row[nested[0]]), table.rows[0][0]))
        raise InputError(f"{place}: the reply is a JSON object. {_UNCHANGED} Give it as a text, as it was written.")
    columns = find_fields(table, _FIELDS, ("prompt",))
    calls = {call.id: call for call in offline.load_calls(workspace, run.id)}
    prompts = {id_: _letters(Request(call.messages).prompt) for id_, call in calls.items()}
    known = set(prompts.values())
    replies: dict[str, tuple[str, int]] = {}
    for number, row in table.rows:
        place, id_, cell = table.place(number), str(row[columns["id"]]).lower(), row[columns["reply"]]
        if id_ not in calls:
            fault = f'run {run.id} has no prompt with the id "{shorten(row[columns["id"]])}"' if id_ else "it has no id"
            raise InputError(f"{place}: {fault}. {_UNCHANGED} Use the ids in this run's own file of prompts.")
        beside = _letters(row[columns["prompt"]]) if "prompt" in columns else ""
        if beside and beside != prompts[id_] and beside in known:
            raise InputError(
                f"{place}: the prompt is not the one that has the id {id_}, as when one column is sorted alone. "
                f"{_UNCHANGED} Put each reply beside its id."
            )
        if not cell:
            continue
        if _SPREADSHEET_ERROR.fullmatch(reply := _as_reply(cell)):
            remedy = "Format the column as text, and paste the reply again."
            raise InputError(f"{place}: {reply} is a spreadsheet's error, and no reply. {_UNCHANGED} {remedy}")
        if replies.setdefault(id_, (reply, number))[0] != reply:
            first = f"{table.row_word} {replies[id_][1]}"
            raise InputError(f"{place}: {id_} has another reply in {first}. {_UNCHANGED} Remove one of the two.")
        if calls[id_].reply not in (None, reply):
            raise InputError(
                f'{place}: {id_} already has another reply, "{shorten(calls[id_].reply, 50)}". {_UNCHANGED} '
                "Remove the row, or clone the run to start afresh."
            )
    if not replies:
        raise InputError(f'{table.name}: the column "{columns["reply"]}" is empty. Fill in the replies, and save it.')
    new = {id_: reply for id_, (reply, _) in replies.items() if calls[id_].reply is None}
    offline.add_replies(workspace, run.id, new)
    return Brought(len(new), sum(offline.count_owed(workspace, run.id).values()))


def _offline_titles(run: Run) -> list[str]:
    if titles := [model.title for model in run.spec.models if backend_of(model).by_file]:
        return titles
    raise InputError(f'Run {run.id} has no model with api = "offline", so it has no prompts to send out.')


def _row(call: OfflineCall, with_model: bool) -> dict[str, str]:
    request = Request(call.messages)
    history = json.dumps(request.turns[:-1], ensure_ascii=False) if request.turns[:-1] else ""
    about = {"model": call.model if with_model else "", "system": request.system, "history": history}
    return {"id": call.id, **about, "prompt": request.prompt, "reply": ""}


def _as_reply(cell: Cell) -> str:
    text = cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
    return "" if text.lower() == NO_REPLY else text


def _letters(prompt: Cell) -> str:
    """A spreadsheet may change the rest. A prompt that it has garbled is like no other, and so does no harm."""
    return re.sub(r"\W", "", str(prompt))
