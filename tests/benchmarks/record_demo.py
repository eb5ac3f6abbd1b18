"""Records `assets/demo.psrun` on real models, and the rates in `assets/rates.toml` with it.

make demo
"""

import tempfile
from pathlib import Path

import tomli_w

from core.assets import ASSETS
from core.cli.progress import progress_display
from core.pipeline.execute import execute
from core.pipeline.plan import create_run, plan_run
from core.spec import load_spec
from core.store import bundle, library
from core.store.workspace import Workspace


def record(workspace, name):
    run = create_run(workspace, plan_run(workspace, load_spec(ASSETS / "runs" / name)))
    with progress_display() as watch:
        assert execute(workspace, run, watch) is None
    return run


def save(workspace, run):
    (ASSETS / "demo.psrun").write_bytes(bundle.pack(workspace, run))
    rates = {name: float(f"{seconds:.3g}") for name, seconds in sorted(library.measured_rates(workspace).items())}
    (ASSETS / "rates.toml").write_text(
        f"# Seconds for each unit of work, as `make demo` measured them on two cores.\n{tomli_w.dumps(rates)}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        demo = record(workspace, "demo.toml")
        for preset in ("first.toml", "first_choices.toml"):
            record(workspace, preset)
        save(workspace, demo)
