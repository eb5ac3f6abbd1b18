"""Leaderboards over comparison graphs ("Prompt Perturbation for Reliable LLM Evaluation over Comparison Graphs")."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri

from ...prose import decimal
from ...records import Bounded
from ...stats.bradley_terry import fit, needs_prior, standard_errors
from ...stats.resampling import ALPHA, Values, random_source
from . import selection
from .graphs import Graphs

ROUNDS = 1000
ELO = 400 / np.log(10)
# Resampling a handful of votes cannot show what else might have happened: two wins never become a loss.
FEW_VOTES, FEW_QUESTIONS = 20, 5
_NUMBERS_AT_ONCE = 2_000_000
_TAILS = [ALPHA / 2, 1 - ALPHA / 2]


@dataclass(frozen=True)
class Standing:
    """A model's place among those of its `group`. Groups that never met are ranked apart, and numbered from 1."""

    model: str
    strength: Bounded = field(default_factory=Bounded)
    rank: int | None = None
    rank_low: int | None = None
    rank_high: int | None = None
    elo: float | None = None
    clear_of_next: bool | None = None
    votes: float = 0
    questions: int = 0
    group: int | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Distance(Bounded):
    """(1 − Spearman's ρ) ÷ 2 between two rankings of the same `models`: 0 is the same order, and 1 its reverse."""

    models: int = 0
    reason: str | None = None

    def __str__(self) -> str:
        return self.reason or self.in_words(decimal)


@dataclass(frozen=True)
class Board:
    """`rounds` holds the resampled strengths of the largest group, in the order of the standings."""

    standings: list[Standing]
    rounds: Values
    used_prior: bool

    def distance(self, reference: Mapping[str, float]) -> Distance:
        """A higher value in the reference is a better model."""
        main = self.standings[: self.rounds.shape[1]]
        shared = [at for at, standing in enumerate(main) if standing.model in reference]
        wanted = np.array([reference[main[at].model] for at in shared])
        value = spearman_distance(np.array([[main[at].strength.value for at in shared]], dtype=float), wanted)[0]
        if np.isnan(value):
            return Distance(models=len(shared), reason="It needs two models that both rankings hold and tell apart.")
        resampled = spearman_distance(self.rounds[:, shared], wanted)
        low, high = np.nanquantile([*resampled, value], _TAILS)
        return Distance(float(value), float(min(low, value)), float(max(high, value)), len(shared))

    def instability(self) -> Distance:
        """The mean distance between this ranking and its resamples, with the middle 95% of those distances."""
        own = np.array([standing.strength.value for standing in self.standings[: self.rounds.shape[1]]], dtype=float)
        found = spearman_distance(self.rounds, own)
        if np.isnan(found).all():
            return Distance(models=len(own), reason="The ranking tells no two models apart.")
        low, high = np.nanquantile(found, _TAILS)
        return Distance(float(np.nanmean(found)), float(low), float(high), len(own))


def spearman_distance(rows: Values, reference: Values) -> Values:
    """NaN where either side is all one value."""

    def centred_ranks(values: Values) -> Values:
        return np.asarray(np.sign(values.round(7)[..., :, None] - values.round(7)[..., None, :]).sum(-1))

    ours, theirs = centred_ranks(rows), centred_ranks(reference)
    with np.errstate(all="ignore"):
        return np.asarray(np.round((1 - ours @ theirs / np.sqrt((ours**2).sum(1) * (theirs @ theirs))) / 2, 12) + 0.0)


class Ranker:
    """Fits rankings to some graphs, and resamples their questions. Without graphs, each vote is a question."""

    def __init__(self, graphs: Graphs, seed: int, by_question: bool = True) -> None:
        self.graphs, self.seed, self.by_question = graphs, seed, by_question

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.graphs.table.assign(order=selection.cut_order(self.graphs.table, len(self.graphs.models)))

    def rule(self, method: str, keep: int | None) -> Callable[[pd.DataFrame, Values], Values]:
        if method == "top_k":
            return partial(selection.top_k, keep=keep)
        return selection.weighted if method == "weighted" else selection.every_graph

    def board(
        self, method: str, keep: int | None = None, among: np.ndarray | None = None, rounds: int = ROUNDS
    ) -> Board:
        """`among` chooses some of the graphs, such as a category's."""
        table, tallies, units, copies = self._parts(among)
        rule, models = self.rule(method, keep), np.array(self.graphs.models)
        weights = rule(table, copies[None, units].astype(float))[0]
        wins = (weights @ tallies).reshape(len(models), -1)
        questions = self._questions(tallies, units, copies * (np.bincount(units, weights) > 0), weights > 0)
        groups = _groups(wins)
        points = [fit(wins[np.ix_(group, group)][None])[0] for group in groups]
        parts: list[list[Values]] = [[] for _ in groups]
        for stack in self.resampled_wins(rule, among, rounds):
            for members, point, found in zip(groups, points, parts, strict=True):
                own = stack if len(members) == len(models) else stack[:, members[:, None], members]
                found.append(fit(own, point, 1e-3))
        standings, resampled = list[Standing](), list[Values]()
        for number, (members, point, found) in enumerate(zip(groups, points, parts, strict=True), 1):
            own = wins[np.ix_(members, members)]
            drawn = self._widened(np.vstack(found), own, point, questions[members])
            order = np.argsort(-point.round(9), kind="stable")
            facts = (models[members], (own + own.T).sum(1), questions[members], point)
            standings += _standings(number, drawn[:, order], *(fact[order] for fact in facts))
            resampled.append(drawn[:, order])
        absent = sorted(set(self.graphs.models) - {standing.model for standing in standings})
        standings += [Standing(name, reason="It has no vote in the graphs that this ranking uses.") for name in absent]
        used_prior = any(needs_prior(wins[np.ix_(group, group)]) for group in groups)
        return Board(standings, resampled[0], used_prior)

    def resampled_wins(
        self, rule: Callable[[pd.DataFrame, Values], Values], among: np.ndarray | None, rounds: int
    ) -> Iterator[Values]:
        """Stacks of win matrices. Each round draws whole questions, and selects among their graphs anew."""
        table, tallies, units, copies = self._parts(among)
        random, size = random_source(self.seed), len(self.graphs.models)
        step = max(_NUMBERS_AT_ONCE // max(tallies.shape), 1)
        if tallies.nnz > tallies.shape[0] * tallies.shape[1] / 10:
            tallies = tallies.toarray()
        for start in range(0, rounds, step):
            draws = random.multinomial(copies.sum(), copies / copies.sum(), min(step, rounds - start))
            yield np.ascontiguousarray(rule(table, draws[:, units].astype(float)) @ tallies).reshape(-1, size, size)

    def _parts(self, among: np.ndarray | None) -> tuple[pd.DataFrame, sparse.csr_array, np.ndarray, np.ndarray]:
        """The graphs, their wins, each one's unit, and how many alike each unit stands for."""
        if not self.by_question:
            return self._votes_alike
        table, tallies = self.table, self.graphs.tallies
        if among is not None:
            table, tallies = table[among].reset_index(drop=True), tallies[among]
        names, units = np.unique(table["question"].to_numpy(str), return_inverse=True)
        return table, tallies, units, np.ones(len(names), int)

    @cached_property
    def _votes_alike(self) -> tuple[pd.DataFrame, sparse.csr_array, np.ndarray, np.ndarray]:
        graphs, size = self.graphs, len(self.graphs.models)
        codes = (graphs.first * size + graphs.second) * 3 + (2 * graphs.outcome).astype(int)
        kinds, copies = np.unique(codes, return_counts=True)
        (first, second), outcome, units = np.divmod(kinds // 3, size), kinds % 3 / 2, np.arange(len(kinds))
        cells = (np.tile(units, 2), np.concatenate([first * size + second, second * size + first]))
        tallies = sparse.csr_array((np.concatenate([outcome, 1 - outcome]), cells), shape=(len(kinds), size * size))
        return pd.DataFrame(), tallies, units, copies

    def _questions(
        self, tallies: sparse.csr_array, units: np.ndarray, copies: np.ndarray, used: np.ndarray
    ) -> np.ndarray:
        """In how many questions each model has a vote that is used."""
        size, (rows, cells) = len(self.graphs.models), tallies.nonzero()
        rows, cells = rows[used[rows]], cells[used[rows]]
        pairs = np.unique(np.concatenate([units[rows] * size + cells // size, units[rows] * size + cells % size]))
        return np.bincount(pairs % size, copies[pairs // size], size).astype(int)

    def _widened(self, drawn: Values, wins: Values, point: Values, questions: np.ndarray) -> Values:
        """A model with few votes is drawn from a normal law instead, as wide as its likelihood or its resamples."""
        few = ((wins + wins.T).sum(1) < FEW_VOTES) | (questions < FEW_QUESTIONS)
        random = random_source(self.seed)
        spread = np.maximum(standard_errors(wins, point), drawn.std(0))
        quantiles = ndtri((np.arange(len(drawn)) + 0.5) / len(drawn))
        for at in np.flatnonzero(few):
            drawn[:, at] = point[at] + spread[at] * random.permutation(quantiles)
        return drawn


def _groups(wins: Values) -> list[np.ndarray]:
    """The sets of models that are linked by votes, the largest first."""
    labels = connected_components(sparse.csr_array(wins), directed=False)[1]
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return sorted((group for group in groups if len(group) > 1), key=lambda group: -len(group))


def _standings(
    group: int, drawn: Values, models: np.ndarray, votes: Values, questions: np.ndarray, point: Values
) -> Iterator[Standing]:
    def ranks(strengths: Values) -> np.ndarray:
        return np.asarray(1 + (strengths[..., None, :] > strengths[..., :, None] + 1e-7).sum(-1))

    (lows, highs), own = np.quantile(drawn, _TAILS, axis=0), ranks(point)
    best, worst = np.quantile(ranks(drawn), _TAILS, axis=0, method="nearest")
    clear = [*map(bool, np.quantile(drawn[:, :-1] - drawn[:, 1:], _TAILS[0], axis=0) > 1e-7), None]
    for at, strength in enumerate(map(float, point.round(10) + 0.0)):
        yield Standing(
            str(models[at]),
            Bounded(strength, min(float(lows[at]), strength), max(float(highs[at]), strength)),
            int(own[at]),
            int(min(best[at], own[at])),
            int(max(worst[at], own[at])),
            1000 + float(ELO) * strength,
            clear[at],
            round(float(votes[at]), 6),
            int(questions[at]),
            group,
        )
