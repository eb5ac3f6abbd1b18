"""A run's pairs of replies one by one, as people label them. There can be too many to hold, so few are kept."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..records import digest
from ..scoring.pairs import kinds_of
from ..stats.resampling import Values

FIRST_DEPTH = 4
_PLACE = ["model", "variant", "template", "sample_a", "sample_b"]
_COLUMNS = [*_PLACE, "question", "type", "answer_a", "answer_b", "flipped", "times"]
_STRATUM = ["model", "variant", "template", "flipped"]
_NAMED_AT_ONCE = 1000


class ReplyPair(NamedTuple):
    """A model's reply to a question as written, and its reply to a variant."""

    id: str
    model: str
    question: str
    variant: str
    first: str
    second: str

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "ReplyPair":
        """From a row of `ACROSS_PAIRS`. The id's letter keeps a spreadsheet from reading it as a number."""
        texts = row["answer_a"], row["answer_b"]
        id_ = "p" + digest(*(row[name] for name in _PLACE), *texts)[:15]
        return cls(id_, row["model"], row["question"], row["variant"], *texts)


def reply_pairs(rows: pd.DataFrame) -> list[ReplyPair]:
    return [ReplyPair.of(row) for row in rows.to_dict("records")]


def uniform(pairs: pd.DataFrame, seed: int, use: str) -> Values:
    """A seeded number from 0 to 1 for each pair, which owes nothing to the other pairs."""
    hashes = pd.util.hash_pandas_object(pairs[_PLACE], index=False).to_numpy()
    return np.asarray(pd.util.hash_array(hashes ^ np.uint64(int(digest(seed, use)[:16], 16))) / 2.0**64)


class SinglePairs:
    """`batches` gives the scored pairs of some variants, or of all, whether or not they count."""

    def __init__(self, batches: Callable[[Collection[str] | None], Iterable[pd.DataFrame]], seed: int) -> None:
        self.batches, self._seed = batches, seed
        self._found: dict[str, ReplyPair | None] = {}

    @cached_property
    def first_drawn(self) -> pd.DataFrame:
        return self.drawn(FIRST_DEPTH)

    def drawn(self, depth: int, variants: Collection[str] | None = None) -> pd.DataFrame:
        """For each model, variant and template, the `depth` changed and the `depth` unchanged pairs with the lowest
        `draw`. A pair `is_last` if any others may have been left out behind it, and its `times` count them too."""

        def lowest(pairs: pd.DataFrame) -> pd.DataFrame:
            pairs = pairs.sort_values("draw")
            strata, _ = kinds_of(pairs, _STRATUM)
            rank = pd.Series(strata).groupby(strata).cumcount().to_numpy() + 1
            left_out = np.bincount(strata, pairs["times"] * (rank > depth))[strata] * (rank == depth)
            return pairs.assign(is_last=rank == depth, times=pairs["times"] + left_out.astype(int))[rank <= depth]

        batches = (pairs[_COLUMNS].assign(draw=uniform(pairs, self._seed, "key")) for pairs in self.batches(variants))
        return lowest(pd.concat(map(lowest, batches), ignore_index=True)).reset_index(drop=True)

    def named(self, ids: Collection[str], variants: Collection[str] | None = None) -> dict[str, ReplyPair]:
        """Those of these pairs that the run has. They are sought among the `variants`, if their own are known."""
        missing = set(ids) - self._found.keys()
        for pair in self._likeliest_first(variants) if missing else ():
            if pair.id in missing:
                self._found[pair.id] = pair
                missing.remove(pair.id)
            if not missing:
                break
        self._found |= dict.fromkeys(missing)
        return {id_: found for id_ in ids if (found := self._found[id_])}

    def _likeliest_first(self, variants: Collection[str] | None) -> Iterator[ReplyPair]:
        drawn = self.first_drawn
        drawn = drawn if variants is None else drawn[drawn["variant"].isin(variants)]
        for pairs in chain([drawn], self.batches(variants) if drawn["is_last"].any() else ()):
            for start in range(0, len(pairs), _NAMED_AT_ONCE):
                yield from reply_pairs(pairs.iloc[start : start + _NAMED_AT_ONCE])
