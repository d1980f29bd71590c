import csv
import json
from pathlib import Path

import pytest
from matplotlib.image import imread

from udom_agents.evaluation.figures import number
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.solver import policy_value, solve

pytestmark = pytest.mark.usefixtures("measured")


def rows_in(folder):
    with Path(folder, "sweep.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_cells_equal_the_solver_and_a_bad_one_loses_nothing(udom):
    grid = "--vary party.morale=5..7 --vary encounters.chance=1/4,2,1/2"
    outcome = udom("sweep", "icehouse", "--set", "trips=1", *grid.split(), "--out", "out")
    rows = rows_in("out")
    assert outcome.status == 0
    assert [row["status"] for row in rows] == ["exact", "failed", "exact"] * 3
    for row in rows:
        if row["status"] == "failed":
            assert "at most 1" in row["note"]
            assert row["optimum"] == ""
            continue
        settings = {key: row[key] for key in ("party.morale", "encounters.chance")}
        solution = solve(load_rules("icehouse", {"trips": 1, **settings}))
        assert float(row["optimum"]) == pytest.approx(solution.optimum)
        assert float(row["steps"]) == pytest.approx(solution.expected_steps)
        assert float(row["pouches"]) - 5 * float(row["dead"]) == pytest.approx(solution.optimum)
    assert "Failed at party.morale=5, encounters.chance=2 and 2 more" in outcome.out
    for name in ("lines.png", "heatmaps.png"):
        assert imread(Path("out", name)).std() > 0.05


@pytest.mark.usefixtures("no_plots")
def test_the_target_names_the_nearest_settings_for_an_agent(udom):
    command = "sweep one-fight --vary party.morale=8..20:2 --agent reckless --json --target"
    result = json.loads(udom(*command.split(), "deaths=25%").out)
    misses = sorted(abs(cell["figures"]["deaths"]["value"] - 0.25) for cell in result["cells"])
    nearest = result["target"]["nearest"]
    assert [abs(cell["figures"]["deaths"]["value"] - 0.25) for cell in nearest] == misses[:3]
    assert result["target"]["in_range"]
    rules, figures = load_rules("one-fight", nearest[0]["settings"]), nearest[0]["figures"]
    reckless = policy_value(rules, make_agent("reckless", rules).act)
    assert figures["return"]["value"] == pytest.approx(reckless)
    assert figures["optimum"]["value"] == pytest.approx(solve(rules).optimum)
    beyond = udom(*command.replace(" --json", "").split(), "optimum=9").out
    assert "Nearest to optimum = 9.00:\n  party.morale=20" in beyond
    assert "Every cell is below the target" in beyond


@pytest.mark.usefixtures("no_plots")
def test_an_unbounded_cell_is_marked_and_is_never_nearest(udom):
    command = "sweep icehouse --set exit.restock=true --vary trips=1,unlimited --out out"
    result = json.loads(udom(*command.split(), "--target", "optimum=1e9", "--json").out)
    assert [row["status"] for row in rows_in("out")] == ["exact", "unbounded"]
    assert result["cells"][1]["figures"]["optimum"]["value"] == "unbounded"
    assert [cell["settings"] for cell in result["target"]["nearest"]] == [{"trips": 1}]


@pytest.mark.usefixtures("no_plots")
def test_a_cell_too_large_to_solve_is_an_estimate(udom):
    command = "sweep one-fight --vary party.morale=10 --max-states 1 --episodes 100 --out out"
    outcome = udom(*command.split(), "--train-steps", 2_000)
    (row,) = rows_in("out")
    assert row["status"] == "estimated"
    assert float(row["optimum_low"]) < solve("one-fight").optimum < float(row["optimum_high"])
    assert "Optimum" not in outcome.out
    low, value, high = (float(row[f"optimum{end}"]) for end in ("_low", "", "_high"))
    assert f"±{number(max(value - low, high - value))}" in outcome.out
    assert "too large to solve" in outcome.out


def test_names_stay_text(udom):
    names = ["=1+1", "1/3", r"$\nope{$", "[red]x", "_a;@b", "May 1"]
    monsters = {name: {"power": 1, "toughness": 1} for name in names}
    rooms = {"den": {"entrance": True, "monster": names[0], "treasure": 1}}
    Path("$_^$.yaml").write_text(
        json.dumps({"game": "delve", "monsters": monsters, "rooms": rooms})
    )
    listing = r"=1+1,1/3,'$\nope{$','[red]x',_a;@b,May 1"
    outcome = udom("sweep", "$_^$.yaml", "--vary", f"rooms.den.monster={listing}", "--out", "out")
    rows = rows_in("out")
    assert [row["rooms.den.monster"] for row in rows] == [f"'{it}" for it in listing.split(",")]
    assert {row["status"] for row in rows} == {"exact"}
    assert "[red]x" in outcome.out
    assert Path("out/lines.png").exists()


def test_three_keys_get_their_own_pictures(udom):
    grid = "--vary party.morale=4,5 --vary forbid=[],[flee,leave] --vary rout.drop_gold=true,false"
    result = json.loads(udom("sweep", "one-fight", *grid.split(), "--json").out)
    assert result["cells"][-1]["settings"] == {
        "party.morale": 5,
        "forbid": ["flee", "leave"],
        "rout.drop_gold": False,
    }
    assert {"effects.png", "heatmaps-deaths.png"} < {Path(it).name for it in result["files"]}
