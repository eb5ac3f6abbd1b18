"""Where a run's questions come from, and the seeded sample of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from glob import glob
from pathlib import Path

from ...assets import ASSETS
from ...errors import InputError, suggest
from ...policy import policy
from ...readers.questions import Reading, combine, read_file
from ...records import Question, digest
from ...spec import NAMED_SOURCE, Columns
from ...store import library, runs, work
from ...store.workspace import Workspace

SAMPLES = {path.stem: path for path in sorted((ASSETS / "samples").iterdir())}


def read_sources(sources: Sequence[str], columns: Columns, workspace: Workspace | None = None) -> Reading:
    """Each source is a file or a pattern of files, `sample:NAME`, `hf:ID` (a Hugging Face data set), `set:NAME` (kept
    in the workspace) or `run:ID` (that run's questions)."""
    return combine([_read(path, columns, workspace) for source in sources for path in matching(source)])


def take_sample(questions: list[Question], limit: int | None, seed: int) -> list[Question]:
    """A sample in which each subset has about its share, in the file's order.

    It does not depend on the order of the questions, and a larger limit keeps every question of a smaller one.
    """
    shuffled = sorted(questions, key=lambda own: (digest(seed, own.context, own.text, *own.earlier_turns), own.options))
    subsets = defaultdict(list)
    for question in shuffled:
        subsets[question.subset].append(question)
    # Each subset is spread evenly from 0 to 1. The random offset gives small subsets their fair chance.
    places = {
        question.id: (rank + int(digest(seed, subset)[:8], 16) / 16**8) / len(members)
        for subset, members in subsets.items()
        for rank, question in enumerate(members)
    }
    chosen = set(sorted(places, key=places.__getitem__)[:limit])
    return [question for question in questions if question.id in chosen]


def matching(source: str) -> list[str]:
    is_pattern = "*" in Path(source).name and not NAMED_SOURCE.fullmatch(source)
    return (sorted(glob(source)) if is_pattern else None) or [source]  # noqa: PTH207


def _read(source: str, columns: Columns, workspace: Workspace | None) -> tuple[str, Reading]:
    stored = NAMED_SOURCE.fullmatch(source)
    if not stored:
        policy().check_unshared("this machine's files")
        return source, read_file(Path(source), columns)
    kind, name = stored.groups()
    if kind == "sample":
        if name not in SAMPLES:
            raise InputError(f'questions: there is no sample "{name}". {suggest(name, SAMPLES)}')
        return name, read_file(SAMPLES[name], Columns())
    if kind == "hf":
        from ...readers.hub_data import dataset_files  # The Hub's client is slow to import.

        reading = combine([(path.name, read_file(path, columns)) for path in dataset_files(name)])
        title = name.partition(":")[0].rpartition("/")[2]
        return title, replace(reading, questions=[replace(question, dataset=title) for question in reading.questions])
    workspace = workspace or Workspace()
    if kind == "set":
        return name, Reading(library.load_set(workspace, name), [])
    return name, Reading(work.load_questions(workspace, runs.get_run(workspace, name).id), [])
