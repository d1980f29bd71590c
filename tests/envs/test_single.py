"""The contract of a single environment."""

import copy
import itertools
import json
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from tests.support.play import ENV_IDS, arrays_in, legal_action, plain, play
from udom_env import RulesError, load_rules

in_one_game = pytest.mark.parametrize("env_id", ["udom/Delve-v0"])  # no rule has a part in these


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_gymnasiums_checker_passes_without_warnings(env):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        check_env(env.unwrapped)
    assert [str(warning.message) for warning in caught] == []


def test_sb3s_checker_passes_without_warnings(env):
    from stable_baselines3.common.env_checker import check_env  # torch is slow to import

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        check_env(env)
    assert [str(warning.message) for warning in caught] == []


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_spaces_are_flat_finite_and_named(env):
    game, box = env.unwrapped, env.observation_space
    assert box.shape == (len(set(game.feature_names)),)
    assert box.dtype == np.float32
    assert box.is_bounded()
    assert (box.low < box.high).all()
    assert env.action_space == gym.spaces.Discrete(len(set(game.action_names)))


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_outputs_have_plain_types_and_the_same_info_throughout(env):
    _, first = env.reset(seed=0, options={})
    rules = env.unwrapped.rules
    assert set(first) == {"action_mask", *rules.counter_names, *["level"] * bool(rules.family)}
    for observation, *middle, info in play(env, 200):
        assert observation in env.observation_space
        assert list(map(type, middle)) in ([], [float, bool, bool])
        assert {key: (type(v), np.shape(v)) for key, v in info.items()} == {
            key: (type(v), np.shape(v)) for key, v in first.items()
        }
        assert info["action_mask"].any()


def test_both_masks_agree_and_suit_their_libraries(env):
    _, info = env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(100):
        mask = env.get_wrapper_attr("action_masks")()
        assert (mask.dtype, info["action_mask"].dtype) == (np.bool_, np.int8)
        assert (mask == info["action_mask"]).all()
        *_, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
        assert info["illegal_actions"] == 0
        if terminated or truncated:
            _, info = env.reset()


def test_outputs_share_no_memory(env):
    outputs = [env.reset(seed=0), env.unwrapped.action_masks(), *play(env, 15), env.reset()]
    for first, second in itertools.combinations(arrays_in(outputs), 2):
        assert not np.shares_memory(first, second)


def test_writing_into_outputs_does_not_change_the_game(env_id):
    clean, scribbled, rng = gym.make(env_id), gym.make(env_id), np.random.default_rng(0)
    expected, got = clean.reset(seed=0), scribbled.reset(seed=0)
    for _ in range(50):
        assert plain(got) == plain(expected)
        for array in arrays_in([got, scribbled.unwrapped.action_masks()]):
            array[:] = 0
        if any(expected[2:4]):
            expected, got = clean.reset(), scribbled.reset()
        else:
            action = legal_action(expected[-1]["action_mask"], rng)
            expected, got = clean.step(action), scribbled.step(action)


def test_a_seed_repeats_its_episode_and_those_after_it(env):
    first = plain([env.reset(seed=5), play(env, 100), env.reset(), play(env, 100)])
    assert plain([env.reset(seed=5), play(env, 100), env.reset(), play(env, 100)]) == first
    assert plain([env.reset(seed=6), play(env, 100), env.reset(), play(env, 100)]) != first
    assert first[1] != first[3]
    assert env.unwrapped.np_random_seed == 6


def test_a_reset_in_mid_game_equals_a_fresh_environment(env_id):
    used, fresh = (gym.make(env_id, render_mode="ansi") for _ in range(2))
    used.reset(seed=1)
    play(used, 3)
    used, fresh = ([e.reset(seed=2), e.render(), play(e, 50)] for e in (used, fresh))
    assert plain(used) == plain(fresh)


def test_an_unseeded_environment_takes_its_dice_from_np_random(env_id):
    def games(seed):
        env = gym.make(env_id)
        env.unwrapped.np_random = np.random.default_rng(seed)
        return plain([env.reset(), play(env, 100)])

    assert games(0) == games(0) != games(1)


def test_rendering_does_not_change_the_game(env_id):
    silent, told = gym.make(env_id), gym.make(env_id, render_mode="ansi")
    silent.reset(seed=0)
    told.reset(seed=0)
    for seed in range(60):
        assert plain(play(silent, 1, seed)) == plain(play(told, 1, seed))
        assert told.render() == told.render() != ""


@in_one_game
def test_rendering_needs_a_known_mode(env_id):
    env = gym.make(env_id)
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="needs a render_mode"):
        assert env.unwrapped.render() is None
    with pytest.raises(ValueError, match="choose from ansi"):
        type(env.unwrapped)(env.unwrapped.rules, render_mode="hologram")


def through_json(env):
    other = gym.make(env.spec)
    other.reset(seed=99)
    other.unwrapped.set_state(json.loads(json.dumps(env.unwrapped.get_state())))
    return other


def through_pickle(env):
    return pickle.loads(pickle.dumps(env))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle, through_json])
@pytest.mark.parametrize("steps", [0, 8])
def test_a_copy_goes_on_identically_and_independently(env_id, duplicate, steps):
    env = gym.make(env_id, render_mode="ansi")
    env.reset(seed=3)
    play(env, steps)
    env.render()
    twin, before = duplicate(env), env.unwrapped.get_state()
    expected = plain([play(twin, 40), twin.render()])
    assert env.unwrapped.get_state() == before
    assert plain([play(env, 40), env.render()]) == expected


def test_set_state_returns_what_the_step_returned(env):
    env.reset(seed=0)
    observation, *_, info = play(env, 2)[-1]
    state = env.unwrapped.get_state()
    env.reset(seed=1)
    assert plain(env.unwrapped.set_state(state)) == plain((observation, info))


@pytest.mark.parametrize("action", [-1, 10**6, 2**70, 1.0, "1", None, [1], np.array([0, 1])])
@in_one_game
def test_an_action_outside_the_space_raises_and_changes_nothing(env, action):
    env.reset(seed=0)
    play(env, 1)
    before = env.unwrapped.get_state()
    for wrong in (action, env.action_space.n):
        with pytest.raises(ValueError, match="action"):
            env.unwrapped.step(wrong)
    assert env.unwrapped.get_state() == before


@pytest.mark.parametrize("kind", [np.int64, np.uint8, np.array])
@in_one_game
def test_any_integer_is_an_action(env, kind):
    action = int(env.reset(seed=0)[1]["action_mask"].nonzero()[0][-1])
    expected = plain(env.step(action))
    env.reset(seed=0)
    assert plain(env.step(kind(action))) == expected


def test_a_masked_action_is_played_as_a_legal_one_and_pays_its_penalty_too(env_id):
    overrides = {"reward.illegal": -2}
    if "step" in gym.make(env_id).unwrapped.rules.to_dict()["reward"]:
        overrides["reward.step"] = -0.5
    env, twin = (gym.make(env_id, overrides=overrides).unwrapped for _ in range(2))
    env.reset(seed=0)
    compared = 0
    for seed in range(30):
        play(env, 1, seed)
        if (mask := env.action_masks()).all():
            continue
        before, masked = env.get_state(), int(mask.argmin())
        (played,), (dice,) = env._batch.as_played([masked])
        assert mask[played]
        twin.set_state(before | {"dice": int(dice)})
        observation, reward, *ending, info = env.step(masked)
        counted = info | {"illegal_actions": before["counters"]["illegal_actions"]}
        assert info["illegal_actions"] == counted["illegal_actions"] + 1
        expected = observation, pytest.approx(reward + 2), *ending, counted
        assert plain(twin.step(played)) == plain(expected)
        compared += 1
        if any(ending):
            env.reset()
    assert compared > 10


def test_an_ending_on_the_last_step_is_not_a_truncation(env_id):
    def first_episode(**arguments):
        env = gym.make(env_id, **arguments)
        env.reset(seed=4)
        steps = itertools.takewhile(lambda output: len(output) == 5, play(env, 200))
        return [output[2:4] for output in steps]

    flags = first_episode()
    assert flags[-1] == (True, False)
    assert first_episode(overrides={"max_steps": len(flags)}) == flags
    assert first_episode(overrides={"max_steps": len(flags) - 1})[-1] == (False, True)


@in_one_game
def test_a_step_needs_a_game_in_progress(env_id):
    env = gym.make(env_id, overrides={"max_steps": 1}).unwrapped
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    env.step(0)
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)


@in_one_game
def test_metadata_belongs_to_the_instance(env_id):
    envs = gym.make_vec(env_id, 2, vectorization_mode="sync")
    envs.envs[0].unwrapped.metadata["mark"] = True
    assert not {"autoreset_mode", "mark"} & set(gym.make(env_id).metadata)


@in_one_game
def test_rules_come_as_a_path_a_mapping_or_a_ruleset(env_id, tmp_path):
    rules = load_rules(gym.spec(env_id).kwargs["rules"], {"max_steps": 77})
    path = tmp_path / "mine.yaml"
    path.write_text(json.dumps(rules.to_dict()))
    for source in (path, str(path), rules.to_dict(), rules):
        assert gym.make(env_id, rules=source).unwrapped.rules == rules
        for make in (gym.make, gym.make_vec):
            changed = make(env_id, rules=source, overrides={"max_steps": 9})
            assert changed.unwrapped.rules.max_steps == 9
    assert gym.make(env_id).unwrapped.rules.max_steps not in (9, 77)


@in_one_game
def test_environments_of_one_file_share_their_tables(env_id):
    first, second = (gym.make(env_id).unwrapped.rules for _ in range(2))
    assert first.tables is second.tables
    assert load_rules(first, {"max_steps": 9}).tables.rules["max_steps"] == 9


@in_one_game
def test_wrong_overrides_are_refused(env_id):
    with pytest.raises(RulesError, match="did you mean 'max_steps'"):
        gym.make(env_id, overrides={"max_step": 9})


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_a_file_in_the_working_folder_does_not_stand_in_for_an_id(env, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for suffix in ("", ".yaml"):
        (tmp_path / f"{env.unwrapped.rules.name}{suffix}").write_text("not: rules")
    assert gym.make(env.spec.id).unwrapped.rules == env.unwrapped.rules


def test_a_spec_saved_as_json_replays_the_same_games(env_id):
    env = gym.make(env_id, overrides={"max_steps": 7})
    again = gym.make(gym.envs.registration.EnvSpec.from_json(env.spec.to_json()))
    env = gym.wrappers.TimeLimit(env, 7)  # which gym.make adds for the limit in a spec
    first, second = (plain([each.reset(seed=8), play(each, 60)]) for each in (env, again))
    assert first == second


def test_an_unknown_reset_option_is_refused():
    for env in (gym.make("udom/Fight-v0"), gym.make_vec("udom/Fight-v0", 2)):
        with pytest.raises(ValueError, match="reset has no option 'morale'"):
            env.reset(options={"morale": 3})


def test_the_spec_has_the_step_limit_and_can_be_stored():
    rules = load_rules("icehouse", {"max_steps": 7})
    env = gym.make("udom/DelveSmall-v0", rules=rules)
    assert gym.wrappers.TimeAwareObservation(env).max_timesteps == 7
    stored = gym.envs.registration.EnvSpec.from_json(env.spec.to_json())
    assert gym.make(stored).unwrapped.rules == rules
    envs = gym.make_vec("udom/Fight-v0", 2, max_episode_steps=-1)
    envs.reset(seed=0)
    assert not envs.step([7, 7])[3].any()
