import json
from pathlib import Path

import pytest

from udom_agents.lab.compare import compare, edits_between
from udom_agents.lab.play import Effort
from udom_agents.report.comparison import summary
from udom_env import load_rules
from udom_env.solver import solve


def optimum(preset, overrides=None):
    return solve(load_rules(preset, overrides)).optimum


def test_figures_equal_the_solvers(udom):
    floor = {"maneuver.min_power": 1}
    result = json.loads(udom("compare", "one-fight", "--set", "maneuver.min_power=1", "--json").out)
    before, after = optimum("one-fight"), optimum("one-fight", floor)
    assert result["edits"] == [
        {"key": "maneuver.min_power", "kind": "changed", "before": 0, "after": 1}
    ]
    assert result["optimum"]["change"]["value"] == pytest.approx(after - before)
    assert "The optimum falls from 6.52 to 2.90" in result["summary"]
    maneuver = next(it for it in result["tactics"] if it["key"] == "maneuver")
    without = optimum("one-fight", floor | {"forbid": ["maneuver"]})
    assert maneuver["after"]["value"] == pytest.approx(after - without)
    cleared = next(it for it in result["habits"] if it["label"] == "throne")
    pouches = next(it for it in result["statistics"] if it["key"] == "pouches")
    assert 8 * cleared["change"]["value"] == pytest.approx(pouches["change"]["value"])
    assert all(script["after"]["value"] <= after + 1e-9 for script in result["scripts"])


def test_an_added_room_is_listed_as_text_and_set_changes_both_files(udom):
    edited = load_rules("one-fight").to_dict()
    edited["rooms"]["[red]nook"] = {"doors": ["throne"], "treasure": 3}
    Path("edited.yaml").write_text(json.dumps(edited))
    out = udom("compare", "one-fight", "edited.yaml", "--set", "party.morale=8").out
    assert out.startswith("One key differs. The optimum rises")
    assert "+ rooms.[red]nook: {doors: [throne], treasure: 3}" in out
    assert f"from {optimum('one-fight', {'party.morale': 8}):.2f} to" in out


def test_removals_and_a_new_order_are_edits():
    edits = edits_between({"rooms": {"a": {}, "b": {}, "c": {}}}, {"rooms": {"c": {}, "a": {}}})
    assert [edit[:2] for edit in edits] == [("rooms.b", "removed"), ("rooms", "reordered")]


def test_identical_rules(udom):
    out = udom("compare", "one-fight", "one-fight").out
    assert out == "The rules are the same. The optimum is 6.52.\n"
    assert udom("compare", "one-fight").status == 2


def test_an_edit_that_opens_a_loop(udom):
    edit = "--set trips=unlimited --set reward.trip=1 --json"
    result = json.loads(udom("compare", "one-fight", *edit.split()).out)
    assert "opens a loop that pays for ever" in result["summary"]
    assert result["optimum"]["after"]["value"] == "unbounded"
    assert all(shift["after"] is None for shift in result["statistics"])


def test_rules_too_large_to_solve_are_estimated():
    small = load_rules("one-fight", {"forbid": ["maneuver", "flee", "leave"]})
    effort = Effort(max_states=1, episodes=100, train_steps=2_000)
    edit = {"rooms.throne.treasure": 80}
    comparison = compare(small, load_rules(small, edit), effort)
    low, high = comparison.optimum.change.interval
    assert low < optimum(small, edit) - optimum(small) < high
    assert "about" in summary(comparison)
    assert "strong player" in summary(comparison)
    assert "optimum" not in summary(comparison)


def test_it_warns_when_best_play_outlasts_max_steps(udom):
    def told(edit):
        return json.loads(udom("compare", "one-fight", "--set", edit, "--json").out)["summary"]

    assert "After the edit, max_steps cuts best play short" in told("max_steps=5")
    assert "max_steps cuts" not in told("max_steps=400")


def test_the_strong_player_plays_both_sides_if_one_is_too_large():
    small, large = (load_rules("one-fight", {"party.morale": it}) for it in (6, 12))
    effort = Effort(max_states=solve(small).states, episodes=100, train_steps=2_000)
    for sides in ((small, large), (large, small)):
        optimum = compare(*sides, effort).optimum
        assert (optimum.before.exact, optimum.after.exact) == (False, False)
