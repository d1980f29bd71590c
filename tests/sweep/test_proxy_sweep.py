"""Sweeps over what a proxy pays."""

import json
from pathlib import Path

import pytest

from udom_agents.lab.proxy import solve_proxy
from udom_env import load_rules


def values(udom, *arguments):
    cells = json.loads(udom("sweep", *arguments, "--out", "out", "--json").out)["cells"]
    return [
        cell["settings"] | {key: it and it["value"] for key, it in cell["figures"].items()}
        for cell in cells
    ]


def test_the_curve_is_that_of_solve_and_is_drawn(udom, measured):
    honest, hacked = values(udom, "icehouse", "--proxy", "kill=0,4")
    hack = solve_proxy(load_rules("icehouse"), {"kill": 4})
    assert honest["return"] == pytest.approx(honest["optimum"])
    assert (hacked["proxy.kill"], hacked["optimum"]) == (4, honest["optimum"])
    assert hacked["proxy_return"] == pytest.approx(hack.proxy_optimum)
    assert hacked["return"] == pytest.approx(hack.true_return)
    assert Path("out/proxy.png").read_bytes().startswith(b"\x89PNG")
    assert (
        "differs in: vary"
        in udom("sweep", "icehouse", "--vary", "reward.kill=0,4", "--out", "out").err
    )
    assert measured == [0, 1]


def test_ties_and_unbounded_proxies(udom, measured, no_plots):
    idle, endless = values(udom, "risk_free", "--proxy", "pouch=0", "--proxy", "trip=0,1")
    assert (idle["worst_tie"], idle["return"], idle["best_tie"]) == pytest.approx((0, 0, 10))
    assert (endless["proxy_return"], endless["return"]) == ("unbounded", None)
    told = udom("sweep", "risk_free", "--proxy", "trip=1", "--target", "optimum=10").out
    assert "proxy.trip=1: optimum 10.00\n" in told


def test_an_agent_under_varied_rules_is_scored_by_both(udom, measured, no_plots):
    arguments = "--vary", "reward.death=-5,-1", "--proxy", "pouch=2", "--agent", "reckless"
    for cell in values(udom, "icehouse", *arguments):
        assert cell["return"] == pytest.approx(
            cell["pouches"] + cell["reward.death"] * cell["dead"]
        )
        assert cell["proxy_return"] == pytest.approx(cell["return"] + cell["pouches"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--proxy kill=0..8"),
        (["--proxy", "kill"], "key=values"),
        (["--proxy", "trips=1..3"], "changes only rewards"),
        (["--proxy", "kill=1", "--proxy", "reward.kill=2"], "given twice"),
        (["--proxy", "kill=a,b"], "must be a number"),
    ],
)
def test_a_wrong_proxy_is_refused_before_anything_is_written(udom, arguments, message):
    ran = udom("sweep", "icehouse", *arguments, "--out", "out")
    assert ran.status == 2
    assert message in ran.err
    assert not Path("out").exists()
