"""The first visit to an empty workspace, and the run that the form proposes, from pressing Run to its results.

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


@pytest.mark.parametrize("visit", ["as the port opens", "as the dashboard would open the browser"])
def test_first_verdict(dashboard, visit):  # noqa: F811
    """The dashboard opens the browser once it is warm, which here is when it falls idle."""
    opened, server = time.monotonic(), psutil.Process(dashboard.process.pid)
    tab = dashboard.context.new_page()
    while "browser" in visit and server.cpu_percent(0.3) > 3:
        pass
    start, spent = time.monotonic(), sum(server.cpu_times()[:2])
    tab.goto("/")
    print(f"\nA visit {visit}, {start - opened:.1f} s after the port, with {spent:.1f} processor seconds spent:")
    for last in ("Verdict:", "What was tested"):
        tab.get_by_text(last).wait_for()
        more = sum(server.cpu_times()[:2]) - spent
        print(f"“{last}” at {time.monotonic() - start:.1f} s, after {more:.1f} more in the server.")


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
    tab.goto(f"/?run={listed[0].id}")
    tab.get_by_text("Verdict:").wait_for()
    seconds, calls = time.monotonic() - start, len(work.load_responses(workspace, listed[0].id))
    print(
        f"\n{source}: the form says “{said}”. {calls} calls, done in {ended:.0f} s and read in {seconds:.0f} s, with "
        f"{peak / 1e9:.2f} GB at most in the dashboard and worker together."
    )
    assert listed[0].status == "done"
