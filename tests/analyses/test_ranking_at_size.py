"""The fits that work on the pairs that met, against the direct solver, choix and a plain bootstrap."""

import choix
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata, spearmanr

from core.analyses.ranking.leaderboard import places, spearman_distance
from core.analyses.ranking.ranking import Ranking
from core.analyses.ranking.votes import file_votes
from core.readers.table import read_table
from core.spec import RankingSpec
from core.stats.bradley_terry import fit, tally
from core.stats.refitting import Pairs, refit
from tests.benchmarks.ranking_files import arena_file

SIZE = 25
LAYOUTS = {
    "every pair": np.triu_indices(SIZE, 1),
    "a ladder": (np.arange(SIZE - 1), np.arange(1, SIZE)),
    "a star": (np.zeros(SIZE - 1, int), np.arange(1, SIZE)),
}


def as_matrices(pairs, won, lost):
    wins = np.zeros((won.shape[1], SIZE, SIZE))
    wins[:, pairs.first, pairs.second], wins[:, pairs.second, pairs.first] = won.T, lost.T
    return wins


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from(list(LAYOUTS)), st.sampled_from([0.05, 0.5, 4, 3000]))
def test_refits_equal_the_direct_solver_where_models_are_unbeaten_or_absent_too(seed, layout, mean):
    random, pairs = np.random.default_rng(seed), Pairs(SIZE, *LAYOUTS[layout])
    won, lost = random.poisson(mean * random.uniform(0.3, 2, (2, len(pairs.first), 1)), (2, len(pairs.first), 11)) / 2
    found = refit(pairs, won, lost, np.zeros(SIZE))
    assert found == pytest.approx(fit(as_matrices(pairs, won, lost)), abs=1e-5)


def test_refits_equal_choix():
    pairs = Pairs(SIZE, *LAYOUTS["every pair"])
    won, lost = np.random.default_rng(0).integers(9, size=(2, len(pairs.first), 3)) / 2
    wanted = [choix.ilsr_pairwise_dense(wins, max_iter=1000, tol=1e-12) for wins in as_matrices(pairs, won, lost)]
    assert refit(pairs, won, lost, np.zeros(SIZE)) == pytest.approx(np.array(wanted), abs=1e-6)


def test_the_intervals_of_many_models_are_those_of_a_plain_bootstrap_of_the_questions():
    ranking = Ranking(file_votes(read_table("v.csv", arena_file(SIZE, 64, votes=4800)), {}), RankingSpec(), 7)
    graphs, rounds = ranking.graphs, 60
    for category in (None, "c1", "c2"):
        votes = ranking.votes[ranking.votes["category"] == category] if category else ranking.votes
        by_question = [own.index for _, own in votes.groupby("question")]
        count, drawn = len(by_question), []
        for times in np.random.default_rng(7).multinomial(count, np.ones(count) / count, rounds):
            rows = np.concatenate([by_question[at] for at in np.repeat(np.arange(count), times)])
            drawn.append(fit(tally(SIZE, graphs.first[rows], graphs.second[rows], graphs.outcome[rows])[None])[0])
        standings = sorted(ranking.board("all", None, category, rounds).standings, key=lambda own: own.model)
        found = [[standing.strength.low, standing.strength.high] for standing in standings]
        assert np.array(found) == pytest.approx(np.quantile(drawn, [0.025, 0.975], axis=0).T, abs=1e-5)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=12))
def test_places_and_distances_equal_scipys_with_ties(pairs):
    ours, theirs = np.array(pairs, dtype=float).T
    assert list(places(ours)) == list(rankdata(-ours, "min"))
    wanted = (1 - spearmanr(ours, theirs).statistic) / 2 if np.ptp(ours) and np.ptp(theirs) else np.nan
    assert spearman_distance(ours[None], theirs)[0] == pytest.approx(wanted, nan_ok=True)
