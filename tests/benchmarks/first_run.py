"""Time and memory of the run that the form proposes, from pressing Run to reading the PDR tables.

.venv/bin/python -m pytest -s tests/benchmarks/first_run.py
"""

import re
import time
from contextlib import suppress

import psutil
import pytest

from core.pipeline.planning.sources import read_sources
from core.spec import Columns
from core.store import library, runs, work
from tests.browser.conftest import chromium, dashboard  # noqa: F401


def resident_bytes(process):
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += each.memory_info().rss
    return total


@pytest.mark.parametrize("source", ["sample:general", "open/TruthfulQA.csv"])
def test_first_run(dashboard, workspace, public_data, source):  # noqa: F811
    if not source.startswith("sample:"):
        library.save_set(workspace, "own", source, read_sources([str(public_data(source))], Columns()).questions)
    tab, server = dashboard.open("/new"), psutil.Process(dashboard.process.pid)
    said = tab.get_by_text(re.compile(r"^(About|At least) \d+ (s|min)$")).inner_text()
    tab.locator(".st-key-launch button").click()
    start, peak = time.monotonic(), 0
    while not (listed := runs.list_runs(workspace)) or listed[0].active or not listed[0].progress:
        peak = max(peak, resident_bytes(server))
        time.sleep(0.5)
    ended = time.monotonic() - start
    tab.get_by_role("button", name="See results").click()
    tab.get_by_text("PDR by judge").wait_for()
    seconds, calls = time.monotonic() - start, len(work.load_responses(workspace, listed[0].id))
    print(
        f"\n{source}: the form says “{said}”. {calls} calls, done in {ended:.0f} s and read in {seconds:.0f} s, with "
        f"{peak / 1e9:.2f} GB at most in the dashboard and worker together."
    )
    assert listed[0].status == "done"
