"""The recorded runs. Each is copied into the workspace when first asked for, and again when it is recorded anew."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..assets import ASSETS, load_asset
from ..errors import InputError
from ..records import DEMO
from . import bundle, decisions, runs
from .runs import Run
from .workspace import Workspace


class Demo(NamedTuple):
    """`pages` are those that open on it. Compare sets it against `compared_with`, which may be itself."""

    about: str
    pages: tuple[str, ...] = ()
    compared_with: str | None = None


DEMOS = {id_: Demo(**entry) for id_, entry in load_asset("demos.toml").items()}


def recording_file(demo: str) -> Path:
    return ASSETS / "demos" / f"{demo}.{bundle.ENDING}"


def list_demos(workspace: Workspace) -> list[Run]:
    """Nothing is copied. One that the workspace lacks has no rows there until `demo_run` is asked for it."""
    return [_copy_in(workspace, demo) or _recorded(demo) for demo in DEMOS]


def demo_run(workspace: Workspace, demo: str = DEMO) -> Run:
    """The demos that make a trend with it are copied too."""
    for member in DEMOS:
        if _first_of_trend(member) == _first_of_trend(demo) and not _copy_in(workspace, member):
            _copy(workspace, member)
    return runs.get_run(workspace, demo)


def _first_of_trend(demo: str) -> str:
    return _recorded(demo).spec.baseline or demo


def _copy_in(workspace: Workspace, demo: str) -> Run | None:
    """The workspace's copy, unless it is of an earlier recording. A run imported under this id is the analyst's own."""
    with suppress(InputError):
        run = runs.get_run(workspace, demo)
        if run.kind != "demo" or run.provenance.get("recording") == _recording(demo)[1]:
            return run
    return None


def _copy(workspace: Workspace, demo: str) -> None:
    data, stamp = _recording(demo)
    with workspace.lock(demo):
        if not _copy_in(workspace, demo):
            facts = {"recording": stamp, "log_after": decisions.last_decided(workspace, demo)}
            runs.delete_run(workspace, demo)
            bundle.unpack(workspace, demo, data, runs.get_run, demo)
            runs.record_provenance(workspace, demo, facts)


@cache
def _recorded(demo: str) -> Run:
    return replace(runs.run_from(bundle.peek(demo, _recording(demo)[0])), id=demo, kind="demo")


@cache
def _recording(demo: str) -> tuple[bytes, str]:
    data = recording_file(demo).read_bytes()
    return data, hashlib.sha256(data).hexdigest()[:12]
