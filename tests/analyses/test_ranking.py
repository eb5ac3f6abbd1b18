"""Cycles, fits and selection, against networkx, choix, published values and simulations."""

from itertools import combinations, pairwise, product

import choix
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.analyses.ranking import recovery, selection
from core.analyses.ranking.graphs import Graphs
from core.analyses.ranking.leaderboard import spearman_distance
from core.analyses.ranking.ranker import Ranker
from core.stats.bradley_terry import fit
from core.stats.cycles import bad_cycles, count_cycles

SEEDS = st.integers(0, 10**6)


def random_graph(seed, size):
    kinds = np.triu(np.random.default_rng(seed).integers(4, size=(size, size)), 1)
    return ((kinds == 1) + (kinds == 2).T).astype(float), ((kinds == 3) + (kinds == 3).T).astype(float)


def simulated_votes(seed, chances, size=20):
    """One complete graph for each chance, in which the model with the lower number is the better."""
    first, second = np.tile(np.array(list(combinations(range(size), 2))).T, len(chances))
    graph = np.repeat(np.arange(len(chances)), size * (size - 1) // 2)
    outcome = np.random.default_rng(seed).random(len(graph)) < 0.5 + np.array(chances)[graph]
    names = np.array([f"m{at:02}" for at in range(size)], dtype=object)
    fixed = {"turn_name": "1", "variant": "", "type": "", "category": ""}
    return pd.DataFrame(
        {"question": graph, **fixed, "model_a": names[first], "model_b": names[second], "outcome": outcome * 1.0}
    )


@given(SEEDS, st.integers(2, 8))
def test_cycle_counts_equal_networkx_enumeration(seed, size):
    wins, ties = random_graph(seed, size)
    cycles = [
        (len(each), sum(wins[edge] for edge in pairwise([*each, each[0]])))
        for each in nx.simple_cycles(nx.DiGraph(wins + ties), 4)
    ]
    found = count_cycles(wins, ties)
    assert found["wins3"] == cycles.count((3, 3))
    assert [found["bad3"], found["bad4"]] == [
        sum(size == length and won > 0 for size, won in cycles) for length in (3, 4)
    ]
    listed = bad_cycles(wins, ties)
    assert len({tuple(each) for each in listed}) == found["bad3"] + found["bad4"]
    assert all(wins[each[-1], each[0]] for each in listed)


@given(SEEDS)
def test_the_chance_score_is_the_mean_over_every_way_of_pointing_the_wins(seed):
    wins, ties = random_graph(seed, 5)
    edges, stack = np.argwhere(wins), []
    for turned in product((False, True), repeat=len(edges)):
        stack.append(np.zeros((5, 5)))
        for edge, turn in zip(edges, turned, strict=True):
            stack[-1][tuple(edge[::-1] if turn else edge)] = 1
    every, own = count_cycles(np.array(stack), ties), count_cycles(wins, ties)
    assert [own["chance3"], own["chance4"]] == pytest.approx([every["bad3"].mean(), every["bad4"].mean()])


@given(SEEDS, st.integers(2, 9))
def test_the_fit_equals_choix(seed, size):
    wins = np.random.default_rng(seed).integers(1, 40, (size, size)) / 2 * (1 - np.eye(size))
    assert fit(wins[None])[0] == pytest.approx(choix.ilsr_pairwise_dense(wins, max_iter=1000, tol=1e-12), abs=1e-6)


def test_graphs_tied_at_the_cut_share_what_is_left_and_each_category_is_cut_apart():
    table = pd.DataFrame({"category": list("aaaaabb"), "order": [1, 0, 1, np.inf, 1, 9, 7]})
    assert selection.top_k(table, 2)(np.ones((1, 7)))[0] == pytest.approx([1 / 3, 1, 1 / 3, 0, 1 / 3, 1, 1])
    assert selection.top_k(table, None)(np.ones((1, 7)))[0] == pytest.approx([0.5, 1, 0.5, 0, 0.5, 0, 1])


def test_a_sparse_graph_does_not_pass_for_a_clean_one():
    table = pd.DataFrame({"score": [1, 2, 0], "chance": [0.25, 8, 0], "edges": [3, 10, 2]})
    assert list(np.argsort(selection.cut_order(table, 5))) == [1, 0, 2]
    assert selection.weighted(table)(np.ones((1, 3)))[0] == pytest.approx([0, 0.75, 0.375])


def test_the_bounds_and_the_chances_of_recovery_are_the_published_ones():
    assert recovery.bounds(20, 0.2) == pytest.approx((68.7, 34.4), abs=0.05)
    assert recovery.recovery(20, 0.2, [35, 69]) == pytest.approx([0.294, 0.954], abs=0.005)
    assert recovery.recovery_without_cycles(20, 0.2, [35], 2000, 0) == pytest.approx([0.9], abs=0.03)
    assert recovery.bounds(20, 0.5) is recovery.bounds(20, 0) is None


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        (lambda random: [0.45] * 25 + [0.02] * 25, [1.3, 0.0, 0.0]),
        (lambda random: random.uniform(0, 0.45, 50), [2.1, 1.2, 0.7]),
        (lambda random: [0.25] * 50, [1.6, 3.1, 1.7]),
    ],
)
def test_truncation_helps_only_where_graphs_differ_in_quality(chances, expected):
    found = []
    for seed in range(50):
        ranker = Ranker(Graphs(simulated_votes(seed, chances(np.random.default_rng(seed + 999)))), 0)
        weights = np.vstack([ranker.weights(name, 25) for name in ("all", "top_k", "weighted")])
        found.append(
            1000 * spearman_distance(fit((weights @ ranker.graphs.tallies).reshape(3, 20, 20)), -np.arange(20.0))
        )
    assert (abs(np.mean(found, 0) - expected) <= 3 * np.std(found, 0) / 50**0.5 + 0.15).all()


def test_intervals_resample_questions_and_so_copies_of_a_vote_add_no_certainty():
    votes = simulated_votes(0, [0.2] * 40, 4)
    once, often = (Ranker(Graphs(pd.concat([votes] * times)), 0).board("all").standings for times in (1, 10))
    assert [each.strength.high - each.strength.low for each in often] == pytest.approx(
        [each.strength.high - each.strength.low for each in once], rel=0.02
    )
