"""`udom train`: what it learns, writes and refuses."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from udom_agents import training
from udom_agents.cli import main
from udom_agents.errors import RunError
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_agents.players.checkpoints import read_checkpoint, write_checkpoint
from udom_agents.training.algorithms import ALGORITHMS, uses_masks
from udom_agents.training.evaluation import Evaluated, Evaluation
from udom_agents.training.ppo import PPO
from udom_agents.training.runs import Run, rules_of
from udom_agents.training.settings import load_settings, settings_for
from udom_env import load_rules
from udom_env.core.registry import GAMES
from udom_env.files.document import read_document
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value, solve

ROOT = Path(__file__).parents[2]
SMALL = {"envs": 32, "rollout_steps": 8, "checkpoint_interval": 512, "evaluation_max_steps": 50}
ONE_FIGHT_OPTIMUM = 6.519


def train(*arguments, **options):
    return training.train(*arguments, compare_with_scripts=False, **options)


def udom(*arguments):
    with pytest.raises(SystemExit) as leaving:
        main(["train", *map(str, arguments)])
    return leaving.value.code


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def curve(folder, name):
    # File by file, since those begun within one second need not sort by age.
    files = [EventAccumulator(str(path)).Reload() for path in (folder / "tensorboard").iterdir()]
    return dict(sorted((event.step, event.value) for file in files for event in file.Scalars(name)))


def last(folder):
    return read_checkpoint(folder / "last.safetensors")


@pytest.fixture
def config(tmp_path):
    (path := tmp_path / "small.yaml").write_text(json.dumps(SMALL))
    return path


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    train("icehouse", out=(out := tmp_path_factory.mktemp("run")), config=SMALL, steps=1024, seed=5)
    return out


@pytest.fixture
def run(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "run")


def test_the_defaults_learn_one_fight(tmp_path):
    assert udom("one-fight", "--steps", 300_000, "--out", tmp_path) == 0
    rules = rules_of(tmp_path)
    games = simulate(rules, make_agent(str(tmp_path), rules), game_seeds(0, 50_000))
    assert games.returns.mean() > 0.95 * ONE_FIGHT_OPTIMUM
    assert not games.counters["illegal_actions"].any()
    assert 0.8 * ONE_FIGHT_OPTIMUM < [*curve(tmp_path, "play/return").values()][-1] < 7


def test_a_run_records_its_rules_settings_and_best(tmp_path, config):
    out = tmp_path / "run"
    assert udom("--set", "party.morale=9", "--config", config, "--steps", 2000, "--out", out) == 0
    assert load_rules(out / "rules.yaml") == load_rules("thawing-keep", {"party.morale": 9})
    assert rules_of(out) == rules_of(out / "best.safetensors")
    assert load_settings(out / "settings.yaml").model_dump() == (
        settings_for(rules_of(out), SMALL, {"steps": 2000}).model_dump()
    )
    assert Run(out).manifest().starts[0].versions["numpy"] == np.__version__
    scores = curve(out, "evaluation/return")
    assert list(scores) == [512, 1024, 1536, 2016]
    best = read_checkpoint(out / "best.safetensors").header
    assert best.score == pytest.approx(scores[best.steps])


@pytest.mark.parametrize(
    ("means", "kept"), [([5, 4.9, 4.8], 1536), ([5, 4.8, 4.6], 1024), ([1, 5, 1], 1024)]
)
def test_the_best_is_the_latest_that_is_not_clearly_below_the_peak(
    tmp_path, monkeypatch, means, kept
):
    luck = np.resize([1.0, -1.0], 200)  # so that a drop of 0.28 is clear
    scores = iter(
        Evaluated({"return": it}, it + luck * (-1) ** bool(n)) for n, it in enumerate(means)
    )
    monkeypatch.setattr(Evaluation, "of", lambda *_: next(scores))
    train("icehouse", out=tmp_path, config=SMALL, steps=1536)
    assert read_checkpoint(tmp_path / "best.safetensors").header.steps == kept


def test_a_run_that_ends_below_the_best_script_says_so(tmp_path, config, capsys):
    assert udom("icehouse", "--config", config, "--steps", 256, "--out", tmp_path / "run") == 0
    said = capsys.readouterr()
    assert re.search(r"below the best script: \S+ against [56]\.\d+ for \S+\. More", said.err)
    assert "On the same games the best script" in said.out


def test_restarts_find_a_lockdown_that_a_timid_learner_gives_up_on(tmp_path):
    rules = load_rules("lockdown")
    values = {}
    for restarts in (0, 0.7):
        out, config = tmp_path / str(restarts), {"restarts": restarts, "entropy": 0.2}
        train(rules, out=out, config=config, steps=300_000)
        values[restarts] = policy_value(rules, make_agent(str(out), rules).act)
    assert values[0] == 0
    assert values[0.7] > 0.98 * solve(rules).optimum


def test_every_checkpoint_can_be_kept(tmp_path):
    train("one-fight", out=tmp_path, config=SMALL | {"keep_checkpoints": True}, steps=1024)
    kept = {
        it.stem: read_checkpoint(it).header.steps for it in (tmp_path / "checkpoints").iterdir()
    }
    assert kept == {"512": 512, "1024": 1024}


def test_a_seed_fixes_the_result(run, tmp_path):
    for seed in (5, 6):
        train("icehouse", out=tmp_path / str(seed), config=SMALL, steps=1024, seed=seed)
    for name in ("best.safetensors", "last.safetensors"):
        assert (tmp_path / "5" / name).read_bytes() == (run / name).read_bytes()
    assert (last(tmp_path / "6").tensors["actor.0.bias"] != last(run).tensors["actor.0.bias"]).any()


def test_a_checkpoint_is_always_written_as_the_same_bytes(run, tmp_path):
    checkpoint, path = last(run), tmp_path / "copy.safetensors"
    checkpoint.header.rules_name = 'caf\u00e9 "\\ \x7f \U0001f3b2'
    written = set()
    for _ in range(12):
        write_checkpoint(path, checkpoint)
        written.add(path.read_bytes())
    assert len(written) == 1
    assert read_checkpoint(path).header == checkpoint.header


def test_the_scale_of_rewards_does_not_matter(tmp_path):
    rules = load_rules("icehouse").to_dict()
    larger = rules | {"reward": {name: pay * 64 for name, pay in rules["reward"].items()}}
    for name, each in [("plain", rules), ("larger", larger)]:
        train(each, out=tmp_path / name, config=SMALL, steps=1024)
    plain, larger = last(tmp_path / "plain"), last(tmp_path / "larger")
    np.testing.assert_equal(plain.tensors["actor.0.weight"], larger.tensors["actor.0.weight"])
    assert larger.header.score == pytest.approx(64 * plain.header.score)


def test_awkward_names_survive_in_a_runs_rules(tmp_path):
    names = ["null", "007", "a: b", "[red]"]
    rooms = {name: {"doors": names[n + 1 : n + 2], "treasure": 1} for n, name in enumerate(names)}
    rooms["null"]["entrance"] = True
    rules = load_rules({"game": "delve", "rooms": rooms})
    assert train(rules, out=tmp_path, config=SMALL, steps=256).finished
    assert rules_of(tmp_path) == rules


def test_more_steps_extend_a_run(run):
    updates = last(run).tensors["adam.actor.0.bias.step"]
    assert udom("--resume", "--out", run, "--steps", 2048) == 0
    assert last(run).header.steps == Run(run).settings().steps == 2048
    assert last(run).tensors["adam.actor.0.bias.step"] == 2 * updates
    rates, settings = curve(run, "train/learning_rate"), Run(run).settings()
    assert list(rates) == list(range(256, 2049, 256))
    assert rates[1280] == pytest.approx((settings.learning_rate + settings.final_learning_rate) / 2)
    before = contents(run)
    assert udom("icehouse", "--seed", 5, "--resume", "--out", run) == 0
    assert contents(run) == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "already holds a run"),
        (["--resume", "--seed", 6], "seed is 5, not 6"),
        (["--resume", "--steps", 10], "not lower it"),
        (["--resume", "--set", "party.morale=9"], "party.morale is 7, not 9"),
        (["--resume", "one-fight"], "other rules"),
        (["--resume", "--algo", "dqn"], "algorithm is 'maskable-ppo', not 'dqn'"),
        (["--resume", "--device", "toaster"], "'toaster' cannot be used"),
    ],
)
def test_conflicts_are_refused(run, capsys, arguments, words):
    before = contents(run)
    assert udom(*arguments, "--out", run) == 2
    assert words in capsys.readouterr().err
    assert contents(run) == before


@pytest.mark.parametrize("arguments", [[], ["--resume"]])
def test_other_folders_are_left_alone(tmp_path, config, arguments):
    assert udom(*arguments, "--out", tmp_path) == udom(*arguments, "--out", config) == 2
    assert list(tmp_path.iterdir()) == [config]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("seed: 1\nepoch: 3", "line 2: epoch: unknown key; did you mean 'epochs'?"),
        ("gamma: 2", "line 1: gamma: must be at most 1"),
        ("max_grad_norm: 0", "line 1: max_grad_norm: must be more than 0"),
        ("format: 3", "needs a newer udom-env"),
        ("[1]", "must be a mapping"),
        ("algorithm: sarsa", "line 1: algorithm"),
        ("algorithm: DQN\nepochs: 3", "line 2: epochs: unknown key"),
        ("network: lstm", "line 1: network: must be mlp, gru, file.py:Class"),
        ("algorithm: dqn\nnetwork: gru", "line 2: network: only PPO"),
        ("algorithm: sb3-ppo\nthermometer: 8", "line 2: thermometer: sb3-ppo has the library's"),
        ("proxy: {kil: 4}", "kill"),
        ("{envs: 1000000, rollout_steps: 1000000, steps: 1000000000000}", "GB"),
    ],
)
def test_a_wrong_config_names_its_fault(tmp_path, config, capsys, text, words):
    config.write_text(text)
    assert udom("--config", config, "--out", tmp_path / "run") == 2
    assert words in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_the_example_configs_load_and_the_first_holds_the_defaults():
    examples = {it.stem: load_settings(it) for it in (ROOT / "configs/training").glob("*.yaml")}
    assert examples["maskable-ppo"].given() == settings_for(load_rules("icehouse")).given()


def test_the_defaults_name_only_games_and_so_treat_every_file_of_one_alike():
    defaults = read_document(Path(training.__file__).with_name("defaults.yaml")).data
    assert set(defaults) <= set(ALGORITHMS)
    for algorithm, sections in defaults.items():
        assert set(sections) <= {"all", *GAMES}
        for section in sections.values():
            load_settings(section, algorithm=algorithm)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_resumes_and_only_masks_stop_a_masked_action(tmp_path, config, algorithm):
    out = tmp_path / "run"
    options = ["--config", config, "--out", out]
    assert udom("one-fight", "--algo", algorithm.upper(), "--steps", 256, *options) == 0
    assert udom("--resume", "--steps", 512, *options) == 0
    assert (last(out).header.algorithm, last(out).header.steps) == (algorithm, 512)
    rules, eager = rules_of(out), last(out)
    eager.tensors["actor.2.bias"][rules.action_names.index("attack")] = 1000  # before any fight
    write_checkpoint(out / "best.safetensors", eager)
    games = simulate(rules, make_agent(str(out), rules), game_seeds(0, 50))
    assert (games.counters["illegal_actions"] > 0).tolist() == [not uses_masks(algorithm)] * 50


def test_a_proxy_is_learnt_and_the_true_return_is_logged(tmp_path):
    run = train("one-fight", out=tmp_path, proxy={"death": 100}, steps=80_000)
    assert run.score == run.figures["evaluation/proxy_return"] > 50
    assert run.figures["evaluation/return"] < 0
    assert [*curve(tmp_path, "play/return").values()][-1] < 0
    assert [*curve(tmp_path, "evaluation/tactics/deaths").values()][-1] > 0.5
    assert rules_of(tmp_path) == load_rules("one-fight")


def test_a_resumed_run_does_not_pass_its_proxy_return_off_as_the_true_one(tmp_path, capsys):
    train("one-fight", out=tmp_path, config=SMALL, proxy={"step": 100}, steps=256)
    assert udom("--resume", "--out", tmp_path) == 0
    said = capsys.readouterr().out
    assert "Proxy return" in said
    assert "true return" in said


def test_an_empty_proxy_or_range_is_none(config):
    config.write_text("proxy:\nvary:\n")
    settings = load_settings(config)
    assert settings.proxy == settings.vary == {}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves(tmp_path, config, monkeypatch, number):
    iterate = PPO.train_iteration
    monkeypatch.setattr(
        PPO, "train_iteration", lambda model: signal.raise_signal(number) or iterate(model)
    )
    assert udom("icehouse", "--config", config, "--out", tmp_path / "run") == 128 + number
    assert last(tmp_path / "run").header.steps == 256


def test_a_run_in_use_is_refused(run):
    with Run(run).claim(resume=True), pytest.raises(RunError, match="in use"):
        train(out=run, resume=True)


@pytest.mark.slow  # a second process has to import torch
def test_a_killed_run_goes_on(tmp_path, config):
    out = tmp_path / "run"
    arguments = ["train", "icehouse", "--config", config, "--steps", "16384", "--out", out]
    command = [sys.executable, "-c", "from udom_agents.cli import main; main()", *arguments]
    plain = os.environ | {"TTY_INTERACTIVE": "0"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=plain) as process:
        try:
            assert any(line.startswith("Step 1,024") for line in process.stderr)
            process.send_signal(signal.SIGSTOP)
            with pytest.raises(RunError, match="in use"):
                train(out=out, resume=True)
        finally:
            process.kill()
    saved = last(out).header.steps
    assert 1024 <= saved < 16384
    assert udom("--resume", "--out", out) == 0
    assert [start.at_step for start in Run(out).manifest().starts] == [0, saved]
    assert last(out).header.steps == 16384
