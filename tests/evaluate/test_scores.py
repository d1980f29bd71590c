"""Simulation, and the figures made from it."""

import csv
import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from scipy import stats

from udom_agents.evaluation import evaluate as lab
from udom_agents.evaluation import simulate as simulation
from udom_agents.evaluation.returns import mean_return
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import AgentError, make_agent
from udom_env import View, load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.runtime.snapshots import states_of
from udom_env.solver import policy_value, solve

RULES = load_rules("icehouse")


def test_each_game_is_the_one_that_its_seed_gives_in_an_environment():
    agent, seeds = make_agent("reckless", RULES), game_seeds(3, 10)
    games, env = simulate(RULES, agent, seeds), gym.make("udom/DelveSmall-v0").unwrapped
    for seed, total, steps in zip(seeds, games.returns, games.steps, strict=True):
        env.reset(seed=int(seed))
        rewards, over = [], False
        while not over:
            action = agent.act(View(RULES, states_of(RULES, [env.get_state()])))[0]
            _, reward, over, *_ = env.step(action)
            rewards.append(reward)
        assert (sum(rewards), len(rewards)) == (total, steps)


def test_long_games_count_as_much_as_short_ones(monkeypatch):
    """Neither the number of games nor the size of a batch changes how any of them goes."""
    agent = make_agent("cautious", RULES)
    whole = simulate(RULES, agent, game_seeds(0, 300))
    monkeypatch.setattr(simulation, "_GAMES_AT_ONCE", 7)
    part = simulate(RULES, agent, game_seeds(0, 100))
    assert part.returns.tolist() == whole.returns[:100].tolist()
    assert part.steps.tolist() == whole.steps[:100].tolist()
    assert whole.steps.max() > 2 * whole.steps.min() > 0


def test_all_agents_get_the_same_games():
    names = ["reckless", "random", "reckless", "random"]
    scores = lab.evaluate(RULES, names, episodes=200, seed=1).scores
    assert scores[:2] == scores[2:]
    assert lab.evaluate(RULES, names[:1], episodes=200, seed=2).scores[0] != scores[0]


def test_the_figures():
    agent = make_agent("reckless", RULES)
    (score,) = lab.evaluate(RULES, ["reckless"], episodes=4_005).scores
    games = simulate(RULES, agent, game_seeds(0, 4_005))
    assert score.mean.value == policy_value(RULES, agent.act)
    assert score.share == score.mean.value / solve(RULES).optimum
    low, high = mean_return(RULES, games.returns).interval
    students = stats.ttest_1samp(games.returns, 0).confidence_interval()
    assert (low, high) == pytest.approx(students, abs=0.02)
    assert low < students.low < score.mean.value < students.high < high
    assert score.worst_decile == pytest.approx(np.mean(sorted(games.returns)[:401]))
    assert score.statistics["deaths"] == (games.counters["deaths"] > 0).mean()
    assert score.statistics["steps"] == games.steps.mean()


def test_truncated_games_are_counted_and_scored():
    steps = simulate(RULES, make_agent("reckless", RULES), game_seeds(0, 500)).steps
    (score,) = lab.evaluate(load_rules(RULES, {"max_steps": 12}), ["reckless"], episodes=500).scores
    assert 0 < score.truncated == (steps > 12).sum() < 500
    assert score.statistics["steps"] == np.minimum(steps, 12).mean()


def test_no_share_of_an_optimum_of_zero():
    evaluation = lab.evaluate(load_rules("one-fight", {"party.morale": 3}), episodes=10)
    assert evaluation.optimum == 0
    assert {score.share for score in evaluation.scores} == {None}


def test_a_wrong_name_is_reported_before_solving(monkeypatch):
    monkeypatch.delattr(lab, "solve")
    with pytest.raises(AgentError, match="reckless"):
        lab.evaluate(RULES, ["random", "wreckless"])


RARE_DEATH = ("one-fight", "--set", "party.morale=31", "--set", "reward.death=-1000")


def test_a_rare_loss_is_in_the_exact_value_or_else_in_the_interval(udom):
    def score(*options):
        ran = udom("evaluate", *RARE_DEATH, *options, "--agent", "reckless", "--json")
        return json.loads(ran.out)["agents"][0]

    exact, sampled = score(), score("--max-states", 1)
    assert (exact["exact"], exact["mean"]) == (True, pytest.approx(7.869, abs=5e-4))
    assert (sampled["exact"], sampled["mean"]) == (False, 8)
    assert sampled["ci95"][0] < exact["mean"]


def test_commands_agree_where_the_step_limit_matters(udom):
    hurried = ("icehouse", "--set", "max_steps=10", "--agent", "cautious", "--json")
    evaluated = json.loads(udom("evaluate", *hurried).out)
    udom("sweep", *hurried, "--vary", "trips=2", "--jobs", 1, "--out", "out")
    with Path("out/sweep.csv").open(encoding="utf-8-sig") as file:
        (swept,) = csv.DictReader(file)
    (score,) = evaluated["agents"]
    assert float(swept["return"]) == pytest.approx(score["mean"]) == pytest.approx(2.67, abs=0.1)
    assert (evaluated["optimum"], score["share_of_optimum"]) == (None, None)
    assert not swept["share_of_optimum"]


def test_an_interval_over_levels_covers_the_mean_of_all_levels():
    rules, rng, covered = load_rules("one-fight"), np.random.default_rng(0), []
    for _ in range(400):
        levels = rng.integers(30, size=1_000)
        returns = rng.normal(0, 2, 30)[levels] + rng.normal(0, 3, 1_000)
        low, high = mean_return(rules, returns, levels).interval
        covered.append(low < 0 < high)
    assert 0.93 <= np.mean(covered) <= 0.98
