"""A run's variants as review sees them: their status, the queue, and the record."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from ..prose import counted, percent
from ..records import EDITED, ORIGINAL, REPEAT, SEARCH, Decision, Question, Variant, VariantStatus
from ..stats.shares import Share
from .log import audit_sample, latest, shuffled, slip_rate, statuses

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
class Reviewable:
    """What a run offers for review. No decision changes it, so it is worked out once.

    `answered` gives the variants that have a response, and `changed` whether any answer to each flipped.
    """

    questions: Mapping[str, Question]
    variants: Mapping[str, Variant]
    seed: int
    answered: Callable[[], set[str]]
    changed: Callable[[], Mapping[str, float]]

    @cached_property
    def order(self) -> list[Variant]:
        reworded = (variant for variant in self.variants.values() if variant.type not in (ORIGINAL, REPEAT))
        return shuffled(reworded, self.seed)

    @cached_property
    def status(self) -> dict[str, VariantStatus]:
        return statuses(self.variants.values(), [])

    @cached_property
    def types(self) -> list[str]:
        return sorted({variant.type for variant in self.order})

    @cached_property
    def edits(self) -> set[str]:
        return {variant.id for variant in self.order if variant.generator == EDITED}

    @cached_property
    def unanswered(self) -> list[Variant]:
        answered = self.answered()
        return [variant for variant in self.order if variant.id not in answered]

    @cached_property
    def sample(self) -> list[Variant]:
        return audit_sample(self.order)


@dataclass(frozen=True)
class Review:
    _offered: Reviewable
    log: Sequence[Decision]

    @cached_property
    def status(self) -> dict[str, VariantStatus]:
        variants = self._offered.variants
        return self._offered.status | statuses((variants[id_] for id_ in self.decided if id_ in variants), self.log)

    @cached_property
    def decided(self) -> dict[str, Decision]:
        return latest(self.log)

    @cached_property
    def variants(self) -> list[Variant]:
        """Those that can be reviewed, in the queue's order. An edit that was undone is gone."""
        gone = self._offered.edits - self.decided.keys()
        return [variant for variant in self._offered.order if variant.id not in gone] if gone else self._offered.order

    @property
    def types(self) -> list[str]:
        return self._offered.types

    @property
    def sample(self) -> list[Variant]:
        return self._offered.sample

    @cached_property
    def slip_rate(self) -> Share:
        return slip_rate(self.sample, self.log)

    @cached_property
    def flagged(self) -> list[Variant]:
        return [self._offered.variants[id_] for id_, status in self.status.items() if status == "flagged"]

    @cached_property
    def awaiting_replies(self) -> list[Variant]:
        """Counted variants that no model has been asked, because a person accepted or wrote them afterwards."""
        return [variant for variant in self._offered.unanswered if self.status[variant.id] == "accepted"]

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
        changed = {} if filters.changed is None else self._offered.changed()

        def in_view(variant: Variant) -> bool:
            if filters.view == "queue":
                is_due = (variant.id in sample or variant.type == SEARCH) and variant.id not in self.decided
                return is_due or self.status[variant.id] == "flagged"
            if filters.view == "decided":
                return variant.id in self.decided
            return filters.view in ("all", self.status[variant.id])

        return [
            variant
            for variant in self.variants
            if in_view(variant)
            and filters.type in (None, variant.type)
            and filters.subset in (None, self._offered.questions[variant.question].subset)
            and (filters.failed_check is None or filters.failed_check in failed_checks(variant))
            and (filters.changed is None or changed.get(variant.id) == filters.changed)
        ]

    def log_rows(self) -> list[dict[str, Any]]:
        rows = []
        for entry in self.log:
            row = asdict(entry) | {"when": datetime.fromtimestamp(entry.at, UTC).isoformat("T", "seconds")}
            rows.append({column: row[column] for column in LOG_COLUMNS})
        return rows

    def to_json(self) -> dict[str, Any]:
        counts = {"flagged": self.flagged, "decided": self.decided, "awaiting_replies": self.awaiting_replies}
        slips = self.slip_rate
        figure = {"value": slips.value, "low": slips.low, "high": slips.high, "reason": slips.reason}
        bad_share = {"sample": len(self.sample), "reviewed": slips.count, **figure}
        return {name: len(variants) for name, variants in counts.items()} | {"bad_share": bad_share}


def failed_checks(variant: Variant) -> list[str]:
    return [name for name, check in variant.checks.items() if not check["passed"]]
