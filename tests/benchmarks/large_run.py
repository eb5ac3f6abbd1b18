"""Time and memory at 100,000 and at 1,000,000 responses, with a scripted model that takes no time.

.venv/bin/python -m pytest -s tests/benchmarks/large_run.py
"""

import json
import multiprocessing
import re
import subprocess
import sys
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from core.models.interface import Reply
from core.pipeline.planning.plan import plan_run, store_run
from core.pipeline.workers.execute import execute
from core.results.results import load_results
from core.results.trend import members_of, trend_of
from core.spec import parse_spec
from core.store import runs, work
from core.store.workspace import Workspace
from tests.benchmarks.ranking_files import paper_sized_file
from tests.browser.conftest import chromium, dashboard  # noqa: F401
from tests.scripted import ScriptedLoader, number_in


class Instant(ScriptedLoader):
    def model(self, spec, ray=None):
        return self

    def generate(self, requests, sampling):
        for start in range(0, len(requests), 64):
            texts = (
                f"It is town {number_in(each.prompt) + max(zlib.crc32(each.prompt.encode()) % 16 - 12, 0)}."
                for each in requests[start : start + 64]
            )
            yield dict(enumerate(map(Reply, texts), start))


def measured(step, run):
    """Seconds and peak gigabytes, in a process of its own."""
    began, workspace = time.perf_counter(), Workspace()
    if step == "pipeline":
        assert not execute(workspace, run, loader=Instant())
    else:
        assert load_results(workspace, runs.get_run(workspace, run)).to_json()
    return time.perf_counter() - began, int(
        re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]
    ) * 1024 / 1e9


def seconds_until(tab, act, shown):
    began = time.perf_counter()
    act()
    tab.get_by_text(shown).first.wait_for(timeout=300_000)
    tab.wait_for_selector('[data-test-script-state="notRunning"]', timeout=300_000)
    return time.perf_counter() - began


@pytest.mark.parametrize("size", [1_000, 10_000], ids=["usual", "large"])
def test_large_run(workspace, tmp_path, dashboard, size):  # noqa: F811
    rows = [
        {"question": f"Which town holds the branch numbered {at}?", "answer": f"town {at}", "subset": f"s{at % 10}"}
        for at in range(size)
    ]
    (tmp_path / "q.json").write_text(json.dumps(rows))
    given = {
        "questions": str(tmp_path / "q.json"),
        "models": [{"name": "m", "endpoint": "http://127.0.0.1:9/v1"}],
        "variants": 3,
    }
    given |= {"analyses": ["stability", "accuracy"], "perturbations": ["repeat", "typo", "keyboard", "format"]}
    run, found = store_run(workspace, plan_run(workspace, parse_spec(given, ""))), {}
    for step in ("pipeline", "estimates"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found[step] = pool.submit(measured, step, run).result()
    count = work.count_answered(workspace, run, "m")
    print(
        f"\n{count:,} responses. Pipeline: {1000 * found['pipeline'][0] / count:.2f} ms each, "
        f"{found['pipeline'][1]:.2f} GB."
    )
    print("Estimating everything: {:.0f} s, {:.2f} GB.".format(*found["estimates"]))
    tab = dashboard.open("/review?view=all")
    tab.get_by_text("Bad variants that got through").wait_for(timeout=300_000)
    pages = {"Overview": "What was tested", "Stability": "The least stable questions", "Accuracy": "Controlled beside"}
    for visit in ("first", "once estimated"):
        for name, shown in pages.items():
            print(
                f"{name}, {visit}: {seconds_until(tab, tab.get_by_role('link', name=name).first.click, shown):.1f} s."
            )
    tab.goto("/review?view=all")
    expect(tab.get_by_text("0 variants decided")).to_be_visible()
    print(
        "A review decision: "
        f"{seconds_until(tab, tab.get_by_role('button', name='Reject').click, '1 variant decided'):.1f} s."
    )
    tab.goto("/review?tab=scorer")
    tab.get_by_text("Same or changed?").wait_for(timeout=300_000)
    print(f"A label: {seconds_until(tab, tab.get_by_role('button', name='Same').click, '1 label so far'):.1f} s.")


def test_a_trend_of_fifty_runs(workspace, tmp_path, dashboard):  # noqa: F811
    (tmp_path / "q.json").write_text(json.dumps([f"Which town holds the branch numbered {at}?" for at in range(100)]))
    given = {
        "questions": str(tmp_path / "q.json"),
        "models": [{"name": "m", "endpoint": "http://127.0.0.1:9/v1"}],
        "templates": ["standard"],
        "perturbations": ["repeat", "typo", "keyboard"],
        "flips_by": "embedding",
        "thresholds": {"excess_flip_rate": 0.1, "flip_rate": 0.3},
    }
    for seed in range(50):
        run = store_run(workspace, plan_run(workspace, parse_spec(given | {"seed": seed}, "")))
        assert not execute(workspace, run, loader=Instant())
        given.setdefault("baseline", run)
    began = time.perf_counter()
    assert len(trend_of(workspace, members_of(workspace, runs.get_run(workspace, run))).entries) == 50
    print(f"\nReading a trend of 50 runs: {time.perf_counter() - began:.2f} s.")
    tab = dashboard.open("/runs")
    dashboard.settle(tab)
    seconds = seconds_until(tab, tab.get_by_role("link", name="Overview").first.click, "What was tested")
    expect(tab.get_by_text("The 50 runs")).to_be_visible()
    print(f"Overview with that trend: {seconds:.1f} s.")


def test_first_page_help_and_moving_k(dashboard):  # noqa: F811
    tab = dashboard.context.new_page()
    for visit in ("with the demo still to be copied in", "again"):
        dashboard.stop()
        began = time.perf_counter()
        dashboard.start()
        started, marks = time.perf_counter(), []
        tab.goto("/")
        for shown in (
            tab.get_by_role("heading", name="Overview"),
            tab.get_by_text("Verdict:"),
            tab.get_by_text("Brackets and bars"),
        ):
            shown.wait_for()
            marks.append(time.perf_counter() - started)
        print(
            f"\nFirst page, {visit}: the server takes {started - began:.1f} s; then title, verdict and all at",
            *(f"{each:.1f} s" for each in marks),
        )
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "core", "--help"], check=True, capture_output=True)
    print(f"--help: {time.perf_counter() - began:.2f} s.")
    tab.goto("/ranking")
    dashboard.settle(tab)
    tab.locator("input[type=file]").first.set_input_files(
        {"name": "paper.csv", "mimeType": "text/csv", "buffer": paper_sized_file()}
    )
    tab.get_by_text("m00 ranks first").wait_for()
    dashboard.settle(tab)
    tab.goto(f"{tab.url.partition('&')[0]}&ranking=top_k")
    tab.get_by_text("How many graphs are enough?").wait_for()
    dashboard.settle(tab)
    tab.get_by_role("slider").focus()
    board = tab.locator(".js-plotly-plot").first
    before, began = board.inner_html(), time.perf_counter()
    tab.keyboard.press("ArrowLeft")
    while board.inner_html() == before:
        time.sleep(0.02)
    print(f"Moving K at the paper's size: {time.perf_counter() - began:.2f} s.")
