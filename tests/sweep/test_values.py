import pytest

from udom_agents.lab.sweep.plan import make_grid
from udom_env import load_rules
from udom_env.files.values import parse_values


@pytest.mark.parametrize(
    ("listing", "values"),
    [
        ("8..11", ["8", "9", "10", "11"]),
        ("8..13:2", ["8", "10", "12"]),
        ("0..-10:5", ["0", "-5", "-10"]),
        ("0..0.3:0.1", ["0", "0.1", "0.2", "0.3"]),
        ("0..1/2:1/6", ["0", "1/6", "1/3", "1/2"]),
        ("10%..30%:10%", ["10%", "20%", "30%"]),
        ("1..2, 2, unlimited", ["1", "2", "unlimited"]),
        ("[],[maneuver],[flee,leave]", ["[]", "[maneuver]", "[flee,leave]"]),
        ("null,{harm: 1, flow: 2}", ["null", "{harm: 1, flow: 2}"]),
        ("baron's guard,'rats, many',it's", ["baron's guard", "'rats, many'", "it's"]),
    ],
)
def test_values_are_spelled_out(listing, values):
    assert parse_values(listing) == values


def test_a_key_may_be_new_or_in_another_case():
    variations = ["Party.MORALE=3", "encounters.table.slush hulk=2", "rooms.pit.obstacle.harm=1"]
    grid = make_grid(load_rules("icehouse"), variations)
    spec = grid.rules_at(grid.settings()[0]).spec
    assert grid.axes[0].key == "party.morale"
    assert spec.party.morale == 3
    assert spec.encounters.table["slush hulk"] == 2
    assert spec.rooms["pit"].obstacle.harm == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--vary party.moral=1..3", "did you mean 'morale'"),
        ("--vary monsters.smugler.power=1,2", "did you mean 'monsters.smuggler.power'"),
        ("--vary party.morale", "key.path=values"),
        ("--vary party.morale=1,,2", "a value is empty"),
        ("--vary party.morale=1..", "a range is"),
        ("--vary party.morale=1..5:0", "a range is"),
        ("--vary party.morale=1..5:-1", "leads away"),
        ("--vary encounters.chance=0..0.5", "needs a step"),
        ("--vary forbid=[flee", "brackets"),
        ("--vary party.morale=1..999999999999", "limit of 1,000"),
        ("--vary party.morale=1..200 --vary trips=1..200", "40,000 cells"),
        ("--vary trips=1 --vary Trips=2", "given twice"),
        ("--vary party={} --vary party.size=2", "is part of"),
        ("--vary party.morale=low,high", "no cell has valid rules"),
        ("--vary trips=1,2 --agent cautios", "did you mean 'cautious'"),
        ("--vary trips=1,2 --target death=0.2", "did you mean 'deaths'"),
        ("--vary trips=1,2 --target deaths=25", "is a chance"),
        ("--vary trips=1,2 --target deaths", "column=number"),
        ("--vary trips=1,2 --target deaths=5% --target deaths=9%", "one --target"),
    ],
)
def test_a_mistake_is_refused_before_any_work(udom, tmp_path, arguments, cause):
    outcome = udom("sweep", "icehouse", *arguments.split())
    assert outcome.status == 2
    assert cause in outcome.err
    assert not list(tmp_path.iterdir())
