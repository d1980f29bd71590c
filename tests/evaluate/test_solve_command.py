"""`udom solve`."""

import json

import pytest

FARM = ["--set", "trips=unlimited", "--set", "exit.restock=true", "--set", "forbid=[flee]"]


def test_json(udom):
    status, out, _ = udom("solve", "one-fight", "--set", "maneuver.min_power=1", "--json")
    answer = json.loads(out)
    assert status == 0
    assert list(answer) == ["format", "optimum", "states", "expected_steps", "gain_per_step"]
    assert answer["optimum"] == pytest.approx(2.899011621)
    assert answer["gain_per_step"] is None


def test_text(udom):
    assert udom("solve", "one-fight").out.startswith("one-fight: the optimum is 6.518948.\n")


def test_an_unbounded_game(udom):
    command = ["solve", "one-fight", "--set", "trips=unlimited", "--set", "reward.trip=2"]
    answer = json.loads(udom(*command, "--json").out)
    assert (answer["optimum"], answer["expected_steps"]) == ("unbounded", None)
    assert answer["gain_per_step"] == pytest.approx(2)
    assert "unbounded. A loop pays 2 a step" in udom(*command).out


def test_it_warns_when_best_play_outlasts_max_steps(udom):
    status, out, err = udom("solve", "icehouse", *FARM, "--json")
    assert (status, round(json.loads(out)["optimum"], -2)) == (0, 241_600)
    assert "max_steps (500)" in err
    assert "warning" not in udom("solve", "icehouse").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["icehouse", "--max-states", 100], "too large to solve exactly"),
        (["icehous"], "icehouse"),
        (["icehouse", "--set", "party.moral=3"], "morale"),
    ],
)
def test_errors(udom, arguments, message):
    status, out, err = udom("solve", *arguments, "--json")
    assert (status, out) == (2, "")
    assert message in err
