"""What the lab makes of a campaign."""

import pytest

from tests.caves.worlds import world
from tests.probe.support import EFFORT, found
from udom_agents.lab.play import Play
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.dice.middie import parse_pool
from udom_env.solver import solve

PLANTED = "fail_farming"


@pytest.mark.slow
def test_fail_farming_is_what_the_pointless_room_is_worth():
    _, (check,) = found("fail_farming", PLANTED)
    vault = load_rules(PLANTED).to_dict()["caves"]["warren"]["rooms"]["vault"]
    honest = solve(load_rules(PLANTED, {"caves.warren.rooms": {"vault": vault}})).optimum
    assert check.figure.value == pytest.approx(1 - honest / solve(PLANTED).optimum)
    assert any(line.telling and "earns a point" in line.text for line in check.story.lines)


@pytest.mark.parametrize(
    "overrides", [{"time.retry": 1}, {"caves.warren.rooms.vault.against.talk": 0}]
)
def test_safe_failures_that_do_not_pay_are_no_finding(overrides):
    assert found("fail_farming", PLANTED, overrides)[1] == []


def test_builds_are_compared_by_their_exact_chances_in_each_room():
    rooms = {
        name: {"entrance": True, "against": {"talk": pool}, "treasure": 1}
        for name, pool in {"porch": "d4", "hall": "d6 d6 d8"}.items()
    }
    rules = world({"caves": {"inn": {"rooms": rooms}}, "routes": {}, "home": {}})
    _, (check,) = found("dominant_choice", rules, {"learning.max_rank": 4, "days": 1})
    assert "envoy is best against every" in check.sentence
    chance = rules.spec.chance(rules.spec.builds["soldier"], "social", parse_pool("d4"))
    assert check.table.rows["soldier"]["porch"].value == pytest.approx(chance)


@pytest.mark.parametrize("overrides", [{}, {"days": 3}, {"time.retry": 1}])
def test_the_estimate_of_a_small_world_is_near_its_size(overrides):
    rules = load_rules(PLANTED, overrides)
    assert 1 / 10 < rules.size.states / solve(rules).states < 10


def test_a_script_takes_a_risk_where_nothing_is_safe():
    rules = load_rules(PLANTED)
    assert Play(rules, make_agent("talker", rules), EFFORT, False).value.bounds[0] > 0


def test_a_low_rank_is_a_trap_and_one_that_the_file_rules_out_is_none():
    _, checks = found("rank_trap", PLANTED)
    assert "rank 1" in checks[0].parts
    assert not any("rank 8" in check.parts for check in checks)
    _, checks = found("rank_trap", PLANTED, {"learning.max_rank": 8})
    assert checks[-1].parts == {"rank 8"}


def test_the_skill_of_a_forbidden_way_is_not_tried():
    def tried(forbid):
        return {it.subject for it in world({"forbid": forbid}).design.progressions}

    assert tried([]) - tried(["run past"]) == {"the chase skill"}


def test_builds_are_compared_under_the_files_first_strike():
    def worth(first_strike):
        rules = world({"first_strike": first_strike, "forbid": ["talk", "sneak"]})
        return solve(rules.design.matchups[0].trials["soldier"]["gate"]).optimum

    assert worth(False) < worth(True)


@pytest.mark.parametrize(
    ("script", "statistic"),
    [("fighter", "fights"), ("talker", "talks"), ("sneak", "sneaks"), ("harvester", "sold")],
)
def test_each_script_does_most_of_what_it_is_named_for(script, statistic, scripted):
    def share(name):
        counts = {key: figure.value for key, figure in scripted[name].items()}
        return counts[statistic] / sum(
            counts[it] for it in ("talks", "sneaks", "runs", "endurings")
        )

    assert max(scripted, key=share) == script


@pytest.fixture(scope="module")
def scripted():
    rules = load_rules("hollow-hills")
    names = ("fighter", "talker", "sneak", "harvester")
    return {it: Play(rules, make_agent(it, rules), EFFORT, False).statistics for it in names}
