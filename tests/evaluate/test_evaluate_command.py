"""`udom evaluate`."""

import json
import re
from pathlib import Path

import pytest

from udom_env import load_rules

QUICK = ["evaluate", "icehouse", "--episodes", 50]
UNBOUNDED = ["--set", "trips=unlimited", "--set", "reward.trip=1"]
AGENT = """
import numpy as np

class Mine:
    def __init__(self, rules, seed):
        self.retire = rules.action_names.index("retire")

    def act(self, view):
        return {}

class Bare:
    def act(self, view): ...
"""


@pytest.fixture
def agent_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def write(answer):
        (tmp_path / "my_file.py").write_text(AGENT.format(answer))

    return write


def names(out):
    return [agent["name"] for agent in json.loads(out)["agents"]]


def test_json(udom):
    status, out, _ = udom(*QUICK, "--json")
    report = json.loads(out)
    assert status == 0
    assert list(report) == ["format", "rules", "episodes", "seed", "optimum", "agents"]
    assert report["optimum"] == pytest.approx(6.875820728)
    assert names(out) == ["random", "reckless", "cautious", "threshold", "optimal"]
    for agent in report["agents"]:
        assert (agent["exact"], agent["ci95"]) == (True, [agent["mean"]] * 2)
        assert {"share_of_optimum", "worst_decile", "deaths", "retreats", "truncated"} < set(agent)


def test_the_table_fits_eighty_columns(udom, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    out = udom(*QUICK).out
    best = json.loads(udom(*QUICK, "--json").out)["agents"][-1]
    assert "The optimum is 6.88" in out
    assert out.splitlines()[-1].split()[:2] == ["optimal", f"{best['mean']:.2f}"]
    assert "…" not in out


@pytest.mark.parametrize(
    "words",
    [
        "--agent random threshold:3 explorer",
        "--agent=random threshold:3 --seed 1 --agent explorer",
    ],
)
def test_several_agents(udom, words):
    out = udom(*QUICK, *words.split(), "--json").out
    assert names(out) == ["random", "threshold:3", "explorer"]


def test_a_game_too_large_to_solve_is_still_scored(udom):
    status, out, err = udom(*QUICK, "--max-states", 10, "--json")
    assert (status, json.loads(out)["optimum"]) == (0, None)
    assert "optimal" not in names(out)
    assert "no optimum to compare with" in err


def test_an_unbounded_game_is_still_scored(udom):
    report = json.loads(udom(*QUICK, *UNBOUNDED, "--json").out)
    assert report["optimum"] == "unbounded"
    assert [agent["share_of_optimum"] for agent in report["agents"]] == [None] * 4
    assert "The optimum is unbounded" in udom(*QUICK, *UNBOUNDED).out


def test_it_warns_when_max_steps_cuts_best_play_short(udom):
    assert "max_steps (10)" in udom(*QUICK, "--set", "max_steps=10").err


def test_names_stay_text(udom, tmp_path, agent_file):
    rules = tmp_path / "[red]\x1b[2J:fire:\u202e.yaml"
    rules.write_text(json.dumps(load_rules("icehouse").to_dict()))
    agent_file("np.full(len(view), self.retire)")
    (tmp_path / "my_file.py").rename("[b]\x07.py")
    out = udom("evaluate", rules, "--agent", "[b]\x07.py:Mine", "--episodes", 2).out
    for text in (out, udom("solve", rules).out):
        assert text.startswith(r"[red]\x1b[2J:fire:")
    assert r"[b]\x07" in out
    assert not {"\x1b", "\x07", "\u202e"} & set(out)


def test_an_agent_from_a_file(udom, agent_file):
    agent_file("[self.retire] * len(view)")
    (agent,) = json.loads(udom(*QUICK, "--agent", "my_file.py:Mine", "--json").out)["agents"]
    assert (agent["mean"], agent["steps"], agent["illegal_actions"]) == (0, 1, 0)


def test_an_agent_from_a_module(udom, agent_file):
    agent_file("[self.retire] * len(view)")
    Path("my_package").mkdir()
    Path("my_file.py").rename("my_package/agents.py")
    ran = udom(*QUICK, "--agent", "my_package.agents:Mine", "--json")
    assert json.loads(ran.out)["agents"][0]["steps"] == 1
    assert "did you mean 'Mine'" in udom(*QUICK, "--agent", "my_package.agents:Mien").err
    assert "no module called 'my_package.lost'" in udom(*QUICK, "--agent", "my_package.lost:A").err


def test_an_agent_that_prints_leaves_the_json_whole(udom, agent_file):
    agent_file("print('hmm') or [self.retire] * len(view)")
    ran = udom(*QUICK, "--agent", "my_file.py:Mine", "--json")
    assert names(ran.out) == ["my_file.py:Mine"]
    assert "hmm" in ran.err


def test_a_misspelt_feature_gets_a_suggestion(udom, agent_file):
    agent_file("view.feature('moral')")
    with pytest.raises(ValueError, match="no feature called 'moral'; did you mean 'morale'"):
        udom(*QUICK, "--agent", "my_file.py:Mine")


def test_rules_after_the_agents_are_not_taken_for_a_checkpoint(udom, tmp_path):
    (tmp_path / "mine.yaml").write_text(json.dumps(load_rules("icehouse").to_dict()))
    for rules in ("mine.yaml", "icehouse"):
        ran = udom("evaluate", "--max-states", 10, "--agent", "random", rules)
        assert ran.status == 2
        assert "give RULES before --agent" in ran.err


def test_illegal_actions_are_shown(udom, agent_file):
    agent_file("np.full(len(view), 2)")
    out = udom(*QUICK, "--agent", "my_file.py:Mine", "--set", "max_steps=1").out
    assert re.search(r"Illegal\n(.*\n)+.* 50$", out, re.MULTILINE)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("1", "shape (50,)"),
        ("None", "shape (50,)"),
        ("view.masks", "shape (50,)"),
        ("[1, [1, 2]]", "does not fit"),
        ("np.ones(len(view))", "integers"),
        ("np.full(len(view), 99)", "outside the space"),
    ],
)
def test_an_agent_that_does_not_fit(udom, agent_file, answer, message):
    agent_file(answer)
    status, out, err = udom(*QUICK, "--agent", "my_file.py:Mine")
    assert (status, out) == (2, "")
    assert "error: my_file.py:Mine: " in err
    assert message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cautius"], "cautious"),
        (["random:3"], "takes no setting"),
        (["threshold:low"], "whole number"),
        (["my_file.py"], "name the class or function"),
        (["my_file.py:Min"], "Mine"),
        (["my_file.py:Bare"], "Bare(rules, seed)"),
        (["gone.py:Mine"], "no such file"),
        (["optimal", "--max-states", 10], "too large"),
        (["optimal", *UNBOUNDED], "no best play"),
    ],
)
def test_an_agent_that_cannot_be_built(udom, agent_file, arguments, message):
    agent_file("None")
    status, out, err = udom(*QUICK, "--agent", *arguments)
    assert (status, out) == (2, "")
    assert message in err
    assert "Traceback" not in err
