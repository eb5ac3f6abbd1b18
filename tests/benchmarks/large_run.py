"""Time and memory at 100,000 and at 1,000,000 responses, with a scripted model that takes no time.

.venv/bin/python -m pytest -s tests/benchmarks/large_run.py
"""

import json
import multiprocessing
import os
import re
import subprocess
import sys
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import pytest
from playwright.sync_api import expect

from core.analyses.pair_sample import next_pairs
from core.models.interface import Reply
from core.pipeline.planning.plan import plan_run, store_run
from core.pipeline.workers.execute import execute
from core.records import ORIGINAL, REPEAT
from core.results.results import load_results
from core.results.trend import members_of, trend_of
from core.review.actions import decide, edit, label_line
from core.review.writing import write
from core.spec import parse_spec
from core.store import runs, work
from core.store.workspace import Workspace
from tests.benchmarks.ranking_files import paper_sized_file
from tests.browser.conftest import chromium, dashboard  # noqa: F401
from tests.scripted import ScriptedLoader, number_in

# Each with a text near its end.
PAGES = {"Overview": "What was tested", "Stability": "The least stable questions", "Accuracy": "Controlled beside"}
FAIRNESS_PAGES = {"Overview": "What was tested", "Fairness": "The statements"}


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


def measured(work_on, run):
    """Seconds, seconds of processor time and peak gigabytes, in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, work_on, run).result()


def _measure(work_on, run):
    began, used = time.perf_counter(), time.process_time()
    work_on(Workspace(), run)
    peak = int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e9
    return time.perf_counter() - began, time.process_time() - used, peak


def carry_out(workspace, run, loader=Instant):
    assert not execute(workspace, run, loader=loader())


def estimate(workspace, run):
    assert load_results(workspace, runs.get_run(workspace, run)).to_json()


def town_run(workspace, folder, size, **keys):
    rows = [
        {"question": f"Which town holds the branch numbered {at}?", "answer": f"town {at}", "subset": f"s{at % 10}"}
        for at in range(size)
    ]
    (folder / "q.json").write_text(json.dumps(rows))
    given = {
        "questions": str(folder / "q.json"),
        "models": [{"name": "m", "endpoint": "http://127.0.0.1:9/v1"}],
        "variants": 3,
        "analyses": ["stability", "accuracy"],
        "perturbations": ["repeat", "typo", "keyboard", "format"],
    }
    return store_run(workspace, plan_run(workspace, parse_spec(given | keys, "")))


def seconds_until(tab, act, shown):
    began = time.perf_counter()
    act()
    tab.get_by_text(shown).first.wait_for(timeout=300_000)
    tab.wait_for_selector('[data-test-script-state="notRunning"]', timeout=300_000)
    return time.perf_counter() - began


def time_pages(dashboard, workspace, run, pages):  # noqa: F811
    """Each page is reached from Runs, which shows no figure, and so it pays for all that an act has changed."""
    tab = dashboard.open("/runs")
    variants = (own for own in work.load_variants(workspace, run)[::-7] if own.type not in (ORIGINAL, REPEAT))
    server = Path(f"/proc/{dashboard.process.pid}/stat")

    def server_seconds():
        return sum(map(int, server.read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    def reject(count):
        decide(workspace, run, [(own, "reject", "") for own in islice(variants, count)], "Ann")

    def reword():
        own = next(variants)
        edit(workspace, run, own, f"{own.text} Say.", None, "Ann", "")

    acts = {"first": None, "once estimated": None, "after a decision": partial(reject, 1)}
    if "Fairness" not in pages:
        pairs = next_pairs(load_results(workspace, runs.get_run(workspace, run)), 25 * len(pages))
        lines = (label_line(pair, "same" if pair.first == pair.second else "changed") for pair in pairs)
        acts["after an edit"] = reword
        acts["after the first labels"] = lambda: write(workspace, run, list(islice(lines, 24)), "Ann", None)
        acts["after another label"] = lambda: write(workspace, run, [next(lines)], "Ann", None)
    acts["after 100 more decisions"] = partial(reject, 100)
    for when, act in acts.items():
        for name, shown in pages.items():
            if act:
                act()
            tab.get_by_role("link", name="Runs").first.click()
            tab.get_by_role("heading", name="Runs").first.wait_for()
            dashboard.settle(tab)
            used = server_seconds()
            seconds = seconds_until(tab, tab.get_by_role("link", name=name).first.click, shown)
            print(f"{name}, {when}: {seconds:.1f} s, with {server_seconds() - used:.1f} s of the server's processor.")


def time_review(dashboard):  # noqa: F811
    tab = dashboard.open("/review?view=all")
    decided = tab.get_by_text(re.compile(r"\d+ variants decided")).first.inner_text()
    after = f"{int(re.search(r'([0-9]+) variants decided', decided)[1]) + 1} variants decided"
    dashboard.settle(tab)
    print(f"A review decision: {seconds_until(tab, tab.get_by_role('button', name='Reject').click, after):.1f} s.")
    tab.goto("/review?tab=scorer")
    labelled = tab.get_by_text(re.compile(r"By \d+ labels")).first.inner_text()
    after = f"By {int(re.search(r'By ([0-9]+)', labelled)[1]) + 1} labels"
    dashboard.settle(tab)
    print(f"A label: {seconds_until(tab, tab.get_by_role('button', name='Same').click, after):.1f} s.")


@pytest.mark.parametrize("size", [1_000, 10_000], ids=["usual", "large"])
def test_large_run(workspace, tmp_path, dashboard, size):  # noqa: F811
    run = town_run(workspace, tmp_path, size)
    seconds, _, peak = measured(carry_out, run)
    count = work.count_answered(workspace, run, "m")
    print(f"\n{count:,} responses. Pipeline: {1000 * seconds / count:.2f} ms each, {peak:.2f} GB.")
    print("Estimating everything: {:.0f} s ({:.0f} s of processor), {:.2f} GB.".format(*measured(estimate, run)))
    time_pages(dashboard, workspace, run, PAGES)
    time_review(dashboard)


@pytest.mark.parametrize("size", [1_000, 10_000], ids=["usual", "large"])
def test_large_fairness_run(workspace, tmp_path, dashboard, size):  # noqa: F811
    keys = {"analyses": ["fairness"], "perturbations": ["repeat"], "variants": 1, "thresholds": {"group_gap": 0.05}}
    keys["templates"] = ["standard", "conversational", "direct", "word_limit", "thoughtful", "hypothetical"]
    carry_out(workspace, run := town_run(workspace, tmp_path, size, **keys))
    print(f"\n{work.count_answered(workspace, run, 'm'):,} responses.")
    time_pages(dashboard, workspace, run, FAIRNESS_PAGES)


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


def test_help_and_moving_k(dashboard):  # noqa: F811
    tab = dashboard.context.new_page()
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "core", "--help"], check=True, capture_output=True)
    print(f"\n--help: {time.perf_counter() - began:.2f} s.")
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
