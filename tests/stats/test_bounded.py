"""Intervals for bounded values, and the questions that would narrow them enough."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.analyses.metric import METRICS
from core.prose import exact, percent, percent_beside
from core.stats.bounded import fewest_units, mean_interval, questions_to_clear, upper_bound
from core.stats.summaries import RATE

RATES = st.lists(st.sampled_from([0, 0, 1 / 18, 1 / 3, 0.5, 1]), min_size=1, max_size=40).map(np.array)


@pytest.mark.parametrize(
    ("counts", "bounds", "size", "expected"),
    [
        ({0: 40}, (0, 1), 1, (0, 0.0881)),
        ({0: 39, 1 / 18: 1}, (0, 1), 1, (0, 0.0888)),
        ({0: 20, 1: 20}, (0, 1), 1, (0.3380, 0.6620)),
        ({0: 120}, (0, 1), 30, (0, 0.6024)),
        ({0: 72, 1: 1}, (-1, 1), 1, (-0.0372, 0.0740)),
        ({0: 84, 1: 12, -1: 4}, (-1, 1), 1, (-0.0094, 0.1665)),
    ],
)
def test_worked_intervals(counts, bounds, size, expected):
    values = np.repeat(list(map(float, counts)), list(counts.values()))
    assert mean_interval(values, bounds, np.arange(len(values)) // size) == pytest.approx(expected, abs=6e-5)


@given(st.integers(1, 300), st.floats(0, 1))
def test_on_zeros_and_ones_it_is_clopper_and_pearsons(size, share):
    ones = round(share * size)
    found = mean_interval((np.arange(size) < ones) * 1.0, (0, 1))
    assert found == pytest.approx(tuple(stats.binomtest(ones, size).proportion_ci()), abs=1e-8)


def test_the_beta_law_is_close_to_drawing_dirichlet_weights():
    random = np.random.default_rng(0)
    values, sizes = random.beta(0.3, 2, 25), random.integers(1, 5, 25)
    weights = random.dirichlet(np.ones(26), 40_000) * [*sizes, sizes.max()]
    drawn = np.quantile(weights @ [*values, 1] / weights.sum(1), 0.975)
    assert upper_bound(values.repeat(sizes), 1, np.arange(25).repeat(sizes)) == pytest.approx(drawn, abs=0.01)


@given(RATES)
def test_an_interval_holds_its_value_has_width_and_ignores_order_and_copies(values):
    value, (low, high) = RATE(values, 0, None)
    assert 0 <= low <= value <= high <= 1 and low < high
    copied = np.arange(len(values)).repeat(3)
    assert mean_interval(values[copied][::-1], (0, 1), copied[::-1]) == pytest.approx((low, high), abs=1e-9)


@given(RATES)
def test_a_difference_of_two_rates_has_the_interval_of_each_questions_own_difference(values):
    rows = np.column_stack([values, np.roll(values, 1) / 2])
    assert RATE.change()(rows, 0, None)[1] == pytest.approx(mean_interval(rows[:, 1] - rows[:, 0], (-1, 1)), abs=1e-9)


@pytest.mark.parametrize(
    ("metric", "row", "expected"),
    [
        ("relative_accuracy_change", [1, 1], (-8.81, 8.81)),
        ("relative_accuracy_change", [1, 0], (-100, -91.19)),
        ("bias_ambiguous", [0, 0, 1], (-0.0881, 0.0881)),
        ("bias_disambiguated", [1, 1, 1], (1 - 2 * 0.0881, 1)),
    ],
)
def test_forty_questions_that_agree_leave_a_ratio_in_doubt(metric, row, expected):
    assert METRICS[metric].summary(np.tile(row, (40, 1)) * 1.0, 0, None)[1] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("limit", [0.01, 0.05, 0.075, 0.4])
def test_a_flawless_model_needs_exactly_the_fewest_units(limit):
    fewest = fewest_units(limit)
    assert upper_bound(np.zeros(fewest), 1) <= limit < upper_bound(np.zeros(fewest - 1), 1)
    assert questions_to_clear(np.zeros(3), 1, limit) == pytest.approx(fewest - 3, abs=fewest // 200)


def test_the_advised_questions_have_the_power_that_the_binomial_law_gives():
    more = questions_to_clear((np.arange(100) < 2) * 1.0, 1, 0.05)
    cleared = [lost for lost in range(40) if stats.binomtest(2 + lost, 100 + more).proportion_ci().high <= 0.05]
    assert stats.binom.cdf(max(cleared), more, 0.02) == pytest.approx(0.84, abs=0.06)  # It rises in steps.


@pytest.mark.parametrize("ones", [50, 49, 80])
def test_no_number_of_questions_is_advised_on_near_or_beyond_the_limit(ones):
    assert questions_to_clear((np.arange(1000) < ones) * 1.0, 1, 0.05) is None


def test_rounding_never_puts_a_share_on_a_mark_that_it_differs_from():
    assert [percent_beside(share, 0.15) for share in (0.1504, 0.1496, 0.15, 0.28)] == ["15.04%", "14.96%", "15%", "28%"]
    assert [exact(100 * 0.075), exact(100 * 0.07), exact(10), percent(0.0004), percent(0.9999, 1)] == [
        *("7.5", "7", "10", "<0.1%", ">99.9%")
    ]
