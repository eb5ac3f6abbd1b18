"""The paper's three hypotheses, tested on per-question values. The control takes no part."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, product

import numpy as np
from scipy.special import fdtrc

from ...prose import counted, decimal, p_value
from ...records import Bounded
from ...stats.resampling import ALPHA, NOISE, Values, holm, sign_flip_p
from ...stats.summaries import UndefinedError
from ...tables import similarity_column
from ..metric import METRICS
from ..observations import Observations, Where
from ..wording import type_name
from .metrics import DRIFT, PDR, drift, similarities

CLAIMS = {
    "H1": "Sentence-level changes move the replies more than letter-level ones",
    "H2": "Some templates give steadier replies than others",
    "H3": "The types of rewording differ in their effect",
}
_NAMES = {"pdr": "PDR", "drift": "drift"}
_TOO_FEW = "Fewer than two questions have both of the values to compare."


@dataclass(frozen=True)
class Contrast:
    """A paired difference between two types or two templates: `first` minus `second`."""

    first: str
    second: str
    effect: Bounded
    p: float
    p_holm: float
    questions: int


@dataclass(frozen=True)
class Hypothesis:
    """The test of one hypothesis. One that the run cannot test has a reason, and a null `supported`."""

    name: str
    model: str
    metric: str
    scorer: str
    sentence: str
    effect: Bounded = field(default_factory=Bounded)
    p: float | None = None
    supported: bool | None = None
    questions: int = 0
    reason: str | None = None
    pairs: list[Contrast] = field(default_factory=list)


def hypotheses(run: Observations) -> Iterator[Hypothesis]:
    tests = {"H1": _levels, "H2": _templates, "H3": _types}
    for model, scorer in product(run.design.models, run.design.scorers):
        for name, metric in (("H1", "pdr"), ("H1", "drift"), ("H2", "drift"), ("H3", "pdr"), ("H3", "drift")):
            blank = Hypothesis(name, model, metric, scorer, "")
            try:
                yield tests[name](run, blank)
            except UndefinedError as error:
                yield replace(blank, reason=str(error), sentence=f"Not tested. {error}")


def contrast_row(run: Observations, test: Hypothesis, pair: Contrast) -> dict[str, str]:
    """For a table that people read."""
    first, second = _sides(run, test, pair)
    return {
        "Model": test.model,
        "Measure": METRICS[test.metric].title,
        "Higher": first,
        "Lower": second,
        "Difference": pair.effect.in_words(decimal),
        "Adjusted p": p_value(pair.p_holm),
        "Questions": f"{pair.questions:,}",
    }


def paired_test(gaps: Values, comparisons: int = 1) -> tuple[Bounded, float]:
    """The mean, its interval and the two-sided p of a paired t-test. Among several comparisons the interval is
    Bonferroni's, so that it holds for whichever is picked out. Where all the gaps are equal, t is undefined, and the
    exact sign-flip test stands in."""
    effect = float(gaps.mean())
    if np.ptp(gaps) <= NOISE:
        effect = round(effect, 12) + 0.0
        return Bounded(effect, effect, effect), sign_flip_p(gaps, 0)
    from statsmodels.stats.weightstats import DescrStatsW  # Slow to import, and most pages need none.

    described = DescrStatsW(gaps)
    low, high = described.tconfint_mean(ALPHA / comparisons)
    return Bounded(effect, float(low), float(high)), float(described.ttest_mean()[1])


def repeated_measures_p(table: Values) -> float:
    """The p of a one-way repeated-measures ANOVA (questions × templates), with the Greenhouse–Geisser correction.

    statsmodels' AnovaRM inverts a matrix with a column for every cell, which takes minutes at a thousand questions.
    The same F is that of a one-way ANOVA on values centred within each question, times (k − 1) ÷ k.
    """
    from statsmodels.stats.oneway import anova_oneway

    size, levels = table.shape
    centred = table - table.mean(axis=1, keepdims=True)
    residuals = centred - centred.mean(axis=0)
    if np.abs(residuals).max() <= NOISE:  # Every question shows the same pattern, so F is undefined.
        return sign_flip_p(np.ptp(table, axis=1), 0)
    with np.errstate(all="ignore"):
        statistic = anova_oneway(list(centred.T), use_var="equal").statistic * (levels - 1) / levels
    covariance = residuals.T @ residuals
    freedom = np.trace(covariance) ** 2 / (covariance**2).sum()  # ε (k − 1)
    return float(fdtrc(freedom, freedom * (size - 1), statistic))


def _levels(run: Observations, blank: Hypothesis) -> Hypothesis:
    if not {"letter", "sentence"} <= set(run.design.pools):
        raise UndefinedError("The run needs both a letter-level and a sentence-level type.")
    gaps = _type_gaps(run, blank, "sentence", "letter")
    if len(gaps) < 2:
        raise UndefinedError(_why_few(run, blank))
    effect, p = paired_test(gaps)
    metric = _NAMES[blank.metric]
    if p >= ALPHA:
        finding = f"Not shown: the two levels cannot be told apart by {metric}."
    elif gaps.mean() > 0:
        finding = f"Supported: sentence-level changes give more {metric} than letter-level ones."
    else:
        finding = f"The opposite holds: letter-level changes give more {metric} than sentence-level ones."
    sentence = f"{finding} Sentence level minus letter level is {_in_words(effect, p, len(gaps))}."
    supported = p < ALPHA and float(gaps.mean()) > 0
    return replace(blank, effect=effect, p=p, supported=supported, questions=len(gaps), sentence=sentence)


def _templates(run: Observations, blank: Hypothesis) -> Hypothesis:
    names = run.design.templates
    if len(names) < 2 or not run.design.perturbing:
        raise UndefinedError("The run needs two templates, and a type of rewording.")
    table = np.column_stack([drift(run, Where(blank.scorer, blank.model, None, name)) for name in names])
    table = run.design.unit_means(table)
    pairs = _contrasts(names, lambda a, b: table[:, names.index(a)] - table[:, names.index(b)])
    if not pairs:
        raise UndefinedError(_why_few(run, blank))
    widest = max(pairs, key=lambda pair: pair.effect.value or 0)
    return _conclude(run, blank, "templates", "The widest gap", pairs, widest, repeated_measures_p(table))


def _types(run: Observations, blank: Hypothesis) -> Hypothesis:
    if len(run.design.perturbing) < 2:
        raise UndefinedError("The run needs two types of rewording.")
    pairs = _contrasts(run.design.perturbing, partial(_type_gaps, run, blank))
    if not pairs:
        raise UndefinedError(_why_few(run, blank))
    return _conclude(run, blank, "types", "The clearest gap", pairs, pairs[0], pairs[0].p_holm)


def _type_gaps(run: Observations, blank: Hypothesis, first: str, second: str) -> Values:
    """One type's value less the other's, on the questions that have both. PDR's divisor is taken over those too."""
    sides = [Where(blank.scorer, blank.model, name) for name in (first, second)]
    if blank.metric == DRIFT.name:
        return run.design.unit_means(drift(run, sides[0]) - drift(run, sides[1]))
    rows = np.hstack([similarities(run, side) for side in sides])
    main, under_first, _, under_second = run.design.unit_means(rows).T
    return np.asarray((under_second - under_first) / main.mean()) if main.sum() > NOISE else main[:0]


def _contrasts(names: Sequence[str], gaps_of: Callable[[str, str], Values]) -> list[Contrast]:
    """Every pair that can be tested, the larger of each first, and the clearest pair at the top."""
    testable = [(a, b, gaps) for a, b in combinations(names, 2) if len(gaps := gaps_of(a, b)) > 1]
    ordered = [(a, b, gaps) if gaps.mean() >= 0 else (b, a, -gaps) for a, b, gaps in testable]
    tests = [paired_test(gaps, len(ordered)) for _, _, gaps in ordered]
    contrasts = [
        Contrast(a, b, *test, adjusted, len(gaps))
        for (a, b, gaps), test, adjusted in zip(ordered, tests, holm([p for _, p in tests]), strict=True)
    ]
    return sorted(contrasts, key=lambda pair: (pair.p, -(pair.effect.value or 0)))


def _conclude(
    run: Observations, blank: Hypothesis, things: str, lead: str, pairs: list[Contrast], shown: Contrast, p: float
) -> Hypothesis:
    metric, (first, second) = _NAMES[blank.metric], _sides(run, blank, shown)
    finding = f"Supported: the {things} differ in" if p < ALPHA else f"Not shown: the {things} cannot be told apart by"
    sentence = (
        f"{finding} {metric} ({p_value(p)}). {lead} is “{first}” above “{second}”, by "
        f"{_in_words(shown.effect, None, shown.questions)}. "
        f"Pairs that differ: {sum(pair.p_holm < ALPHA for pair in pairs)} of {len(pairs)}."
    )
    tested = replace(blank, p=p, supported=p < ALPHA, pairs=pairs, sentence=sentence)
    return replace(tested, effect=shown.effect, questions=shown.questions)


def _sides(run: Observations, test: Hypothesis, pair: Contrast) -> list[str]:
    """Two templates' names, or two types' labels."""
    names = [pair.first, pair.second]
    return names if test.name == "H2" else [type_name(name, run.spec.custom_types) for name in names]


def _why_few(run: Observations, blank: Hypothesis) -> str:
    pairs = run.within if blank.metric == PDR.name else run.across
    if pairs[similarity_column(blank.scorer)].notna().any():
        return _TOO_FEW
    return METRICS[blank.metric].missing(run, blank.scorer)


def _in_words(effect: Bounded, p: float | None, questions: int) -> str:
    parts = [effect.interval(decimal), "" if p is None else p_value(p), counted(questions, "question")]
    return f"{decimal(effect.value or 0)} ({'; '.join(filter(None, parts))})"
