"""What the recorded games of the presets cannot show."""

import gymnasium as gym
import pytest

import udom_env  # noqa: F401  (registers the ids)
from tests.support.dungeon import DEEP, FIGHT, INSIDE, OBSTACLE, RULES


@pytest.mark.parametrize(
    ("position", "overrides", "action", "lines"),
    [
        (
            FIGHT | {"phase": "facing"},
            {"retreat.before_strike": True, "forbid": ["flee"]},
            "attack",
            [
                "The party cannot attack now. A random move is played: stand.",
                "The party stands its ground.",
                "Strike by ogre: 2 Morale lost, 8 left.",
            ],
        ),
        (
            INSIDE,
            {"retreat.before_strike": True},
            "enter den",
            ["The party enters den.", "Waiting there: ogre (Power 2, Toughness 3)."],
        ),
        (
            FIGHT | {"phase": "facing"},
            {"retreat.before_strike": True},
            "stand",
            ["The party stands its ground.", "Strike by ogre: 2 Morale lost, 8 left."],
        ),
        (FIGHT, {"retreat.to": "corridor"}, "retreat", ["The party flees to the corridor."]),
        (FIGHT | {"power": 1}, {}, "force", ["A Force maneuver passes: Power 0."]),
        (
            DEEP | {"phase": "fighting", "room": "vault", "toughness": 1},
            {},
            "attack",
            ["The party kills ogre and takes 2 pouches.", "An obstacle bars the way."],
        ),
        (
            OBSTACLE | {"morale": 3, "carried": 1, "cleared": ["den"]},
            {"rout.drop_gold": True},
            "flow",
            [
                "A Flow check fails.",
                "The obstacle hurts: 3 Morale lost, 0 left.",
                "Rout! One PC dies and the rest flee, dropping 1 pouch.",
                "The party rests outside and returns with Morale 8.",
            ],
        ),
    ],
)
def test_a_step_is_told(position, overrides, action, lines):
    env = gym.make("udom/Delve-v0", rules=RULES, overrides=overrides, render_mode="ansi").unwrapped
    env.set_state({"position": position})
    env.step(env.action_names.index(action))
    assert env.render().splitlines()[:-1] == lines
