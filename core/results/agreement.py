"""Whether two sides give the same answers to the questions as written. Two equally steady models need not."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..analyses.design import Design
from ..records import ORIGINAL, Question
from ..scoring.flips import normalise
from ..stats.shares import Share, share_of
from .sides import Side

_ASKED = ["place", "template"]


@dataclass(frozen=True)
class Disagreement:
    """`questions` are those whose answers differ, by their ids in A. No model is at hand to compare free text, so
    `by_words` says that some answers were compared word for word."""

    share: Share
    questions: list[str]
    by_words: bool

    def __str__(self) -> str:
        if self.share.reason:
            return self.share.reason
        if not self.by_words:
            return f"To the questions as written, the two give different answers in {self.share}."
        return (
            f"To the questions as written, the two reply in different words in {self.share}. To compare their meaning, "
            "make A the baseline of a run."
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self.share) | {"by_words": self.by_words, "moved": self.questions}


def disagreement(a: Side, b: Side, questions: Sequence[tuple[Question, Question]], design: Design) -> Disagreement:
    """Replies are paired under the same template, or each with each where the sides have different ones."""
    by_outcome = bool(a.results.spec.outcome) and a.results.spec.outcome == b.results.spec.outcome
    same_templates = {*a.templates.values()} == {*b.templates.values()}

    def answers(side: Side, ids: list[str]) -> pd.DataFrame:
        rows = side.results.responses
        rows = rows[(rows["model"] == side.model) & (rows["type"] == ORIGINAL) & rows["template"].isin(side.templates)]
        said = rows["answer"].astype(object).map(normalise)
        said = rows["reply_outcome"].astype(object).combine_first(said) if by_outcome else said
        template = rows["template"].astype(object).map(side.templates) if same_templates else ""
        place = pd.Index(ids).get_indexer(rows["question"].astype(object))
        return pd.DataFrame({"place": place, "template": template, "said": said}, dtype=object)[place >= 0]

    ours, theirs = ([pair[side].id for pair in questions] for side in (0, 1))
    first, second = answers(a, ours), answers(b, theirs)
    pairs, equal = (_count_pairs(first, second, key, len(ours)) for key in (_ASKED, [*_ASKED, "said"]))
    differs = (pairs - equal) / pairs.where(pairs > 0)
    values, by_words = differs.to_numpy(float), not by_outcome and not all(own.options for own, _ in questions)
    if not (used := ~np.isnan(values)).any():
        return Disagreement(Share(reason="No question has replies on both sides."), [], by_words)
    moved = [ours[place] for place in np.flatnonzero(values > 0)]
    return Disagreement(share_of(values[used], int(pairs.sum()), design.units(used)), moved, by_words)


def _count_pairs(first: pd.DataFrame, second: pd.DataFrame, key: list[str], places: int) -> pd.Series:
    """For each place, the pairs of one row of each table that agree on a key."""
    sizes = first.groupby(key).size().rename("a").reset_index(), second.groupby(key).size().rename("b").reset_index()
    both = sizes[0].astype(dict.fromkeys(key, object)).merge(sizes[1].astype(dict.fromkeys(key, object)), on=key)
    return pd.Series(np.bincount(both["place"].to_numpy(int), (both["a"] * both["b"]).to_numpy(float), places))
