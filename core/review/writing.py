"""Adding to the review log, so that nobody overturns a decision that they have not seen."""

import getpass
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError, shorten
from ..prose import counted
from ..records import Decision, Variant
from ..store import decisions, work
from ..store.workspace import Workspace
from .log import holding

_PAST = {
    "accept": "accepted this variant",
    "reject": "rejected this variant",
    "same": "labelled these replies the same",
    "changed": "labelled these replies as changed",
}


class ClashError(InputError):
    """Nothing was written, since it would overturn these decisions."""

    def __init__(self, unseen: Sequence[Decision], lines: Sequence[Decision]) -> None:
        first, who = unseen[0], _names(unseen)
        what = _PAST[first.decision] + (f" (“{shorten(first.note, 200)}”)" if first.note else "")
        if first.replaced_by or first.subject not in {entry.subject for entry in lines}:
            what = "put another wording in its place"
        elif len({entry.subject for entry in lines if entry.decision == lines[0].decision}) > 1:
            what = f"decided otherwise on {counted(len(unseen), 'variant')} of these"
        super().__init__(f"Meanwhile, {who} {what}. Nothing of yours was recorded.")


def line(variant: str, decision: str, note: str = "", pair: str = "", replies: str | None = None) -> Decision:
    """For `write`, which fills in the rest."""
    return Decision("", variant, pair, decision, "", "", 0, note.strip(), replies=replies)


def write(
    workspace: Workspace, run: str, lines: Sequence[Decision], who: str, seen: int | None, made: Sequence[Variant] = ()
) -> str:
    """Record lines as one action, which one undo takes back, with any variants that it `made`. Returns the action.

    `seen` is the length that the log had when this person last saw it. With None, they overturn whatever is there.
    """
    action, now = secrets.token_hex(8), time.time()
    lines = [replace(entry, run=run, action=action, who=who, at=now) for entry in lines]
    with decisions.locked_log(workspace, run) as (db, log):
        if seen is not None and (unseen := overturned(log, lines, seen)):
            raise ClashError(unseen, lines)
        work.insert_variants(db, run, made)
        decisions.append(db, lines)
    return action


def overturned(log: Sequence[Decision], lines: Sequence[Decision], seen: int = 0) -> list[Decision]:
    """The decisions that new lines would change, of those that did not yet hold after the first `seen` of the log."""
    then, now, after = holding(log[:seen]), holding(log), holding([*log, *lines])
    return [
        entry
        for subject, entry in now.items()
        if entry != then.get(subject)
        and entry.decision != "flag"
        and (entry.decision, entry.replaced_by) != (after[subject].decision, after[subject].replaced_by)
    ]


def colleagues_overturned(log: Sequence[Decision], lines: Sequence[Decision], who: str) -> str:
    """How many of other people's decisions new lines would change, in words. Empty for none."""
    theirs = [entry for entry in overturned(log, lines) if entry.who != who]
    return f"{counted(len(theirs), 'decision')} by {_names(theirs)}" if theirs else ""


def _names(entries: Sequence[Decision]) -> str:
    return ", ".join(dict.fromkeys(entry.who for entry in entries))


def default_reviewer() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
