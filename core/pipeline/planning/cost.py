"""The most calls that a run can make: to the audited models, the judge and the generator."""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from ...defences import DEFENCES
from ...models.backends import backend_of
from ...prose import counted
from ...variants.guided import MOST_CANDIDATES
from ...variants.types import describe
from .workload import FIRST_REPLIES, Workload, calls_for_answer

_FOUND = 2  # The wordings that a search can keep for a question: one for each arm that rewords.


class Cost(NamedTuple):
    """There are fewer where a type has no variant of a question, and where replies are equal or in the cache."""

    models: int
    judge: int
    generator: int

    @property
    def total(self) -> int:
        return sum(self)

    def __str__(self) -> str:
        receivers = zip(("audited models", "judge", "generator"), self, strict=True)
        parts = ", ".join(f"{calls:,} to the {name}" for name, calls in receivers if calls)
        return counted(self.total, "call") + (f" ({parts})" if self.total > self.models else "")


def cost_of(workload: Workload, baseline_samples: int) -> Cost:
    """`baseline_samples` is the baseline's replies to each prompt, or 0 without one."""
    judging = sum(_comparing(workload, baseline_samples)) + sum(_reading(workload, baseline_samples))
    return Cost(workload.calls, judging + workload.ranking_calls, sum(_generating(workload)))


def _comparing(workload: Workload, baseline_samples: int) -> Iterator[int]:
    """The judge as a scorer sees the pairs of `core/scoring/pairs.py`, and those of the search."""
    spec, needs = workload.spec, workload.needs
    models, templates, samples = len(spec.models), len(spec.templates or ()), spec.sampling.samples
    for scorer in (scorer for scorer in needs.pair_scorers if "judge" in scorer.roles):
        sizes = workload.sizes if scorer in needs.scorers else workload.in_text
        yield models * workload.compared(sizes) * templates * samples**2
        if scorer in needs.scorers:
            yield models * workload.wordings(sizes) * comb(templates * samples, 2)
        if scorer is needs.flip_scorer:
            yield models * len(sizes) * templates * samples * baseline_samples
        if spec.search:
            yield models * len(sizes) * _FOUND * samples
    if needs.search_scorer and "judge" in needs.search_scorer.roles:
        yield models * workload.search_calls(workload.in_text)


def _reading(workload: Workload, baseline_samples: int) -> Iterator[int]:
    """The judge reads single replies for their labels, their marks, and the choices that no rule can read."""
    spec, needs, in_text = workload.spec, workload.needs, workload.in_text
    models, templates = len(spec.models), len(spec.templates or ())
    replies = workload.wordings(in_text) * templates * spec.sampling.samples + (
        _FOUND * len(in_text) if spec.search else 0
    )
    if needs.outcome and needs.outcome.labels:
        tried, earlier = min(len(in_text), FIRST_REPLIES) * templates, len(in_text) * templates * baseline_samples
        yield models * (replies + tried + earlier + 2 * workload.search_calls(in_text))
    if needs.judged_marks:
        yield models * replies
    if spec.settle and spec.asks_models:
        with_options = [size for size in workload.sizes if size.has_options]
        asked = workload.prompts(with_options) + workload.search_calls(with_options)
        yield asked * sum(map(calls_for_answer, spec.models))


def _generating(workload: Workload) -> Iterator[int]:
    """A local generator may be one that cannot write a list, and is then asked for each candidate."""
    spec, sizes = workload.spec, workload.sizes
    if not spec.generator:
        return
    for_text = MOST_CANDIDATES if backend_of(spec.generator).in_process else 1
    for_wording = for_text * (2 if spec.rewrite == "both" else 1)
    for kind in (describe(name, spec.custom_types) for name in spec.perturbations):
        if kind.into:
            yield 2 * len(sizes)
        elif kind.uses_generator(spec):
            yield len(sizes) * (for_text * len(spec.models) if kind.claims else for_wording)
    for defence in (DEFENCES[model.defence] for model in spec.models if model.defence):
        types = sum(describe(name, spec.custom_types).uses_generator(spec) for name in defence.types(spec))
        yield (workload.prompts(sizes) + workload.search_calls(sizes)) * types * for_wording
