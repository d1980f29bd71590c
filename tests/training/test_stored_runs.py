"""Opening runs. Those in `format-1*` were written by the first release: never write them again."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save

from udom_agents.evaluation.simulate import simulate
from udom_agents.players import AgentError, make_agent
from udom_agents.players.checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from udom_agents.players.learned import LearnedAgent
from udom_agents.training.runs import Run, rules_of
from udom_agents.training.trainer import train
from udom_env import View, load_rules
from udom_env.runtime.batch import Batch, game_seeds
from udom_env.runtime.env_runtime import PLAYING

STORED = Path(__file__).with_name("format-1")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(STORED, tmp_path / "run")


def states_met(rules):
    batch, agent = Batch(rules, 2000), LearnedAgent(STORED, rules)
    batch.seed(range(len(batch)))
    batch.reset()
    for _ in range(30):
        batch.step(agent.act(batch.view()))
    view = batch.view().select(batch.status == PLAYING)
    assert len(set(agent.act(view))) > 2
    return view


def test_a_stored_run_plays_and_resumes(run):
    rules = rules_of(run)
    assert (rules.name, rules) == ("one-fight", load_rules("one-fight"))
    for path in (run, run / "last.safetensors"):
        assert simulate(rules, LearnedAgent(path, rules), game_seeds(0, 20_000)).returns.mean() > 6
    before = read_checkpoint(run / "last.safetensors").tensors["adam.actor.0.bias.step"]
    assert train(out=run, resume=True, steps=605_000).score > 5.5
    assert read_checkpoint(run / "last.safetensors").tensors["adam.actor.0.bias.step"] > before
    settings = Run(run).settings()
    assert (settings.format, settings.restarts, settings.entropy_decay) == (2, 0, 4)


@pytest.mark.parametrize("stored", [STORED, STORED.with_name("format-1-dqn")])
def test_a_stored_run_chooses_the_actions_that_it_did(stored):
    """`actions.txt` has its choices, when it was written, in the states that random play meets."""
    rules = rules_of(stored)
    agent, random, chosen = LearnedAgent(stored, rules), make_agent("random", rules), []
    batch = Batch(rules, 50)
    batch.seed(range(50))
    batch.reset()
    for _ in range(10):
        chosen.append("".join(map(str, agent.act(batch.view()))))
        batch.step(random.act(batch.view()))
    assert chosen == (stored / "actions.txt").read_text().split()


def test_a_stored_dqn_run_resumes(tmp_path):
    run = shutil.copytree(STORED.with_name("format-1-dqn"), tmp_path / "run")
    before = read_checkpoint(run / "last.safetensors")
    assert train(out=run, resume=True, steps=before.header.steps + 2048).finished
    after = read_checkpoint(run / "last.safetensors").tensors
    np.testing.assert_allclose(after["actor.0.weight"], before.tensors["actor.0.weight"], atol=0.01)


def test_a_state_gets_one_legal_action_in_any_batch():
    view = states_met(rules_of(STORED))
    agent = LearnedAgent(STORED, view.rules)
    actions = agent.act(view)
    assert view.masks[np.arange(len(view)), actions].all()
    for size in (0, 1, 65, 1500):
        rows = np.random.default_rng(size).integers(len(view), size=size)
        np.testing.assert_equal(agent.act(view.select(rows)), actions[rows])


def test_other_scales_are_undone():
    view = states_met(rules_of(STORED))
    braver = load_rules("one-fight", {"party.morale": 40})
    actions = LearnedAgent(STORED, braver).act(View(braver, view.states))
    np.testing.assert_equal(actions, LearnedAgent(STORED, view.rules).act(view))


def test_other_names_are_refused():
    with pytest.raises(AgentError, match=r"does not fit icehouse.*lack its features 'monster: th"):
        LearnedAgent(STORED, load_rules("icehouse"))


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("best.safetensors", lambda data: data[:-9], "damaged"),
        ("best.safetensors", lambda data: data[:-4] + bytes(4), "checksum"),
        ("best.safetensors", lambda data: pickle.dumps({}), "not a checkpoint"),
        ("best.safetensors", lambda data: save({"a": np.ones(1)}), "not written by udom"),
        ("run.json", lambda data: data[:20], "not valid JSON"),
        ("run.json", lambda data: b"[]", "no format number"),
        ("run.json", lambda data: b'{"format": 1}', "rules_name"),
        ("run.json", lambda data: b'{"format": 2}', "newer udom-env"),
    ],
)
def test_damage_is_named(run, name, damage, words):
    (run / name).write_bytes(damage((run / name).read_bytes()))
    with pytest.raises(AgentError, match=words):
        LearnedAgent(run, load_rules("one-fight"))


def test_a_newer_checkpoint_is_refused(run):
    best = read_checkpoint(path := run / "best.safetensors")
    write_checkpoint(path, Checkpoint(best.header.model_copy(update={"format": 4}), best.tensors))
    with pytest.raises(AgentError, match="newer udom-env"):
        LearnedAgent(run, load_rules("one-fight"))


def test_the_command_line_and_reading_a_run_need_no_torch():
    code = (
        "import sys, udom_agents.cli; assert 'numba' not in sys.modules;"
        "import udom_agents.players.learned, udom_agents.training.runs as runs;"
        "runs.rules_of(sys.argv[1]); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, STORED], check=True)
