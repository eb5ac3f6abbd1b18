import json
import os
import subprocess
import sys
import zipfile

import pytest

from core.assets import ROOT
from core.store.demos import DEMOS


@pytest.mark.slow
def test_the_wheel_holds_one_package_which_runs_outside_the_checkout(tmp_path, run_file):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"promptsway"}
    assert "promptsway = promptsway.core.cli:main" in next(site.glob("*.dist-info/entry_points.txt")).read_text()
    for shipped in ("app.py", ".streamlit/config.toml", "pages/widgets/text.py", "assets/logo.svg"):
        assert (site / "promptsway" / shipped).is_file()
    assert {path.stem for path in (site / "promptsway/assets/demos").iterdir()} == set(DEMOS)
    done = subprocess.run(
        [sys.executable, "-m", "promptsway.core", "run", run_file(questions="sample:general", limit=3), "--json"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout)["status"] == "done"
