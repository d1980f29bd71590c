"""Learners from outside, equal terms, tuning, and the steps to an exploit."""

import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.processes import ROOT
from tests.support.suites import TINY, learner, results_of, timeless
from udom_agents.lab.benchmark.discovery import discovery
from udom_agents.lab.benchmark.records import Machine, Point, Run
from udom_agents.players import make_agent
from udom_agents.training.task import BudgetSpent, Meter
from udom_env import load_rules
from udom_env.solver import policy_value, solve

pytestmark = pytest.mark.usefixtures("done", "no_plots")

RULES = load_rules("one-fight")
LEARNERS = """
import copy, pickle
import numpy as np

def retiring(observations, masks):
    return np.where(masks[:, 1], 1, 0)

def brawling(observations, masks):
    return np.where(masks[:, 2], 2, 7)

def improving(task):
    envs = task.make_vec(10)
    _, info = envs.reset()
    task.report(retiring, save=lambda path: path.write_text(f"{task.steps} {task.seed}"))
    while True:
        if task.steps > task.config.get("after", 0) >= 0:
            task.report(brawling, save=lambda path: path.write_text(str(envs.get_state())))
        try:
            info = envs.step(info["action_mask"].argmax(axis=1))[4]
        except Exception:
            pass

def tossing(task):
    task.report(lambda observations, masks: masks / masks.sum(axis=1, keepdims=True))

def remembering(task):
    class Agent:
        def act(self, view):
            return brawling(view.observations, view.masks)
    task.report(Agent())

def restoring(task):
    env = task.make()
    env.reset()
    task.report(retiring)
    copy.deepcopy(env).step(1) if task.config["copies"] else env.set_state(env.get_state())

def silent(task):
    task.make_vec(1).reset()

def greedy(task):
    envs = task.make_vec(task.budget + 1)
    envs.step(envs.reset()[1]["action_mask"].argmax(axis=1))

def drawing(task):
    task.report(lambda observations, masks: (masks * np.random.rand(*masks.shape)).argmax(axis=1))

def pickling(task):
    pickle.dumps(task.make())
"""
BRAWLING = policy_value(RULES, make_agent("reckless", RULES).act)


@pytest.fixture(autouse=True)
def _learners_file(tmp_path):
    (tmp_path / "mine.py").write_text(LEARNERS)


def mine(name, **more):
    return {"learner": f"mine.py:{name}", "label": "mine", **more}


def test_an_outside_learner_is_stopped_at_the_budget_and_gets_an_exact_curve(bench):
    report = bench(agents=mine("improving", config={"after": 250}), steps=500, checkpoints=5)
    first, second = results_of(report, "mine")
    assert (first["status"], first["return"]) == ("exact", pytest.approx(BRAWLING))
    assert [(it["steps"], it["exact"]) for it in first["curve"]] == [
        (steps, True) for steps in range(100, 501, 100)
    ]
    assert [it["return"] for it in first["curve"]] == pytest.approx([0, 0, *[BRAWLING] * 3])
    assert [it["tactics/kills"] > 0 for it in first["curve"]] == [False, False, True, True, True]
    assert (490 < first["steps"] <= 500, first["restores_states"]) == (True, False)
    saved = [Path("out", it["checkpoint"]).read_text() for it in (first, second)]
    assert saved[0] != saved[1]
    again = bench(
        agents=mine("improving", config={"after": 250}), steps=500, checkpoints=5, out="b"
    )
    assert timeless(again) == timeless(report)
    assert Path("b", first["checkpoint"]).read_text() == saved[0]


def test_probabilities_are_valued_exactly_and_an_agent_by_its_regrets(bench):
    (result,) = results_of(bench(agents=mine("tossing"), seeds=1), "mine")
    assert (result["status"], result["score"]) == ("exact", pytest.approx(0, abs=1e-9))
    assert (result["steps"], result["checkpoint"]) == (0, None)
    (result,) = results_of(bench(agents=mine("remembering"), seeds=1, checkpoints=1), "mine")
    assert result["return_low"] < BRAWLING < result["return_high"] <= solve(RULES).optimum


def test_an_outside_policy_is_also_scored_under_other_rules(bench):
    place = {
        "rules": "one-fight",
        "also_score_under": {"rules": "one-fight", "set": {"party.morale": 30}},
    }
    report = bench(environments=place, agents=mine("improving"), steps=100, seeds=1)
    hardy = load_rules(RULES, {"party.morale": 30})
    value = policy_value(hardy, make_agent("reckless", hardy).act)
    assert results_of(report, "mine", 1)[0]["return"] == pytest.approx(value)


@pytest.mark.parametrize("copies", [False, True])
def test_a_learner_that_restores_states_is_marked(bench, copies):
    plain = learner(label="plain", config=TINY | {"restarts": 0})
    report = bench(agents=[mine("restoring", config={"copies": copies}), learner(), plain], seeds=1)
    marks = {it["agent"]: it["restores_states"] for it in report["comparisons"][0]["agents"]}
    assert marks == {"mine": True, "maskable-ppo": True, "plain": False}
    assert results_of(report, "mine")[0]["steps"] == copies
    page = Path("out/leaderboard.md").read_text()
    assert all(it in page for it in ("| mine † |", "| plain |", "differ in their steps"))


def test_the_unseen_moves_of_restarts_count_against_the_budget(bench, monkeypatch):
    from udom_env.runtime.batch import Batch

    moves, step = [], Batch.step
    monkeypatch.setattr(Meter, "finish", lambda meter: moves.append(meter.steps))
    monkeypatch.setattr(
        Batch, "step", lambda it, *a, **k: moves.append(len(it)) or step(it, *a, **k)
    )
    monkeypatch.setattr("udom_agents.lab.benchmark.learning._Learning._mark", lambda *_: None)
    bench(agents=learner(steps=4_000), seeds=1, status=1)
    *stepped, counted = moves[: max(range(len(moves)), key=moves.__getitem__) + 1]
    assert any(0 < it < TINY["envs"] for it in stepped)
    assert 3_950 < sum(stepped) == counted <= 4_000


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("silent", "reported no policy"),
        ("greedy", "first step would pass the budget"),
        ("drawing", "must give probabilities"),
        ("pickling", "cannot be pickled"),
    ],
)
def test_a_learner_that_breaks_the_terms_fails_with_the_cause(bench, name, message):
    (failure,) = bench(agents=mine(name), seeds=1, status=1)["failures"]
    assert message in failure["reason"]


def test_tuning_picks_the_best_trial_on_other_seeds(bench, done):
    agents = [mine("improving", tune={"after": [0, -1]}), learner(steps=None)]
    report = bench(agents=agents, steps=256, tune={"learning_rate": [0.001, 0.01]})
    theirs, ours = report["environments"][0]["agents"]
    assert theirs["tuning"] == [
        {"values": {"after": 0}, "return": pytest.approx(BRAWLING), "chosen": False},
        {"values": {"after": -1}, "return": 0, "chosen": True},
    ]
    assert theirs["results"][0]["return"] == 0 > BRAWLING
    best = max(ours["tuning"], key=lambda it: it["return"])
    assert best["chosen"]
    assert ours["settings"]["learning_rate"] == best["values"]["learning_rate"]
    seeds = [job.trial.settings.seed for job in done if hasattr(job, "trial")]
    assert sorted(seeds) == [0, 0, 1, 1, *[1_000] * 4]
    assert "Every learner has 256 steps and the best of 2" in Path("out/leaderboard.md").read_text()


def test_every_checkpoint_can_be_kept(bench):
    (result,) = results_of(bench("--keep-checkpoints", agents=learner(), seeds=1), "maskable-ppo")
    for point in result["curve"]:
        agent = make_agent(f"out/{point['checkpoint']}", RULES)
        assert policy_value(RULES, agent.act) == pytest.approx(point["return"])
    assert len(list(Path("out/checkpoints").iterdir())) == len(result["curve"]) == 2


@pytest.mark.slow
def test_stable_baselines_and_the_example_enter_through_the_interface(bench):
    shutil.copy(ROOT / "examples/cleanrl_ppo.py", ".")
    example = {"learner": "cleanrl_ppo.py:learn", "label": "example", "config": {"num_envs": 64}}
    small = {"envs": 64, "batch_size": 128, "entropy": 0.05}
    agents = [example, {"agent": "sb3-maskable-ppo", "config": small}]
    harmless = {
        "rules": "one-fight",
        "set": {"monsters.thawed baron.power": 0, "monsters.thawed baron.toughness": 2},
    }
    report = bench(environments=harmless, agents=agents, steps=40_000, seeds=1, checkpoints=1)
    assert all("learner" in it for it in report["environments"][0]["agents"])
    (own,), (sb3,) = (results_of(report, it) for it in ("example", "sb3-maskable-ppo"))
    assert min(own["score"], sb3["score"]) > 0.7
    rules = load_rules(RULES, harmless["set"])
    saved = make_agent(f"out/{sb3['checkpoint']}", rules)
    assert policy_value(rules, saved.act) == pytest.approx(sb3["return"])


def test_the_steps_to_an_exploit_are_reported(bench):
    place = {"rules": "one-fight", "discovery": {"kills": 0.1, "return": -100}}
    agents = [mine("improving", config={"after": 250}), mine("tossing", label="never")]
    report = bench(environments=place, agents=agents, steps=500, checkpoints=5)
    found, never = (it["discovery"] for it in report["environments"][0]["agents"])
    assert found == {
        "median": 300,
        "low": 200,
        "high": 300,
        "confidence": 0.5,
        "by_seed": [300] * 2,
    }
    assert (never["median"], never["low"], never["high"]) == (None, 500, None)
    assert "| 2 of 2 | 300 | 200 to 300 | 50.0% |" in Path("out/leaderboard.md").read_text()
    json.dumps(report, allow_nan=False)


@pytest.mark.parametrize("seeds", [6, 10, 20])
def test_the_interval_of_a_discovery_covers_the_median(seeds):
    def run_finding_at(steps):
        curve = [Point(steps=n, seconds=0, figures={"x": n >= steps}) for n in range(2, 60, 2)]
        return run.model_copy(update={"curve": curve})

    run = Run(
        machine=Machine.here(),
        steps=0,
        seconds=0,
        curve=[],
        checkpoint_steps=0,
        checkpoint_sha256=None,
    )
    samples = np.random.default_rng(0).exponential(30, (200, seeds))
    found = [discovery(list(map(run_finding_at, it)), {"x": 1}) for it in samples]
    assert found[0].confidence >= 0.95
    assert sum(it.low < 30 * math.log(2) <= it.high for it in found) >= 188
    assert any(it.found < seeds for it in found)


@given(st.lists(st.integers(0, 40), max_size=30), st.sets(st.integers(1, 200), min_size=1))
def test_a_meter_meets_each_mark_once_and_never_after_passing_it(spends, marks):
    met = []
    meter = Meter(marks, lambda mark: met.append((mark, meter.steps)))
    try:
        for steps in spends:
            meter.spend(steps)
    except BudgetSpent:
        assert sum(spends) > max(marks)
    else:
        assert meter.steps == sum(spends)
    meter.finish()
    assert [mark for mark, _ in met] == sorted(marks)
    assert all(steps <= mark for mark, steps in met)
