"""How a judge behaves: whether its two orders agree, and whether it favours a position or a length."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...stats.resampling import rate_interval, wilson

_FEW = 5


@dataclass(frozen=True)
class Share:
    """A rate over questions. `count` is the number of votes or verdicts behind it."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    count: int = 0
    questions: int = 0
    reason: str | None = None

    def complement(self) -> "Share":
        value, low, high = (None if each is None else 1 - each for each in (self.value, self.high, self.low))
        return replace(self, value=value, low=low, high=high)

    def excludes(self, value: float) -> bool:
        return self.low is not None and self.high is not None and not self.low <= value <= self.high


def share(values: pd.Series, questions: pd.Series, seed: int, missing: str) -> Share:
    """Averaged within each question first. A NaN does not count."""
    known = values.notna().to_numpy()
    means = values[known].astype(float).groupby(questions.to_numpy()[known]).mean().to_numpy()
    if not len(means):
        return Share(reason=missing)
    # A handful of questions may agree by luck, so their spread is not trusted.
    interval = wilson(float(means.mean()), len(means)) if len(means) < _FEW else rate_interval(means, seed)
    return Share(float(means.mean()), *interval, int(known.sum()), len(means))


def own_judge(judges: Iterable[str], models: Iterable[str]) -> str | None:
    """The warning for a judge that is also a contestant. Names are compared without their owner and letter case."""
    contestants = {name.rpartition("/")[2].lower() for name in models}
    name = next((name for name in judges if name.rpartition("/")[2].lower() in contestants), None)
    return name and f"The judge, {name}, is also a contestant. Judges tend to prefer their own answers."


def combined(forward: pd.Series, backward: pd.Series) -> pd.Series:
    """Two verdicts make one vote: a tie if they disagree, and none if either is missing."""
    return forward.where(forward == backward, 0.5).mask(forward.isna() | backward.isna())


def behaviour(votes: pd.DataFrame, seed: int) -> dict[str, Share]:
    """`forward` and `backward` are `model_a`'s outcomes when it was shown first and second, where `both_orders`."""
    both, missing = votes[votes["both_orders"]], "No pair was judged in both orders."
    forward, backward, twice = both["forward"], both["backward"], pd.concat([both["question"]] * 2)
    first = pd.concat([forward, 1 - backward])
    gap = np.sign(votes["answer_a"].map(len) - votes["answer_b"].map(len)).where(
        votes["answer_a"].ne("") & votes["answer_b"].ne("")
    )
    longer = (gap * (2 * votes["outcome"] - 1)).replace(0, np.nan)
    return {
        "agreement": share((forward == backward).where(both["outcome"].notna()), both["question"], seed, missing),
        "prefers_first": share(first.mask(first == 0.5), twice, seed, missing),
        "prefers_longer": share(
            (longer + 1) / 2, votes["question"], seed, "No win is between answers of known, unequal length."
        ),
        "unreadable": share(first.isna(), twice, seed, missing),
    }
