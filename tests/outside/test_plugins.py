"""Games, agents and learners from other packages, by an entry point or by a call."""

import json
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import pytest

from tests.outside.conftest import install
from udom_agents.players import register_agent
from udom_agents.training.algorithms import register_learner
from udom_env import GameError, load_rules
from udom_env.api import register_game

PACKAGE = '''
from udom_agents.training import PPOSettings
from udom_agents.training.ppo import PPO

class First:
    """Takes the first legal action."""
    def __init__(self, rules, seed): pass
    def act(self, view): return view.masks.argmax(axis=1)

class Settings(PPOSettings):
    note: str = "trained"

class Mine(PPO):
    settings_type = Settings
    def learn(self, rollout_steps, progress):
        open(self.settings.note, "w").close()
        return super().learn(rollout_steps, progress)
'''


@pytest.fixture
def package(site, installed):
    (site / "theirs.py").write_text(PACKAGE)
    (site / "broken.py").write_text("import no_such_module")
    groups = {
        "udom_env.games": {"wreck": "broken:GAME"},
        "udom_env.agents": {"first": "theirs:First", "dud": "broken:Dud"},
        "udom_env.learners": {"mine": "theirs:Mine", "flop": "broken:Flop", "odd": "theirs:First"},
    }
    install(site, "theirs", groups)
    installed()


def test_an_installed_agent_plays(package, udom):
    ran = udom("evaluate", "one-fight", "--agent", "first", "--json", "--episodes", 10)
    assert json.loads(ran.out)["agents"][0]["mean"] == 0
    assert "first Takes the first legal action." in " ".join(udom("list").out.split())


def test_an_installed_learner_trains_with_its_own_settings(package, udom):
    Path("own.yaml").write_text("note: witness")
    train = "train", "one-fight", "--out", "run", "--steps", 4096
    assert udom(*train, "--algo", "mine", "--config", "own.yaml").status == 0
    assert Path("witness").exists()
    assert udom("train", "--out", "run", "--resume", "--steps", 8192).status == 0
    assert udom("evaluate", "--agent", "run", "--episodes", 10).status == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve wreck", "the game 'wreck' (broken:GAME) does not load: ModuleNotFoundError"),
        ("evaluate one-fight --agent dud", "the agent 'dud' (broken:Dud) does not load"),
        ("train --out run --algo flop", "the learner 'flop' (broken:Flop) does not load"),
        ("train --out run --algo odd", "must be a subclass of Learner"),
        ("train --out run --algo mien", "did you mean 'mine'?"),
    ],
)
def test_a_broken_one_is_named_and_breaks_no_other(package, udom, command, cause):
    ran = udom(*command.split())
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert udom("list").status == udom("check", "pig").status == 0


@pytest.mark.slow
def test_workers_see_what_was_registered_by_a_call(pig, udom):
    class Last:
        def __init__(self, rules, seed):
            pass

        def act(self, view):
            return view.masks.shape[1] - 1 - view.masks[:, ::-1].argmax(axis=1)

    register_game(replace(load_rules("pig").game, name="hog"))
    register_agent("last", Last)
    sweep = "sweep", "hog", "--vary", "goal=5,6", "--agent", "last", "--episodes", 50
    ran = udom(*sweep, "--jobs", 2, "--json")
    assert (ran.status, "failed" in ran.out) == (0, False), ran.err
    envs = gym.make_vec("udom/Hog-v0", 2, "async", vector_kwargs={"context": "spawn"})
    assert envs.reset(seed=0)[0].shape == (2, 2)
    envs.close()


def test_built_in_names_are_kept(own_registries):
    for register, name in [(register_agent, "optimal"), (register_learner, "dqn")]:
        with pytest.raises(GameError, match="a built-in one has that name"):
            register(name, "theirs:Thing")
    with pytest.raises(GameError, match="both have a game called 'delve'"):
        register_game("theirs:GAME", name="delve")
