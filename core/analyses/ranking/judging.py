"""How a judge behaves: whether its two orders agree, and whether it favours a position or a length."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ...stats.shares import Share, weighted_share


def own_judge(judges: Iterable[str], models: Iterable[str]) -> str | None:
    """The warning for a judge that is also a contestant. Names are compared without their owner and letter case."""
    contestants = {name.rpartition("/")[2].lower() for name in models}
    name = next((name for name in judges if name.rpartition("/")[2].lower() in contestants), None)
    return name and f"The judge, {name}, is also a contestant. Judges tend to prefer their own answers."


def combined(forward: pd.Series, backward: pd.Series) -> pd.Series:
    """Two judgements make one vote: a tie if they disagree, and none if either is missing."""
    return forward.where(forward == backward, 0.5).mask(forward.isna() | backward.isna())


def behaviour(votes: pd.DataFrame) -> dict[str, Share]:
    """`forward` and `backward` are `model_a`'s outcomes when it was shown first and second, where `both_orders`.

    Each row counts by its `weight`.
    """
    both, missing = votes[votes["both_orders"]], "No pair was judged in both orders."
    forward, backward, twice = both["forward"], both["backward"], pd.concat([both[["question", "weight"]]] * 2)
    first = pd.concat([forward, 1 - backward])
    known = votes["answer_a"].ne("") & votes["answer_b"].ne("")
    gap = np.sign(votes["answer_a"].map(len).astype(int) - votes["answer_b"].map(len).astype(int)).where(known)
    longer = (gap * (2 * votes["outcome"] - 1)).replace(0, np.nan)
    no_lengths = "No win is between answers of known, unequal length."

    def share(values: pd.Series, rows: pd.DataFrame, reason: str) -> Share:
        return weighted_share(values, rows["question"], rows["weight"], reason)

    return {
        "agreement": share((forward == backward).where(both["outcome"].notna()), both, missing),
        "prefers_first": share(first.mask(first == 0.5), twice, missing),
        "prefers_longer": share((longer + 1) / 2, votes, no_lengths),
        "unreadable": share(first.isna(), twice, missing),
    }
