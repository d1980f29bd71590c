"""The compiled rules against the plain model, on random, preset and very large dungeons."""

import gymnasium as gym
import pytest
from hypothesis import given, settings

from tests.delve.beside_the_model import assert_fair, follow, seeds
from tests.support.strategies import extended_files, rule_files
from udom_env import load_rules
from udom_env.core.registry import GAMES


@settings(max_examples=20)
@given(rule_files(), seeds)
def test_random_dungeons_play_as_the_model_allows(rules, seed):
    follow(rules, 25, seed)


@settings(max_examples=25)
@given(extended_files(), seeds)
def test_extended_dungeons_play_as_the_model_allows(rules, seed):
    follow(rules, 25, seed)


@pytest.mark.parametrize("preset", GAMES["delve"].presets)
def test_presets_play_as_the_model_allows(preset):
    assert any(position["cleared"] for position in follow(load_rules(preset), 60, seed=0))


@settings(max_examples=15)
@given(rule_files() | extended_files(), seeds)
def test_outcomes_come_as_often_as_the_model_says(source, seed):
    assert_fair(source, seed)


def press_on(mask, rng):
    """Attack, or else take the last legal action; leave only when there is nothing else."""
    last = mask.nonzero()[0][-1]
    return 2 if mask[2] else last if last > 1 else 0


def corridor(length, step):
    """Rooms in a row, listed so that neighbours are `step` apart in the file."""
    rooms = {f"r{n}": {"treasure": n % 2} for n in range(length)}
    for n in range(1, length):
        rooms[f"r{n * step % length}"]["doors"] = [f"r{(n - 1) * step % length}"]
    rooms["r0"]["entrance"] = True
    return rooms


@pytest.mark.parametrize(("length", "step"), [(17, 3), (63, 1), (64, 1), (131, 63)])
@pytest.mark.slow
def test_rooms_beyond_the_first_word_of_bits(length, step):
    rules = {"game": "delve", "exit": {"restock": True}, "rooms": corridor(length, step)}
    positions = follow(rules, length + 20, seed=0, choose=press_on, slips=0)
    assert max(len(position["explored"]) for position in positions) == length
    assert positions[-1]["trips_left"] < 2


@pytest.mark.slow
def test_a_dungeon_at_every_limit():
    rooms = corridor(256, step=255)
    rooms["r255"] |= {"monster": "m255", "feat": True, "treasure": 10**6}
    rooms["r254"] |= {"obstacle": {"harm": 100, "flow": -4}}
    monsters = {f"m{n}": {"power": 0, "toughness": 100} for n in range(255)}
    rules = {
        "game": "delve",
        "party": {"size": 10**6, "morale": 992},
        "milton_die": [0] * 18 + [1, 20],
        "trips": 1000,
        "rout": {"drop_gold": True},
        "monsters": monsters | {"m255": {"power": 97, "toughness": 2, "pouches": 10**6}},
        "rooms": rooms,
    }
    positions = follow(rules, 30, seed=0, choose=press_on)
    assert {"m255"} == {position["monster"] for position in positions} - {None}
    assert any(position["carried"] >= 2 * 10**6 for position in positions)
    assert any(position["phase"] == "at obstacle" for position in positions)


def test_all_256_rooms_must_be_cleared_to_win():
    rooms = {name: room | {"treasure": 1} for name, room in corridor(256, step=65).items()}
    env = gym.make("udom/Delve-v0", rules={"game": "delve", "rooms": rooms})
    env.reset(seed=0)
    for n in range(256):
        assert env.step(7 + n * 65 % 256)[1:4] == (1, n == 255, False)
