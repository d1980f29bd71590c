"""The explorer."""

import numpy as np
import pytest

from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_env import TooLargeError, load_rules
from udom_env.runtime.batch import game_seeds

FORK = {
    "game": "delve",
    "trips": 1,
    "milton_die": [20],
    "monsters": {"dragon": {"power": 1, "toughness": 1}},
    "rooms": {
        "hoard": {"entrance": True, "treasure": 3},
        "lair": {"entrance": True, "monster": "dragon"},
    },
}


def play(name, rules, **options):
    return simulate(rules, make_agent(name, rules, **options), game_seeds(0, 1_000))


def test_it_picks_doors_blind():
    rules = load_rules(FORK)
    assert set(play("optimal", rules).returns) == {3}
    returns = play("explorer", rules).returns
    assert set(returns) == {3, -5}
    assert np.mean(returns == 3) == pytest.approx(0.5, abs=0.05)


def test_with_one_door_it_is_best_play():
    rules = load_rules("one-fight")
    assert play("explorer", rules).returns.tolist() == play("optimal", rules).returns.tolist()


def test_it_does_not_go_back_to_a_dead_end_that_it_has_emptied():
    rules = load_rules("icehouse", {"trips": "unlimited"})
    visits = np.zeros(1_000, int)

    def watch(games, transitions):
        emptied = transitions.before.cleared[:, 0] & 2 != 0
        visits[games] += emptied & (transitions.action == rules.action_names.index("enter store"))

    games = simulate(rules, make_agent("explorer", rules), game_seeds(0, 1_000), watch)
    assert games.counters["new_trips"].any()
    assert not visits.any()
    assert not games.counters["illegal_actions"].any()


def test_without_an_optimum_the_planner_guides_it():
    def refuse():
        raise TooLargeError("too large")

    assert set(play("explorer", load_rules(FORK), solver=refuse).returns) == {3, -5}


def test_it_does_not_know_which_door_is_the_goal():
    rooms = {"hall": {"entrance": True, "doors": ["left", "right"]}}
    rooms |= {"left": {"goal": True, "treasure": 1}, "right": {"treasure": 10}}
    returns = play("explorer", load_rules({"game": "delve", "rooms": rooms})).returns
    assert set(returns) == {1, 11}
    assert returns.mean() == pytest.approx(6, abs=0.5)
