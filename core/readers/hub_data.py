"""Finding and downloading the files of a Hugging Face data set. No code of the data set's own is ever run."""

import re
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from huggingface_hub import HfApi

from ..errors import InputError, shorten, suggest
from ..hub_errors import DATA_SET, refusal
from .formats import FORMATS

# The split that is taken when none is named: the first that the data set has.
_SPLITS = ("test", "validation", "dev", "train")
_CONVERTED = "refs/convert/parquet"

# For each configuration and split, its files.
Layout = dict[str, dict[str, list[str]]]


def dataset_files(name: str) -> list[Path]:
    """The files of `owner/name`, `owner/name:configuration` or `owner/name:configuration:split`."""
    repo, config, split = [*name.strip().split(":", 2), "", ""][:3]
    api = HfApi()
    try:
        info = api.dataset_info(repo, timeout=15)
        if not (layout := _layout(info)):
            # The Hub keeps a Parquet copy of a data set that has only a loading script.
            info = api.dataset_info(repo, revision=_CONVERTED, timeout=15)
            layout = _layout(info)
        splits = _choose(repo, "configuration", config, layout, ("default", "all", "main"))
        files = _choose(repo, "split", split, splits, _SPLITS)
        return [Path(api.hf_hub_download(repo, file, repo_type="dataset", revision=info.sha)) for file in files]
    except InputError:
        raise
    except Exception as error:  # The client raises its transport's own errors too.
        raise refusal(DATA_SET, repo, error) from None


def _layout(info: Any) -> Layout:
    """As the data set's card declares it, or else by the folders and the words in the files' names."""
    files = sorted(file.rfilename for file in info.siblings or [])
    files = [file for file in files if PurePosixPath(file).suffix[1:] in FORMATS.keys() - {"txt"}]
    layout: Layout = {}
    for config in (info.card_data or {}).get("configs") or []:
        listed = _listed(config.get("data_files", []))
        for entry in [item if isinstance(item, dict) else {"split": "train", "path": item} for item in listed]:
            found = [file for pattern in _listed(entry["path"]) for file in files if fnmatchcase(file, pattern)]
            if found:
                layout.setdefault(str(config["config_name"]), {}).setdefault(entry["split"], []).extend(found)
    for file in [] if layout else [file for file in files if not file.startswith((".", "dataset_info"))]:
        words, folder = re.split(r"[\W_]+", file.lower()), PurePosixPath(file).parent.parts[:1]
        config = folder[0] if folder and folder[0] not in ("data", *_SPLITS) else "default"
        split = next((name for name in _SPLITS if name in words), "train")
        layout.setdefault(config, {}).setdefault(split, []).append(file)
    return layout


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _choose(repo: str, kind: str, wanted: str, known: dict[str, Any], usual: tuple[str, ...]) -> Any:
    if not known:
        raise InputError(f'The data set "{repo}" has no file that can be read. Export it as CSV, JSON or Parquet.')
    name = wanted or next((name for name in usual if name in known), next(iter(known)) if len(known) == 1 else "")
    if name not in known:
        fault = f'has no {kind} "{shorten(name)}"' if name else f"has several {kind}s"
        raise InputError(f'The data set "{repo}" {fault}. {suggest(name, known)} Write {repo}:CONFIGURATION:SPLIT.')
    return known[name]
