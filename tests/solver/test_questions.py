"""What a solution says of single states."""

import gymnasium as gym
import numpy as np
import pytest

from tests.solver.dungeons import line
from udom_env import RulesError, View, load_rules
from udom_env.runtime.batch import start_state
from udom_env.solver import solve

START = {"position": {}}


def best(rules, **position):
    return rules.action_names[solve(rules).best_action({"position": position})]


def test_a_state_restored_by_set_state():
    env = gym.make("udom/Fight-v0").unwrapped
    env.reset(seed=0)
    fight = {"phase": "fighting", "room": "throne", "morale": 1, "toughness": 1}
    env.set_state({"position": fight})
    solution = solve("one-fight")
    values = solution.action_values(env.get_state())
    assert values[:3].tolist() == [0, -np.inf, 8]
    assert np.isfinite(values).tolist() == env.action_masks().astype(bool).tolist()
    assert solution.value(env.get_state()) == 8
    assert env.step(solution.best_action(env.get_state()))[1:3] == (8, True)
    assert solution.value(env.get_state()) == 0


def test_ties_go_to_the_fewest_steps():
    rules = load_rules(line(1, trips="unlimited"), {"rooms.idle": {"entrance": True}})
    values = solve(rules).action_values(START)
    assert values[np.isfinite(values)].tolist() == [1, 0, 1, 1]
    assert best(rules) == "enter r0"


def test_then_to_the_lowest_number():
    rules = load_rules(line(1), {"rooms.twin": {"entrance": True, "treasure": 1}})
    assert best(rules) == "enter r0"
    assert best(load_rules(rules, {"reward.pouch": 0})) == "retire"
    assert best(load_rules(rules, {"reward.pouch": 0}), trips_left=0) == "retreat"


def test_stalling_does_not_look_better_than_a_bad_ending():
    rules = load_rules("one-fight", {"reward.pouch": -1, "forbid": ["flee"], "milton_die": [0]})
    fight = {"phase": "fighting", "room": "throne"}
    assert solve(rules).value({"position": fight}) == -8
    assert best(rules, **fight) == "attack"


def test_a_view_of_other_rules_is_refused():
    other = load_rules("one-fight", {"party.morale": 9})
    with pytest.raises(ValueError, match="other rules"):
        solve("one-fight").value(View(other, start_state(other)))


def test_an_impossible_state_is_refused():
    with pytest.raises(RulesError, match="morale"):
        solve("one-fight").value({"position": {"morale": 500}})
