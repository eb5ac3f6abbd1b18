"""Second opinions: what a colleague has decided, decided again blind; and how well the two agree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ..prose import counted, decimal
from ..records import EDITED, Bounded, Decision, Variant, digest
from ..stats.kappa import kappa
from .actions import family
from .log import standing


class Opinion(NamedTuple):
    """An opinion, beside the decision that held when it was given. It is `settled` once anyone has decided again."""

    first: Decision
    second: Decision
    settled: bool

    @property
    def agrees(self) -> bool:
        return self.first.decision == self.second.decision


@dataclass(frozen=True)
class ReviewerAgreement:
    """Between two people, about `variants` or about `pairs` of replies."""

    people: tuple[str, ...]
    about: str
    compared: list[Opinion]
    kappa: Bounded

    @property
    def unsettled(self) -> list[Opinion]:
        return [each for each in self.compared if not each.agrees and not each.settled]

    def __str__(self) -> str:
        size = counted(len(self.compared), *_NOUNS[self.about])
        agreed = f"{' and '.join(self.people)} agree on {sum(each.agrees for each in self.compared):,} of {size}."
        if self.kappa.value is None:
            return f"{agreed} Cohen's κ has no value, since both gave one answer throughout."
        bounds = self.kappa.interval(lambda bound: decimal(bound, 2))
        return f"{agreed} Cohen's κ is {decimal(self.kappa.value, 2)} (95% interval {bounds})."

    def to_json(self) -> dict[str, Any]:
        counts = {"compared": len(self.compared), "agreed": sum(each.agrees for each in self.compared)}
        found = {"unsettled": len(self.unsettled), "kappa": asdict(self.kappa)}
        return {"people": list(self.people), "about": self.about, **counts, **found}


_NOUNS = {"variants": ("variant", "variants"), "pairs": ("pair of replies", "pairs of replies")}


def about(entry: Decision) -> str:
    return "pairs" if entry.replies else "variants"


def open_to_opinion(log: Sequence[Decision], variants: Mapping[str, Variant], who: str, seed: int) -> list[Decision]:
    """Colleagues' decisions on what this person has had no say in. The order is random, so any start is a sample."""
    lines = standing(log)

    def matter(entry: Decision) -> object:
        return entry.replies or family(variants[entry.variant])

    own = {matter(entry) for entry in lines if entry.who == who}
    held = {matter(entry): entry for entry in lines if not entry.blind}
    theirs = [
        entry
        for key, entry in held.items()
        if key not in own and entry.decision != "flag"
        if entry.replies or variants[entry.variant].generator != EDITED
    ]
    return sorted(theirs, key=lambda entry: digest(seed, "opinion", entry.subject))


def agreements(log: Sequence[Decision], variants: Mapping[str, Variant], seed: int) -> list[ReviewerAgreement]:
    grouped = defaultdict(list)
    for each in _opinions(log):
        grouped[tuple(sorted((each.first.who, each.second.who))), about(each.second)].append(each)
    found = []
    for (people, kind), compared in grouped.items():
        said = [{entry.who: entry.decision in ("reject", "changed") for entry in each[:2]} for each in compared]
        first, second = (np.array([answers[name] for answers in said], float) for name in people)
        _, units = np.unique([variants[each.second.variant].question for each in compared], return_inverse=True)
        found.append(ReviewerAgreement(people, kind, compared, kappa(first, second, units, seed)))
    return found


def _opinions(log: Sequence[Decision]) -> list[Opinion]:
    """What is undone or decided after an opinion does not move the agreement, since it was not blind."""
    by_subject = defaultdict(list)
    for entry in log:
        by_subject[entry.subject].append(entry)
    found = {}
    for second in (entry for entry in standing(log) if entry.blind):
        lines = by_subject[second.subject]
        first = _last_decision(lines[: lines.index(second)])
        if first and first.who != second.who and first.decision != "flag":
            found[second.subject, second.who] = Opinion(first, second, _last_decision(lines) != first)
    return list(found.values())


def _last_decision(lines: Sequence[Decision]) -> Decision | None:
    return next((entry for entry in reversed(standing(lines)) if not entry.blind), None)
