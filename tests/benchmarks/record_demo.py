"""Records `assets/demos/` on real models, and `assets/rates.toml` from small runs of the presets.

make demo
python -m tests.benchmarks.record_demo demo-pdr    # or one part: a demo's id, or rates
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
from core.store.demos import DEMOS, recording_file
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
    record(workspace, "sign_off.toml", limit=10, perturbations=styles, cache=False)
    for preset, limit in (("paper", 2), ("augment", 4), ("graphs", 2)):
        record(workspace, f"{preset}.toml", limit=limit, cache=False)
    record(workspace, "sign_off.toml", limit=20, questions=["sample:choices"], analyses=["accuracy"], cache=False)
    record(workspace, "sign_off.toml", limit=20, cache=False)
    rates = {name: float(f"{seconds:.3g}") for name, seconds in sorted(library.measured_rates(workspace).items())}
    (ASSETS / "rates.toml").write_text(
        f"# Seconds for each unit of work, as `make demo` measured them on two cores.\n{tomli_w.dumps(rates)}"
    )


def save_demo(workspace, run, demo):
    """Its baseline gets the id that it will have as a demo. It keeps no figure, which later code could contradict."""
    workspace.rows("DELETE FROM headlines WHERE run = ?", run)
    stored = runs.get_run(workspace, run)
    runs.mend_run(workspace, run, stored.spec.model_copy(update={"baseline": baseline_of(demo)}), stored.warnings)
    recording_file(demo).write_bytes(bundle.pack(workspace, run))


def baseline_of(demo):
    return load_spec(ASSETS / "runs" / f"{demo}.toml").baseline


def save_trend(workspace, first):
    """A demo, and then those whose baseline it is, in the order of their releases."""
    baseline = record(workspace, f"{first}.toml")
    save_demo(workspace, baseline, first)
    for demo in reversed(DEMOS):
        if baseline_of(demo) == first:
            save_demo(workspace, record(workspace, f"{demo}.toml", baseline=baseline), demo)


if __name__ == "__main__":
    firsts = {demo: baseline_of(demo) or demo for demo in DEMOS}
    for part in dict.fromkeys(firsts.get(part, part) for part in sys.argv[1:] or (*DEMOS, "rates")):
        with tempfile.TemporaryDirectory() as folder:
            if part == "rates":
                save_rates(Workspace(Path(folder)))
            else:
                save_trend(Workspace(Path(folder)), part)
