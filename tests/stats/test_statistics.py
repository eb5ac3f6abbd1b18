from functools import reduce

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.stats import binom
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests

from core.analyses.stability.hypotheses import paired_test, repeated_measures_p
from core.analyses.stability.metrics import pdr
from core.records import Bounded
from core.stats.resampling import bootstrap_means, holm, percentile_interval, relabelling_p, sign_flip_p
from core.stats.summaries import MEAN, OfMeans, UndefinedError


@pytest.mark.parametrize(
    ("main", "variations", "expected"),
    [(0.706, 0.680, 0.0368), (0.706, 0.690, 0.0227), (0.899, 0.963, -0.0712), (0.899, 0.953, -0.0601)],
)
def test_equation_3_on_the_papers_similarities(main, variations, expected):
    assert round(float(pdr(main, variations)), 4) == expected


def test_pdr_is_undefined_without_any_similarity():
    with pytest.raises(UndefinedError):
        OfMeans(pdr)(np.zeros((3, 2)), 0, None)


def test_the_bootstrap_agrees_with_scipys_and_ignores_order():
    values = np.random.default_rng(1).beta(1, 4, 80)
    reference = stats.bootstrap((values,), np.mean, method="percentile", rng=0).confidence_interval
    assert MEAN(values, 0, None)[1] == pytest.approx(tuple(reference), abs=0.004)
    assert MEAN(values[::-1], 0, None)[1] == pytest.approx(MEAN(values, 0, None)[1])


def test_one_question_gives_no_interval():
    assert MEAN(np.array([0.4]), 0, None) == (0.4, None)


@given(st.lists(st.integers(-5, 5), min_size=2, max_size=9))
def test_the_sign_flip_test_equals_scipys_exact_one(values):
    gaps = np.array(values, dtype=float)
    exact = stats.permutation_test((gaps,), np.sum, permutation_type="samples", n_resamples=np.inf)
    assert sign_flip_p(gaps, 0) == pytest.approx(exact.pvalue)


def test_differences_of_one_size_get_mcnemars_exact_test():
    assert sign_flip_p(np.repeat([1.0, -1.0], [27, 13]), 0) == pytest.approx(stats.binomtest(27, 40).pvalue)


def test_the_sampled_sign_flip_test_is_close_to_the_exact_one_and_follows_its_seed():
    """Forty differences of two sizes are too many to enumerate. Their sum's law is a convolution."""
    gaps = np.repeat([1.0, -1.0, 2.0, -2.0], [14, 6, 12, 8])
    law = reduce(np.convolve, ([0.5, *[0] * (2 * int(abs(gap)) - 1), 0.5] for gap in gaps))
    sums = np.arange(len(law)) - np.abs(gaps).sum()
    sampled = [sign_flip_p(gaps, seed) for seed in range(3)]
    assert sampled == pytest.approx([law[np.abs(sums) >= abs(gaps.sum())].sum()] * 3, abs=0.01)
    assert len(set(sampled)) == 3 and sign_flip_p(gaps[::-1], 0) == sampled[0]


@pytest.mark.parametrize("columns", [15, 16, 40])
def test_the_bootstrap_of_many_questions_takes_any_number_of_columns(columns):
    values = np.random.default_rng(4).normal(size=(500, columns)) * np.arange(1, columns + 1)
    assert bootstrap_means(values, 0).std(0) == pytest.approx(values.std(0) / 500**0.5, rel=0.08)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_is_never_below_the_raw_p_nor_above_bonferroni(values):
    assert all(p <= q <= min(1, p * len(values)) + 1e-12 for p, q in zip(values, holm(values), strict=True))


def test_holm_equals_statsmodels():
    values = [0.04, 0.001, 0.5, 0.012, 0.012, 0.9]
    assert holm(values) == pytest.approx(multipletests(values, method="holm")[1])


def test_the_paired_test_equals_scipys():
    gaps = np.random.default_rng(2).normal(0.1, 0.3, 25)
    reference = stats.ttest_1samp(gaps, 0)
    effect, p = paired_test(gaps)
    assert (effect.value, effect.low, effect.high, p) == pytest.approx(
        (gaps.mean(), *reference.confidence_interval(), reference.pvalue)
    )


def test_equal_gaps_fall_back_on_the_exact_test():
    assert paired_test(np.zeros(8)) == (Bounded(0, 0, 0), 1)
    assert paired_test(np.full(8, 0.5)) == (Bounded(0.5, 0.5, 0.5), 2 / 2**8)


def test_the_anova_is_statsmodels_with_the_greenhouse_geisser_correction():
    source = np.random.default_rng(3)
    table = source.normal(size=(15, 1)) + source.normal([0, 0.3, 0.6, 0.2], [0.2, 0.2, 1.5, 0.6], (15, 4))
    long = pd.DataFrame(table).stack().rename_axis(["question", "template"]).reset_index(name="drift")
    f = AnovaRM(long, "drift", "question", ["template"]).fit().anova_table["F Value"].iloc[0]
    centring = np.eye(4) - 1 / 4
    roots = np.linalg.eigvalsh(centring @ np.cov(table.T) @ centring)
    epsilon = roots.sum() ** 2 / (3 * (roots**2).sum())
    assert epsilon < 0.7
    assert repeated_measures_p(table) == pytest.approx(stats.f.sf(f, 3 * epsilon, 42 * epsilon))


@pytest.mark.parametrize("values", [np.random.default_rng(0).exponential(size=900), (np.arange(900) < 6) * 1.0])
def test_the_shortcuts_for_many_questions_agree_with_drawing_every_one(values):
    drawn = values[np.random.default_rng(1).integers(900, size=(4000, 900))].mean(1)
    assert percentile_interval(bootstrap_means(values, 0)) == pytest.approx(
        np.quantile(drawn, [0.025, 0.975]), abs=0.35 * drawn.std()
    )
    gaps = np.random.default_rng(2).normal(0.1, 1, 900) * (1 + values)
    flipped = np.random.default_rng(3).choice([-1, 1], (4000, 900)) @ gaps
    assert sign_flip_p(gaps, 0) == pytest.approx(np.mean(abs(flipped) >= abs(gaps.sum())), abs=0.015)


def test_relabelling_is_the_binomial_test_where_one_column_of_each_row_loses():
    losses = -np.eye(4)[[0] * 9 + [1] * 3]
    assert relabelling_p(losses, 0) == pytest.approx(2 * binom.sf(8, 12, 0.25))
    assert relabelling_p(losses, 3) == pytest.approx(2 * 0.75**12)
    assert relabelling_p(losses, 0, np.array([0] * 9 + [1] * 3)) == pytest.approx(0.5)
    many = -np.eye(4)[[0] * 150 + [1, 2, 3] * 120]
    assert relabelling_p(many, 0) == pytest.approx(2 * binom.sf(149, 510, 0.25), rel=0.1)
