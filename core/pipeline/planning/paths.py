"""Settling where the names in a run file point."""

import re
from pathlib import Path

from ...limits import MOST_RUN_FILE_BYTES
from ...models.backends import backend_of
from ...readers.run_file import read_spec
from ...readers.table import read_bytes
from ...spec import NAMED_SOURCE, ModelSpec, Spec, anchored_path

_HUB_ID = re.compile(r"\w[\w-]*/(?![\w.-]*\.[A-Za-z]+$)\w[\w.-]*(?::[\w.-]*){0,2}")


def load_spec(path: Path) -> Spec:
    """Read a run file, and make the paths in it absolute."""
    return anchor_paths(read_spec(path.name, read_bytes(path, MOST_RUN_FILE_BYTES)), path.absolute().parent)


def anchor_paths(spec: Spec, folder: Path) -> Spec:
    """Resolve question files and model folders against `folder`, so that the spec means the same anywhere."""

    def model(given: ModelSpec) -> ModelSpec:
        system_file = given.system_file and str(anchored_path(given.system_file, folder))
        return backend_of(given).anchored(folder).model_copy(update={"system_file": system_file})

    files = {
        "questions": [anchor_source(name, folder) for name in spec.questions],
        "own_variants": spec.own_variants and anchor_source(spec.own_variants, folder),
    }
    given = spec.ranking.model_dump(include={"reference", "verdicts"})
    inputs = {key: str(anchored_path(name, folder)) for key, name in given.items() if isinstance(name, str)}
    answers = [str(anchored_path(name, folder)) for name in spec.ranking.answers]
    ranking = spec.ranking.model_copy(update={**inputs, "answers": answers})
    return spec.with_models(model).model_copy(update={**files, "ranking": ranking})


def anchor_source(name: str, folder: Path) -> str:
    """A name such as cais/mmlu, which starts with no folder here and has no file ending, is a data set's id."""
    if NAMED_SOURCE.fullmatch(name):
        return name
    if _HUB_ID.fullmatch(name) and len(name) < 255 and not (folder / name.partition("/")[0]).exists():
        return f"hf:{name}"
    return str(anchored_path(name, folder))
