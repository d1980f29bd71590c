import json
import sys
from pathlib import Path

import minari
import numpy as np
import pytest

from tests.support.presets import PRESETS
from udom_agents.lab import dataset as lab
from udom_env import load_rules
from udom_env.solver import solve

SAMPLE = Path(__file__).with_name("format-1")
CLUMSY = """
class Clumsy:
    def __init__(self, rules, seed): pass
    def act(self, view): return [2] * len(view)
"""


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "store"))
    monkeypatch.setattr(lab, "REFERENCE_GAMES", 1_000)
    return tmp_path / "store"


def written(udom, *arguments):
    ran = udom("dataset", *arguments, "--id", "test/games-v0")
    assert ran.status == 0, ran.err
    return minari.load_dataset("test/games-v0")


def check_replays(dataset):
    env = dataset.recover_environment()
    assert (env.observation_space, env.action_space) == (
        dataset.observation_space,
        dataset.action_space,
    )
    seeds = dataset.storage.get_episode_metadata(range(len(dataset)))
    for episode, metadata in zip(dataset, seeds, strict=True):
        outputs = [env.reset(seed=metadata["seed"]), *map(env.step, episode.actions)]
        assert np.array_equal([it[0] for it in outputs], episode.observations)
        assert np.array_equal(
            [it[-1]["action_mask"] for it in outputs], episode.infos["action_mask"]
        )
        kept = zip(episode.rewards, episode.terminations, episode.truncations, strict=True)
        assert [it[1:4] for it in outputs[1:]] == list(kept)
        assert any(outputs[-1][2:4])


@pytest.mark.parametrize("rules", ["icehouse", "uncharted", "warlord"])
def test_minari_loads_it_and_its_games_replay(udom, rules, monkeypatch):
    monkeypatch.setattr(lab, "_STEPS_AT_ONCE", 50)
    dataset = written(udom, rules, "--agent", "random", "--episodes", 12, "--max-states", 10**5)
    assert len(dataset) == 12
    assert dataset.total_steps == sum(map(len, dataset))
    check_replays(dataset)


def test_the_environment_is_recovered_with_its_overrides_and_without_its_file(udom):
    Path("mine.yaml").write_text(PRESETS["icehouse"].read_text())
    changes = ["--set", "party.morale=5", "--set", "max_steps=6"]
    dataset = written(udom, "mine.yaml", *changes, "--agent", "reckless", "--episodes", 10)
    Path("mine.yaml").unlink()
    rules = load_rules("icehouse", {"party.morale": 5, "max_steps": 6})
    assert dataset.recover_environment().unwrapped.rules == rules
    assert any(episode.truncations[-1] for episode in dataset)
    check_replays(dataset)


def test_an_agents_illegal_actions_are_kept(udom):
    Path("clumsy.py").write_text(CLUMSY)
    arguments = ["--set", "max_steps=3", "--set", "reward.illegal=-100", "--episodes", 2]
    dataset = written(udom, "one-fight", "--agent", "clumsy.py:Clumsy", *arguments)
    assert dataset[0].rewards[0] < -90
    assert not dataset[0].infos["action_mask"][0, dataset[0].actions[0]]
    check_replays(dataset)


def test_the_games_are_evaluates_and_scores_run_from_random_to_optimal(udom):
    arguments = ["icehouse", "--agent", "optimal", "--episodes", 40, "--seed", 5]
    assert udom("dataset", *arguments).status == 0
    assert list(minari.list_local_datasets()) == ["udom/icehouse/optimal-v0"]
    assert minari.namespace.list_local_namespaces() == ["udom", "udom/icehouse"]
    dataset = minari.load_dataset("udom/icehouse/optimal-v0")
    assert dataset.env_spec.id == "udom/DelveSmall-v0"
    steps = json.loads(udom("evaluate", *arguments, "--json").out)["agents"][0]["steps"]
    assert np.mean([len(episode.rewards) for episode in dataset]) == pytest.approx(steps)
    sampled = "--episodes", 1_000, "--max-states", 1, "--json"
    random = udom("evaluate", "icehouse", "--agent", "random", *sampled).out
    ends = np.array([json.loads(random)["agents"][0]["mean"], solve("icehouse").optimum])
    assert minari.get_normalized_score(dataset, ends) == pytest.approx([0, 1])


def test_an_upper_bound_is_no_reference_score(udom):
    dataset = written(udom, "one-fight", "--set", "fog=true", "--agent", "random", "--episodes", 1)
    assert "ref_max_score" not in dataset.storage.metadata


def test_a_dataset_is_never_replaced(udom):
    written(udom, "one-fight", "--agent", "random", "--episodes", 3)
    ran = udom("dataset", "one-fight", "--agent", "optimal", "--id", "test/games-v0")
    assert (ran.status, "already exists" in ran.err) == (2, True)
    assert len(minari.load_dataset("test/games-v0")) == 3


def test_a_failure_leaves_nothing(udom, store, monkeypatch):
    def full_disk(*_):
        raise OSError("no space left")
        yield

    monkeypatch.setattr(lab, "_episodes", full_disk)
    assert udom("dataset", "one-fight", "--agent", "random").status == 2
    assert list(store.iterdir()) == []


@pytest.mark.parametrize("name", ["", "no-version", "../up-v0", "/root-v0", "a b-v0", "data/x-v0"])
def test_a_wrong_id_is_refused(udom, name):
    ran = udom("dataset", "one-fight", "--agent", "random", "--id", name, "--out", "sets")
    assert (ran.status, repr(name) in ran.err, Path("sets").exists()) == (2, True, False)


def test_a_missing_extra_is_named(udom, monkeypatch):
    monkeypatch.setitem(sys.modules, "minari", None)
    assert 'pip install ".[minari]"' in udom("dataset", "one-fight", "--agent", "random").err


def test_a_dataset_of_format_1_still_replays():
    dataset = minari.MinariDataset(SAMPLE)
    assert dataset.storage.metadata["udom_format"] == 1
    check_replays(dataset)
