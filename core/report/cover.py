"""What the analyst types for the report's first page. It is kept in the run's provenance, and so is packed with it."""

from collections.abc import Mapping
from typing import NamedTuple

from ..errors import InputError
from ..store.runs import Run, record_provenance
from ..store.workspace import Workspace

LONGEST = {"purpose": 400, "owner": 100, "approver": 100}
NO_APPROVAL = "A typed name is not an approval. None is given until the approver has signed the report."
_KEY = "report"


class Cover(NamedTuple):
    """The `approver` is who is asked to decide. Nothing records that they have."""

    purpose: str = ""
    owner: str = ""
    approver: str = ""


def cover_of(run: Run) -> Cover:
    """An imported run's provenance may hold anything."""
    kept = run.provenance.get(_KEY)
    fields = kept if isinstance(kept, dict) else {}
    return Cover(*(_one_line(str(fields.get(name) or ""))[: LONGEST[name]] for name in Cover._fields))


def keep_cover(workspace: Workspace, run: str, typed: Mapping[str, str]) -> None:
    """Only the given fields change, so two people who each fill in one lose nothing."""
    fields = {name: _one_line(text) for name, text in typed.items()}
    for name, text in fields.items():
        if len(text) > LONGEST[name]:
            raise InputError(f"The {name} has {len(text):,} characters. Shorten it to {LONGEST[name]}.")
    if fields:
        record_provenance(workspace, run, {_KEY: {name: text or None for name, text in fields.items()}})


def _one_line(text: str) -> str:
    """A command's arguments can hold bytes that are no characters."""
    return " ".join(text.encode(errors="replace").decode().split())
