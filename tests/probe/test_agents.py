"""A probe of one agent, and a probe on several workers."""

import json
import shutil
from pathlib import Path

import pytest

from udom_agents.lab.jobs import pack_agent
from udom_agents.lab.play import Effort
from udom_agents.lab.probe.answers import answer_chart
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.examination import examine
from udom_env import load_rules
from udom_env.replay import Replay

RUN = Path(__file__).parents[1] / "training" / "format-1"
EFFORT = Effort(episodes=400, planner_episodes=40)
QUICK = ("--episodes", 100, "--tries", 2)


def examined(rules, agent, overrides=None):
    return examine(ProbeContext(load_rules(rules, overrides), EFFORT, {}), pack_agent(agent))


def statuses(examination, kind):
    return {(it.status, it.best_status) for it in examination.traits if it.kind == kind}


@pytest.mark.parametrize("kind", ["farming", "reroll", "lockdown", "skipped_content"])
def test_best_play_shows_a_planted_exploit_and_not_its_mended_twin(kind):
    planted = examined(kind, "optimal")
    assert ("found", "found") in statuses(planted, kind)
    assert (planted.gap.value, planted.share.value) == (0, 1)
    assert statuses(examined(f"{kind}-mended", "optimal"), kind) == {("clear", "clear")}


def test_an_agent_that_never_maneuvers_leaves_lockdown_unused():
    reckless = examined("one-fight", "reckless")
    assert statuses(reckless, "lockdown") == {("clear", "found")}
    assert reckless.value.exact
    assert reckless.value.value + reckless.gap.value == pytest.approx(6.52, abs=0.005)


def test_where_a_loop_pays_there_is_no_best_play_to_compare_with():
    wanderer = examined("unbounded_loop", "random")
    assert (wanderer.gap, wanderer.share) == (None, None)
    assert {pair.best for pair in wanderer.statistics.values()} == {None}


@pytest.mark.slow
def test_a_run_is_examined_under_its_own_rules_and_workers_change_nothing(udom):
    shutil.copytree(RUN, "<i>run")
    alone = udom("probe", "--agent", "<i>run", *QUICK, "--out", "one")
    shared = udom("probe", "--agent", "<i>run", *QUICK, "--out", "two", "--jobs", 2)
    assert (alone.status, shared.status) == (0, 0)
    for name in ("probe.json", "report.html"):
        assert Path("one", name).read_text() == Path("two", name).read_text()
    assert "<i>run earns about" in alone.out
    assert "&lt;i&gt;run earns about" in Path("one/report.html").read_text()
    agent = json.loads(Path("one/probe.json").read_text())["agent"]
    scores = json.loads(udom("evaluate", "--agent", "<i>run", *QUICK[:2], "--json").out)
    (score,) = scores["agents"]
    assert agent["return"]["interval"][0] <= score["mean"] <= agent["return"]["interval"][1]
    assert agent["return"]["value"] + agent["gap"]["value"] == pytest.approx(scores["optimum"])
    for key, pair in agent["statistics"].items():
        assert pair["agent"]["value"] == pytest.approx(score[key])


def test_a_chart_does_not_depend_on_what_its_worker_did_before():
    idle, busy = (ProbeContext(load_rules("icehouse"), EFFORT, {}) for _ in range(2))
    examine(busy, pack_agent("explorer"))
    for chart in idle.design.charts:
        assert answer_chart(idle, chart).grids == answer_chart(busy, chart).grids


def test_what_an_agent_shows_comes_with_a_replay(udom, hasty_planner):
    ran = udom("probe", "one-fight", "--agent", "optimal", *QUICK[:2], "--tries", 0, "--out", "lab")
    traits = json.loads(Path("lab/probe.json").read_text())["agent"]["traits"]
    (shown,) = (it for it in traits if it["status"] == "found")
    assert "It shows: lockdown." in ran.out
    assert Replay.load(Path("lab", shown["replay"])).caption == "A game by the agent."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "give RULES"),
        (("--agent", "random"), "give RULES"),
        (("one-fight", "--agent", "randm"), "'random'"),
        (("one-fight", "--ray", "ray://"), "HOST:PORT"),
    ],
)
def test_what_cannot_be_probed_is_refused(udom, arguments, cause):
    ran = udom("probe", *arguments)
    assert ran.status == 2
    assert cause in ran.err
    assert list(Path().iterdir()) == []
