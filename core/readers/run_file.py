"""Reading a run file, and settling where the names in it point."""

import re
import tomllib
from pathlib import Path, PurePath

from ..errors import InputError
from ..limits import MOST_RUN_FILE_BYTES, check_limit
from ..spec import NAMED_SOURCE, ModelSpec, Spec, parse_spec
from .decode import decode
from .table import read_bytes

_HUB_ID = re.compile(r"\w[\w-]*/(?![\w.-]*\.[A-Za-z]+$)\w[\w.-]*(?::[\w.-]*){0,2}")


def load_spec(path: Path) -> Spec:
    """Read a run file, and make the paths in it absolute."""
    return anchor_paths(read_spec(path.name, read_bytes(path, MOST_RUN_FILE_BYTES)), path.absolute().parent)


def read_spec(name: str, data: bytes) -> Spec:
    check_limit(name, len(data), MOST_RUN_FILE_BYTES, "bytes", "Keep the questions in a file of their own.")
    try:
        given = tomllib.loads(decode(name, data)[0])
    except (ValueError, RecursionError) as error:
        raise InputError(f'{name}: {error}. A run file is TOML, with text in straight quotation marks (").') from None
    return parse_spec({"name": PurePath(name).stem or name, **given}, name)


def anchor_paths(spec: Spec, folder: Path) -> Spec:
    """Resolve question files and model folders against `folder`, so that the spec means the same anywhere."""

    def model(given: ModelSpec) -> ModelSpec:
        if given.endpoint or len(given.name) > 255 or not _anchored(given.name, folder).is_dir():
            return given
        return given.model_copy(update={"name": str(_anchored(given.name, folder).resolve()), "label": given.title})

    roles = {role: model(given) for role in ("judge", "generator", "embedder") if (given := getattr(spec, role))}
    files = {
        "questions": [anchor_source(name, folder) for name in spec.questions],
        "own_variants": spec.own_variants and anchor_source(spec.own_variants, folder),
    }
    given = spec.ranking.model_dump(include={"reference", "verdicts"})
    inputs = {key: str(_anchored(name, folder)) for key, name in given.items() if isinstance(name, str)}
    answers = [str(_anchored(name, folder)) for name in spec.ranking.answers]
    ranking = spec.ranking.model_copy(update={**inputs, "answers": answers})
    return spec.model_copy(
        update={**files, "ranking": ranking, "models": [model(given) for given in spec.models], **roles}
    )


def anchor_source(name: str, folder: Path) -> str:
    """A name such as cais/mmlu, which starts with no folder here and has no file ending, is a data set's id."""
    if NAMED_SOURCE.fullmatch(name):
        return name
    if _HUB_ID.fullmatch(name) and len(name) < 255 and not (folder / name.partition("/")[0]).exists():
        return f"hf:{name}"
    return str(_anchored(name, folder))


def _anchored(name: str, folder: Path) -> Path:
    return folder / (Path.home() / name[2:] if name.startswith("~/") else name)
