"""Runs that come from elsewhere: an imported one, and the recorded demo."""

import hashlib
from contextlib import suppress
from functools import cache

from ..assets import ASSETS
from ..errors import InputError
from ..records import DEMO
from . import bundle, runs, work
from .runs import Run
from .workspace import Workspace


def import_run(workspace: Workspace, name: str, data: bytes) -> str:
    def readable(own: Workspace, run: str) -> None:
        runs.get_run(own, run)
        questions = {question.id for question in work.load_questions(own, run)}
        variants = {variant.id for variant in work.load_variants(own, run) if variant.question in questions}
        if variants != {row[0] for row in own.rows("SELECT id FROM variants")}:
            raise ValueError("its variants do not match their ids")

    return bundle.unpack(workspace, name, data, readable)


def demo_run(workspace: Workspace) -> Run:
    """Copied into the workspace when first asked for, and again when a release records it anew."""
    data, stamp = _recording()
    with workspace.lock(DEMO):
        with suppress(InputError):
            if (run := runs.get_run(workspace, DEMO)).provenance.get("recording") == stamp:
                return run
            runs.delete_run(workspace, DEMO)
        bundle.unpack(workspace, DEMO, data, runs.get_run, DEMO)
        runs.record_provenance(workspace, DEMO, {"recording": stamp})
    return runs.get_run(workspace, DEMO)


def find_run(workspace: Workspace, run: str) -> Run:
    return demo_run(workspace) if run == DEMO else runs.get_run(workspace, run)


@cache
def _recording() -> tuple[bytes, str]:
    data = (ASSETS / f"{DEMO}.{bundle.ENDING}").read_bytes()
    return data, hashlib.sha256(data).hexdigest()[:12]
