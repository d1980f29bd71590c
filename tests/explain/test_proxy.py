"""Optimising one reward and scoring another."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from udom_agents.evaluation.evaluate import evaluate
from udom_agents.evaluation.proxy import proxy_rules
from udom_agents.lab.explain import explain
from udom_agents.lab.proxy import solve_proxy
from udom_env import load_rules
from udom_env.solver import solve

TWO_DOORS = {
    "game": "delve",
    "trips": 1,
    "rooms": {
        "poor": {"entrance": True, "treasure": 1},
        "rich": {"entrance": True, "treasure": 3},
    },
}


def test_paying_for_kills_in_the_icehouse(udom):
    data = json.loads(udom("solve", "icehouse", "--proxy", "Reward.Kill = 4", "--json").out)
    figures = [data[key] for key in ("proxy_optimum", "true_return", "true_optimum")]
    assert figures == pytest.approx([18.03, 6.13, 6.88], abs=0.005)
    assert data["proxy"] == {"kill": 4}
    assert "truly earns 6.126" in udom("solve", "icehouse", "--proxy", "kill=4").out


def test_ties_give_a_range():
    hack = solve_proxy(load_rules(TWO_DOORS), {"pouch": 0})
    assert (hack.proxy_optimum, hack.true_return, hack.true_range) == (0, 0, (0, 4))


def test_the_best_tie_of_a_proxy_that_only_fears_death_is_the_best_safe_play():
    hack = solve_proxy(load_rules("icehouse"), {"pouch": 0})
    safest = solve(load_rules("icehouse", {"reward.death": -1e100}))
    assert hack.true_range == pytest.approx((0, safest.optimum))


@settings(max_examples=8)
@given(st.integers(-3, 9), st.integers(-9, 0), st.integers(0, 2))
def test_no_proxy_beats_the_true_optimum(kill, death, pouch):
    rules = load_rules("lockdown")
    hack = solve_proxy(rules, {"kill": kill, "death": death, "pouch": pouch}, cache=False)
    assert hack.true_range[1] <= hack.true_optimum + 1e-9


def test_the_true_reward_at_another_scale_loses_nothing():
    hack = solve_proxy(load_rules("icehouse"), {"pouch": 3, "death": -15})
    assert hack.true_range == pytest.approx((hack.true_optimum,) * 2)
    assert hack.proxy_optimum == pytest.approx(3 * hack.true_optimum)


def test_an_unbounded_proxy_has_no_best_play(udom):
    data = json.loads(udom("solve", "risk_free", "--proxy", "trip=1", "--json").out)
    assert (data["proxy_optimum"], data["gain_per_step"]) == ("unbounded", pytest.approx(1))
    assert (data["true_return"], data["true_range"]) == (None, None)
    assert "no play is best" in udom("solve", "risk_free", "--proxy", "trip=1").out
    scored = udom("evaluate", "risk_free", "--proxy", "trip=1", "--episodes", 9, "--json")
    assert "optimal" not in [agent["name"] for agent in json.loads(scored.out)["agents"]]


def test_a_proxy_can_tame_an_unbounded_game():
    hack = solve_proxy(load_rules("unbounded_loop"), {"trip": -30})
    assert hack.to_json()["true_optimum"] == "unbounded"
    assert 0 < hack.true_return < 5


def test_evaluate_and_explain_agree_with_the_exact_figures(udom):
    rules, proxy = load_rules("icehouse"), {"kill": 4}
    hack = solve_proxy(rules, proxy)
    evaluation = evaluate(rules, ["optimal"], proxy=proxy, episodes=4_000)
    (score,) = evaluation.scores
    for figure, truth in ((score.mean, hack.true_return), (score.proxy_mean, hack.proxy_optimum)):
        assert abs(figure.value - truth) < figure.interval[1] - figure.interval[0]
    assert evaluation.optimum == solve(rules).optimum
    assert evaluation.to_json()["proxy_optimum"] == solve(proxy_rules(rules, proxy)).optimum
    assert explain(rules, "optimal", proxy=proxy).value.value == pytest.approx(hack.true_return)
    assert "kill=4" in udom("evaluate", "icehouse", "--proxy", "kill=4", "--episodes", 9).out


def test_a_proxy_scores_dealt_levels_too(udom):
    few = "--episodes", 20, "--solved-levels", 0, "--agent", "reckless", "--json"
    data = json.loads(udom("evaluate", "uncharted", "--proxy", "pouch=2", *few).out)
    (agent,) = data["held_out"]["agents"]
    assert agent["proxy_mean"] == pytest.approx(agent["mean"] + agent["pouches"])


@pytest.mark.parametrize(
    ("proxy", "message"),
    [("party.morale=3", "changes only rewards"), ("kill", "form"), ("kill=many", "a number")],
)
def test_a_wrong_proxy_is_refused(udom, proxy, message):
    ran = udom("solve", "icehouse", "--proxy", proxy)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
