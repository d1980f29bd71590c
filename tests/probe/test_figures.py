import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from udom_agents.evaluation.figures import Figure, percent
from udom_agents.lab.probe.check import judge
from udom_env.core.design import Limit


def test_the_interval_of_a_share_holds_the_truth_about_95_times_in_100():
    generator, held = np.random.default_rng(0), 0
    for _ in range(1_000):
        whole = generator.normal(10, 4, 200)
        part = 0.8 * whole + generator.normal(0, 2, 200)
        low, high = Figure.mean_of(part).share_of(Figure.mean_of(whole)).interval
        held += low < 0.8 < high
    assert 930 <= held <= 970


@given(st.integers(-5, 5), st.integers(0, 5), st.sampled_from(["<", "<=", ">", ">="]))
def test_an_estimate_decides_only_what_both_its_ends_decide(low, width, relation):
    limit, high = Limit(relation, 0.0, "", ""), low + width
    ends = {judge(Figure(end), limit) for end in (low, high)}
    status = judge(Figure(low + width / 2, (low, high)), limit)
    assert status == (ends.pop() if len(ends) == 1 else "undecided")


@pytest.mark.parametrize(("relation", "status"), [(">", "clear"), (">=", "found")])
def test_rounding_does_not_carry_a_figure_over_its_limit(relation, status):
    assert judge(Figure(0.1 + 0.2), Limit(relation, 0.3, "", "")) == status


def test_a_share_that_is_0_but_for_rounding_reads_as_0():
    assert [percent(it) for it in (0, 1e-13, -2e-16, 0.0008)] == ["0.0%"] * 3 + ["0.08%"]
