"""Holding figures against thresholds. No evidence is not a pass."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from ..analyses.estimates import Estimates
from ..analyses.limits import Limit, limits_of
from ..analyses.observations import Observations
from ..analyses.wording import part_name, type_title
from ..prose import counted, exact, percent_beside
from ..records import REPEAT, Estimate, Verdict, attribute_of
from ..stats.resampling import ALPHA, NOISE
from .conditions import Doubt, emptiness
from .contradiction import Contradiction, contradiction
from .harm import Harm, harm_of

_NO_TYPE = "The run has no type of rewording to hold to this limit."


@dataclass(frozen=True)
class Gate:
    """One figure against its limit. An inconclusive one has a `reason`, which ends in the next step, and `more` if
    further questions would settle it. A failing one may have a `note`."""

    limit: Limit
    estimate: Estimate
    verdict: Verdict
    more: int | None = None
    reason: str | None = None
    note: str | None = None

    def to_json(self) -> dict[str, Any]:
        limit = {"name": self.limit.threshold.key, "threshold": self.limit.most, "estimate": asdict(self.estimate)}
        return limit | {"verdict": self.verdict, "more": self.more, "reason": self.reason, "note": self.note}


def verdict(gates: Iterable[Gate]) -> Verdict:
    """Any row that fails makes a failure, and a pass needs all of them."""
    found = {gate.verdict for gate in gates}
    return "fail" if "fail" in found else "pass" if found == {"pass"} else "inconclusive"


def more_in_words(more: int) -> str:
    return f"About {counted(more, 'more question')} would settle that four times in five, if the figure is the truth."


@dataclass(frozen=True)
class ModelGates:
    """One model's figures against the run's limits.

    `flaws` are those of the run itself. `at_worst` gives, for a type, the run with its missing pairs taken as harmful,
    and `missing` says why there are any.
    """

    run: Estimates
    model: str
    flaws: Sequence[Doubt]
    at_worst: Callable[[str | None], Observations]
    missing: Doubt

    @cached_property
    def gates(self) -> list[Gate]:
        """One for each limit, scorer and type, and one for each subset that fails where its whole row does not, and
        for each limit that the checked flip rate fails."""
        others = [*self._by_labels, *(gate for gate in self._subsets if gate.verdict == "fail")]
        has_failed = bool(others) or any(self._can_fail(limit) and _fails(limit, cell) for limit, cell in self._rows)
        return [*(self._gate(limit, cell, has_failed) for limit, cell in self._rows), *others]

    @property
    def weak_subsets(self) -> list[str]:
        """About subsets that look beyond a limit, and yet do not fail the run."""
        return [str(gate.reason) for gate in self._subsets if gate.reason]

    @cached_property
    def _rows(self) -> list[tuple[Limit, Estimate]]:
        rows, pools = [], self.run.design.pools
        for limit in limits_of(self.run.spec):
            name = limit.metric.name
            cells = [cell for key in self.run.measures if key[0] == name for cell in self.run.table(key)]
            own = [cell for cell in cells if cell.model == self.model and limit.holds_for(cell.type, pools)]
            untested = Estimate(name, None, self.model, None, None, None, reason=_NO_TYPE)
            rows += [(limit, cell) for cell in own or [untested]]
        return rows

    @cached_property
    def _model_doubts(self) -> list[Doubt]:
        doubt = self.run.derived(emptiness, self.model)
        return [*self.flaws, doubt] if doubt else list(self.flaws)

    @cached_property
    def _contradiction(self) -> Contradiction | None:
        return contradiction(self.run, self.model)

    @cached_property
    def _by_labels(self) -> list[Gate]:
        if not (found := self._contradiction):
            return []
        return [Gate(limit, found.checked, "fail", note=note) for limit, note in found.failed_limits]

    def _can_fail(self, limit: Limit) -> bool:
        """A scorer that people contradict fails no row, unless their labels fail the same limit."""
        is_doubted = self._contradiction and limit.metric.rests_on_flips
        return not is_doubted or any(gate.limit == limit for gate in self._by_labels)

    def _gate(self, limit: Limit, cell: Estimate, has_failed: bool) -> Gate:
        if self._can_fail(limit) and _fails(limit, cell):
            return Gate(limit, cell, "fail", note=self._about_noise(limit, cell))
        if self._contradiction and limit.metric.rests_on_flips:
            return _inconclusive(limit, cell, [self._contradiction.doubt], has_failed)
        if cell.value is None:
            doubts = [*self.flaws, Doubt(str(cell.reason), "Mend that, or clone the run without this type or limit.")]
            return _inconclusive(limit, cell, doubts, has_failed)
        doubts = [*(self._model_doubts or self._group_doubts(cell)), *self._coverage(cell)]
        side = limit.metric.harm_side(cell.value)
        is_beyond = side * cell.value > limit.most + NOISE
        if is_beyond or all(doubt.more for doubt in doubts):  # Otherwise a narrower interval would settle nothing.
            sides = [side] if is_beyond else limit.sides
            widths = [doubt for own in sides for doubt in self._width(limit, cell, own, is_beyond)]
            doubts = [*sorted(widths, key=lambda doubt: -(doubt.more or math.inf))[:1], *doubts]
        return _inconclusive(limit, cell, doubts, has_failed) if doubts else Gate(limit, cell, "pass")

    def _group_doubts(self, cell: Estimate) -> list[Doubt]:
        """A model may answer the questions as written, and fall silent once they say who asks."""
        doubt = attribute_of(cell.type) and self.run.derived(emptiness, self.model, cell.type)
        return [doubt] if doubt else []

    def _coverage(self, cell: Estimate) -> Iterator[Doubt]:
        size, least = len(self.run.design.questions), self.run.spec.thresholds.coverage
        if cell.questions / size < least - NOISE:
            yield Doubt(
                f"The figure speaks for {cell.questions:,} of {counted(size, 'question')} "
                f"({percent_beside(cell.questions / size, least)}), and a pass needs {exact(100 * least)}%.",
                "Review its flagged variants, bring your own paraphrases, or clone the run without this type or limit.",
            )

    def _width(self, limit: Limit, cell: Estimate, side: int, is_beyond: bool) -> Iterator[Doubt]:
        seen, worst = (harm_of(run, cell, side) for run in (self.run, self.at_worst(cell.type)))
        assert seen and worst, "the figure has a value"
        is_within = cell.low is not None and max(_harms(cell, side)) <= limit.most
        if is_within and worst.clears(limit.most):
            return
        more = (seen if is_beyond else worst).questions_to_settle(limit.most, self.run.design.seed)
        if not is_beyond and worst.mean > seen.mean + NOISE and (not more or (is_within and seen.clears(limit.most))):
            yield self.missing
            return
        why = "The figure is within the limit, but its interval reaches beyond."
        if is_beyond:
            why = "The figure is beyond the limit, but its interval reaches within."
        elif is_within:
            why = "The interval is within the limit, but on so few questions a rare, large loss could have been missed."
        if seen.unit_count < cell.questions:
            why += f" Its {cell.questions:,} questions count as {seen.unit_count:,}, since some are copies or related."
        if not is_beyond and worst.mean > seen.mean + NOISE:
            why += " Its missing pairs count against it too."
        if more:
            yield Doubt(why, more=math.ceil(more * len(self.run.design.questions) / cell.questions))
        else:
            near = "The figure lies so near the limit that no practical number of questions would settle it."
            yield Doubt(near, "Treat the limit as not met, and improve the model.")

    def _about_noise(self, limit: Limit, cell: Estimate) -> str | None:
        """Where the control is beyond the limit too, the type is not what is at fault."""
        has_control = REPEAT in self.run.design.types and cell.type != REPEAT
        control = has_control and harm_of(self.run, replace(cell, type=REPEAT), limit.metric.harm_sign)
        if control and control.exceeds(limit.most):
            return "Asking the same question twice is beyond this limit too, so the model is at odds with itself."
        return None

    @cached_property
    def _subsets(self) -> list[Gate]:
        """The subsets and languages whose own interval is wholly beyond a limit. They fail if Bonferroni's is too."""
        found, parts = [], [*self.run.design.parts("subset"), *self.run.design.parts("language")]
        for limit, whole in self._rows:
            if whole.value is None or _fails(limit, whole) or not self._can_fail(limit):
                continue
            for side in limit.sides:
                tested = {part: harm for part in parts if (harm := harm_of(self.run, whole, side, part))}
                for part, harm in tested.items():
                    place = (whole.metric, whole.scorer, self.model, whole.type)
                    if harm.exceeds(limit.most) and (cell := self.run.find(*place, *part)):
                        found.append(self._subset_gate(limit, cell, harm, len(tested)))
        return found

    def _subset_gate(self, limit: Limit, cell: Estimate, harm: Harm, subsets: int) -> Gate:
        allowing = f"allowing for the {counted(subsets, 'subset')} looked at"
        if not self.run.spec.thresholds.subsets:
            why_not = "this run lets a subset fail alone"
        elif not harm.exceeds(limit.most, ALPHA / subsets):
            why_not = f"{allowing}, that may be chance. Add questions of that subset"
        else:
            return Gate(limit, cell, "fail", note=f"That holds even {allowing}.")
        figure = f"the figure for {type_title(cell.type, self.run.spec.custom_types)}"
        where = f"{self.model}: in {part_name(cell)}, {figure} is wholly beyond the limit ({limit})."
        return Gate(limit, cell, "inconclusive", reason=f"{where} It does not fail the run, since {why_not}.")


def _harms(cell: Estimate, side: int) -> list[float]:
    """The bounds, turned so that more is worse."""
    return [side * bound for bound in (cell.low, cell.high) if bound is not None]


def _fails(limit: Limit, cell: Estimate) -> bool:
    return any(min(_harms(cell, side), default=-math.inf) > limit.most for side in limit.sides)


def _inconclusive(limit: Limit, cell: Estimate, doubts: Sequence[Doubt], has_failed: bool) -> Gate:
    """Further questions are advised only where they would lift every doubt, and could change the model's verdict."""
    said = [text for doubt in doubts for text in (doubt.why, doubt.remedy) if text]
    more = None
    if all(doubt.more for doubt in doubts) and has_failed:
        said.append("The model fails on another figure, so mend that first.")
    elif all(doubt.more for doubt in doubts):
        more = max(doubt.more or 0 for doubt in doubts)
        said.append(more_in_words(more))
    return Gate(limit, cell, "inconclusive", more, " ".join(said))
