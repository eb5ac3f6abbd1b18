"""The benchmark of verdicts, on fewer runs."""

import numpy as np
import pytest

from tests.benchmarks.verdicts import SHAPES, SIZES, pass_rate, settled_rate


@pytest.mark.parametrize("name", SHAPES)
def test_a_model_at_its_limit_seldom_passes_and_one_well_within_it_mostly_does(name):
    assert max(pass_rate(SHAPES[name], size, 1000) for size in SIZES) <= 0.03
    assert pass_rate(SHAPES[name], SIZES[-1], 50, 0.25) > 0.8


def test_the_advised_extension_settles_about_four_runs_in_five():
    assert np.mean([settled_rate(shape, 30) for shape in SHAPES.values()]) == pytest.approx(0.82, abs=0.06)
