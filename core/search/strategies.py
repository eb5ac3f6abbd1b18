"""The ways in which a search spends its calls. Every choice follows from the seed and the outcomes so far."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ..records import REPEAT, SEARCH, digest
from .edits import Choice, Space, TypedEdit

# How much of a change in margin is put down to the word, to the particular edit, and to neither.
_WORD, _EDIT, _REST, _DARING = 1.0, 0.6, 0.1, 0.7
_GUIDED_DRAWS, _MOST_DRAWS = 10, 60


class Outcome(NamedTuple):
    margin: float
    flipped: bool


class Strategy(ABC):
    @abstractmethod
    def choose(self) -> Choice | None:
        """The edits to try next, or None to end."""

    @abstractmethod
    def learn(self, choice: Choice, outcome: Outcome | None) -> None:
        """There is no outcome for a wording that did not pass the checks."""


class AskingAgain(Strategy):
    flipped = False

    def choose(self) -> Choice | None:
        return None if self.flipped else ()

    def learn(self, choice: Choice, outcome: Outcome | None) -> None:
        self.flipped = bool(outcome and outcome.flipped)


class RandomChoice(Strategy):
    """Draws `size` edits at a time until the answer changes, and never the same choice twice."""

    guided = False

    def __init__(self, space: Space, size: int, seed: int) -> None:
        self.space, self.size = space, size
        self.random = np.random.default_rng(int(digest(seed, space.text, self.guided)[:15], 16))
        self.seen: dict[Choice, Outcome | None] = {}
        self.found: Choice | None = None

    def choose(self) -> Choice | None:
        if self.found is not None or not self.space.edits:
            return None
        draws = (self._lowest(self._effects(draw)) for draw in range(_MOST_DRAWS))
        return next((choice for choice in draws if choice not in self.seen), None)

    def learn(self, choice: Choice, outcome: Outcome | None) -> None:
        self.seen[choice] = outcome
        if outcome and outcome.flipped:
            self.found = choice

    def _effects(self, draw: int) -> np.ndarray:
        return self.random.random(len(self.space.edits))

    def _lowest(self, effects: np.ndarray) -> Choice:
        """The edits with the lowest effects that do not touch each other."""
        chosen: dict[int, TypedEdit] = {}
        for at in np.argsort(effects).tolist():
            edit = self.space.edits[at]
            apart = all(edit.start > other.end or other.start > edit.end for other in chosen.values())
            if apart and len(chosen) < self.size:
                chosen[at] = edit
        return tuple(sorted(chosen))


class ThompsonSampling(RandomChoice):
    """Takes a wording's margin for a sum of effects of its words and edits, draws those effects from their posterior,
    and picks the edits that would lower it most. After a flip, it drops one edit at a time while the flip holds."""

    guided = True

    def __init__(self, space: Space, size: int, seed: int) -> None:
        super().__init__(space, size, seed)
        starts = np.array([edit.start for edit in space.edits])
        self.prior = _WORD * (starts[:, None] == starts) + _EDIT * np.eye(len(starts))
        self.root = np.linalg.cholesky(self.prior)
        self.dropped: set[int] = set()

    def choose(self) -> Choice | None:
        if self.found is None:
            return super().choose()
        for edit in sorted(set(self.found) - self.dropped):
            self.dropped.add(edit)
            fewer = tuple(at for at in self.found if at != edit)
            if fewer and fewer not in self.seen:
                return fewer
        return None

    def _effects(self, draw: int) -> np.ndarray:
        """A draw from the Gaussian posterior, by Matheron's rule."""
        if draw >= _GUIDED_DRAWS:
            return super()._effects(draw)
        drawn = _DARING * self.root @ self.random.normal(size=len(self.prior))
        known = {choice: outcome.margin for choice, outcome in self.seen.items() if outcome}
        margins = np.array(list(known.values()))
        if len(known) < 2 or np.ptp(margins) < 1e-6:
            return np.asarray(drawn)
        used = np.array([np.isin(np.arange(len(self.prior)), choice) for choice in known], dtype=float)
        # The large constant leaves the original's own margin free.
        between = used @ self.prior @ used.T + _REST * np.eye(len(known)) + 100
        scaled = (margins - margins.mean()) / margins.std() * np.sqrt(used.sum(1).mean() * (_WORD + _EDIT))
        return np.asarray(drawn + self.prior @ used.T @ np.linalg.solve(between, scaled.round(3) - used @ drawn))


def strategy_of(arm: str, space: Space, size: int, seed: int) -> Strategy:
    if arm == REPEAT:
        return AskingAgain()
    return (ThompsonSampling if arm == SEARCH else RandomChoice)(space, size, seed)
