"""A game from another package, with little but its rules, works with every command."""

import json
import sys
from pathlib import Path

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

from tests.outside.conftest import PIG
from tests.support.any_game import check_any_game
from tests.support.processes import run_python
from udom_env import load_rules
from udom_env.solver import solve
from udom_env.text import TextGame


def test_it_is_short():
    assert sum(len(path.read_text().splitlines()) for path in PIG.rglob("*.py")) <= 120


def test_it_has_nellers_figures_on_a_scale_from_random_to_optimal(pig, udom):
    result = json.loads(udom("evaluate", "pig", "--json", "--episodes", 200).out)
    random, hold, optimal = result["agents"]
    assert result["optimum"] == pytest.approx(-12.545, abs=5e-4)
    assert (hold["exact"], hold["mean"]) == (True, pytest.approx(-12.637, abs=5e-4))
    assert (random["share_of_optimum"], optimal["share_of_optimum"]) == pytest.approx((0, 1))
    assert result["zero_share_at"] == pytest.approx(random["mean"])
    assert 0.98 < hold["share_of_optimum"] < 1


def test_it_keeps_every_games_contract(pig):
    check_env(gym.make("udom/Pig-v0").unwrapped)
    check_any_game({"game": "pig", "goal": 30}, seed=0)
    assert solve("pig", flat=True).optimum == pytest.approx(solve("pig").optimum)
    prompt, _ = TextGame(gym.make("udom/Pig-v0")).reset(seed=0)
    assert "Score: 0" in prompt


def test_it_is_probed_and_not_called_worthless(pig, udom):
    small = "--set", "goal=12", "--episodes", 100, "--tries", 0
    ran = udom("probe", "pig", *small, "--out", "report")
    report = json.loads(Path("report/probe.json").read_text())
    assert "not worth" not in ran.out.lower()
    assert {rung["name"] for rung in report["ladder"]} >= {"random", "planner", "optimal"}
    assert report["ladder"][-1]["share"]["value"] == pytest.approx(1)


def test_it_trains_and_plays(pig, udom, monkeypatch):
    small = "pig", "--set", "goal=20"
    assert udom("train", *small, "--out", "run", "--steps", 150_000).status == 0
    (trained,) = json.loads(udom("evaluate", "--agent", "run", "--json").out)["agents"]
    assert trained["share_of_optimum"] > 0.9
    assert udom("explain", *small, "--agent", "hold:5").status == 0
    monkeypatch.setattr("builtins.input", lambda _: "roll")
    assert "The player chooses roll." in udom("play", *small, "--seed", 1).out


def test_its_starter_and_schema_follow_from_its_keys(pig, udom):
    udom("new", "pig", "mine.yaml")
    assert "goal: 100  # the score to reach" in Path("mine.yaml").read_text()
    assert load_rules("mine.yaml") == load_rules("pig")
    schema = json.loads(udom("schema", "pig").out)
    assert schema["properties"]["sides"]["description"] == "of the die"


ANSWERS = """
import gymnasium as gym, udom_env
from udom_env.solver import solve
env = gym.make("udom/Pig-v0", overrides={"goal": 10}); env.reset(seed=0)
print(env.step(0)[1], round(solve(env.unwrapped.rules).optimum, 6))
"""
HELPER = "from udom_env.api import rule\nCOST = {}\n@rule\ndef cost():\n    return COST\n"


def count_turns_by(site, line, call):
    source = site / "udom_pig" / "__init__.py"
    source.write_text(source.read_text().replace("turns += 1", f"turns += {call}") + line + "\n")


@pytest.mark.parametrize(
    ("module", "line", "call"),
    [
        ("udom_pig.helper", "from .helper import cost", "cost()"),
        ("elsewhere", "import elsewhere", "elsewhere.cost()"),
    ],
)
def test_an_edited_rule_changes_the_fingerprint_however_it_was_imported(
    site, installed, monkeypatch, module, line, call
):
    count_turns_by(site, line, call)
    monkeypatch.delitem(sys.modules, "udom_pig", raising=False)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def fingerprint(cost):
        (site / f"{module.replace('.', '/')}.py").write_text(HELPER.format(cost))
        installed()
        try:
            return load_rules("pig").fingerprint
        finally:
            del sys.modules["udom_pig"], sys.modules[module]

    assert fingerprint(1) == fingerprint(1) != fingerprint(3)


@pytest.mark.slow
def test_an_edited_rule_counts_in_the_next_process(site):
    count_turns_by(site, "import elsewhere", "elsewhere.cost()")

    def reward_and_optimum(cost):
        (site / "elsewhere.py").write_text(HELPER.format(cost))
        printed = run_python("-B", "-c", ANSWERS, PYTHONPATH=str(site))
        return [float(it) for it in printed.split()]

    reward, optimum = reward_and_optimum(1)
    assert reward == -1
    assert reward_and_optimum(3) == pytest.approx([-3, 3 * optimum], abs=1e-5)
