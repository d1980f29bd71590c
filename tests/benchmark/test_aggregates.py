from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import stats

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.benchmark.aggregates import bootstrap, iqm, mean_over_seeds, pooled_mean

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


@pytest.mark.parametrize(("environments", "seeds"), [(1, 3), (2, 2), (5, 3), (5, 10)])
@pytest.mark.parametrize("statistic", [iqm, pooled_mean])
def test_the_interval_covers_about_95_percent(monkeypatch, statistic, environments, seeds):
    monkeypatch.setattr("udom_agents.lab.benchmark.aggregates.RESAMPLES", 200)
    rng, means = np.random.default_rng(0), np.linspace(0.6, 0.9, environments)[:, None]
    spreads = np.linspace(0.15, 0.05, environments)[:, None]
    truth = statistic(rng.normal(means, spreads, (environments, 100_000)))
    trials = rng.normal(means, spreads, (1_000, environments, seeds))
    low, high = np.transpose([bootstrap(scores, statistic).interval for scores in trials])
    assert 0.925 <= np.mean((low <= truth) & (truth <= high)) <= 0.98


def test_a_learners_margin_has_the_spread_between_seeds_and_a_fixed_players_has_not():
    def scores(*values):
        return [SimpleNamespace(value=it, figure=Figure(it, (it - 0.3, it + 0.3))) for it in values]

    low, high = stats.ttest_1samp([82.8, 83.0, 84.9], 0).confidence_interval()
    learner = mean_over_seeds(scores(82.8, 83.0, 84.9))
    assert learner.interval == pytest.approx((low, high), abs=0.02)
    assert mean_over_seeds(scores(80, 80, 80)).interval == pytest.approx((79.7, 80.3))
