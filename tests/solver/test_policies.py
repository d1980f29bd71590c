"""The exact value of a given policy."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.solver.agreement import view_of
from tests.solver.oracle import Oracle
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_env import TooLargeError, View, load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value, solve
from udom_env.solver.policy import Chain

SMALLER = {"trips": 2, "party.morale": 4, "party.size": 2, "maneuver.max_rise": 0}
RULES = load_rules("two-gates", SMALLER | {"advancement.max_gain": 1})
RETREAT, ATTACK = 0, 2


def always(action):
    return lambda view: np.full(len(view), action)


@pytest.fixture(scope="module")
def oracle():
    return Oracle(RULES, most_states=5_000)


@pytest.fixture(scope="module")
def every_state(oracle):
    return view_of(RULES, oracle)


@pytest.mark.parametrize("name", ["reckless", "cautious", "optimal"])
def test_a_deterministic_policy(oracle, every_state, name):
    act = make_agent(name, RULES).act
    chances = np.eye(len(RULES.action_names))[act(every_state)]
    assert policy_value(RULES, act) == pytest.approx(oracle.policy_value(chances))


def test_a_stochastic_policy(oracle, every_state):
    policy = make_agent("random", RULES).probabilities
    expected = oracle.policy_value(policy(every_state))
    assert policy_value(RULES, policy) == pytest.approx(expected)


def test_a_policy_of_masked_actions_is_random_play_with_a_penalty_on_each_step():
    rules = load_rules("one-fight", {"reward.illegal": -3, "forbid": ["maneuver"]})
    random = Chain(rules, make_agent("random", rules).probabilities)
    masked = always(rules.action_names.index("force"))
    assert policy_value(rules, masked) == pytest.approx(random.value - 3 * random.steps)


def test_a_policy_that_ignores_the_mask_is_valued_as_it_plays():
    rules = load_rules("one-fight", {"reward.illegal": -0.5, "reward.step": -0.1})
    chances = np.array([1, 0.2, 8, 2, 1, 1, 1, 4]) / 18.2
    generator = np.random.default_rng(0)
    agent = SimpleNamespace(act=lambda view: generator.choice(8, len(view), p=chances))
    returns = simulate(rules, agent, game_seeds(0, 50_000)).returns
    value = policy_value(rules, lambda view: np.tile(chances, (len(view), 1)))
    assert value == pytest.approx(returns.mean(), abs=4 * returns.std() / len(returns) ** 0.5)


@pytest.mark.parametrize("changes", [{}, {"reward.step": -0.05}])
def test_a_masked_action_is_no_way_out_of_a_bad_position(changes):
    rules = load_rules("warlord", changes)
    solution = solve(rules)

    def dodge(view):
        wants_out = (solution.value(view) < 0) & (view.masks.min(axis=1) == 0)
        return np.where(wants_out, view.masks.argmin(axis=1), solution.best_action(view))

    value, games = policy_value(rules, dodge), game_seeds(0, 4_000)
    played = simulate(rules, SimpleNamespace(act=dodge), games)
    assert played.counters["illegal_actions"].any()
    assert played.returns.mean() == pytest.approx(value, abs=4 * played.returns.std() / 4_000**0.5)
    assert value < solution.optimum


@pytest.mark.parametrize(
    ("changes", "action", "value"),
    [
        ({}, RETREAT, 0),
        ({"reward.trip": -1}, RETREAT, -np.inf),
        ({"reward.trip": 1}, RETREAT, np.inf),
    ],
)
def test_a_policy_that_never_ends(changes, action, value):
    chain = Chain(load_rules("icehouse", changes | {"trips": "unlimited"}), always(action))
    assert (chain.value, chain.steps) == (value, np.inf)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (always(1.0), "integer actions"),
        (always(99), "in the space"),
        (lambda view: view.masks, "sum to 1"),
        (lambda view: np.full(view.masks.shape, np.nan), "sum to 1"),
        (make_agent("random", RULES).act, "two answers"),
    ],
)
def test_what_is_not_a_policy_is_refused(policy, message):
    with pytest.raises(ValueError, match=message):
        policy_value(RULES, policy)


def test_the_limit_on_states():
    with pytest.raises(TooLargeError):
        policy_value(RULES, make_agent("reckless", RULES).act, max_states=10)


@pytest.mark.parametrize("changes", [{}, {"trips": "unlimited", "retreat.to": "corridor"}])
def test_flows_add_up_to_the_value_and_the_length(changes):
    rules = load_rules(RULES, changes)
    chain = Chain(rules, make_agent("random", rules).probabilities)
    value = steps = endings = 0
    for times, transitions in chain.transitions():
        events = transitions.events
        value += times @ (2 * events.pouches - 7 * events.deaths - 0.5 * events.new_trips)
        steps += times @ events.legal_actions
        endings += times @ (rules.turns(np.asarray(transitions.after)) == 0)
    assert (value, steps, endings) == pytest.approx((chain.value, chain.steps, 1))


def test_regrets_add_up_to_the_gap():
    solution = solve(RULES)
    chain, total = Chain(RULES, make_agent("reckless", RULES).act), 0
    for times, transitions in chain.transitions():
        acts = transitions.action >= 0
        view = View(RULES, np.asarray(transitions.before)[acts].view(RULES.mechanics.State))
        regrets = solution.regrets(view, transitions.action[acts])
        assert (regrets > -1e-9).all()
        total += times[acts] @ regrets
    assert total == pytest.approx(solution.optimum - chain.value)
    assert total > 0.1


@pytest.mark.parametrize(
    ("preset", "changes"),
    [("two-gates", {}), ("icehouse", {"retreat.to": "corridor"}), ("one-fight", {})],
)
def test_simulated_best_play_agrees_with_the_solver(preset, changes):
    rules = load_rules(preset, changes)
    solution = solve(rules)
    games = simulate(rules, make_agent("optimal", rules), game_seeds(0, 20_000))
    for played, exact in [
        (games.returns, solution.optimum),
        (games.steps, solution.expected_steps),
    ]:
        assert abs(played.mean() - exact) < 3 * played.std() / len(played) ** 0.5


@pytest.mark.parametrize("changes", [{}, {"retreat.to": "corridor", "retreat.before_strike": True}])
def test_best_play_finishes_where_a_loop_pays_nothing(changes):
    rules = load_rules("icehouse", changes | {"trips": "unlimited", "max_steps": 5_000})
    games = simulate(rules, make_agent("optimal", rules), game_seeds(0, 500))
    assert not games.truncated.any()
    assert (games.returns == 8).all()
