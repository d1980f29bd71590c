"""Rolls made in play fit the exact distributions."""

import itertools
from collections import Counter
from fractions import Fraction

import gymnasium as gym
import icepool
import numpy as np
import pytest

import udom_env  # noqa: F401  (registers the ids)
from tests.support.chances import assert_fits
from tests.support.icepool_middie import chances

GAMES, MORALE = 30_000, 900
ATTACK, FORCE, ENTER = 2, 3, 7
MILTON = icepool.Die([1, 2, 3, 0, 0, 0])


def watch(overrides, actions, feature):
    """One feature of many fights, after each action."""
    base = {"party.morale": MORALE, "monsters.thawed baron.toughness": 100}
    envs = gym.make_vec("udom/Fight-v0", GAMES, overrides=base | overrides)
    envs.reset(seed=0)
    column = envs.feature_names.index(feature)
    seen = np.array([envs.step(np.full(GAMES, action))[0][:, column] for action in actions])
    return np.rint(seen * envs.rules.feature_scales[column]).astype(int)


@pytest.mark.parametrize("power", [1, 2, 5, 97])
def test_strikes_fit_milton_dice(power):
    (morale,) = watch({"monsters.thawed baron.power": power}, [ENTER], "morale")
    assert_fits(Counter((MORALE - morale).tolist()), chances(power @ MILTON))


@pytest.mark.parametrize("target", [3, 4, 8, 13, 14])
def test_maneuvers_fit_2d6(target):
    _, power = watch({"check.target": target}, [ENTER, FORCE], "power")
    assert_fits(Counter((power == 1).tolist()), chances(2 @ icepool.d6 + 2 - 1 >= target))


def test_encounters_fit_their_weights():
    overrides = {
        "rooms.throne.monster": None,
        "monsters": {name: {"power": 0, "toughness": n} for n, name in enumerate("abcd", 1)},
        "encounters": {"chance": "2 in 6", "table": {"c": 3, "a": 0.5, "b": 0, "d": 1.5}},
    }
    (toughness,) = watch(overrides, [ENTER], "toughness")
    exact = {0: Fraction(2, 3), 1: Fraction(1, 30), 3: Fraction(1, 5), 4: Fraction(1, 10)}
    assert_fits(Counter(toughness.tolist()), exact)


def test_rolls_are_independent_in_time_and_between_neighbouring_seeds():
    morale = watch({"monsters.thawed baron.power": 1}, [ENTER, ATTACK], "morale")
    first, second = MORALE - morale[0], morale[0] - morale[1]
    single = chances(MILTON)
    pairs = {(a, b): single[a] * single[b] for a, b in itertools.product(single, repeat=2)}
    for one, other in [(first, second), (first[::2], first[1::2]), (second[::2], first[1::2])]:
        assert_fits(Counter(zip(one.tolist(), other.tolist(), strict=True)), pairs)


def test_the_fit_notices_a_slightly_loaded_die():
    with pytest.raises(AssertionError):
        assert_fits({0: 15_600, 1: 4_400, 2: 5_000, 3: 5_000}, chances(MILTON))
