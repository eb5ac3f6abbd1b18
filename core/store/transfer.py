"""Runs that come from elsewhere: an imported one, or a recorded demo."""

from . import bundle, runs, work
from .demos import DEMOS, demo_run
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


def find_run(workspace: Workspace, run: str) -> Run:
    return demo_run(workspace, run) if run in DEMOS else runs.get_run(workspace, run)
