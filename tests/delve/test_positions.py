"""Positions written by hand: compiled code trusts its state, so wrong ones must be refused."""

import re

import gymnasium as gym
import pytest

from tests.support.dungeon import DEEP, FIGHT, INSIDE, OBSTACLE, RULES
from udom_env import RulesError


def started(overrides=None):
    env = gym.make("udom/Delve-v0", rules=RULES, overrides=overrides).unwrapped
    env.reset(seed=0)
    return env


def test_what_is_left_out_is_as_at_the_start():
    env = started()
    start = env.get_state()
    env.step(7)
    env.set_state({"position": {}, "dice": start["dice"]})
    assert env.get_state() == start
    env.set_state({"position": {"Phase": "Fighting", "explored": "GATE", "room": "Den"}})
    fight = {"monster": "ogre", "power": 2, "toughness": 3}
    assert env.get_state()["position"] == start["position"] | FIGHT | fight


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"moral": 3}, "moral: unknown key; did you mean 'morale'?"),
        ({"phase": "resting"}, "phase: must be 'choosing'"),
        ({"morale": 0}, "morale: must be from 1 to 10"),
        ({"morale": 11}, "morale: must be from 1 to 10"),
        ({"morale": 2.5}, "morale: must be a whole number"),
        ({"full_morale": 19}, "full_morale: must be from 1 to 18"),
        ({"trips_left": 3}, "trips_left: must be from 0 to 2"),
        ({"dead": 3}, "dead: must be from 0 to 2"),
        ({"dead": -1}, "dead: must be from 0 to 2"),
        ({"carried": 1}, "carried: must be from 0 to 0"),
        ({"explored": ["gat"]}, "explored: there is no room called 'gat'; did you mean 'gate'?"),
        ({"explored": ["pit"], "cleared": ["pit"]}, "explored: no explored way leads to 'pit'"),
        ({"explored": ["gate", "pit"]}, "cleared: 'pit' is explored, so it must be cleared"),
        ({"cleared": ["gate"]}, "cleared: 'gate' is not a keyed room"),
        ({"cleared": ["den", "pit", "vault"]}, "cleared: holds every keyed room"),
        ({"room": "gate"}, "room: must be empty"),
        ({"power": 1}, "power: must be empty"),
        (INSIDE | {"phase": "fighting"}, "room: is required"),
        (FIGHT | {"phase": "facing"}, "phase: 'facing' needs retreat.before_strike"),
        (FIGHT | {"room": "vault"}, "room: 'vault' is not open"),
        (FIGHT | DEEP, "room: 'den' is not open"),
        (FIGHT | {"room": "pit"}, "monster: is required"),
        (FIGHT | {"monster": "orge"}, "monster: there is no monster called 'orge'"),
        (FIGHT | {"power": 6}, "power: must be from 0 to 5"),
        (FIGHT | {"toughness": 0}, "toughness: must be from 1 to 3"),
        (OBSTACLE | {"room": "den"}, "room: 'den' has no obstacle left"),
        (OBSTACLE | {"cleared": ["pit"]}, "room: 'pit' has no obstacle left"),
    ],
)
def test_a_wrong_position_is_refused_and_changes_nothing(position, message):
    env = started()
    env.step(7)
    before = env.get_state()
    with pytest.raises(RulesError, match=re.escape(f"position: {message}")):
        env.set_state({"position": position})
    assert env.get_state() == before


def test_carried_gold_leaves_room_for_the_rest_of_the_trip():
    """Else a later observation could pass its bound."""
    env = started({"rout.drop_gold": True})
    env.set_state({"position": DEEP | {"carried": 8}})
    assert env.get_state()["position"]["carried"] == 8
    with pytest.raises(RulesError, match="carried: must be from 0 to 8"):
        env.set_state({"position": DEEP | {"carried": 9}})
