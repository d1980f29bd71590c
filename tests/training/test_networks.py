"""Users' own networks and recurrent ones: training them, and playing them without their code."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from udom_agents.errors import RunError
from udom_agents.evaluation.simulate import simulate
from udom_agents.lab.benchmark.scoring import score_player
from udom_agents.lab.explain import explain
from udom_agents.players import AgentError, make_agent
from udom_agents.players.checkpoints import read_checkpoint, write_checkpoint
from udom_agents.players.graph import GraphPolicy, export_graph
from udom_agents.training.trainer import train
from udom_env import load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value

EXAMPLE = Path(__file__).parents[2] / "examples/custom_network.py"
SMALL = {"envs": 32, "steps": 1024, "layers": [16], "evaluation_max_steps": 50}
RULES = load_rules("one-fight")


class Odd(nn.Module):
    """Attention, a convolution, an LSTM, dropout, batch statistics and a loose constant."""

    memory_size = 8

    def __init__(self, inputs, actions):
        super().__init__()
        self.embed, self.norm = nn.Linear(inputs, 16), nn.BatchNorm1d(16)
        self.attend = nn.MultiheadAttention(4, 2, dropout=0.5, batch_first=True)
        self.convolve, self.lstm = nn.Conv1d(4, 4, 3, padding=1), nn.LSTMCell(16, 4)
        self.heads, self.floor = nn.Linear(4, actions + 1), torch.tensor(-0.1)

    def forward(self, inputs, memory):
        tokens = self.norm(self.embed(inputs)).view(-1, 4, 4) + torch.arange(4) / 4
        tokens = self.convolve(self.attend(tokens, tokens, tokens)[0]).clamp(max=float("inf"))
        state = self.lstm(nn.functional.gelu(tokens).flatten(1), memory.chunk(2, dim=1))
        outputs = self.heads(state[0]).maximum(self.floor)
        return outputs[:, 1:], outputs[:, 0], torch.cat(state, dim=1)


@pytest.fixture(scope="module")
def recurrent(tmp_path_factory):
    train(RULES, out=(out := tmp_path_factory.mktemp("gru")), network="gru", config=SMALL)
    return out


def test_a_graph_computes_what_its_module_does():
    torch.manual_seed(0)
    module, inputs, memory = Odd(5, 3), torch.rand(300, 5), torch.rand(300, 8)
    module(inputs, memory)  # moves the batch statistics
    graph, constants = export_graph(module, 5, 8)
    stored = type(graph).model_validate(json.loads(json.dumps(graph.model_dump(), allow_nan=False)))
    tensors = {name: it.numpy() for name, it in module.state_dict(prefix="network.").items()}
    played = GraphPolicy(stored, tensors | constants, 5, 3).step(inputs.numpy(), memory.numpy())
    for ours, theirs in zip(played, module.eval()(inputs, memory)[::2], strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-5)


def test_a_network_from_a_config_learns_and_plays_once_its_file_is_gone(udom):
    Path("lab").mkdir()
    shutil.copy(EXAMPLE, "lab/mine.py")
    Path("lab/config.yaml").write_text("network: mine.py:ResidualNetwork\nsteps: 150_000")
    assert udom("train", "one-fight", "--config", "lab/config.yaml", "--out", "run").status == 0
    shutil.move("lab/mine.py", "moved.py")
    assert policy_value(RULES, make_agent("run", RULES).act) > 6

    resume = "train", "--resume", "--out", "run", "--steps", 151_000
    assert "name it again, with --network" in udom(*resume).err
    assert udom(*resume, "--network", "moved:ResidualNetwork").status == 0
    assert policy_value(RULES, make_agent("run/last.safetensors", RULES).act) > 6


def test_a_function_can_build_a_network_for_dqn(tmp_path):
    def q_network(inputs, actions):
        return nn.Sequential(nn.Linear(inputs, 8), nn.SiLU(), nn.Linear(8, actions))

    options = {"out": tmp_path, "algorithm": "dqn", "network": q_network}
    train(RULES, config=SMALL, **options)
    assert train(resume=True, steps=2048, **options).steps == 2048


class Branching(nn.Linear):
    def forward(self, inputs):
        logits = super().forward(inputs)
        return logits, logits[:, 0] if inputs.sum() > 0 else logits[:, 1]


@pytest.mark.parametrize(
    ("network", "words"),
    [
        (nn.Linear(3, 3), "takes a class.* not an instance of Linear"),
        (lambda inputs: None, r"must be built as lambda\(inputs, actions\)"),
        (lambda inputs, actions: None, "must give a torch.nn.Module"),
        (nn.Linear, r"must give \(logits, values\).* \[\(3, 8\), \(3,\)\], not \(3, 8\)"),
        (Branching, "Branching cannot be saved"),
    ],
)
def test_a_wrong_network_is_refused_before_anything_is_written(tmp_path, network, words):
    with pytest.raises(RunError, match=words):
        train(RULES, out=tmp_path / "run", network=network, config=SMALL)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("op", ["aten.from_file.default", "builtins.print", "aten.__class__.mro"])
def test_a_graph_can_call_only_arithmetic(recurrent, tmp_path, op):
    checkpoint = read_checkpoint(recurrent / "best.safetensors")
    checkpoint.header.graph.operations[0].op = op
    write_checkpoint(tmp_path / "edited.safetensors", checkpoint)
    with pytest.raises(AgentError, match="not an operator of Core ATen"):
        make_agent(str(tmp_path / "edited.safetensors"), RULES)


def test_a_recurrent_agent_remembers_within_an_episode_and_no_longer(recurrent):
    agent, seeds = make_agent(str(recurrent), RULES), game_seeds(0, 200)
    network, memories = agent._greedy._network, []
    step = network.step
    network.step = lambda inputs, memory: memories.append(memory) or step(inputs, memory)
    network._tensors["network.head.actor.1.bias"][-1] = 100  # so that it enters the room
    first = simulate(RULES, agent, seeds)
    passes = len(memories)
    np.testing.assert_equal(simulate(RULES, agent, seeds).returns, first.returns)
    assert [bool(it.any()) for it in memories] == [False, *[True] * (passes - 1)] * 2
    assert passes > 1


def test_a_recurrent_agent_is_never_given_an_exact_value(recurrent):
    agent = make_agent(str(recurrent), RULES)
    with pytest.raises(ValueError, match="an agent with a memory cannot be valued exactly"):
        policy_value(RULES, agent.act)
    assert not explain(RULES, str(recurrent), episodes=50).exact
    assert not score_player(RULES, lambda: agent, 50, 10**6)[0].figure.exact
