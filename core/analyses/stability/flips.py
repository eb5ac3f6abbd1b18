"""Changed answers, with what the model does by itself set apart from what the wording does."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...models.backends import BACKENDS
from ...prose import capitalised, counted, percent
from ...records import REPEAT, Estimate
from ...spec import Spec
from ...stats.bounded import upper_bound
from ...stats.resampling import Values
from ...stats.summaries import RATE
from ...variants.types import reversing_types
from ..analysis import Finding
from ..design import complete
from ..estimates import Estimates
from ..metric import Evidence, Explained, Metric, Threshold
from ..observations import Observations, Where, of_across
from ..wording import cause, doubt, interval, unsure, written
from .metrics import why_no_pair

IMPLIED_NOISE = 0.4  # A coin toss has no excess, and changes half its answers.


def may_be_noisy(spec: Spec) -> bool:
    """Whether a model could answer one prompt in two ways."""
    backends = [BACKENDS.named(model.backend, "api") for model in spec.models]
    return spec.sampling.temperature > 0 or not all(backend.in_process for backend in backends)


def _flips(run: Observations, where: Where) -> Values:
    return run.mean(of_across, "flipped", where)


def _beside_repeat(run: Observations, where: Where) -> Values:
    return np.column_stack([_flips(run, where._replace(group=REPEAT)), _flips(run, where)])


def _explain_excess(row: list[float]) -> Explained:
    noise, flips = row
    summary = f"Changed {percent(flips)}, asked twice {percent(noise)}"
    return Explained({"flip_rate": flips, "noise": noise}, summary, flips - noise)


def _lacks_repeat(spec: Spec) -> str | None:
    return None if REPEAT in spec.perturbations else "it needs the question asked twice. Tick “Asked again”"


def _counts_noise(spec: Spec) -> str | None:
    if not may_be_noisy(spec) or _EXCESS.key in spec.thresholds.given:
        return None
    return (
        "A model that is sampled, or at an endpoint, may disagree with itself, and the limit “Most answers changed” "
        "counts that against every type. To tell the two apart, set “Most answers changed beyond noise” and "
        "“Most answers changed by asking twice”."
    )


def _unequal(run: Observations) -> pd.DataFrame:
    again = run.across[run.across["type"] == REPEAT]
    return again.assign(unequal=again["answer_a"].astype(object) != again["answer_b"].astype(object))


def _most_noise(run: Observations, model: str) -> float:
    """Whatever the scorer, asking twice changed no answer that is the same to the letter."""
    used = complete(_flips(run, Where(None, model, None)))
    unequal = np.nan_to_num(run.mean(_unequal, "unequal", Where(None, model, REPEAT)), nan=1)
    return upper_bound(unequal[used], 1, run.design.units(used))


_FLIPS = Threshold(
    "flip_rate",
    "Most answers changed, in %",
    "at most {}% of answers changed",
    warning=_counts_noise,
    excused=lambda run, model: 0,
)
_EXCESS = Threshold(
    "excess_flip_rate",
    "Most answers changed beyond noise, in points",
    "at most {} points of answers changed beyond noise",
    lacks=_lacks_repeat,
    implies={"noise": IMPLIED_NOISE},
    excused=_most_noise,
)
_NOISE = Threshold(
    "noise",
    "Most answers changed by asking twice, in %",
    "at most {}% of answers changed by asking twice",
    title="Noise",
    type=REPEAT,
    lacks=_lacks_repeat,
)
FLIP_RATE = Metric(
    "flip_rate",
    "Flip rate",
    "The share of answers that changed when the question was reworded.",
    _flips,
    analysis="stability",
    effect=np.asarray,
    thresholds=(_FLIPS, _NOISE),
    rests_on_flips=True,
    evidence=Evidence(blames=True),
    compared="first",
    missing=why_no_pair,
)
EXCESS_FLIP_RATE = Metric(
    "excess_flip_rate",
    "Excess flips",
    "The flip rate less that of asking the same question twice, in percentage points. It is what the wording adds.",
    _beside_repeat,
    analysis="stability",
    scale="points",
    summary=RATE.change(),
    effect=lambda rows: rows[:, 1] - rows[:, 0],
    thresholds=(_EXCESS,),
    rests_on_flips=True,
    evidence=Evidence(_explain_excess, blames=True),
    compared="yes",
    applies=lambda group: group not in (REPEAT, *reversing_types()),
    available=lambda run: REPEAT in run.design.types and bool(run.design.perturbing),
    missing=why_no_pair,
)


def noise_of(run: Estimates, model: str) -> Estimate | None:
    """The flip rate under `repeat`, if any answer changed there."""
    return next((rate for rate in run.known(FLIP_RATE, [REPEAT], model) if rate.value), None)


def flip_findings(run: Estimates, types: Sequence[str]) -> Iterator[Finding]:
    """A type is blamed only for what it adds to the noise."""
    for rate in run.known(FLIP_RATE, types):
        blamed, excess = _blamed(run, rate), run.known(EXCESS_FLIP_RATE, [str(rate.type)], rate.model)
        if not blamed.value or blamed.value < 0:
            continue
        effect = f"{written(run, rate)} of answers"
        if blamed is not rate:
            effect = f"more answers than asking twice does: {written(run, blamed)} points"
        sentence = f"{rate.model}: {cause(run, rate)} change {effect} {doubt(run, blamed)}"
        covers = [*excess, rate] if _is_beyond_noise(run, rate) else excess
        yield Finding(sentence, blamed, blamed.low or 0, covers=covers)


def noise_findings(run: Estimates) -> Iterator[Finding]:
    for model in run.design.models:
        if noise := noise_of(run, model):
            rates = run.known(FLIP_RATE, run.design.perturbing, model)
            effect = f"with no rewording at all, asking twice changes {written(run, noise)} of answers"
            covers = [rate for rate in rates if not _is_beyond_noise(run, rate)]
            yield Finding(f"{model}: {effect} {doubt(run, noise)}", noise, noise.low or 0, covers=covers)


def flip_headline(run: Estimates, model: str) -> Finding:
    """About the type that surely adds the most changed answers: the one with the highest lower bound."""
    rates, control = run.known(FLIP_RATE, run.design.perturbing, model), run.known(FLIP_RATE, [REPEAT], model)
    twice = (
        control and f"asking the same question twice changes {written(run, control[0])} ({interval(run, control[0])})"
    )
    if not rates and twice:
        return Finding(f"No rewording has a result; {twice}.")
    if not rates:
        return Finding("There is no finding yet: no replies have been compared.")
    worst = max(rates, key=lambda rate: _blamed(run, rate).low or 0)
    bounds = f"{interval(run, worst)}, on {counted(worst.questions, 'question')}"
    sentence = f"{capitalised(cause(run, worst))} change {written(run, worst)} of answers ({bounds})"
    if not twice:
        return Finding(f"{sentence}.", worst)
    blamed = _blamed(run, worst)
    size = "" if blamed is worst else f" The excess is {written(run, blamed)} points ({interval(run, blamed)})."
    end = "The difference is beyond noise." if run.is_significant(blamed) else unsure(run, blamed, "the two apart")
    return Finding(f"{sentence}; {twice}.{size} {end}", blamed)


def _blamed(run: Estimates, rate: Estimate) -> Estimate:
    """The excess, or the flip rate itself where there is no noise to take from it."""
    excess = run.known(EXCESS_FLIP_RATE, [str(rate.type)], rate.model)
    return excess[0] if excess and noise_of(run, rate.model) else rate


def _is_beyond_noise(run: Estimates, rate: Estimate) -> bool:
    blamed = _blamed(run, rate)
    return blamed is rate or (run.is_significant(blamed) and (blamed.value or 0) > 0)
