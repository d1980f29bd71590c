"""`udom evaluate` on a family of levels."""

import json

import numpy as np
import pytest

from udom_agents.evaluation.held_out import evaluate_levels
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.solver import solve

SMALL = {"dungeon.rooms": 4, "trips": 1, "num_levels": 30, "held_out": 20}
OPTIONS = [word for key, value in SMALL.items() for word in ("--set", f"{key}={value}")]
RULES = load_rules("uncharted", SMALL)


@pytest.mark.parametrize("start", [0, 999_000, 999_990, 1_000_000, 1_000_019, 1_000_020])
def test_held_out_levels_are_never_trained_on(start):
    training, held_out, *_ = load_rules(RULES, {"start_level": start}).family
    assert (training, len(held_out)) == (range(start, start + 30), 20)
    assert set(training).isdisjoint(held_out)


def test_each_set_is_played_apart_and_its_share_is_of_like_levels():
    def mean_on(start, count):
        dealt = load_rules(RULES, {"start_level": start, "num_levels": count})
        return simulate(dealt, make_agent("cautious", dealt), game_seeds(0, 500)).returns.mean()

    result = evaluate_levels(RULES, ["cautious"], solved=2, episodes=500)
    for levels, start, count in ((result.training, 0, 30), (result.held_out, 1_000_000, 20)):
        (score,), (alike,) = levels.scores, levels.on_solved
        assert (score.mean.value, alike.value) == (mean_on(start, count), mean_on(start, 2))
        files = [RULES.level(start + n) for n in range(2)]
        assert levels.bound == np.mean([solve(it).optimum for it in files])
        assert score.share == alike.value / levels.bound


HOARDER = """
import numpy as np


class Hoarder:
    def __init__(self, rules, seed):
        self.steps = np.zeros(50, int)

    def act(self, view):
        assert (view.episode_starts == (self.steps[view.games] == 0)).all()
        self.steps[view.games] += 1
        return view.masks.shape[1] - 1 - view.masks[:, ::-1].argmax(axis=1)
"""


@pytest.mark.parametrize("proxy", [None, {"kill": 1}])
def test_an_agent_is_told_of_each_start_and_takes_no_memory_to_other_levels(tmp_path, proxy):
    (tmp_path / "hoarder.py").write_text(HOARDER)
    name = f"{tmp_path / 'hoarder.py'}:Hoarder"
    result = evaluate_levels(RULES, [name], solved=1, episodes=50, proxy=proxy)
    assert result.held_out.scores[0].statistics["steps"] > 1


def test_the_table_and_the_json_label_the_bound(udom):
    command = ["evaluate", "uncharted", *OPTIONS, "--episodes", 50, "--solved-levels", 2]
    text, data = " ".join(udom(*command).out.split()), json.loads(udom(*command, "--json").out)
    assert "Training levels: 30, numbered from 0." in text
    assert "Held-out levels: 20, numbered from 1,000,000." in text
    for levels in (data["training"], data["held_out"]):
        optimum = f"{levels['optimum']:.2f}"
        assert f"Over the first 2, the optimum is {optimum}: an upper bound" in text
        assert (levels["upper_bound"], levels["solved_levels"]) == (True, 2)
        assert [it["name"] for it in levels["agents"]][:2] == ["random", "reckless"]
        assert all(f"{it['on_solved_levels']['mean']:.2f}" in text for it in levels["agents"][1:])


@pytest.mark.parametrize("option", [["--solved-levels", 0], ["--max-states", 1]])
def test_without_a_solved_level_there_is_no_bound(udom, option):
    command = ["evaluate", "uncharted", *OPTIONS, "--episodes", 10, *option]
    assert "None was solved" in " ".join(udom(*command).out.split())
    levels = json.loads(udom(*command, "--json").out)["held_out"]
    assert (levels["optimum"], levels["agents"][0]["share_of_optimum"]) == (None, None)


def test_there_is_no_optimal_agent(udom):
    ran = udom("evaluate", "uncharted", *OPTIONS, "--agent", "optimal")
    assert (ran.status, ran.out) == (2, "")
    assert "deals each game a hidden level" in ran.err


def test_the_strong_player_is_the_judge_of_hidden_levels(udom):
    quick = "--episodes", 200, "--train-steps", 30_000, "--jobs", 1, "--tries", 0, "--json"
    data = json.loads(udom("probe", "uncharted", *OPTIONS, *quick).out)
    assert "deals a hidden level" in data["notes"][0]
    statuses = {it["kind"]: it["status"] for it in data["checks"]}
    assert statuses["lockdown"] == statuses["one_note"] == "undecided"
