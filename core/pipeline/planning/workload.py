"""How much work a run is at most, and how long that has taken before."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice
from math import comb
from typing import NamedTuple

from ...analyses.needs import Needs
from ...assets import load_asset
from ...defences import DEFENCES
from ...errors import InputError
from ...language import question_language
from ...limits import MOST_CALLS
from ...models.backends import backend_of, callable_models
from ...models.hardware import hardware, model_for
from ...records import ARMS, ENGLISH_CODE, MARKS, OUTCOME, Question, attribute_of, target_of
from ...scoring.choices import scoring_of
from ...scoring.scorers import SCORERS
from ...spec import ModelSpec, Spec
from ...store.conversations import unanswered_places
from ...variants.making import uses_generator

STARTING = "starting"  # Python and torch, before any model is loaded.
LOADING = "loading a model"  # With the times that it is loaded again, after making way for another.
JUDGING = "verdicts"  # The step in which a judge compares pairs of answers, as workspaces store it.
FIRST_REPLIES = 10  # The questions on which an outcome is tried before the rest are asked.


class Forecast(NamedTuple):
    """`borrowed` says that some rates are another machine's, and `unmeasured` names the work that has none."""

    seconds: float
    borrowed: bool
    unmeasured: list[str]


class Size(NamedTuple):
    """What a run's size depends on, of one question. `turns` count from the reworded one. Of the `earlier` ones, those
    that are `unanswered` have no reply in the file."""

    has_options: bool
    turns: int
    earlier: int
    unanswered: int
    language: str


def sizes_of(questions: Iterable[Question]) -> list[Size]:
    return [
        Size(
            bool(own.options),
            1 + len(own.follow_ups),
            len(own.earlier_turns),
            len(unanswered_places(own)),
            question_language(own).name,
        )
        for own in questions
    ]


def calls_for_answer(model: ModelSpec) -> int:
    return DEFENCES[model.defence].most_calls if model.defence else 1


def only_open_are_ranked(spec: Spec, sizes: Iterable[Size]) -> bool:
    """In a run of both kinds of question, those with options are there for accuracy."""
    return Needs(spec).marks and not all(size.has_options for size in sizes)


@dataclass(frozen=True)
class Workload:
    """Each kind of work has a name, under which its rate is kept."""

    spec: Spec
    sizes: list[Size]
    own_variants: int = 0
    uploaded_types: Sequence[str] = ()

    @cached_property
    def needs(self) -> Needs:
        return Needs(self.spec)

    @property
    def free_text(self) -> bool:
        return not all(size.has_options for size in self.sizes)

    @cached_property
    def targets(self) -> list[str]:
        """The codes of the languages that it translates into."""
        return sorted(filter(None, map(target_of, {*self.spec.perturbations, *self.uploaded_types})))

    @cached_property
    def languages(self) -> set[str]:
        return {*self.targets, *(size.language for size in self.sizes)}

    @property
    def multilingual(self) -> bool:
        return bool(self.languages - {ENGLISH_CODE})

    @property
    def for_question(self) -> int:
        """The wordings that are made of each."""
        return 1 + len(self.spec.perturbations) * self.spec.variants + len(self.needs.own_types)

    @property
    def responses_to_question(self) -> int:
        """On average, from all the models."""
        return self.prompts(self.sizes) * len(self.spec.models) // max(len(self.sizes), 1)

    def resized(self, design: Spec, questions: int) -> "Workload":
        """With another design's types, variants and templates, on more or fewer questions like these."""
        spec = self.spec.model_copy(update=design.model_dump(include={"perturbations", "variants", "templates"}))
        return replace(self, spec=spec, sizes=list(islice(cycle(self.sizes), questions)))

    def compared(self, sizes: Sequence[Size]) -> int:
        """The pairs of wordings whose replies may decide a flip. Groups of people are paired with each other."""
        made, uploaded = (
            Counter(filter(None, map(attribute_of, own))) for own in (self.needs.own_types, self.uploaded_types)
        )
        between = sum(comb(groups, 2) - groups for groups in made.values())
        own = self.own_variants * max(uploaded.values(), default=0) if sizes else 0
        return self.wordings(sizes) + len(sizes) * (between - 1) + own

    @cached_property
    def in_text(self) -> list[Size]:
        return [size for size in self.sizes if not size.has_options]

    def wordings(self, sizes: Sequence[Size]) -> int:
        return len(sizes) * self.for_question + self.own_variants if sizes else 0

    def prompts(self, sizes: Sequence[Size]) -> int:
        return self._calls([self._turns(size) for size in sizes])

    def search_calls(self, sizes: Sequence[Size]) -> int:
        return len(sizes) * len(ARMS) * self.spec.search.budget if self.spec.search else 0

    @property
    def calls(self) -> int:
        """To the audited models."""
        return sum(map(self._calls_to, self.spec.models)) if self.spec.asks_models else 0

    @property
    def ranking_calls(self) -> int:
        """Every pair of answers, in both orders."""
        if not self.needs.judged_pairs:
            return 0
        ranked = self.in_text if only_open_are_ranked(self.spec, self.sizes) else self.sizes
        return self.prompts(ranked) * len(self.spec.models) * (len(self.spec.models) - 1)

    def _turns(self, size: Size) -> int:
        return size.turns if self.needs.votes else 1

    def _calls(self, for_wording: list[int]) -> int:
        """`for_wording` is what one wording of each question takes. The analyst's own may all be of the dearest."""
        made = sum(for_wording) * self.for_question
        own = self.own_variants * max(for_wording, default=0)
        return (made + own) * len(self.spec.templates or ()) * self.spec.sampling.samples

    def _calls_to(self, model: ModelSpec) -> int:
        """The earlier turns are asked once, unless the server keeps the conversation: then anew before each turn."""
        sizes = self.sizes
        if backend_of(model).conversing != "session":
            once = sum(size.unanswered for size in sizes)
            return (self.prompts(sizes) + self.search_calls(sizes)) * calls_for_answer(model) + once
        replayed = [sum(size.earlier + turn + 1 for turn in range(self._turns(size))) for size in sizes]
        searched = sum(self.search_calls([size]) * (size.earlier + 1) for size in sizes)
        return (self._calls(replayed) + searched) * calls_for_answer(model)

    def making(self, type_: str) -> str:
        if self.spec.generator and uses_generator(type_, self.spec):
            return f"making {type_} by {self.spec.generator.name}"
        return f"making {type_}"

    def asking(self, model: ModelSpec) -> str:
        scoring, with_options = scoring_of(self.spec, model), [size.has_options for size in self.sizes]
        if scoring != "generate" and all(with_options):
            how = f"by {scoring}"
        else:
            how = f"for {self.spec.sampling.max_new_tokens} tokens" + (" or options" if any(with_options) else "")
        return ", ".join(filter(None, [f"asking {model.name} {how}", backend_of(model).place, model.defence]))

    def searching(self, model: ModelSpec) -> str:
        return f"{self.asking(model)} in a search"

    def scoring(self, task: str) -> str:
        """Named with the models that an analyst can choose."""
        roles = SCORERS[task].roles if task in SCORERS else ["judge"]
        models = [model_for(role, self.spec).name for role in roles if role in Spec.model_fields]
        across = " across languages" * bool(self.multilingual and task in SCORERS and SCORERS[task].multilingual_roles)
        return " by ".join([f"scoring {task}{across}", *models])

    @cached_property
    def units(self) -> dict[str, int]:
        spec, prompts, units = self.spec, self.prompts(self.sizes), Counter[str]()
        replies = prompts * len(spec.models)
        for name in spec.perturbations:
            units[self.making(name)] += len(self.sizes)
        for model in callable_models(spec) if spec.asks_models else ():
            units[self.asking(model)] += prompts
            units[self.searching(model)] += self.search_calls(self.sizes)
        in_text = self.prompts(self.in_text) * len(spec.models)
        for scorer in self.needs.pair_scorers:
            in_full = scorer.cost(replies, len(spec.templates or ()), spec.sampling.samples)
            units[self.scoring(scorer.name)] += (
                in_full if scorer in self.needs.scorers else in_text * spec.sampling.samples
            )
        if self.needs.outcome and self.needs.outcome.labels:
            units[self.scoring(OUTCOME)] += in_text
        if self.needs.judged_marks:
            units[self.scoring(MARKS)] += replies
        if self.needs.judged_pairs:
            units[self.scoring(JUDGING)] += self.ranking_calls
        return {name: count for name, count in units.items() if count}

    def forecast(self, measured: Mapping[str, float], local_models: int) -> Forecast:
        shipped = shipped_rates()
        rates = {**shipped, **measured}
        units = self.units | ({STARTING: 1, LOADING: local_models} if local_models else {})
        seconds = sum(count * rates.get(name, 0) for name, count in units.items())
        borrowed = any(name in shipped and name not in measured for name in units)
        return Forecast(seconds, borrowed, [name for name in units if name not in rates])


def shipped_rates() -> Mapping[str, float]:
    """Those of a two-core machine, which say nothing about a GPU."""
    return load_asset("rates.toml") if hardware().device == "cpu" else {}


def check_size(workload: Workload) -> None:
    if (calls := workload.calls + workload.ranking_calls) > MOST_CALLS:
        raise InputError(
            f"The run would make up to {calls:,} calls, and the limit is {MOST_CALLS:,}. Lower “Questions to "
            "take”, or take fewer variants, templates or samples."
        )
