"""How much of a run that is still going can be shown."""

from dataclasses import dataclass

from ..prose import counted
from ..store import work
from ..store.runs import Run
from ..store.workspace import Workspace


@dataclass(frozen=True)
class Partial:
    """The `ready` questions are a fair sample of the run's, and every model has been asked and scored on them."""

    ready: tuple[str, ...]
    total: int

    def __str__(self) -> str:
        return f"Partial: {len(self.ready):,} of {counted(self.total, 'question')}"

    @property
    def warning(self) -> str:
        figures = "Those are a random sample, and the figures will change" if self.ready else "There are no figures yet"
        return f"{self}. {figures}. A run has no verdict while it is going."


def partial_of(workspace: Workspace, run: Run) -> Partial | None:
    """None for a run that is not being worked on: all its rows are shown."""
    if not run.active:
        return None
    ready = work.finished(workspace, run.id, work.READY)
    return Partial(tuple(sorted(ready)), len(work.question_ids(workspace, run.id)))
