"""The baselines that come with the package."""

import shutil
from pathlib import Path

import pytest

from udom_agents.evaluation.simulate import simulate
from udom_agents.players import AgentError, make_agent
from udom_agents.players.checkpoints import read_checkpoint
from udom_agents.players.learned import FOLDER
from udom_agents.training.runs import rules_of
from udom_env import load_rules
from udom_env.core.registry import GAMES
from udom_env.runtime.batch import game_seeds

PRESETS = [preset for game in GAMES.values() for preset in game.environments.values()]


def mean_return(name, rules, games=300):
    return simulate(rules, make_agent(name, rules), game_seeds(3, games)).returns.mean()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_baseline_is_small_and_beats_the_scripts_as_they_come(preset):
    rules, path = load_rules(preset), FOLDER / f"{preset}.safetensors"
    assert path.stat().st_size < 1_000_000
    assert all(name.startswith("actor.") for name in read_checkpoint(path).tensors)
    assert rules_of(path) == rules
    scripted = max(mean_return(name, rules) for name in rules.game.scripts)
    assert mean_return("pretrained", rules) > scripted


def test_it_plays_other_numbers_under_any_name():
    rules = load_rules(load_rules("icehouse").to_dict(), {"party.morale": 9})
    assert mean_return("Pretrained", rules) > 0.9 * mean_return("optimal", rules)


def test_other_rooms_are_refused():
    with pytest.raises(AgentError, match=r"features of two-gates.*icehouse.*udom train"):
        make_agent("pretrained", load_rules("two-gates"))


def test_a_run_of_that_name_needs_its_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = load_rules("icehouse")
    Path("pretrained").mkdir()
    assert mean_return("pretrained", rules) > 6
    run = Path(__file__).parents[1] / "training/format-1"
    shutil.copytree(run, "pretrained", dirs_exist_ok=True)
    with pytest.raises(AgentError, match="was trained on one-fight"):
        make_agent("./pretrained", rules)
    assert mean_return("pretrained", rules) > 6
