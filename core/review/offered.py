"""What a run offers for review, before any decision."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..analyses.single_pairs import ReplyPair
from ..records import EDITED, ORIGINAL, REPEAT, Question, Variant, VariantStatus
from .log import statuses
from .order import audit_sample, joined, shuffled


@dataclass(frozen=True)
class Reviewable:
    """What a run offers for review. No decision changes it, so it is worked out once.

    `answered` says of each variant that has a response whether it has all of them, and `changed` whether any answer to
    it flipped. `reply_pairs` finds pairs of replies by their ids, among some variants or all.
    """

    questions: Mapping[str, Question]
    variants: Mapping[str, Variant]
    seed: int
    answered: Callable[[], Mapping[str, bool]]
    changed: Callable[[], Mapping[str, float]]
    reply_pairs: Callable[[Collection[str], Collection[str] | None], dict[str, ReplyPair]]

    def with_edits(self, edits: Sequence[Variant]) -> "Reviewable":
        if not edits:
            return self
        return _Edited(
            self.questions,
            {**self.variants, **{edit.id: edit for edit in edits}},
            self.seed,
            self.answered,
            self.changed,
            self.reply_pairs,
            self,
            edits,
        )

    @cached_property
    def order(self) -> list[Variant]:
        reworded = (variant for variant in self.variants.values() if variant.type not in (ORIGINAL, REPEAT))
        return shuffled(reworded, self.seed)

    @cached_property
    def status(self) -> dict[str, VariantStatus]:
        return statuses(self.variants.values(), [])

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each variant, by its id: its type, its question's `place`, and whether the checks accept it."""
        return _table(self.questions, self.variants.values())

    @cached_property
    def types(self) -> list[str]:
        return sorted({variant.type for variant in self.order})

    @cached_property
    def edits(self) -> set[str]:
        return {variant.id for variant in self.order if variant.generator == EDITED}

    @cached_property
    def short_of_replies(self) -> list[tuple[Variant, bool]]:
        """Each with whether it was asked at all."""
        answered = self.answered()
        return [(variant, variant.id in answered) for variant in self.order if not answered.get(variant.id)]

    @cached_property
    def sample(self) -> list[Variant]:
        return audit_sample(self.order)


@dataclass(frozen=True)
class _Edited(Reviewable):
    """What was offered `before`, with some `later` edits in their places."""

    before: Reviewable
    later: Sequence[Variant]

    @cached_property
    def order(self) -> list[Variant]:
        return joined(self.before.order, self.later, self.seed)

    @cached_property
    def status(self) -> dict[str, VariantStatus]:
        return self.before.status | statuses(self.later, [])

    @cached_property
    def table(self) -> pd.DataFrame:
        return pd.concat([self.before.table, _table(self.questions, self.later)]).astype({"type": "category"})

    @cached_property
    def types(self) -> list[str]:
        return self.before.types

    @cached_property
    def edits(self) -> set[str]:
        return self.before.edits | {variant.id for variant in self.later}

    @cached_property
    def short_of_replies(self) -> list[tuple[Variant, bool]]:
        short = [variant for variant, _ in self.before.short_of_replies]
        return [(variant, variant.id in self.answered()) for variant in joined(short, self.later, self.seed)]

    @cached_property
    def sample(self) -> list[Variant]:
        return self.before.sample


def _table(questions: Mapping[str, Question], variants: Collection[Variant]) -> pd.DataFrame:
    places, status = {id_: place for place, id_ in enumerate(questions)}, statuses(variants, [])
    columns = {
        "type": pd.Categorical([variant.type for variant in variants]),
        "place": np.array([places[variant.question] for variant in variants], int),
        "accepted": np.array([own == "accepted" for own in status.values()], bool),
    }
    return pd.DataFrame(columns, pd.Index(list(status), object))
