import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import stats

from udom_agents.lab.benchmark.aggregates import bootstrap, iqm, pooled_mean

SCORES = arrays(
    np.float64, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.floats(-2, 1)
)


@given(SCORES)
def test_the_iqm_is_scipys_trimmed_mean(scores):
    assert iqm(scores) == pytest.approx(stats.trim_mean(scores, 0.25, axis=None))


@settings(max_examples=20)
@given(SCORES)
def test_seeds_that_agree_leave_no_doubt_however_environments_differ(scores):
    figure = bootstrap(scores[:, :1].repeat(3, axis=1), iqm)
    assert figure.interval == pytest.approx((figure.value, figure.value))


def test_the_interval_is_that_of_every_possible_resample():
    scores = np.array([[0.1, 0.5, 0.6], [0.3, 0.8, 0.95], [0.2, 0.45, 1.0]])
    redrawn = [list(itertools.product(row, repeat=3)) for row in scores]
    every = np.array(list(itertools.product(*redrawn))).reshape(-1, scores.size)
    means = stats.trim_mean(every, 0.25, axis=1)
    low, high = bootstrap(scores, iqm).interval
    assert np.percentile(means, 2) <= low <= np.percentile(means, 3)
    assert np.percentile(means, 97) <= high <= np.percentile(means, 98)


@pytest.mark.parametrize(("statistic", "trimmed"), [(iqm, 0.25), (pooled_mean, 0)])
def test_the_interval_is_scipys_and_repeats(statistic, trimmed):
    scores = np.random.default_rng(1).normal(np.linspace(0, 1, 12)[:, None], 0.2, (12, 20))

    def pooled(*rows, axis):
        return stats.trim_mean(np.concatenate(rows, axis=axis), trimmed, axis=axis)

    theirs = stats.bootstrap(scores, pooled, method="percentile", random_state=2)
    ours = bootstrap(scores, statistic)
    assert ours.interval == pytest.approx(tuple(theirs.confidence_interval), abs=0.002)
    assert ours == bootstrap(scores, statistic)
