"""What a run's calls came to, and who answered them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..prose import counted
from .workspace import Workspace


class Spent(NamedTuple):
    """For one reply. One from the cache took no `calls`."""

    served: str
    doubt: str
    calls: int
    tokens: tuple[int, int] | None


@dataclass
class Usage:
    """Of one model. `served` and `doubts` give the calls for each."""

    calls: int = 0
    counted: int = 0
    read: int = 0
    written: int = 0
    served: dict[str, int] = field(default_factory=dict)
    doubts: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        part = f" in the {self.counted:,} for which the server counted them" if self.counted < self.calls else ""
        tokens = f", with {self.read:,} tokens read and {self.written:,} written{part}" if self.counted else ""
        return counted(self.calls, "call") + tokens

    def to_json(self) -> dict[str, Any]:
        read, written = (self.read, self.written) if self.counted else (None, None)
        return {"calls": self.calls, "prompt_tokens": read, "completion_tokens": written, "served": list(self.served)}


def record(workspace: Workspace, run: str, model: str, replies: Iterable[Spent]) -> None:
    rows = [
        (run, model, served, doubt, calls, calls if tokens else 0, *(tokens or (0, 0)))
        for served, doubt, calls, tokens in replies
    ]
    sums = ", ".join(f"{name} = {name} + excluded.{name}" for name in ("calls", "counted", "read", "written"))
    if rows:
        with workspace.transaction() as db:
            db.executemany(f"INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET {sums}", rows)


def calls_made(workspace: Workspace, run: str) -> int:
    return int(workspace.rows("SELECT total(calls) FROM usage WHERE run = ?", run)[0][0])


def load_usage(workspace: Workspace, run: str) -> dict[str, Usage]:
    found: dict[str, Usage] = {}
    for row in workspace.rows("SELECT * FROM usage WHERE run = ?", run):
        usage = found.setdefault(row["model"], Usage())
        usage.calls += row["calls"]
        usage.counted += row["counted"]
        usage.read += row["read"]
        usage.written += row["written"]
        for tally, name in ((usage.served, row["served"]), (usage.doubts, row["doubt"])):
            if name:
                tally[name] = tally.get(name, 0) + row["calls"]
    return found
