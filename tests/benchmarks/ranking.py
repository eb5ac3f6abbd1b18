"""The ranking's speed against evalica, and at the paper's size.

.venv/bin/python -m tests.benchmarks.ranking
"""

import time

import evalica
import numpy as np
import pandas as pd

from core.analyses.ranking.graphs import Graphs
from core.analyses.ranking.ranker import Ranker
from core.analyses.ranking.ranking import Ranking
from core.analyses.ranking.votes import file_votes
from core.readers.table import open_table, read_table
from core.spec import RankingSpec
from core.stats.bradley_terry import fit
from tests.benchmarks.ranking_files import paper_sized_file
from tests.public import PUBLIC_DATA

WINNERS = {1.0: evalica.Winner.X, 0.0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}


def best_of_three(work):
    found = []
    for _ in range(3):
        began = time.perf_counter()
        result = work()
        found.append(time.perf_counter() - began)
    return result, min(found)


def one_fit():
    random, names = np.random.default_rng(0), np.array([f"model {at}" for at in range(130)], dtype=object)
    first, truth = random.integers(130, size=1_700_000), random.normal(0, 0.7, 130)
    second = (first + random.integers(1, 130, len(first))) % 130
    outcome = np.where(
        random.random(len(first)) < 0.3, 0.5, random.logistic(size=len(first)) < truth[first] - truth[second]
    )
    votes = pd.DataFrame({"model_a": names[first], "model_b": names[second], "outcome": outcome})
    lists = list(names[first]), list(names[second]), [WINNERS[each] for each in outcome]
    ours, own = best_of_three(lambda: fit(Graphs(votes).wins[None])[0])
    theirs, peer = best_of_three(lambda: np.log(evalica.bradley_terry(*lists).scores.sort_index()))
    gap = np.abs(theirs - theirs.mean() - ours).max()
    print(
        f"One fit on 1.7 million verdicts: {own:.2f} s, evalica {peer:.2f} s ({peer / own:.1f}x). Strengths "
        f"differ by {gap:.0e}."
    )


def bootstrap():
    votes = file_votes(open_table(PUBLIC_DATA / "verdicts/human.jsonl"), {}).table
    columns = [
        votes["model_a"].to_numpy(),
        votes["model_b"].to_numpy(),
        np.array([WINNERS[each] for each in votes["outcome"]], dtype=object),
    ]
    groups, index = list(votes.groupby("question").indices.values()), evalica.indexing(columns[0], columns[1])[2]

    def loop():
        for drawn in np.random.default_rng(0).integers(len(groups), size=(1000, len(groups))):
            rows = np.concatenate([groups[at] for at in drawn])
            evalica.bradley_terry(*(each[rows].tolist() for each in columns), index=index)

    own, peer = best_of_three(lambda: Ranker(Graphs(votes), 0).board("all"))[1], best_of_three(loop)[1]
    print(f"1,000 bootstrap rounds on MT-Bench: {own:.3f} s, evalica {peer:.2f} s ({peer / own:.0f}x).")


if __name__ == "__main__":
    one_fit()
    bootstrap()
    votes = file_votes(read_table("paper.csv", paper_sized_file()), {})
    print(
        "400 graphs of 20 models, every ranking and interval: "
        f"{best_of_three(lambda: Ranking(votes, RankingSpec(), 0).to_json([]))[1]:.1f} s."
    )
