"""A run's variants as review sees them: their status, and the queue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..analyses.single_pairs import ReplyPair
from ..prose import counted, percent
from ..records import SEARCH, Decision, Variant, VariantStatus
from ..stats.shares import Share
from .log import latest, statuses
from .offered import Reviewable
from .opinions import ReviewerAgreement, agreements
from .order import by_usefulness, slip_rate

VIEWS = {
    "queue": "To review",
    "flagged": "Flagged",
    "accepted": "Accepted",
    "rejected": "Rejected",
    "decided": "Decided by a person",
    "all": "All",
}


@dataclass(frozen=True)
class Filters:
    view: str = "queue"
    type: str | None = None
    failed_check: str | None = None
    subset: str | None = None
    changed: bool | None = None
    useful_first: bool = False

    @property
    def blind(self) -> bool:
        """Whether the list holds the random sample, which its status or its checks would give away."""
        return self.view == "queue" and self.failed_check is None


@dataclass(frozen=True)
class Review:
    offered: Reviewable
    log: Sequence[Decision]

    @cached_property
    def status(self) -> dict[str, VariantStatus]:
        return self.offered.status | self._overruled

    @cached_property
    def is_accepted(self) -> np.ndarray:
        """For each row of the offered `table`."""
        table, overruled = self.offered.table, self._overruled
        found = table["accepted"].to_numpy(copy=True)
        found[table.index.get_indexer(list(overruled))] = [status == "accepted" for status in overruled.values()]
        return np.asarray(found)

    @cached_property
    def _overruled(self) -> dict[str, VariantStatus]:
        variants = self.offered.variants
        return statuses((variants[id_] for id_ in self.decided if id_ in variants), self.log)

    @cached_property
    def decided(self) -> dict[str, Decision]:
        return latest(self.log)

    @cached_property
    def variants(self) -> list[Variant]:
        """Those that can be reviewed, in the queue's order. An edit that was undone is gone."""
        gone = self.offered.edits - self.decided.keys()
        return [variant for variant in self.offered.order if variant.id not in gone] if gone else self.offered.order

    @property
    def types(self) -> list[str]:
        return self.offered.types

    @property
    def sample(self) -> list[Variant]:
        return self.offered.sample

    @cached_property
    def slip_rate(self) -> Share:
        return slip_rate(self.sample, self.decided)

    @cached_property
    def flagged(self) -> list[Variant]:
        return [self.offered.variants[id_] for id_, status in self.status.items() if status == "flagged"]

    @cached_property
    def unasked(self) -> list[Variant]:
        """Counted variants that no model has been asked, because a person accepted or wrote them afterwards."""
        return [own for own, asked in self.offered.short_of_replies if not asked and self.status[own.id] == "accepted"]

    @cached_property
    def awaiting_replies(self) -> list[Variant]:
        """Those, and any that a person accepted or wrote whose calls have not all succeeded."""
        failed = (own for own, asked in self.offered.short_of_replies if asked and own.id in self.decided)
        return [*self.unasked, *(variant for variant in failed if self.status[variant.id] == "accepted")]

    @cached_property
    def agreements(self) -> list[ReviewerAgreement]:
        return agreements(self.current_log, self.offered.variants, self.offered.seed)

    @cached_property
    def current_log(self) -> list[Decision]:
        """Without the lines about what the run no longer has, as when the demo has been recorded anew."""
        subjects = self.offered.variants.keys() | self.reply_pairs(self.log).keys()
        return [entry for entry in self.log if entry.subject in subjects]

    def reply_pairs(self, lines: Iterable[Decision]) -> dict[str, ReplyPair]:
        """Those that any labels among these lines are about."""
        labelled = {entry.replies: entry.variant for entry in lines if entry.replies}
        return self.offered.reply_pairs(labelled, set(labelled.values()))

    @property
    def slips_in_words(self) -> str:
        slips = self.slip_rate
        if slips.value is None:
            return (
                "How many bad variants got through is not known yet. The queue holds a random sample of "
                f"{counted(len(self.sample), 'accepted variant')}."
            )
        return (
            f"About {percent(slips.value)} of accepted variants are bad (95% interval {slips.interval(percent)}), "
            f"going by {slips.count} of a random sample of {len(self.sample)}."
        )

    def select(self, filters: Filters) -> list[Variant]:
        sample = {variant.id for variant in self.sample}
        changed = {} if filters.changed is None else self.offered.changed()

        def in_view(variant: Variant) -> bool:
            if filters.view == "queue":
                is_due = (variant.id in sample or variant.type == SEARCH) and variant.id not in self.decided
                return is_due or self.status[variant.id] == "flagged"
            if filters.view == "decided":
                return variant.id in self.decided
            return filters.view in ("all", self.status[variant.id])

        matching = [
            variant
            for variant in self.variants
            if filters.type in (None, variant.type)
            and filters.subset in (None, self.offered.questions[variant.question].subset)
            and (filters.failed_check is None or filters.failed_check in failed_checks(variant))
            and (filters.changed is None or changed.get(variant.id) == filters.changed)
        ]
        return list(filter(in_view, self._useful_first(matching) if filters.useful_first else matching))

    def _useful_first(self, variants: list[Variant]) -> list[Variant]:
        """The flagged ones change places among themselves, so the sample stays spread among them as it was. Those
        that have been decided take the first of the places."""
        flagged = [variant for variant in variants if self.status[variant.id] == "flagged"]
        done = [variant for variant in variants if variant.status == "flagged" != self.status[variant.id]]
        accepted = (variant for variant in self.variants if self.status[variant.id] == "accepted")
        moving, turns = {own.id for own in flagged + done}, iter(done + by_usefulness(flagged, accepted))
        return [next(turns) if variant.id in moving else variant for variant in variants]

    def to_json(self) -> dict[str, Any]:
        counts = {"flagged": self.flagged, "decided": self.decided, "awaiting_replies": self.awaiting_replies}
        slips = self.slip_rate
        figure = {"value": slips.value, "low": slips.low, "high": slips.high, "reason": slips.reason}
        bad_share = {"sample": len(self.sample), "reviewed": slips.count, **figure}
        found = {"bad_share": bad_share, "agreement": [agreement.to_json() for agreement in self.agreements]}
        return {name: len(variants) for name, variants in counts.items()} | found


def failed_checks(variant: Variant) -> list[str]:
    return [name for name, check in variant.checks.items() if not check["passed"]]
