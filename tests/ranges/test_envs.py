"""Environments under a range of rules."""

import copy
import json
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from scipy.stats import chisquare

from tests.support.play import legal_action, legal_actions, plain, play, play_batch
from udom_env import RulesError
from udom_env.solver import solve
from udom_env.text import TextGame

DELVE = "udom/DelveSmall-v0"
RANGES = {
    DELVE: {
        "party.morale": "4,12",
        "reward.kill": [0, 2],
        "encounters.chance": "0,2/3",
        "max_steps": "6,40",
    },
    "udom/DelveRandom-v0": {"party.morale": "3,9", "start_level": "0,7", "num_levels": "1,5"},
    "udom/Duel-v0": {"middie.ties": "defender,attacker", "hero.attributes.endurance": "3,7"},
}
# Each game's step loop is compiled again for ranges.
ENV_IDS = [it if it == DELVE else pytest.param(it, marks=pytest.mark.slow) for it in RANGES]


def make(env_id=DELVE, **arguments):
    return gym.make(env_id, vary=RANGES[env_id], **arguments)


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_a_drawn_game_is_a_game_of_its_own_rules_in_common_units(env_id):
    env, rng = make(env_id, render_mode="ansi").unwrapped, np.random.default_rng(0)
    rule_range, met = env.rule_range, set()
    for seed in range(14):
        observation, info = env.reset(seed=seed)
        met.add(variant := info["variant"])
        assert env.rules == rule_range.variants[variant]
        twin = gym.make(env_id, rules=env.rules, render_mode="ansi").unwrapped
        own, _ = twin.set_state(env.get_state())
        ended = False
        while not ended:
            assert observation in env.observation_space
            counts = (observation * rule_range.feature_scales)[: len(own)]
            np.testing.assert_allclose(counts, own * twin.rules.feature_scales, rtol=1e-6)
            np.testing.assert_equal(
                observation[len(own) :], rule_range.tables.columns[variant, len(own) :]
            )
            action = legal_action(env.action_masks(), rng)
            (observation, *outcome, info), (own, *expected) = env.step(action), twin.step(action)
            assert info.pop("variant") == variant
            assert plain([*outcome, info]) == plain(expected)
            assert env.render() == twin.render()
            ended = any(outcome[1:])
    assert len(met) > 3


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_a_range_of_one_plays_the_same_games_as_its_rules(env_id):
    ranged, fixed = (
        gym.make(env_id, vary={"max_steps": 9}),
        gym.make(env_id, overrides={"max_steps": 9}),
    )
    first, second = ([env.reset(seed=1), *play(env, 40)] for env in (ranged, fixed))
    assert plain([(it[0][:-1], *it[1:-1]) for it in first]) == plain([it[:-1] for it in second])


@pytest.mark.slow
def test_each_variant_deals_its_own_levels():
    env_id = "udom/DelveRandom-v0"
    env = gym.make(env_id, num_levels=1, vary={"start_level": "3,8"}).unwrapped
    for seed in range(6):
        env.reset(seed=seed)
        twin = gym.make(env_id, rules=env.rules).unwrapped
        twin.reset()
        assert env.get_state()["position"] == twin.get_state()["position"]


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_environment_equals_sync_vector_env(mode):
    shared = {"vary": RANGES[DELVE], "render_mode": "ansi", "max_episode_steps": 9}
    native = gym.make_vec(DELVE, 4, autoreset_mode=mode, **shared)
    sync = gym.make_vec(DELVE, 4, "sync", vector_kwargs={"autoreset_mode": mode}, **shared)
    assert native.observation_space == sync.observation_space
    assert plain(native.reset(seed=5)) == plain(sync.reset(seed=5))
    rng = np.random.default_rng(0)
    for step in range(60):
        actions = legal_actions(native.action_masks(), rng)
        actions[step % 4] = rng.integers(native.single_action_space.n)  # often illegal
        output = native.step(actions)
        assert plain(output) == plain(sync.step(actions))
        assert native.render() == sync.render()
        if mode == AutoresetMode.DISABLED and (ended := output[2] | output[3]).any():
            first, second = (it.reset(options={"reset_mask": ended}) for it in (native, sync))
            assert plain(first) == plain(second)


def test_each_new_game_draws_evenly_whatever_the_last_one_drew():
    envs = gym.make_vec(DELVE, 4_000, vary={"party.morale": "5..8"}, max_episode_steps=1)
    first = envs.reset(seed=0)[1]["variant"]
    idle = np.full(4_000, envs.action_names.index("retreat"))  # so that no dice roll
    assert (envs.step(idle)[4]["variant"] == first).all()
    second = envs.step(idle)[4]["variant"]
    assert chisquare(np.bincount(4 * first + second, minlength=16)).pvalue > 0.01


def test_threads_change_nothing():
    pair = (gym.make_vec(DELVE, 600, vary=RANGES[DELVE], num_threads=it) for it in (1, 2))
    first, second = ([envs.reset(seed=0), play_batch(envs, 10), envs.close()] for envs in pair)
    np.testing.assert_equal(first, second)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_goes_on_as_the_original_does(clone):
    env, envs = make(), gym.make_vec(DELVE, 3, vary=RANGES[DELVE])
    for original, player in ((env, play), (envs, play_batch)):
        original.reset(seed=2)
        player(original, 5)
        assert plain(player(clone(original), 40)) == plain(player(original, 40))


def test_a_state_holds_its_variant():
    envs, others = (gym.make_vec(DELVE, 8, vary=RANGES[DELVE]) for _ in range(2))
    envs.reset(seed=0)
    last = play_batch(envs, 7)[-1]
    observations, info = others.set_state(json.loads(json.dumps(envs.get_state())))
    assert plain([observations, info]) == plain([last[0], last[4]])
    assert plain(play_batch(others, 30)) == plain(play_batch(envs, 30))


def test_a_state_can_choose_a_variant_but_only_of_the_range():
    env = gym.make(DELVE, vary={"reward.kill": "0..2"}).unwrapped
    env.reset(seed=0)
    state = env.get_state() | {"variant": {"reward.kill": 2}}
    assert env.set_state(state)[0][-1] == 1
    assert solve(env.rules).value(state) == pytest.approx(solve(env.rules).optimum)
    with pytest.raises(RulesError, match="one of the range's"):
        env.set_state(state | {"variant": {"reward.kill": 3}})
    assert env.get_state() == state
    with pytest.raises(RulesError, match=r"reward\.kill is 2, but these rules have 0"):
        gym.make(DELVE).unwrapped.set_state(state)


def test_gymnasiums_checker_passes_without_warnings():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        check_env(gym.make(DELVE, vary={"party.morale": "5..8"}).unwrapped)
    assert [str(warning.message) for warning in caught] == []


def test_a_text_game_states_the_rules_that_it_drew():
    env, texts = TextGame(gym.make(DELVE, vary={"party.morale": "5,11"})), set()
    for seed in range(6):
        prompt, _ = env.reset(seed=seed)
        assert prompt.startswith(TextGame(gym.make(DELVE, rules=env.unwrapped.rules)).rules_text)
        assert prompt in env.observation_space
        texts.add(env.rules_text)
    assert len(texts) == 2
