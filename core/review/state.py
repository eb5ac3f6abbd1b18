"""A run's variants as review sees them: their status, the queue, and the record."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from ..prose import counted, percent
from ..records import SEARCH, Decision, Variant, VariantStatus
from ..results.stored import Scored
from . import log as review

VIEWS = {
    "queue": "To review",
    "flagged": "Flagged",
    "accepted": "Accepted",
    "rejected": "Rejected",
    "decided": "Decided by a person",
    "all": "All",
}
LOG_COLUMNS = ["variant", "decision", "who", "when", "note", "replaced_by", "carried_from"]


@dataclass(frozen=True)
class Filters:
    view: str = "queue"
    type: str | None = None
    failed_check: str | None = None
    subset: str | None = None
    changed: bool | None = None


@dataclass(frozen=True)
class Review:
    scored: Scored
    log: Sequence[Decision]

    @cached_property
    def status(self) -> dict[str, VariantStatus]:
        decided = (self.scored.variants[id_] for id_ in self.decided if id_ in self.scored.variants)
        return self.scored.unreviewed | review.statuses(decided, self.log)

    @cached_property
    def decided(self) -> dict[str, Decision]:
        return review.latest(self.log)

    @cached_property
    def variants(self) -> list[Variant]:
        """Those that can be reviewed, in the queue's order. An edit that was undone is gone."""
        gone = self.scored.edits - self.decided.keys()
        return [each for each in self.scored.queue_order if each.id not in gone] if gone else self.scored.queue_order

    @property
    def sample(self) -> list[Variant]:
        return self.scored.sample

    @cached_property
    def slip_rate(self) -> review.SlipRate:
        return review.slip_rate(self.sample, self.log, self.scored.run.spec.seed)

    @cached_property
    def flagged(self) -> list[Variant]:
        return [self.scored.variants[id_] for id_, each in self.status.items() if each == "flagged"]

    @cached_property
    def awaiting_replies(self) -> list[Variant]:
        """Counted variants that no model has been asked, because a person accepted or wrote them afterwards."""
        return [each for each in self.scored.unanswered if self.status[each.id] == "accepted"]

    @property
    def slips_in_words(self) -> str:
        slips = self.slip_rate
        if slips.value is None or slips.low is None or slips.high is None:
            return (
                "How many bad variants got through is not known yet. The queue holds a random sample of "
                f"{counted(slips.sample, 'accepted variant')}."
            )
        return (
            f"About {percent(slips.value)} of accepted variants are bad (95% interval {percent(slips.low)} to "
            f"{percent(slips.high)}), going by {slips.reviewed} of a random sample of {slips.sample}."
        )

    def select(self, filters: Filters) -> list[Variant]:
        sample = {each.id for each in self.sample}
        changed = {} if filters.changed is None else self.scored.across.groupby("variant")["flipped"].max().to_dict()

        def in_view(each: Variant) -> bool:
            if filters.view == "queue":
                return self.status[each.id] == "flagged" or (
                    (each.id in sample or each.type == SEARCH) and each.id not in self.decided
                )
            return (
                each.id in self.decided if filters.view == "decided" else filters.view in ("all", self.status[each.id])
            )

        return [
            each
            for each in self.variants
            if in_view(each)
            and filters.type in (None, each.type)
            and filters.subset in (None, self.scored.questions[each.question].subset)
            and (filters.failed_check is None or filters.failed_check in failed_checks(each))
            and (filters.changed is None or changed.get(each.id) == filters.changed)
        ]

    def log_rows(self) -> list[dict[str, Any]]:
        rows = [
            asdict(each) | {"when": datetime.fromtimestamp(each.at, UTC).isoformat("T", "seconds")} for each in self.log
        ]
        return [{column: row[column] for column in LOG_COLUMNS} for row in rows]

    def to_json(self) -> dict[str, Any]:
        counts = {"flagged": self.flagged, "decided": self.decided, "awaiting_replies": self.awaiting_replies}
        return {**{name: len(each) for name, each in counts.items()}, "bad_share": asdict(self.slip_rate)}


def failed_checks(variant: Variant) -> list[str]:
    return [name for name, check in variant.checks.items() if not check["passed"]]
