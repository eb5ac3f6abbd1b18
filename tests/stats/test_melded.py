import numpy as np
import pytest
from scipy.stats import beta
from statsmodels.stats.inter_rater import cohens_kappa

from core.stats.bounded import RATE_BOUNDS, mean_interval
from core.stats.kappa import kappa
from core.stats.melded import Rate, melded
from tests.benchmarks.scorer_check import kappa_coverage


def ones(count, size):
    return (np.arange(size) < count) * 1.0


@pytest.mark.parametrize(("count", "size"), [(0, 40), (3, 40), (20, 40), (10, 10)])
def test_one_rate_alone_gets_its_own_interval(count, size):
    (found,) = melded([np.asarray], [Rate(ones(count, size))])
    assert (found.low, found.high) == pytest.approx(mean_interval(ones(count, size), RATE_BOUNDS), abs=0.002)


def test_three_rates_get_the_interval_that_a_million_draws_give():
    def mixed(w, first, second):
        return w * first + (1 - w) * second

    counts = [(60, 200), (16, 20), (2, 20)]
    (found,) = melded([mixed], [Rate(ones(*each)) for each in counts])
    rng = np.random.default_rng(0)
    lower = mixed(*(beta.rvs(count, size - count + 1, size=10**6, random_state=rng) for count, size in counts))
    upper = mixed(*(beta.rvs(count + 1, size - count, size=10**6, random_state=rng) for count, size in counts))
    assert found.value == pytest.approx(0.3 * 0.8 + 0.7 * 0.1)
    assert (found.low, found.high) == pytest.approx((np.quantile(lower, 0.025), np.quantile(upper, 0.975)), abs=0.003)


def test_a_rate_with_no_values_could_be_anything():
    (found,) = melded([np.asarray], [Rate(np.array([]), assumed=1)])
    assert (found.value, found.low, found.high) == (1, 0, 1)


def answers(*table):
    kinds = np.repeat(np.arange(4), table)
    return kinds // 2, kinds % 2


def test_kappa_is_cohens_and_its_interval_nears_the_usual_one_on_many_cards():
    assert kappa(*answers(20, 5, 10, 15)).value == pytest.approx(0.4)
    found, usual = kappa(*answers(800, 200, 400, 600)), cohens_kappa(np.array([[800, 200], [400, 600]]))
    assert (found.low, found.high) == pytest.approx((usual.kappa_low, usual.kappa_upp), abs=0.004)


def test_full_agreement_on_few_cards_is_not_certain_and_one_answer_throughout_has_no_kappa():
    found = kappa(*answers(8, 0, 0, 2))
    assert found.value == found.high == 1 and found.low < 0.4
    assert kappa(*answers(10, 0, 0, 0)).value is None
    assert kappa(*answers(0, 1, 0, 0)).high > 0.8  # Nor does one disagreement rule agreement out.


def test_cards_of_one_question_count_once():
    first, second = answers(8, 1, 1, 5)
    once, copied = kappa(first, second), kappa(first.repeat(5), second.repeat(5), np.arange(15).repeat(5))
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high))


def test_kappas_interval_holds_the_truth_when_rejections_are_rare():
    assert kappa_coverage((0.85, 0.05, 0.03, 0.07), 30, 200) >= 0.95
