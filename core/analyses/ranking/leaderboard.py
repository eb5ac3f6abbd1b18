"""A leaderboard: each model's standing, and how far its order lies from another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from ...prose import decimal
from ...records import Bounded
from ...stats.resampling import ALPHA, Values

ELO = 400 / np.log(10)
_TAILS = [ALPHA / 2, 1 - ALPHA / 2]
_EQUAL = 1e-7  # Strengths that are no further apart share a place.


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

    @property
    def ranked(self) -> list[Standing]:
        """Without the models that have no vote in its graphs."""
        return [standing for standing in self.standings if standing.rank is not None]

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


def places(values: Values) -> np.ndarray:
    """Along the last axis: 1 for the highest value, and the best of their places for those that are equal."""
    order = np.argsort(-values, axis=-1)
    drops = -np.diff(np.take_along_axis(values, order, -1), prepend=np.inf) > _EQUAL
    found = np.empty_like(order)
    np.put_along_axis(found, order, np.maximum.accumulate(drops * np.arange(1, values.shape[-1] + 1), axis=-1), -1)
    return found


def spearman_distance(rows: Values, reference: Values) -> Values:
    """NaN where either side is all one value."""

    def centred_ranks(values: Values) -> Values:
        return np.asarray(places(-values) - places(values), dtype=float)

    ours, theirs = centred_ranks(rows), centred_ranks(reference)
    with np.errstate(all="ignore"):
        return np.asarray(np.round((1 - ours @ theirs / np.sqrt((ours**2).sum(1) * (theirs @ theirs))) / 2, 12) + 0.0)


def standings_of(
    group: int, drawn: Values, models: np.ndarray, votes: Values, questions: np.ndarray, point: Values
) -> Iterator[Standing]:
    """For one group's models, the strongest first. `drawn` holds their resampled strengths."""
    (lows, highs), own = np.quantile(drawn, _TAILS, axis=0), places(point)
    best, worst = np.quantile(places(drawn), _TAILS, axis=0, method="nearest")
    clear = [*map(bool, np.quantile(drawn[:, :-1] - drawn[:, 1:], _TAILS[0], axis=0) > _EQUAL), None]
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
