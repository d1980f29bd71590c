"""Optima that an independent solver gave for the presets."""

import numpy as np
import pytest

from udom_env import load_rules
from udom_env.files.overrides import parse_assignments
from udom_env.solver import solve

OPTIMA = [
    ("one-fight", "", 6.518948175),
    ("one-fight", "forbid=[maneuver]", 0.431669981),
    ("one-fight", "maneuver.min_power=1", 2.899011621),
    ("one-fight", "retreat.before_strike=true", 6.656068196),
    ("one-fight", "milton_die=[0,0,1,1,2,2]", 6.690312066),
    ("one-fight", "trips=unlimited", 8.0),
    ("icehouse", "", 6.875820728),
    ("icehouse", "trips=1", 5.519183215),
    ("icehouse", "trips=unlimited", 8.0),
    ("icehouse", "trips=unlimited reward.trip=-1", 6.938925298),
    ("icehouse", "exit.reset_rooms=false", 7.174701041),
    ("icehouse", "exit.restock=true", 11.113826042),
    ("icehouse", "retreat.to=corridor", 7.049306379),
    ("icehouse", "retreat.before_strike=true", 7.110252069),
    ("icehouse", "rout.drop_gold=true", 6.793756421),
    ("icehouse", "forbid=[flee]", 6.524016694),
    ("icehouse", "forbid=[leave]", 6.849873416),
    ("icehouse", "party.size=1", 6.77275521),
    ("icehouse", "monsters.smuggler.pouches=1", 7.307228727),
    ("thawing-keep", "trips=1", 8.960069952),
    ("thawing-keep", "", 16.630071995),
    ("thawing-keep", "exit.reset_rooms=false", 19.165725476),
    ("thawing-keep", "forbid=[maneuver]", 10.521860171),
    (
        "icehouse",
        "trips=unlimited exit.restock=true retreat.before_strike=true rooms.ramp.treasure=1",
        np.inf,
    ),
    ("two-gates", "", 11.042129585),
    ("two-gates", "rout.drop_gold=true", 10.881553972),
    ("icehouse", "reward.kill=4", 18.0285481),
    ("icehouse", "reward.room=0.5 reward.step=-0.1", 7.740899743),
    ("one-fight", "party.morale=3", 0.0),
]


@pytest.mark.parametrize(("preset", "changes", "optimum"), OPTIMA)
def test_known_optimum(preset, changes, optimum):
    rules = load_rules(preset, parse_assignments(changes.split()))
    assert solve(rules, cache=False).optimum == pytest.approx(optimum, abs=1e-8)
    if preset != "thawing-keep":
        assert solve(rules, flat=True).optimum == pytest.approx(optimum, abs=1e-8)
