"""The compiled house rules and both solvers against the plain model, on random rules."""

import gymnasium as gym
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from tests.delve.test_properties import assert_fair, follow
from tests.house.files import house_files
from tests.solver.agreement import assert_agrees
from tests.solver.oracle import Oracle, TooManyStates
from udom_agents.players import make_agent
from udom_env import View, load_rules
from udom_env.runtime.narration import show_step
from udom_env.runtime.snapshots import states_of

seeds = st.integers(0, 2**32)


@settings(max_examples=80)
@given(house_files(), seeds)
def test_random_house_rules_play_as_the_model_allows(rules, seed):
    follow(rules, 25, seed)


@settings(max_examples=20)
@given(house_files(), seeds)
def test_their_outcomes_come_as_often_as_the_model_says(rules, seed):
    assert_fair(rules, seed)


@settings(max_examples=30)
@given(house_files())
def test_both_solvers_agree_with_the_model(rules):
    try:
        oracle = Oracle(rules, most_states=250)
    except TooManyStates:
        reject()
    assert_agrees(rules, oracle)


@settings(max_examples=15)
@given(house_files(), seeds, st.sampled_from(["reckless", "cautious", "random"]))
def test_players_are_legal_under_fog_and_each_step_can_be_told(rules, seed, player):
    rules = load_rules(rules, {"fog": True})
    env, agent = gym.make("udom/Delve-v0", rules=rules).unwrapped, make_agent(player, rules)
    env.reset(seed=seed)
    for _ in range(25):
        (action,) = agent.act(View(rules, states_of(rules, [env.get_state()])))
        assert env.action_masks()[action]
        assert show_step(env._batch, action)
        if any(env.step(action)[2:4]):
            env.reset()
