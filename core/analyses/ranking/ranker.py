"""Leaderboards over comparison graphs ("Prompt Perturbation for Reliable LLM Evaluation over Comparison Graphs")."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri

from ...stats.bradley_terry import fit, needs_prior, standard_errors
from ...stats.refitting import Pairs, refit
from ...stats.resampling import Values, random_source
from . import selection
from .graphs import Graphs
from .leaderboard import Board, Standing, standings_of
from .selection import Rule

ROUNDS = 1000
# Resampling a handful of votes cannot show what else might have happened: two wins never become a loss.
FEW_VOTES, FEW_QUESTIONS = 20, 5
# A fit passes over its pairs many times, so they should stay in the processor's cache. Graphs need only fit in memory.
_PAIRS_AT_ONCE, _FEWEST_ROUNDS_AT_ONCE, _GRAPHS_AT_ONCE = 100_000, 16, 1_000_000
_MOST_DRAWS_KEPT = 30_000_000


class _Sample(NamedTuple):
    """Some graphs, their wins, each one's unit, and how many alike each unit stands for."""

    table: pd.DataFrame
    tallies: sparse.csr_array
    units: np.ndarray
    copies: np.ndarray


class _Group:
    """Models that are linked by votes, with their fit. `won` and `lost` give each graph's part in each pair's wins."""

    def __init__(self, members: np.ndarray, wins: Values, tallies: sparse.csr_array) -> None:
        self.members, self.wins = members, wins[np.ix_(members, members)]
        self.point = fit(self.wins[None])[0]
        played = tallies.sum(0).reshape(wins.shape)[np.ix_(members, members)]
        first, second = np.nonzero(np.triu(played + played.T))
        self.pairs = Pairs(len(members), first, second)
        self.won = _by_cell(tallies, members[first] * len(wins) + members[second])
        self.lost = _by_cell(tallies, members[second] * len(wins) + members[first])

    def refitted(self, weights: Values) -> Values:
        """`weights` has a row for each round."""
        by_graph = np.ascontiguousarray(weights.T)
        return refit(self.pairs, self.won @ by_graph, self.lost @ by_graph, self.point)


class Ranker:
    """Fits rankings to some graphs, and resamples their questions. Without graphs, each vote is a question."""

    def __init__(self, graphs: Graphs, seed: int, by_question: bool = True) -> None:
        self.graphs, self.seed, self.by_question = graphs, seed, by_question
        self._last_draws: tuple[np.ndarray, np.ndarray] | None = None

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.graphs.table.assign(order=selection.cut_order(self.graphs.table, len(self.graphs.models)))

    def weights(self, method: str, keep: int | None = None, among: np.ndarray | None = None) -> Values:
        """How much each graph counts in that ranking."""
        chosen = np.ones(len(self.table), bool) if among is None else among
        weights = np.zeros(len(self.table))
        if chosen.any():
            weights[chosen] = _rule(method, keep, self.table[chosen])(np.ones((1, chosen.sum())))[0]
        return weights

    def board(
        self, method: str, keep: int | None = None, among: np.ndarray | None = None, rounds: int = ROUNDS
    ) -> Board:
        """`among` chooses some of the graphs, such as a category's."""
        sample, models = self._sample(among), np.array(self.graphs.models)
        rule = _rule(method, keep, sample.table)
        weights = rule(sample.copies[None, sample.units].astype(float))[0]
        wins = (weights @ sample.tallies).reshape(len(models), -1)
        questions = self._questions(sample, weights)
        groups = [_Group(members, wins, sample.tallies) for members in _linked(wins)]
        standings, resampled = list[Standing](), list[Values]()
        refits = self._resampled(sample, rule, groups, rounds)
        for number, (group, found) in enumerate(zip(groups, refits, strict=True), 1):
            drawn = self._widened(found, group, questions[group.members])
            order = np.argsort(-group.point.round(9), kind="stable")
            facts = (models[group.members], (group.wins + group.wins.T).sum(1), questions[group.members], group.point)
            standings += standings_of(number, drawn[:, order], *(fact[order] for fact in facts))
            resampled.append(drawn[:, order])
        absent = sorted(set(self.graphs.models) - {standing.model for standing in standings})
        standings += [Standing(name, reason="It has no vote in the graphs that this ranking uses.") for name in absent]
        return Board(standings, resampled[0], any(needs_prior(group.wins) for group in groups))

    def _resampled(self, sample: _Sample, rule: Rule, groups: list[_Group], rounds: int) -> list[Values]:
        """Each group's strengths in each round. A round draws whole questions, and selects among their graphs anew."""
        pairs = max(len(group.pairs.first) for group in groups)
        step = min(max(_PAIRS_AT_ONCE // pairs, _FEWEST_ROUNDS_AT_ONCE), max(_GRAPHS_AT_ONCE // len(sample.units), 1))
        found: list[list[Values]] = [[] for _ in groups]
        for draws in self._draws(sample.copies, rounds, step):
            weights = rule(draws[:, sample.units].astype(float))
            for group, own in zip(groups, found, strict=True):
                own.append(group.refitted(weights))
        return [np.vstack(own) for own in found]

    def _draws(self, copies: np.ndarray, rounds: int, step: int) -> Iterator[np.ndarray]:
        """How often each unit is drawn, for `step` rounds at a time. The rankings of the same graphs have the same
        draws, so the last are kept unless they are very many."""
        last = self._last_draws
        if last and np.array_equal(last[0], copies) and len(last[1]) >= rounds:
            yield from np.split(last[1][:rounds], range(step, rounds, step))
            return
        random, kept = random_source(self.seed), []
        for start in range(0, rounds, step):
            draws = random.multinomial(copies.sum(), copies / copies.sum(), min(step, rounds - start))
            if rounds * len(copies) <= _MOST_DRAWS_KEPT:
                kept.append(draws.astype(np.min_scalar_type(draws.max())))
            yield draws
        self._last_draws = (copies, np.vstack(kept)) if kept else None

    def _sample(self, among: np.ndarray | None) -> _Sample:
        if not self.by_question:
            return self._votes_alike
        table, tallies = self.table, self.graphs.tallies
        if among is not None:
            table, tallies = table[among].reset_index(drop=True), tallies[among]
        names, units = np.unique(table["question"].to_numpy(str), return_inverse=True)
        return _Sample(table, tallies, units, np.ones(len(names), int))

    @cached_property
    def _votes_alike(self) -> _Sample:
        graphs, size = self.graphs, len(self.graphs.models)
        codes = (graphs.first * size + graphs.second) * 3 + (2 * graphs.outcome).astype(int)
        kinds, copies = np.unique(codes, return_counts=True)
        (first, second), outcome, units = np.divmod(kinds // 3, size), kinds % 3 / 2, np.arange(len(kinds))
        cells = (np.tile(units, 2), np.concatenate([first * size + second, second * size + first]))
        tallies = sparse.csr_array((np.concatenate([outcome, 1 - outcome]), cells), shape=(len(kinds), size * size))
        return _Sample(pd.DataFrame(), tallies, units, copies)

    def _questions(self, sample: _Sample, weights: Values) -> np.ndarray:
        """In how many questions each model has a vote that is used."""
        size, (rows, cells) = len(self.graphs.models), sample.tallies.nonzero()
        used = weights[rows] > 0
        units, cells = sample.units[rows[used]], cells[used]
        pairs = np.unique(np.concatenate([units * size + cells // size, units * size + cells % size]))
        return np.bincount(pairs % size, sample.copies[pairs // size], size).astype(int)

    def _widened(self, drawn: Values, group: _Group, questions: np.ndarray) -> Values:
        """A model with few votes is drawn from a normal law instead, as wide as its likelihood or its resamples."""
        few = ((group.wins + group.wins.T).sum(1) < FEW_VOTES) | (questions < FEW_QUESTIONS)
        random = random_source(self.seed)
        spread = np.maximum(standard_errors(group.wins, group.point), drawn.std(0))
        quantiles = ndtri((np.arange(len(drawn)) + 0.5) / len(drawn))
        for at in np.flatnonzero(few):
            drawn[:, at] = group.point[at] + spread[at] * random.permutation(quantiles)
        return drawn


def _rule(method: str, keep: int | None, table: pd.DataFrame) -> Rule:
    if method == "top_k":
        return selection.top_k(table, keep)
    return selection.weighted(table) if method == "weighted" else selection.every_graph


def _linked(wins: Values) -> list[np.ndarray]:
    """The sets of models that are linked by votes, the largest first."""
    labels = connected_components(sparse.csr_array(wins), directed=False)[1]
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return sorted((group for group in groups if len(group) > 1), key=lambda group: -len(group))


def _by_cell(tallies: sparse.csr_array, cells: np.ndarray) -> sparse.csr_array | Values:
    """A row for each of these cells of the win matrix, and a column for each graph."""
    own = tallies[:, cells].T.tocsr()
    own.eliminate_zeros()
    return own.toarray() if own.nnz > own.shape[0] * own.shape[1] / 10 else own
