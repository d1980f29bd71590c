"""Stable-Baselines3's own classes as algorithms, and the models that it saves as agents."""

import functools
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecNormalize

from udom_agents.lab.jobs import pack_agent
from udom_agents.players import AgentError, make_agent
from udom_agents.training.trainer import train
from udom_agents.training.vec_env import GameVecEnv
from udom_env import load_rules
from udom_env.runtime.batch import Batch

RULES = load_rules("icehouse")


@functools.cache
def varied_view():
    batch, random = Batch(RULES, 500), make_agent("random", RULES)
    batch.seed(range(500))
    batch.reset()
    for _ in range(12):
        batch.step(random.act(batch.view()))
    return batch.view()


def saved(kind, path, env=None, policy="MlpPolicy", **options):
    model = kind(policy, env or GameVecEnv(RULES, 4), policy_kwargs=options, seed=0)
    model._setup_learn(1)  # resets the environment, as learning would
    for parameter in model.policy.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    model.save(path)
    return model


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (PPO, {}),
        (MaskablePPO, {}),
        (A2C, {"net_arch": {"pi": [8] * 7, "vf": [4]}, "activation_fn": torch.nn.LeakyReLU}),
        (DQN, {}),
        (PPO, {"net_arch": []}),
        *(
            (DQN, {"activation_fn": getattr(torch.nn, name)})
            for name in ("Tanh", "ELU", "GELU", "SiLU", "Sigmoid")
        ),
    ],
)
def test_a_saved_model_plays_as_it_predicts(tmp_path, monkeypatch, kind, options):
    model, view = saved(kind, tmp_path / "model.zip", **options), varied_view()
    masking = {"action_masks": view.masks} if kind is MaskablePPO else {}
    expected, _ = model.predict(view.observations, deterministic=True, **masking)
    for name in ("load", "loads"):
        monkeypatch.delattr(pickle, name)
    np.testing.assert_equal(make_agent(str(tmp_path / "model.zip"), RULES).act(view), expected)


class Extractor(FlattenExtractor):
    pass


class Planted:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def with_planted_weights(path):
    saved(PPO, "honest.zip")
    with zipfile.ZipFile("honest.zip") as honest, zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data", honest.read("data"))
        with archive.open("policy.pth", "w") as file:
            torch.save({"action_net.weight": Planted()}, file)


def holiday_photos(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("beach.jpg", "")


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: Path(path).write_text("hello"), "damaged, or no zip"),
        (holiday_photos, "it holds no 'data'"),
        (with_planted_weights, "its weights hold more than tensors"),
        (lambda path: saved(QRDQN, path), "comes from sb3_contrib.qrdqn"),
        (lambda path: saved(RecurrentPPO, path, policy="MlpLstmPolicy"), "recurrent"),
        (lambda path: saved(PPO, path, features_extractor_class=Extractor), "extractor of its own"),
        (lambda path: saved(PPO, path, activation_fn=torch.nn.Mish), "its activation is .*Mish"),
    ],
)
def test_any_other_zip_is_refused_with_what_to_do(udom, write, cause):
    write("other.zip")
    with pytest.raises(AgentError, match=f"other.zip: .*{cause}.*--agent file.py:Class"):
        make_agent("other.zip", RULES)
    assert not Path("ran").exists()


@pytest.mark.parametrize("norm_obs", [True, False])
def test_a_model_is_refused_if_it_saw_normalised_observations(tmp_path, norm_obs):
    env = VecNormalize(GameVecEnv(RULES, 4), norm_obs=norm_obs)
    PPO("MlpPolicy", env, n_steps=16, n_epochs=1, seed=0).learn(64).save(tmp_path / "model.zip")
    if norm_obs:
        with pytest.raises(AgentError, match="VecNormalize"):
            make_agent(str(tmp_path / "model.zip"), RULES)
    else:
        assert len(make_agent(str(tmp_path / "model.zip"), RULES).act(varied_view())) == 500


def test_the_commands_take_a_zip(udom):
    saved(MaskablePPO, "model.zip")
    ran = udom("evaluate", "icehouse", "--agent", "model.zip", "--episodes", 20, "--json")
    assert json.loads(ran.out)["agents"][0]["illegal_actions"] == 0
    assert "give the RULES" in udom("evaluate", "one-fight", "--agent", "model.zip").err
    assert "lost.zip: no such file" in udom("evaluate", "icehouse", "--agent", "lost.zip").err
    packed, view = pack_agent("model.zip"), varied_view()
    expected = make_agent("model.zip", RULES).act(view)
    Path("model.zip").unlink()
    np.testing.assert_equal(packed.make(RULES).act(view), expected)


@pytest.mark.parametrize(
    ("algorithm", "kind", "least"), [("sb3-ppo", PPO, 70), ("sb3-maskable-ppo", MaskablePPO, 150)]
)
def test_the_librarys_class_learns_and_leaves_its_own_file(
    tmp_path, monkeypatch, algorithm, kind, least
):
    updates, update = [], kind.train
    monkeypatch.setattr(kind, "train", lambda model: updates.append(1) or update(model))
    config = {"algorithm": algorithm, "envs": 256, "entropy": 0.05, "proxy": {"death": 100}}
    result = train(RULES, out=tmp_path, config=config, steps=60_000, compare_with_scripts=False)
    assert len(updates) * 256 * 8 == result.steps
    agent, view = make_agent(str(tmp_path), RULES), varied_view()
    assert result.score > least
    masking = {"action_masks": view.masks} if kind is MaskablePPO else {}
    model = kind.load(tmp_path / "model.zip")
    expected, _ = model.predict(view.observations, deterministic=True, **masking)
    assert (agent.act(view) == expected).mean() > 0.99
