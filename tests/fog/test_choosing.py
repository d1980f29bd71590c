"""Choosing and weighting levels and variants, and a policy's exact value on one level."""

import copy
import runpy

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.support.play import legal_actions, plain, play
from tests.support.processes import ROOT
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_agents.training import GameVecEnv
from udom_env import RulesError, TooLargeError, load_rules
from udom_env.core.ruleset import with_levels
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value, solve

ID = "udom/DelveRandom-v0"
FIVE = {"start_level": 10, "num_levels": 5}
RANGE = {"vary": {"party.morale": "5..7"}}


def first_game(env, **options):
    outputs = [env.reset(seed=3, options=options), *play(env, 40)]
    ends = [n for n, it in enumerate(outputs) if len(it) == 5 and any(it[2:4])]
    return plain(outputs[: ends[0] + 1])


@pytest.mark.parametrize("level", [12, 1_000_007])
def test_a_chosen_level_plays_as_if_it_were_the_only_one(level):
    game = first_game(gym.make(ID, **FIVE), level=level)
    assert game == first_game(gym.make(ID, start_level=level, num_levels=1))
    assert {step[-1]["level"] for step in game} == {level}


def test_a_chosen_variant_plays_as_its_own_rules():
    chosen = first_game(gym.make("udom/DelveSmall-v0", **RANGE), variant=1)
    alone = first_game(gym.make("udom/DelveSmall-v0", overrides={"party.morale": 6}))
    assert [it[1] for it in chosen[1:]] == [it[1] for it in alone[1:]]
    assert {step[-1]["variant"] for step in chosen} == {1}


def test_each_game_of_a_vector_can_have_its_own():
    envs = gym.make_vec(ID, 3, **FIVE)
    assert envs.reset(seed=0, options={"level": [7, 11, 7]})[1]["level"].tolist() == [7, 11, 7]
    again = np.array([False, True, False])
    envs.reset(options={"level": [1, 2, 3], "reset_mask": again})
    assert [it["position"]["level"] for it in envs.get_state()] == [7, 2, 7]


def test_choices_and_weights_match_single_environments():
    native, single = (
        gym.make_vec(ID, 4, vectorization_mode=mode, **FIVE)
        for mode in ("vector_entry_point", "sync")
    )
    native.set_weights({11: 1, 14: 3})
    single.call("set_weights", {11: 1, 14: 3})
    rng, seen = np.random.default_rng(0), set()
    outputs = [envs.reset(seed=1, options={"level": 12}) for envs in (native, single)]
    for _ in range(150):
        assert plain(outputs[0]) == plain(outputs[1])
        seen |= set(outputs[0][-1]["level"].tolist())
        actions = legal_actions(native.action_masks(), rng)
        outputs = [envs.step(actions) for envs in (native, single)]
    assert seen == {11, 12, 14}


@settings(max_examples=5)
@given(st.lists(st.sampled_from([0, 0, 1, 2.5, 7]), min_size=5, max_size=5).filter(any))
def test_levels_come_up_in_proportion_to_their_weights(weights):
    envs = gym.make_vec(ID, 3_000, **FIVE)
    envs.set_weights(levels=weights)
    counts = np.bincount(copy.deepcopy(envs).reset(seed=0)[1]["level"] - 10, minlength=5)
    for count, weight in zip(counts.tolist(), weights, strict=True):
        assert stats.binomtest(count, 3_000, weight / sum(weights)).pvalue > 1e-4


def test_weights_steer_variants_and_can_be_taken_away():
    envs, even = (gym.make_vec("udom/DelveSmall-v0", 200, **RANGE) for _ in range(2))
    envs.set_weights(variants=[1, 0, 1])
    assert set(envs.reset(seed=0)[1]["variant"].tolist()) == {0, 2}
    envs.set_weights()
    assert plain(envs.reset(seed=0)) == plain(even.reset(seed=0))


def test_stable_baselines_chooses_and_weights_too():
    envs = GameVecEnv(load_rules("uncharted", FIVE), 2)
    envs.set_weights({13: 1})
    envs.set_options([{"level": 99}, {}])
    envs.reset()
    assert [it["level"] for it in envs.reset_infos] == [99, 13]
    retire = np.full(2, envs.action_names.index("retire"))
    assert [it["level"] for it in envs.step(retire)[3]] == [99, 13]
    assert [it["level"] for it in envs.reset_infos] == [13, 13]


@pytest.mark.parametrize(
    ("env_id", "keywords", "wrong", "message"),
    [
        (ID, FIVE, {"level": -1}, "a level is a whole number of 0 or more, not -1"),
        (ID, FIVE, {"level": "3"}, "not '3'"),
        (ID, FIVE, {"level": [1, 2]}, "one level or a list of 1"),
        (ID, FIVE, {"variant": 0}, "no variants"),
        (ID, FIVE, {"levels": [1, 2]}, "expected 5 weights"),
        (ID, FIVE, {"levels": {3: 1}}, "level 3 is not among 10 to 14"),
        (ID, FIVE, {"levels": [0] * 5}, "not all 0"),
        (ID, FIVE, {"levels": [1, 1, 1, 1, -1]}, "0 or more"),
        (ID, FIVE, {"levels": [1, 1, 1, 1, np.nan]}, "finite"),
        ("udom/DelveSmall-v0", RANGE, {"variant": 3}, "from 0 to 2, not 3"),
        ("udom/DelveSmall-v0", RANGE, {"level": 0}, "has no levels"),
    ],
)
def test_a_wrong_choice_or_weight_changes_nothing(env_id, keywords, wrong, message):
    env = gym.make(env_id, **keywords).unwrapped
    env.reset(seed=0)
    before = env.get_state()
    with pytest.raises(ValueError, match=message):
        env.set_weights(**wrong) if "levels" in wrong else env.reset(seed=1, options=wrong)
    assert env.get_state() == before


def test_an_agents_value_on_one_level_is_exact():
    rules, level = load_rules("uncharted", {"num_levels": 5, "trips": 1}), 1_000_001
    agent = make_agent("pretrained", rules)
    value = policy_value(rules, agent.act, level=level)
    played = simulate(with_levels(rules, level, 1), agent, game_seeds(0, 6_000)).returns
    assert value == pytest.approx(played.mean(), abs=3.5 * stats.sem(played))
    assert value < solve(rules.level(level)).optimum


def test_a_script_is_worth_on_a_level_what_it_is_on_that_levels_file():
    rules = load_rules("uncharted", {"num_levels": 5, "dungeon.rooms": 2})
    for level in range(4):
        own = rules.level(level)
        assert policy_value(rules, make_agent("cautious", rules).act, level=level) == pytest.approx(
            policy_value(own, make_agent("cautious", own).act)
        )


def test_a_value_needs_one_level_and_a_game_that_has_levels():
    with pytest.raises(TooLargeError, match="one `level`"):
        policy_value("uncharted", lambda view: view.masks.argmax(axis=1))
    with pytest.raises(RulesError, match="has no levels"):
        policy_value("icehouse", lambda view: view.masks.argmax(axis=1), level=1)


def test_the_example_deals_levels_by_their_regret(monkeypatch, capsys):
    given = []
    monkeypatch.setattr(GameVecEnv, "set_weights", lambda envs, levels: given.append(levels))
    runpy.run_path(str(ROOT / "examples/curriculum.py"))["main"](rounds=1, steps=1, levels=3)
    (weights,) = given
    assert (weights > 0.1).all()
    assert f"on level {weights.argmax()}" in capsys.readouterr().out
