"""Undo and redo. Both go by the log alone, so they outlast a closed tab."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from ..records import Decision
from ..store import decisions
from ..store.workspace import Workspace
from .log import standing
from .writing import ClashError, overturned, write


def undoable(log: Sequence[Decision], who: str, first: Collection[str] = ()) -> list[Decision]:
    """The lines of this person's latest action that still stands. Those among `first` go before any other.

    A second opinion is final, since another would not be blind.
    """
    own = [entry for entry in standing(log) if entry.who == who and not entry.carried_from and not entry.blind]
    own = [entry for entry in own if entry.action in first] or own
    return [entry for entry in own if entry.action == own[-1].action]


def redoable(log: Sequence[Decision], who: str) -> list[Decision]:
    """The lines of the action that this person undid last, unless they have made a new one since."""
    undone: dict[str, None] = {}
    for entry in (entry for entry in log if entry.who == who and not entry.carried_from):
        if entry.decision == "undo":
            undone[entry.action] = None
        elif entry.redoes:
            undone.pop(entry.redoes, None)
        else:
            undone.clear()
    last = next(reversed(undone), None)
    return [entry for entry in log if entry.action == last and entry.decision != "undo"]


def undo(workspace: Workspace, run: str, who: str, action: str | None = None) -> list[Decision]:
    """Take back an action, by default this person's latest. Returns what it held, or nothing if it was undone."""
    with decisions.locked_log(workspace, run) as (db, log):
        undone = [entry for entry in standing(log) if entry.action == action] if action else undoable(log, who)
        decisions.append(db, _undoing(undone, who))
    return undone


def undo_all(workspace: Workspace, run: str, who: str) -> None:
    with decisions.locked_log(workspace, run) as (db, log):
        decisions.append(db, _undoing(standing(log)[::-1], who))


def redo(workspace: Workspace, run: str, who: str, action: str, seen: int = 0) -> str:
    """Make an undone action again, as a new one. It overturns nothing that others have decided since the undo, unless
    that is among the lines `seen`."""
    log = decisions.load_log(workspace, run)
    own = [entry for entry in log if entry.action == action and entry.decision != "undo"]
    lines = [replace(entry, action="", carried_from=None, redoes=action) for entry in own]
    undone_at = max(place for place, entry in enumerate(log, 1) if entry.action == action)
    if unseen := [entry for entry in overturned(log, lines, max(seen, undone_at)) if entry.who != who]:
        raise ClashError(unseen, lines)
    return write(workspace, run, lines, who, len(log))


def _undoing(undone: Sequence[Decision], who: str) -> list[Decision]:
    now = time.time()
    return [replace(entry, decision="undo", who=who, at=now, note="") for entry in undone]
