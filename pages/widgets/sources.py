"""The question sets that a page can offer."""

from core.pipeline.planning.sources import SAMPLES
from core.prose import counted
from core.store.library import question_sets
from core.store.workspace import Workspace


def question_sources(workspace: Workspace) -> dict[str, str]:
    """Each source as a run file names it, with its label. The analyst's newest set comes first."""
    sets = question_sets(workspace)
    own = {f"set:{saved.name}": f"{saved.name} ({counted(saved.size, 'question')})" for saved in sets}
    return own | {f"sample:{name}": f"Sample: {name}" for name in sorted(SAMPLES, key=lambda name: name != "general")}
