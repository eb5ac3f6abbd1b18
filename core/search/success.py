"""What the worst-case search found. A wording that a person has rejected or flagged is no success."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..analyses.design import Design
from ..charts.curves import curve_chart
from ..charts.points import Point
from ..prose import counted, p_value
from ..records import ARMS, SEARCH, VariantStatus
from ..spec import Spec
from ..stats.resampling import sign_flip_p
from ..stats.shares import Share, share_of

ARM_NAMES = dict(zip(ARMS, ("Guided search", "Random choice", "Asking again"), strict=True))
_POINTS = 20


@dataclass(frozen=True)
class Search:
    design: Design
    spec: Spec
    tries: pd.DataFrame
    status: Mapping[str, VariantStatus]

    @property
    def budget(self) -> int:
        return self.spec.search.budget if self.spec.search else 0

    @cached_property
    def flips(self) -> pd.DataFrame:
        flips = self.tries[self.tries["flipped"]]
        return flips.loc[[self.status.get(id_, "accepted") == "accepted" for id_ in flips["variant"]]]

    def calls_to_flip(self, model: str, arm: str) -> np.ndarray:
        """For each of the run's questions: infinity if the answer held, and NaN if it was not searched."""
        ids, own = list(self.design.questions), self.flips[(self.flips["model"] == model) & (self.flips["arm"] == arm)]
        found = own.groupby("question")["number"].min().reindex(ids).to_numpy(float)
        searched = pd.Index(ids).isin(self.tries.loc[self.tries["model"] == model, "question"])
        return np.where(searched, np.nan_to_num(found, nan=np.inf), np.nan)

    def success(self, model: str, arm: str, budget: int) -> Share:
        used = ~np.isnan(calls := self.calls_to_flip(model, arm))
        if not used.any():
            return Share(reason="No question has been searched.")
        values = (calls[used] <= budget).astype(float)
        return share_of(values, int(values.sum()), self.design.units(used))

    def p_vs_random(self, model: str) -> float | None:
        guided, random = (self.calls_to_flip(model, arm) for arm in ARMS[:2])
        used = ~np.isnan(guided)
        gaps = np.isfinite(guided[used]).astype(float) - np.isfinite(random[used])
        return sign_flip_p(gaps, self.design.seed, self.design.units(used)) if used.any() else None

    def smallest(self, model: str) -> pd.DataFrame:
        """For each question, the flip with the fewest edits, by either arm. The smallest come first."""
        own = self.flips[(self.flips["model"] == model) & (self.flips["edits"] > 0)]
        return own.sort_values(["edits", "number", "arm"]).drop_duplicates("question")

    def sentence(self, model: str) -> str:
        guided, random, again = (str(self.success(model, arm, self.budget)) for arm in ARMS)
        if (p := self.p_vs_random(model)) is None:
            return guided
        return (
            f"Within {counted(self.budget, 'call')}, a guided search changes {guided} of answers, and random choice "
            f"{random}; {p_value(p)} for the difference. Asking again changes {again}."
        )

    def chart(self, model: str) -> Any:
        shares = {(arm, budget): self.success(model, arm, budget) for arm in ARMS for budget in self._budgets}
        points = [Point(str(budget), ARM_NAMES[arm], share, "", str(share)) for (arm, budget), share in shares.items()]
        return curve_chart(points, "Calls for each question", "Answers changed", "rate")

    def rows(self) -> list[dict[str, Any]]:
        return list(self.tries.astype(object).where(self.tries.notna(), None).to_dict("records"))

    def to_json(self) -> dict[str, Any]:
        columns = ["model", "question", "variant", "edits", "prompt", "reply"]
        smallest = pd.concat(map(self.smallest, self.design.models))[columns].to_dict("records")
        tests = [{"model": model, "p": self.p_vs_random(model)} for model in self.design.models]
        success = [
            {"model": model, "arm": arm, "budget": budget, **asdict(self.success(model, arm, budget))}
            for model, arm, budget in product(self.design.models, ARMS, self._budgets)
        ]
        return {"budget": self.budget, "success": success, f"{SEARCH}_vs_random": tests, "smallest": smallest}

    @property
    def _budgets(self) -> list[int]:
        return sorted({round(budget) for budget in np.linspace(1, self.budget, _POINTS)})
