"""`udom/DelveRandom-v0`."""

import re

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fog.twins import play_alike
from tests.support.play import legal_action, plain, play
from udom_agents.evaluation.sample import Sample
from udom_agents.players import make_agent, planner
from udom_env import RulesError, TooLargeError, View, load_rules
from udom_env.games.meltingmoor.delve.actions import ENTER
from udom_env.games.meltingmoor.delve.state import CHOOSING
from udom_env.runtime.batch import Batch, game_seeds
from udom_env.solver import policy_value, solve

ID = "udom/DelveRandom-v0"
FEW = load_rules("uncharted", {"num_levels": 50})
VARIANTS = [
    {},
    {"dungeon.rooms": 20, "dungeon.loops": 1, "dungeon.danger": 4, "party.morale": 40},
    {"dungeon.rooms": 2, "trips": "unlimited", "exit.restock": True, "max_steps": 60},
    {"retreat.to": "corridor", "retreat.before_strike": True, "rout.drop_gold": True},
    {"exit.reset_rooms": False, "wandering": 1, "check.system": "middie", "reward.room": 0.5},
    {"check.target": 16, "forbid": ["leave"], "dungeon.hoard": 0, "maneuver.max_rise": 12},
]


def one_level(level, overrides=None):
    return gym.make(
        ID, overrides=overrides, start_level=level, num_levels=1, render_mode="ansi"
    ).unwrapped


@settings(max_examples=18)
@given(st.sampled_from(VARIANTS), st.integers(0, 10**9), st.integers(0, 10**6))
def test_a_level_plays_exactly_as_its_file_does(overrides, level, seed):
    dealt = one_level(level, overrides)
    file = gym.make("udom/Delve-v0", rules=dealt.rules.level(level), render_mode="ansi").unwrapped
    rng, outputs = np.random.default_rng(seed), [env.reset(seed=seed) for env in (dealt, file)]
    while True:
        state, expected = dealt.get_state(), file.get_state()
        known, _ = state["position"].pop("known"), state["position"].pop("level")

        def renamed(text, known=known):
            return re.sub(r"room (\d+)", lambda it: f"room {known[int(it[1]) - 1]}", text)

        for key, value in state["position"].items():
            if isinstance(value, list):
                assert set(map(renamed, value)) == set(expected["position"][key])
            else:
                assert (renamed(value) if key == "room" and value else value) == (
                    expected["position"][key]
                )
        assert state | {"position": None} == expected | {"position": None}
        assert outputs[0][1:-1] == outputs[1][1:-1]
        assert outputs[0][0] in dealt.observation_space
        assert outputs[0][0][:11].tolist() == outputs[1][0][:11].tolist()
        *story, situation = renamed(dealt.render()).splitlines()
        assert story == file.render().splitlines()[:-1]
        ways = {
            way: f"enter {room}" for room, way in re.findall(r"(room \d+) \((.*?)\)", situation)
        }
        moves = {
            action: file.action_names.index(ways.get(name, name))
            for action, name in enumerate(dealt.action_names)
            if dealt.action_masks()[action]
        }
        assert sorted(moves.values()) == np.flatnonzero(file.action_masks()).tolist()
        if any(outputs[0][2:4]):
            break
        action = legal_action(dealt.action_masks(), rng)
        outputs = [dealt.step(action), file.step(moves[action])]


@pytest.mark.parametrize("overrides", VARIANTS)
def test_a_position_holds_all_of_a_game(overrides):
    env, other = (gym.make(ID, overrides=overrides, num_levels=5).unwrapped for _ in range(2))
    env.reset(seed=0)
    for seed in range(25):
        play(env, 2, seed)
        other.set_state(env.get_state())
        assert other._batch.states.tobytes() == env._batch.states.tobytes()


def rewrite(key, hidden, generator):
    """Other contents for these rooms, and other doors between them."""
    for room in hidden:
        key["doors"][room] &= ~sum(1 << other for other in hidden)
        for field, most in (("treasure", 99), ("monster", 9), ("trap", 12), ("obstacle", 12)):
            key[field][room] = generator.integers(most + 1)
    for room, other in generator.choice(hidden, (len(hidden), 2)).tolist():
        key["doors"][room] |= (room != other) << other
        key["doors"][other] |= (room != other) << room


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(1, 7))
def test_levels_that_differ_in_unseen_rooms_look_the_same(seed, count):
    envs, hidden = [one_level(seed), one_level(seed)], list(range(10 - count, 10))
    for env in envs:
        env.reset(seed=seed)
    level = envs[1]._batch.states["level"]
    level["number"] += 1
    rewrite(level["key"][0], hidden, np.random.default_rng(seed))
    assert level["key"].tobytes() != envs[0]._batch.states["level"]["key"].tobytes()

    def is_blind(env):
        position = env.get_state()["position"]
        seen = {position["known"][int(name.split()[1]) - 1] - 1 for name in position["seen"]}
        return seen.isdisjoint(hidden)

    assert play_alike(
        envs, [env._begin(env._batch.view().observations[0]) for env in envs], is_blind, seed
    )


def test_every_level_starts_alike():
    envs = gym.make_vec(ID, 20, num_levels=50, render_mode="rgb_array")
    observations, info = envs.reset(seed=0)
    assert len({it["position"]["level"] for it in envs.get_state()}) > 10
    assert (observations == observations[0]).all()
    assert (info["action_mask"] == info["action_mask"][0]).all()
    assert len({frame.tobytes() for frame in envs.render()}) == 1


@pytest.mark.parametrize("name", ["reckless", "cautious", "threshold", "planner:3"])
def test_no_agent_reads_the_key(name, monkeypatch):
    monkeypatch.setattr(planner, "_TUNING_STEPS", 200_000)
    batch, guide, generator = Batch(FEW, 12), make_agent("cautious", FEW), np.random.default_rng(0)
    batch.seed(range(12))
    batch.reset()
    for _ in range(9):
        batch.step(guide.act(batch.view()))
    twins = batch.select(np.arange(12)).states
    for state in twins.view(np.recarray):
        known = state.entries[: state.known.room_count].tolist()
        seen = {entry for n, entry in enumerate(known) if state.seen[0] >> n & 1}
        rewrite(state.level.key, sorted(set(range(10)) - seen), generator)
    first, second = (make_agent(name, FEW) for _ in range(2))
    assert first.act(batch.view()).tolist() == second.act(View(FEW, twins)).tolist()
    if hasattr(first, "action_values"):
        some = np.flatnonzero(twins["scene"]["stage"] == CHOOSING)[:2]
        views = batch.view().select(some), View(FEW, twins).select(some)
        assert first.action_values(views[0]).tolist() == second.action_values(views[1]).tolist()


def test_the_planners_guesses_are_worth_about_what_real_levels_are(monkeypatch):
    """At the start it imagines whole levels, and its script plays them."""
    monkeypatch.setattr(planner, "_TUNING_STEPS", 200_000)
    rules = load_rules("uncharted")
    agent, batch = make_agent("planner:0", rules), Batch(rules, 1)
    batch.reset()
    real = Sample(rules, agent, game_seeds(0, 2_000)).value.value
    assert agent.action_values(batch.view())[0, ENTER] == pytest.approx(real, rel=0.15)


def test_games_are_dealt_the_levels_asked_for_evenly():
    envs = gym.make_vec(ID, 600, start_level=40, num_levels=3)
    envs.reset(seed=0)
    first = envs._batch.states["level"]["number"].copy()
    assert np.bincount(first - 40) == pytest.approx([200] * 3, rel=0.2)
    for _ in range(2):  # retiring at once rolls no dice, and must still lead to another level
        envs.step(np.ones(600, int))
    assert (envs._batch.states["level"]["number"] != first).mean() == pytest.approx(2 / 3, rel=0.15)


def test_the_spaces_are_the_same_for_all_levels():
    first, second = gym.make(ID, num_levels=1), gym.make(ID, start_level=10**9, num_levels=7)
    assert (first.observation_space, first.action_space) == (
        second.observation_space,
        second.action_space,
    )
    assert plain(first.reset(seed=0)[0]) == plain(second.reset(seed=0)[0])


def test_a_way_says_what_lies_beyond_it_and_dead_ends_come_last():
    """Level 3 of 12 rooms: from room 1, room 2 is a dead end, and room 3 leads to room 10."""
    env = one_level(3, {"dungeon.rooms": 12})
    position = {"level": 3, "known": [1, 2, 3, 10, 5, 8], "explored": ["room 1"]}
    position |= {"cleared": ["room 2"], "seen": ["room 3", "room 4"]}
    observation, _ = env.set_state({"position": position})
    counts = dict(zip(env.feature_names, observation * env.rules.feature_scales, strict=True))
    assert {name: count for name, count in counts.items() if "way" in name and count} == {
        "way 1: leads on": 1,
        "way 1: depth": 1,
        "way 1: distance": 1,
        "way 1: unseen beyond": 2,
        "way 1: treasure beyond": 3,
        "way 1: threat beyond": 4,
        "way 2: depth": 1,
    }
    assert [counts[it] for it in ("rooms unknown", "rooms unseen", "treasure left")] == [6, 2, 3]
    assert "Open: room 3 (way 1), room 2 (way 2)." in env.render()


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({}, "level: is required"),
        ({"level": 0, "known": [2]}, "known: must be room numbers up to 10, each once"),
        ({"level": 0, "known": [1, 11]}, "known: must be room numbers up to 10"),
        ({"level": 0, "known": [1, 2]}, "known: with these rooms seen, it must hold just 1"),
        (
            {"level": 0, "explored": ["room 1"]},
            "known: with these rooms seen, it must hold just 1, ",
        ),
        ({"level": 0, "seen": ["room 2"]}, "seen: there is no known room called 'room 2'"),
        ({"level": 0, "morale": 99}, "morale: must be from 1 to 12"),
    ],
)
def test_a_wrong_position_is_refused(position, message):
    with pytest.raises(RulesError, match=re.escape(f"position: {message}")):
        one_level(0).set_state({"position": position})


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"dungeon.rooms": 21}, "dungeon.rooms: must be at most 20 here"),
        ({"party.mutations": ["wings"]}, "party.mutations: is not played in dealt levels"),
        ({"num_levels": 0}, "num_levels: must be at least 1"),
        ({"start_level": -1}, "start_level: must be at least 0"),
        ({"maneuver.max_rise": 13}, "maneuver.max_rise: must be at most 12"),
        ({"maneuver.min_power": 2}, "maneuver.min_power: is above the weakest"),
        ({"party.morale": 1_000}, "party.morale: with advancement.max_gain it could reach"),
        ({"exit.restock": True, "exit.reset_rooms": False}, "exit.restock: needs"),
        ({"forbid": "flee", "milton_die": [0], "check.target": 99}, "forbid: no roll passes it"),
    ],
)
def test_wrong_rules_are_refused(overrides, message):
    with pytest.raises(RulesError, match=re.escape(message)):
        load_rules("uncharted", overrides)


def test_there_are_no_exact_values():
    for attempt in (lambda: solve(FEW), lambda: policy_value(FEW, lambda view: view.masks)):
        with pytest.raises(TooLargeError, match="`udom generate` writes one level to solve"):
            attempt()
