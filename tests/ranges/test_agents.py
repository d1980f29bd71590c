"""Training and scoring across a range. `format-2` was written once: never write it again."""

import json
import shutil
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from safetensors import safe_open
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import DummyVecEnv

from udom_agents.evaluation.evaluate import evaluate
from udom_agents.players import AgentError, make_agent
from udom_agents.players.basic import pick_evenly
from udom_agents.players.checkpoints import read_checkpoint
from udom_agents.players.numpy_mlp import best_actions
from udom_agents.training.objective import Objective
from udom_agents.training.trainer import train
from udom_agents.training.vec_env import GameVecEnv
from udom_env import RuleRange, load_rules
from udom_env.runtime.batch import Batch
from udom_env.solver import policy_value, solve

STORED = Path(__file__).with_name("format-2")
VARY = {"party.morale": "4..12:4", "reward.kill": "0,3"}  # what it was trained on, in icehouse
QUICK = {"steps": 2048, "envs": 64, "evaluation_games": 12}


def header_of(run):
    with safe_open(run / "last.safetensors", "numpy") as file:
        return json.loads(file.metadata()["udom"])


def test_sb3_gets_what_single_environments_would_give():
    native = GameVecEnv("icehouse", 5, {"max_steps": 7}, VARY)
    shared = {"overrides": {"max_steps": 7}, "vary": VARY}
    dummy = DummyVecEnv([lambda: gym.make("udom/DelveSmall-v0", **shared)] * 5)
    assert native.seed(3) == dummy.seed(3)
    np.testing.assert_equal(native.reset(), dummy.reset())
    generator = np.random.default_rng(0)
    for _ in range(40):
        actions = pick_evenly(native.action_masks(), generator)
        np.testing.assert_equal(native.step(actions), dummy.step(actions))
        np.testing.assert_equal(native.reset_infos, dummy.reset_infos)
        assert native.get_attr("rules") == dummy.get_attr("rules")
    check_env(dummy.envs[0])


def test_under_each_variant_an_agent_sees_what_it_saw_in_training():
    rule_range, network = (
        RuleRange("icehouse", VARY),
        read_checkpoint(STORED / "best.safetensors").network,
    )
    agents = [make_agent(str(STORED), variant) for variant in rule_range.variants]
    batch = Batch(rule_range, 40)
    batch.seed(range(40))
    batch.reset()
    for _ in range(15):
        actions = best_actions(network.scores(batch.observe()), batch.masks)
        alone = [agents[it].act(batch.alone(row).view()) for row, it in enumerate(batch.variants)]
        np.testing.assert_equal(np.concatenate(alone), actions)
        batch.step(actions)


def test_a_stored_run_plays_unseen_values_and_resumes(tmp_path):
    rules = load_rules("icehouse", {"party.morale": 9, "reward.kill": 1})
    assert policy_value(rules, make_agent(str(STORED), rules).act) > 0.85 * solve(rules).optimum
    run = shutil.copytree(STORED, tmp_path / "run")
    before = header_of(run)
    train(out=run, resume=True, vary=VARY, steps=before["steps"] + 1024)
    assert header_of(run)["shown"] == before["shown"]
    assert header_of(run)["score"] == pytest.approx(before["score"], rel=0.1)


def test_a_run_across_a_range_resumes_and_plays_only_values_like_those_it_saw(tmp_path):
    run, vary = tmp_path / "ranged", {"trips": range(1, 3)}
    train("icehouse", out=run, config=QUICK | {"vary": vary})
    assert [rule["key"] for rule in header_of(run)["shown"]] == ["trips"]
    assert train(out=run, resume=True, vary=vary, steps=3000).finished
    with pytest.raises(AgentError, match="trips is 'unlimited', and the range had only a number"):
        make_agent(str(run), load_rules("icehouse", {"trips": "unlimited"}))


def test_each_variant_is_counted_at_its_own_pay():
    objective = Objective(load_rules("icehouse"), {"pouch": 10}, {"reward.kill": "1,3"})
    counts, names = objective.no_counts(), objective.rules.counter_names
    counts[:, names.index("kills")], counts[0, names.index("pouches")] = (2, 5), 1
    figures = objective.figures(counts)
    assert (figures["return"], figures["proxy_return"], figures["counters/kills"]) == (18, 27, 7)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--vary party.morale", "key.path=values"),
        ("--vary fog=no,yes", "changes the features"),
        ("--vary reward.kill=0,1 --proxy kill=4", "both vary and be set by a proxy"),
    ],
)
def test_train_refuses_a_wrong_range_before_writing(udom, tmp_path, arguments, cause):
    ran = udom("train", "icehouse", "--out", "run", *arguments.split())
    assert (ran.status, cause in ran.err) == (2, True)
    assert not list(tmp_path.iterdir())


def test_evaluate_scores_each_variant_against_its_own_optimum(udom):
    agents = ["cautious", str(STORED)]
    command = ["evaluate", "icehouse", "--vary", "party.morale=5,9", "--episodes", 200]
    report = json.loads(udom(*command, "--json", "--agent", *agents).out)
    for morale, variant in zip((5, 9), report["variants"], strict=True):
        alone = evaluate(load_rules("icehouse", {"party.morale": morale}), agents, episodes=200)
        assert variant == {"overrides": {"party.morale": morale}} | json.loads(
            json.dumps(alone.to_json())
        )
    shares = [it["agents"][0]["share_of_optimum"] for it in report["variants"]]
    assert report["overall"][0]["mean_share"] == pytest.approx(np.mean(shares))
    assert report["overall"][0]["worst_share"] == min(shares)
    rows = [line.split() for line in udom(*command, "--agent", "cautious").out.splitlines()]
    assert [it[-2:] for it in rows if it[:2] == ["5", "cautious"]] == [["5.20", f"{shares[0]:.1%}"]]
