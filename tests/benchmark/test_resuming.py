import shutil
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

from tests.support.suites import TINY, learner, results_of, timeless
from udom_agents.lab.benchmark import jobs
from udom_agents.lab.benchmark.folder import open_folder
from udom_agents.lab.benchmark.jobs import Scoring, Solving, Training, do
from udom_agents.lab.benchmark.records import Run
from udom_agents.lab.benchmark.trial import Trial
from udom_agents.lab.jobs import PackedAgent
from udom_agents.training.settings import load_settings
from udom_env import load_rules

pytestmark = pytest.mark.usefixtures("no_plots")

SAMPLE = Path(__file__).parent / "format-1"
AGENT = """
import time
from pathlib import Path
from udom_agents.players import make_agent

class Moody:
    def __init__(self, rules, seed):
        print("chatter")
        self.seed, self.random = seed, make_agent("random", rules, seed)

    def act(self, view):
        if self.seed == 1 and Path("sulk").exists():
            raise KeyError("lost")
        if self.seed == 1 and Path("hold").exists():
            Path("held").touch()
            time.sleep(600)
        return self.random.act(view)
"""


@pytest.fixture(autouse=True)
def _agent_file(tmp_path):
    (tmp_path / "moody.py").write_text(AGENT)


def taken(done):
    """The kinds of job since the last look."""
    kinds = [type(job) for job in done]
    done.clear()
    return kinds


def test_an_edited_suite_does_only_what_is_new(bench, done):
    first = bench(agents=learner(), seeds=1)
    assert taken(done) == [Training, Solving, Scoring, Scoring]
    renamed = {"rules": "udom/Fight-v0", "label": "the fight"}
    second = bench(environments=renamed, agents=[learner(label="net"), "random", "optimal"])
    assert taken(done) == [Training, Scoring]
    assert results_of(second, "net")[0] == results_of(first, "maskable-ppo")[0]
    bench(agents=learner(), episodes=101)
    assert Training not in taken(done)
    bench(agents=learner(config=TINY | {"gamma": 0.9}), seeds=1)
    assert taken(done) == [Training, Scoring]
    bench(
        environments={"rules": "one-fight", "set": {"party.morale": 5}}, agents=learner(), seeds=1
    )
    assert taken(done) == [Training, Solving, Scoring, Scoring]
    assert bench(agents=learner(), seeds=1) == first
    assert taken(done) == []


def test_an_edited_agent_is_scored_again(bench, done):
    bench(agents="moody.py:Moody")
    taken(done)
    Path("moody.py").write_text(AGENT.replace('"random"', '"cautious"'))
    report = bench(agents="moody.py:Moody")
    assert taken(done) == [Scoring, Scoring]
    assert results_of(report, "moody.py:Moody")[0]["score"] > 0.5


def test_results_from_other_code_or_a_lack_of_memory_are_not_reused(bench, done, monkeypatch):
    place = {"rules": "one-fight", "set": {"party.morale": 23}}
    with monkeypatch.context() as patch:
        patch.setattr("udom_env.solver.store.load", lambda rules: None)
        patch.setattr("udom_env.solver.budget.free_bytes", lambda: 0)
        starved = bench(environments=place, agents="cautious")
    assert results_of(starved, "cautious")[0]["status"] == "estimated"
    assert results_of(bench(environments=place, agents="cautious"), "cautious")[0]["score"] > 0
    taken(done)
    monkeypatch.setattr("udom_agents.lab.jobs.release.this_release", lambda: "0.2.0+edited")
    bench(environments=place, agents="cautious")
    assert taken(done) == [Solving, Scoring, Scoring]


def test_a_run_that_was_short_of_memory_is_still_scored(bench, done, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "noting_shortages", lambda: nullcontext(["short"]))
        assert bench(agents=learner(), seeds=1)["failures"] == []
    assert not list(Path("out/jobs").iterdir())


def test_damaged_files_are_made_again(bench, done):
    first = bench(agents=learner(), seeds=1)
    Path("out", results_of(first, "maskable-ppo")[0]["checkpoint"]).write_bytes(b"half")
    Path(f"out/jobs/{done[1].digest}.json").write_text('{"format": 1')
    taken(done)
    assert timeless(bench(agents=learner(), seeds=1)) == timeless(first)
    assert taken(done) == [Training, Solving]


def test_a_failure_is_shown_and_tried_again(bench, done):
    Path("sulk").touch()
    agents = ["moody.py:Moody", "cautious", learner(config=TINY | {"envs": 2**20}, steps=10**12)]
    agents[-1]["config"]["rollout_steps"] = 2**20  # more memory than any machine has
    agents[-1]["config"]["checkpoint_interval"] = 10**12
    report = bench(agents=agents, status=1)
    assert [it["status"] for it in results_of(report, agents[0])] == ["estimated", "failed"]
    assert "GB" in results_of(report, "maskable-ppo")[0]["failure"]
    ranked = report["comparisons"][0]["agents"]
    assert [(it["agent"], it["iqm"] is None) for it in ranked] == [
        ("cautious", False),
        (agents[0], True),
        ("maskable-ppo", True),
    ]
    page = Path("out/leaderboard.md").read_text()
    assert "| moody.py:Moody in one-fight, seed 1 | KeyError: 'lost'" in page
    assert "| 1 of 2 |" in page
    assert Path("out/leaderboard.csv").read_text().count('"failed"') == 3
    taken(done)
    Path("sulk").unlink()
    assert bench(agents=agents[:2])["failures"] == []
    assert taken(done) == [Scoring]


def test_a_failed_solve_fails_its_environment_but_keeps_the_training(bench, done, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Solving, "do", lambda job: 1 / 0)
        report = bench(agents=learner(), seeds=1, status=1)
    assert [it["job"] for it in report["failures"]] == [
        "the scale of one-fight",
        "maskable-ppo in one-fight, seed 0",
    ]
    taken(done)
    bench(agents=learner(), seeds=1)
    assert taken(done) == [Solving, Scoring, Scoring]


@pytest.mark.slow  # it starts two workers, which import torch
def test_a_killed_benchmark_resumes_and_workers_change_no_result(bench, done):
    agents = [learner("ppo"), "moody.py:Moody"]
    place = {"rules": "one-fight", "set": {"max_steps": 40}}
    in_one_go = bench(environments=place, agents=agents, out="other")
    taken(done)
    Path("hold").touch()
    arguments = ["benchmark", "suite.yaml", "--out", "out", "--jobs", "2"]
    command = [sys.executable, "-c", "from udom_agents.cli import main; main()", *arguments]
    all_but_one = len(list(Path("other/jobs").iterdir())) - 1
    with subprocess.Popen(command) as process:
        while not Path("held").exists() or len(list(Path("out/jobs").glob("[!.]*"))) < all_but_one:
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    Path("hold").unlink()
    assert timeless(bench(environments=place, agents=agents)) == timeless(in_one_go)
    assert [(job.player.name.endswith("Moody"), job.seed) for job in done] == [(True, 1)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("leaderboard.md", "mine", "not a benchmark's"),
        ("benchmark.json", "[1]", "not a benchmark's"),
        ("benchmark.json", '{"kind": "udom benchmark", "format": 2}', "of format 2"),
    ],
)
def test_a_strangers_folder_is_left_alone(udom, name, content, message):
    Path("suite.yaml").write_text("{environments: one-fight, agents: random}")
    Path("out").mkdir()
    Path("out", name).write_text(content)
    ran = udom("benchmark", "suite.yaml", "--out", "out")
    assert (ran.status, message in ran.err) == (2, True)
    assert [(it.name, it.read_text()) for it in Path("out").iterdir()] == [(name, content)]


def test_a_folder_in_use_is_refused(udom):
    Path("suite.yaml").write_text("{environments: one-fight, agents: random}")
    with open_folder(Path("out")):
        assert "udom benchmark is running" in udom("benchmark", "suite.yaml", "--out", "out").err


def test_format_1_opens(tmp_path):
    rules = load_rules("one-fight")
    wanted = {
        "solving": Solving(rules, 100, 1_000),
        "training": Training(rules, Trial(load_settings(None)), "cpu"),
        "scoring": Scoring(rules, PackedAgent("random"), 0, 100, 1_000),
    }
    (tmp_path / "out").mkdir()
    shutil.copy(SAMPLE / "benchmark.json", tmp_path / "out")
    with open_folder(tmp_path / "out") as folder:
        for name, job in wanted.items():  # a digest changes with each release
            shutil.copy(SAMPLE / f"{name}.json", folder.path / f"jobs/{job.digest}.json")
        stored = Run.model_validate_json((SAMPLE / "training.json").read_bytes())
        checkpoint = (SAMPLE / "best.safetensors").read_bytes()
        folder.store(wanted["training"].checkpoint_name(stored), checkpoint)
        reference, run, score = map(folder.load, wanted.values())
    assert reference.optimum == pytest.approx(do(wanted["solving"]).record.optimum)
    assert [point.steps for point in run.curve] == [128, 256]
    assert score.value == pytest.approx(do(wanted["scoring"]).record.value)
