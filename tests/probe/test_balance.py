"""`udom balance`."""

import json
from pathlib import Path

import pytest

from udom_agents.lab.balance.goals import (
    by_figure,
    is_within,
    parse_freedom,
    parse_target,
    target_detector,
)
from udom_agents.lab.edits import edits_of
from udom_agents.lab.probe import Effort, ProbeContext, lazy_jobs, mending
from udom_env import load_rules

QUICK = ("--out", "new.yaml", "--episodes", 500, "--jobs", 1)
DEN = """# My den.
game: delve
party: {morale: 5}  # they are green
trips: 2
monsters:
  bear: {power: 2, toughness: 3}
rooms:
  # The only room.
  den: {entrance: true, monster: bear, treasure: 9}
"""


@pytest.fixture(autouse=True)
def den(udom):
    Path("den.yaml").write_text(DEN)


def test_it_meets_its_goals_and_keeps_the_comments(udom, hasty_planner):
    goals = "--target", "deaths=1..25%", "--target", "DEN=60%", "--ignore", "one_note"
    goals += "--ignore", "dead_option", "--key", "party.morale"
    ran = udom("balance", "den.yaml", *QUICK, *goals)
    assert (ran.status, "Every goal is met." in ran.out) == (0, True), ran.out
    text = Path("new.yaml").read_text()
    assert all(it in text for it in ("# My den.", "# they are green", "# The only room."))
    assert Path("den.yaml").read_text() == DEN
    data = json.loads(udom("probe", "new.yaml", "--episodes", 500, "--tries", 0, "--json").out)
    (explorer,) = (it for it in data["ladder"] if it["name"] == "explorer")
    assert {it["kind"] for it in data["findings"]} <= {"one_note", "dead_option"}
    assert 0.01 < explorer["statistics"]["deaths"]["value"] < 0.25
    assert data["visits"]["den"]["value"] > 0.55


def test_only_the_keys_that_are_given_move_and_unmet_goals_are_named(udom):
    limits = ("--key", "party.morale=4..7", "--target", "best.return>=50")
    ran = udom("balance", "den.yaml", *QUICK, *limits, "--json")
    data = json.loads(ran.out)
    assert (ran.status, data["met"]) == (1, False)
    assert "best.return at least 50.00" in [it["subject"] for it in data["unmet"]]
    assert data["changes"] == {"party.morale": {"before": 5, "after": 7}}
    assert load_rules("new.yaml") == load_rules("den.yaml", {"party.morale": 7})


def test_a_stopped_search_writes_its_best_and_goes_on(udom, monkeypatch):
    command = ("balance", "den.yaml", *QUICK, "--key", "party.morale=5..8", "--force", "--json")
    whole, do, done = udom(*command, "--target", "den=70%").out, lazy_jobs._do, []

    def interrupted(part):
        done.append(part.doing)
        if len(done) == 3:
            raise KeyboardInterrupt
        return do(part)

    monkeypatch.setattr(lazy_jobs, "_do", interrupted)
    assert "goes on from here" in udom(*command, "--target", "den=70%").err
    assert udom(*command, "--target", "den=70%").out == whole
    assert done[2] == done[3] != done[0]


def test_ctrl_c_between_two_jobs_also_writes_the_best_so_far(udom, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(mending, "suspicions", interrupt)
    ran = udom("balance", "den.yaml", *QUICK, "--target", "best.return>=50")
    assert (ran.status, "goes on from here" in ran.err) == (1, True)
    assert load_rules("new.yaml") == load_rules("den.yaml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--target", "death=20%"), "did you mean 'deaths'"),
        (("--target", "deaths=20"), "from 0% to 100%"),
        (("--target", "deaths"), "NAME=VALUE"),
        (("--target", "steps=9..3"), "the least first"),
        (("--target", "steps>=9", "--target", "steps<=3"), "cannot both be met"),
        (("--key", "party.moral"), "did you mean 'party.morale'"),
        (("--ignore", "lockdwn"), "did you mean 'lockdown'"),
        (("--out", "den.yaml"), "already exists"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(udom, arguments, cause):
    ran = udom("balance", "den.yaml", *QUICK, *arguments)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert [(it.name, it.read_text()) for it in Path().iterdir()] == [("den.yaml", DEN)]


def test_two_targets_for_one_figure_both_count():
    targets = [parse_target(it, load_rules("icehouse")) for it in ("deaths>=10%", "deaths<=30%")]
    assert str(by_figure(targets)["deaths"]) == "deaths from 10.0% to 30.0%"


def test_a_range_may_be_in_fractions_and_holds_its_ends():
    rules = load_rules("icehouse", {"encounters.chance": "1/3"})
    freedoms = [parse_freedom("encounters.chance=1/6..1/2", rules)]
    edits = (it for it in edits_of(rules) if is_within(freedoms, it))
    assert [it.overrides["encounters.chance"] for it in edits] == ["1/6", "2/9", "1/2"]


def test_a_target_for_a_place_counts_even_if_an_edit_has_emptied_it():
    target = parse_target("den=50%", load_rules("den.yaml"))
    rooms = {"den": {"entrance": True, "doors": "nook"}, "nook": {"treasure": 1}}
    context = ProbeContext(load_rules("den.yaml", {"rooms": rooms}), Effort(episodes=100), {})
    assert [it.status for it in target_detector(target).checks(context)] == ["found"]
