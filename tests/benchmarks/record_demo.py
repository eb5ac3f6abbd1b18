"""Records `assets/demo.psrun` on real models, and `assets/rates.toml` from small runs of the presets.

make demo
"""

import sys
import tempfile
import time
from pathlib import Path

import tomli_w

from core.assets import ASSETS
from core.pipeline.planning.paths import load_spec
from core.pipeline.planning.plan import create_run, plan_run
from core.pipeline.workers.queue import enqueue
from core.store import bundle, library, runs
from core.store.workspace import Workspace
from core.variants.types import STYLE, TYPES


def record(workspace, name, **changes):
    """In a worker of its own, as from the dashboard, so that the rates take in all that a first use costs."""
    run = create_run(workspace, plan_run(workspace, load_spec(ASSETS / "runs" / name).model_copy(update=changes)))
    enqueue(workspace, run)
    while runs.get_run(workspace, run).active:
        time.sleep(1)
    assert runs.get_run(workspace, run).status == "done"
    with workspace.lock(runs.WORKER_LOCK):  # The worker has left, and cannot take the next run.
        return run


def save_rates(workspace):
    """Later measurements weigh more, so the largest runs come last."""
    styles = [name for name, kind in TYPES.items() if kind.family is STYLE]
    record(workspace, "quick.toml", perturbations=styles, cache=False)
    for preset, limit in (("paper", 2), ("augment", 4), ("graphs", 2), ("first_choices", 40), ("first", 20)):
        record(workspace, f"{preset}.toml", limit=limit, cache=False)
    rates = {name: float(f"{seconds:.3g}") for name, seconds in sorted(library.measured_rates(workspace).items())}
    (ASSETS / "rates.toml").write_text(
        f"# Seconds for each unit of work, as `make demo` measured them on two cores.\n{tomli_w.dumps(rates)}"
    )


def save_demo(workspace):
    (ASSETS / "demo.psrun").write_bytes(bundle.pack(workspace, record(workspace, "demo.toml")))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("demo", "rates"):
        with tempfile.TemporaryDirectory() as folder:
            {"demo": save_demo, "rates": save_rates}[part](Workspace(Path(folder)))
