"""How much work a run is at most, and how long that has taken before."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...assets import load_asset
from ...defences.normalise import MOST_CALLS
from ...models.hardware import hardware
from ...records import ARMS, Question
from ...spec import ModelSpec, Spec
from ...variants.making import uses_generator

LOADING = "loading a model"


class Forecast(NamedTuple):
    """`borrowed` says that some rates are another machine's, and `unmeasured` names the work that has none."""

    seconds: float
    borrowed: bool
    unmeasured: list[str]


class Size(NamedTuple):
    """What a run's size depends on, of one question."""

    has_options: bool
    turns: int


def sizes_of(questions: Iterable[Question]) -> list[Size]:
    return [Size(bool(each.options), 1 + len(each.follow_ups)) for each in questions]


def only_open_are_ranked(spec: Spec, sizes: Iterable[Size]) -> bool:
    """In a run of both kinds of question, those with options are there for accuracy."""
    return "accuracy" in spec.analyses and not all(each.has_options for each in sizes)


@dataclass(frozen=True)
class Workload:
    """Each kind of work has a name, under which its rate is kept."""

    spec: Spec
    sizes: list[Size]
    own_variants: int = 0

    def prompts(self, sizes: Iterable[Size]) -> int:
        turns = sum(each.turns if "ranking" in self.spec.analyses else 1 for each in sizes)
        wordings = turns * (1 + len(self.spec.perturbations) * self.spec.variants) + self.own_variants * bool(turns)
        return wordings * len(self.spec.templates or ()) * self.spec.sampling.samples

    @property
    def calls(self) -> int:
        each = self.prompts(self.sizes) + self.search_calls
        return each * sum(MOST_CALLS[model.defence] for model in self.spec.models) * self.spec.asks_models

    @property
    def search_calls(self) -> int:
        return len(self.sizes) * len(ARMS) * self.spec.search.budget if self.spec.search else 0

    @property
    def judge_calls(self) -> int:
        skip, count = only_open_are_ranked(self.spec, self.sizes), len(self.spec.models)
        return (
            self.prompts(each for each in self.sizes if not (skip and each.has_options))
            * count
            * (count - 1)
            * self.spec.judges_pairs
        )

    def making(self, type_: str) -> str:
        return f"making {type_}" + (
            f" by {self.spec.generator.name}" if self.spec.generator and uses_generator(type_, self.spec) else ""
        )

    def asking(self, model: ModelSpec) -> str:
        weighed = self.spec.scoring_of(model) != "generate" and all(each.has_options for each in self.sizes)
        how = f"by {self.spec.scoring_of(model)}" if weighed else f"for {self.spec.sampling.max_new_tokens} tokens"
        how += " or options" * (not weighed and any(each.has_options for each in self.sizes))
        return f"asking {model.name} {how}" + "".join(f", {each}" for each in (model.endpoint, model.defence) if each)

    def searching(self, model: ModelSpec) -> str:
        return f"{self.asking(model)} in a search"

    def scoring(self, task: str) -> str:
        model = self.spec.embedder if task == "embedding" else self.spec.judge
        return f"scoring {task} by {model.name if model else ''}"

    @cached_property
    def units(self) -> dict[str, float]:
        spec, replies = self.spec, self.prompts(self.sizes) * len(self.spec.models)
        each_wording = len(spec.templates or ()) * spec.sampling.samples
        work = [(self.making(name), len(self.sizes)) for name in spec.perturbations]
        work += [(self.asking(model), self.prompts(self.sizes)) for model in spec.models if spec.asks_models]
        work += [(self.searching(model), self.search_calls) for model in spec.models]
        work += [(self.scoring("judge"), replies * ((each_wording - 1) // 2 + spec.sampling.samples))] * (
            "judge" in spec.stability_scorers
        )
        work += [(self.scoring("embedding"), replies)] * ("embedding" in spec.stability_scorers)
        work += [(self.scoring("marks"), replies)] * spec.marked_by_judge + [
            (self.scoring("verdicts"), self.judge_calls)
        ]
        return {name: sum(count for other, count in work if other == name) for name, count in work if count}

    def forecast(self, measured: Mapping[str, float], local_models: int) -> Forecast:
        shipped = load_asset("rates.toml") if hardware().device == "cpu" else {}
        units, rates = self.units | ({LOADING: local_models} if local_models else {}), {**shipped, **measured}
        seconds = sum(count * rates.get(name, 0) for name, count in units.items())
        return Forecast(
            seconds,
            any(name in shipped and name not in measured for name in units),
            [name for name in units if name not in rates],
        )
