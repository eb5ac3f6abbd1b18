"""`rank --json` on 12,000 votes in eight categories, among 30 and 300 models, beside choix.

.venv/bin/python -m tests.benchmarks.ranking_size [MODELS ...]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import choix
import numpy as np
import pandas as pd
import psutil

from core.stats.bradley_terry import number_models, tally
from tests.benchmarks.ranking_files import arena_file

SHAPES = {
    "400 questions": {"questions": 400},
    "40 questions": {"questions": 40},
    "12,000 questions of one vote": {"questions": 12_000},
    "800 questions among 6 models each": {"questions": 800, "per_question": 6},
    "60% ties, and a model with two votes": {"questions": 400, "ties": 0.6, "rare": 1},
    "no ties, and models far apart": {"questions": 400, "ties": 0, "spread": 3},
}
OUTCOMES = {"model_a": 1.0, "model_b": 0.0, "tie": 0.5}
# The command fits three rankings 1,000 times, overall and in each category, and twelve values of K 200 times.
OVERALL_FITS, CATEGORY_FITS = 3 * 1000 + 12 * 200, 8 * 3 * 1000
PEER_ROUNDS = 20


def children_seconds():
    spent = psutil.Process().cpu_times()
    return spent.children_user + spent.children_system


def rank(path):
    """Its JSON, with its seconds on the clock and on the processor. It is a new process, timed to its exit."""
    began, spent = time.perf_counter(), children_seconds()
    done = subprocess.run([sys.executable, "-m", "core", "rank", path, "--json"], check=True, capture_output=True)
    return json.loads(done.stdout), time.perf_counter() - began, children_seconds() - spent


def win_matrix(votes):
    models, first, second = number_models(votes["model_a"], votes["model_b"])
    return tally(len(models), first, second, votes["winner"].map(OUTCOMES).to_numpy(float))


def peer_seconds(votes):
    """On the processor, for the quickest way of asking choix: a win matrix, a start from the whole sample's fit, and a
    loose tolerance. Drawing and tallying the resample are not counted."""
    wins, random = win_matrix(votes), np.random.default_rng(0)
    settings = {"alpha": 1e-4, "max_iter": 10_000, "tol": 1e-3}
    start = choix.ilsr_pairwise_dense(wins, **settings)
    resamples = random.poisson(2 * wins, (PEER_ROUNDS, *wins.shape)) / 2
    began = time.process_time()
    for resample in resamples:
        choix.ilsr_pairwise_dense(resample, initial_params=start, **settings)
    return (time.process_time() - began) / PEER_ROUNDS


def gap_to_peer(votes, found):
    """choix has another prior, so the two can be compared only where none is used."""
    if any(warning.startswith("In all") for warning in found["warnings"]):
        return "a prior is used"
    theirs = choix.ilsr_pairwise_dense(win_matrix(votes), max_iter=10_000, tol=1e-12)
    ours = [row["strength"] for row in sorted(found["rankings"]["all"], key=lambda row: row["model"])]
    return f"strengths differ by {np.abs(theirs - ours).max():.0e}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "votes.csv"
        for models in map(int, sys.argv[1:] or (30, 300)):
            for name, shape in SHAPES.items():
                path.write_bytes(arena_file(models, **shape))
                (found, wall, processor), votes = rank(path), pd.read_csv(path)
                peer = OVERALL_FITS * peer_seconds(votes) + CATEGORY_FITS * peer_seconds(
                    votes.query("category == 'c0'")
                )
                print(
                    f"{models} models, {name}: {wall:.1f} s ({processor:.1f} s on the processor). As many fits by "
                    f"choix, extrapolated: {peer:.0f} s; {gap_to_peer(votes, found)}."
                )
