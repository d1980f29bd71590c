"""The scripted styles and the random player."""

import numpy as np
import pytest
from hypothesis import given, settings

from tests.solver.dungeons import line, tree
from tests.support.dungeon import DEEP, FIGHT, INSIDE, OBSTACLE, RULES
from tests.support.strategies import extended_files, rule_files
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_agents.players.scripted import every_script
from udom_env import View, load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.runtime.snapshots import states_of
from udom_env.solver.policy import Chain


def choice(name, rules, **position):
    view = View(rules, states_of(rules, [{"position": position}]))
    return rules.action_names[make_agent(name, rules).act(view)[0]]


def assert_legal_and_finite(rules):
    """In every state that a script can reach. One may farm a restocking dungeon for ever."""
    for name, agent in every_script(rules).items():

        def act(view, agent=agent):
            actions = agent.act(view)
            assert view.masks[np.arange(len(view)), actions].all()
            return actions

        farms = rules.spec.exit.restock and rules.spec.trips is None
        assert Chain(rules, act).steps < np.inf or farms, name


@settings(max_examples=25)
@given(rule_files() | extended_files())
def test_scripts_are_legal_and_finish(file):
    file["rout"]["drop_gold"] = False  # which no script looks at, and can make states endless
    assert_legal_and_finite(load_rules(file))


@pytest.mark.parametrize("changes", [{}, {"encounters": {"chance": 1, "table": {"ogre": 1}}}])
def test_scripts_give_up_on_what_they_would_always_flee(changes):
    assert_legal_and_finite(load_rules(RULES, changes | {"trips": "unlimited", "party.morale": 8}))


def test_reckless_never_flees_or_maneuvers():
    rules = load_rules("thawing-keep")
    counters = simulate(rules, make_agent("reckless", rules), game_seeds(0, 500)).counters
    assert counters["retreats"].sum() == counters["maneuvers"].sum() == 0
    assert counters["deaths"].sum() > 0


def test_threshold_retreats_below_its_setting():
    rules = load_rules(RULES, {"forbid": ["maneuver"]})
    for position in (FIGHT, OBSTACLE, INSIDE, DEEP):
        assert choice("threshold:5", rules, **position, morale=4) == "retreat"
        assert choice("threshold:5", rules, **position, morale=5) != "retreat"
    assert choice("threshold:5", rules, **FIGHT, morale=1, toughness=1) == "attack"


@pytest.mark.parametrize(("morale", "action"), [(5, "retreat"), (6, "attack")])
def test_cautious_accepts_one_chance_in_twenty(morale, action):
    """Two Milton Dice show 5 or more 3 times in 36, and 6 once."""
    rules = load_rules("one-fight", {"forbid": ["maneuver"]})
    assert choice("cautious", rules, phase="fighting", room="throne", morale=morale) == action


def test_a_maneuver_is_for_a_long_fight_and_uses_the_best_approach():
    rules, fight = load_rules("one-fight"), {"phase": "fighting", "room": "throne"}
    assert choice("cautious", rules, **fight) == "focus"
    assert choice("cautious", rules, **fight, toughness=2) == "attack"


@pytest.mark.parametrize("name", ["reckless", "cautious", "threshold"])
@pytest.mark.parametrize("file", [line(200), tree(100)])
def test_scripts_know_the_way_to_every_pouch(name, file):
    rules = load_rules(file, {"milton_die": [0], "max_steps": 2_000})
    returns = simulate(rules, make_agent(name, rules), game_seeds(0, 5)).returns
    assert (returns == sum(room.treasure for room in rules.spec.rooms.values())).all()


def test_random_takes_each_legal_action_evenly():
    rules = load_rules(RULES)
    view = View(rules, states_of(rules, [{"position": FIGHT}])).select(np.zeros(10_000, int))
    counts = np.bincount(make_agent("random", rules).act(view), minlength=view.masks.shape[1])
    assert counts == pytest.approx(2_000 * view.masks[0].astype(int), rel=0.07)
