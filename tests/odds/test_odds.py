"""`udom odds`, against icepool."""

import io
import json
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import icepool_middie as outside

SWITCHES = st.fixed_dictionaries(
    {
        "ties": st.sampled_from(["defender", "attacker"]),
        "two-entries": st.sampled_from(["lower", "higher"]),
    }
)
BONUS = st.integers(-3, 3)


@pytest.fixture
def odds(udom):
    def run(*arguments, **options):
        ran = udom("odds", *arguments, *(f"--{k}={v}" for k, v in options.items()), "--json")
        assert (ran.status, ran.err) == (0, "")
        return json.loads(ran.out)

    return run


def written(die):
    return {str(result): str(chance) for result, chance in outside.chances(die).items()}


def test_the_json_holds_fractions(odds):
    assert odds("middie", "d4", "d6", "5") == {
        "format": 1,
        "roll": "d4 d6 5",
        "distribution": {"1": "1/24", "2": "1/8", "3": "5/24", "4": "7/24", "5": "1/3"},
        "mean": "15/4",
    }


def test_the_tie_rule_is_worth_the_chance_of_a_tie(odds):
    even = ("middie", "3d6", "--vs", "d6", "d6", "d6")
    successes = [Fraction(odds(*even, ties=it)["success"]) for it in ("defender", "attacker")]
    assert successes == [Fraction(391, 972), Fraction(391, 972) + Fraction(95, 486)]


@settings(max_examples=12)
@given(outside.pools, outside.pools, BONUS, SWITCHES)
def test_checks_match_icepool(odds, own, against, bonus, switches):
    result, theirs = (outside.middie(it, switches["two-entries"]) for it in (own, against))
    margin = result + bonus - theirs
    passes = margin >= 0 if switches["ties"] == "attacker" else margin > 0
    data = odds("middie", *own, "--vs", *against, bonus=bonus, **switches)
    assert data["distribution"] == written(result + bonus)
    assert (data["against"], data["margin"]) == (written(theirs), written(margin))
    assert Fraction(data["success"]) == passes.probability(True)


@settings(max_examples=25)
@given(
    pools=st.tuples(outside.pools, outside.pools),
    numbers=st.fixed_dictionaries({"hit": BONUS, "guard": BONUS, "critical": st.integers(1, 6)}),
    die=st.integers(1, 12),
    armor=st.sampled_from([(0, 0), (0, 0), (3, 3), (3, 1), (3, 0)]),
    criticals=st.sampled_from(["reach", "exceed"]),
    stops=st.sampled_from(["always", "while_intact"]),
    switches=SWITCHES,
)
def test_attacks_match_icepool(odds, pools, numbers, die, armor, criticals, stops, switches):
    own, theirs = (outside.middie(it, switches["two-entries"]) for it in pools)
    margin = own + numbers["hit"] - theirs - numbers["guard"]
    critical = None if armor[stops == "while_intact"] else numbers["critical"]
    dealt = outside.attack(margin, die, critical, switches["ties"], criticals)
    options = {"armor": armor[0], "armor-left": armor[1], "stops-criticals": stops}
    options |= numbers | switches | {"damage": f"d{die}", "criticals": criticals}
    data = odds("attack", *pools[0], "--vs", *pools[1], **options)
    assert data["distribution"] == written(dealt)
    assert data["past_armor"] == written((dealt - armor[1]).map(lambda it: max(it, 0)))
    assert Fraction(data["success"]) == (dealt > 0).probability(True)
    assert Fraction(data["mean"]) == dealt.mean()


@pytest.mark.parametrize("count", [0, 1, 3, 100])
def test_milton_dice_match_icepool(odds, count):
    usual, other = icepool.Die([1, 2, 3, 0, 0, 0]), icepool.Die([0, 0, 5])
    assert odds("milton", count)["distribution"] == written(count @ usual)
    assert odds("milton", count, faces="0,0,5")["distribution"] == written(count @ other)


def test_gear_and_switches_come_from_the_catalogue_or_a_file(odds, tmp_path):
    blow = ("attack", "3d8", "--vs", "3d4")
    sword = {"hit": 1, "critical": 3, "damage": "d8"}
    assert odds(*blow, weapon="Arming Sword") == odds(*blow, **sword)
    assert odds(*blow, weapon="arming sword", hit=0) == odds(*blow, **sword | {"hit": 0})
    assert odds(*blow, **sword, armor="mail") == odds(*blow, **sword, armor=5)
    (tmp_path / "my.yaml").write_text(
        "{game: duel, hero: scout, foe: ogre, criticals: exceed, middie: {ties: attacker},"
        " weapons: {pick: {hit: 1, critical: 3, damage: d8}}}"
    )
    mine = odds(*blow, weapon="pick", rules="my.yaml")
    assert mine == odds(*blow, **sword, criticals="exceed", ties="attacker")
    overruled = odds(*blow, weapon="pick", rules="my.yaml", ties="defender", criticals="reach")
    assert overruled == odds(*blow, **sword) != mine


def test_the_chart(udom):
    assert udom("odds", "middie", "d2", "d2", "--vs", "1").out.splitlines() == [
        "d2 d2 against 1, ties to the defender",
        "",
        "margin  exactly  chance  at least",
        "     0      3/4  75.00%   100.00%  " + "█" * 30,
        "     1      1/4  25.00%    25.00%  " + "█" * 10,
        "",
        "Success: 1/4 (25.00%)",
        "Mean margin: 1/4 (0.25)",
    ]


def test_a_long_chart_is_cut_into_ranges_that_leave_nothing_out(udom):
    blow = ("attack", "3d20", "--vs", "3d20", "--damage", "d12", "--critical", 2)
    lines = udom("odds", *blow).out.splitlines()
    rows = [line.partition("%")[0].split() for line in lines[3 : lines.index("", 2)]]
    assert len(rows) <= 41
    assert rows[0][:-1] == ["0"]
    assert [int(row[0]) for row in rows[1:]] == [int(row[-2]) + 1 for row in rows[:-1]]
    assert int(rows[-1][-2]) == 10 * 12
    assert sum(float(row[-1]) for row in rows) == pytest.approx(100, abs=0.1)


def test_a_terminal_without_unicode_gets_plain_bars(udom, monkeypatch):
    monkeypatch.setattr("sys.stdout", out := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert udom("odds", "milton", 1).status == 0
    out.seek(0)
    assert "#" * 30 in out.read()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("middie d4 d6 d8 d10", "POOL: a pool has 1 to 3 dice or fixed numbers, not 4"),
        ("middie d6 --vs 4d6", "--vs: a pool has 1 to 3 dice or fixed numbers, not 4"),
        ("middie d0", "POOL: a die has 1 to 100 faces, not 0"),
        ("middie d999999999999", "POOL: a die has 1 to 100 faces, not 999,999,999,999"),
        ("middie d6 --rules icehouse", "--rules: icehouse is a delve file, which has no UDOM gear"),
        ("milton 1000000000", "DICE: must be a whole number from 0 to 100, not 1000000000"),
        ("milton 2 --faces 1,x", "--faces: must be a whole number from 0 to 20, not x"),
        ("milton 2 --faces ,", "--faces: a die has 1 to 20 faces, not 0"),
        ("attack d6 --vs d6 --damage d6", "give a --weapon, or its --critical"),
        ("attack d6 --vs d6 --weapon club --critical 0", "critical: must be at least 1, not 0"),
        (
            "attack d6 --vs d6 --weapon club --damage d99",
            "damage: must be 1 to 5 dice, each from d1 to d20",
        ),
        ("attack d6 --vs d6 --weapon spaer", "no weapon called 'spaer'; did you mean 'spear'?"),
        ("attack d6 --vs d6 --weapon club --armor mial", "did you mean 'mail'?"),
        ("attack d6 --vs d6 --weapon club --armor -1", "--armor: must be a whole number from 0"),
        ("attack d6 --vs d6 --weapon club --armor 2 --armor-left 3", "from 0 to 2, not 3"),
    ],
)
def test_what_cannot_be_rolled_gets_one_line(udom, arguments, message):
    ran = udom("odds", *arguments.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_an_exact_half_is_rounded_up(udom):
    assert "287/40 (7.18)" in udom("odds", "middie", "2d20").out


def test_a_check_of_2d6(udom):
    assert "Success: 13/18 (72.22%)" in udom("odds", "check", "--bonus", 2).out
    assert "Success: 1/36" in udom("odds", "check", "2d6-3", "--target", 9).out


def test_a_weapon_from_a_file_of_gear_alone(udom, tmp_path):
    (tmp_path / "gear.yaml").write_text("weapons: {rake: {damage: 2d4+1, critical: 3}}")
    ran = udom("odds", "attack", "4", "--vs", "1", "--rules", "gear.yaml", "--weapon", "rake")
    assert "Mean damage: 17/2" in ran.out  # a critical adds one d4, and the bonus counts once
