"""Middie rolls, checks and damage, against icepool and known figures."""

from fractions import Fraction
from itertools import combinations_with_replacement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import icepool_middie as outside
from udom_env.dice.exact import DiceSum, Distribution
from udom_env.dice.middie import damage, margins, middle, parse_pool, pool_text, with_offers

TWO_ENTRIES = st.sampled_from(["lower", "higher"])


def pool(words):
    return parse_pool(" ".join(words))


def test_three_dice_give_the_middle_one():
    assert middle(parse_pool("3d6")).ways == tuple(enumerate([16, 40, 52, 52, 40, 16], 1))
    assert middle(parse_pool("d4 d6 d8")).ways == tuple(enumerate([16, 40, 52, 52, 20, 12], 1))
    assert middle(parse_pool("3d20")).at_least(15) == Fraction("0.216")
    assert middle(parse_pool("3d20")).at_least(18) == Fraction("0.06075")


def test_a_fixed_number_counts_as_its_own_result():
    assert middle(parse_pool("9 2 5")).chances == {5: 1}
    assert middle(parse_pool("d6 0 7")).chances == middle(parse_pool("d6")).chances


def test_fewer_than_three_entries():
    assert middle(parse_pool("d3")).chances == dict.fromkeys([1, 2, 3], Fraction(1, 3))
    assert middle(parse_pool("2 7")).chances == {2: 1}
    assert middle(parse_pool("2 7"), "higher").chances == {7: 1}


def test_a_check_is_one_middle_less_another():
    assert margins(parse_pool("1 5 9"), parse_pool("2 2 8")).chances == {3: 1}
    assert margins(parse_pool("3d6"), parse_pool("3d6")).chances[0] == Fraction(95, 486)


@pytest.mark.parametrize("two_entries", ["lower", "higher"])
def test_every_pool_of_the_usual_dice_matches_icepool(two_entries):
    usual = ["d1", "d4", "d6", "d8", "d20", "0", "5"]
    for size in (1, 2, 3):
        for words in combinations_with_replacement(usual, size):
            expected = outside.chances(outside.middie(words, two_entries))
            assert middle(pool(words), two_entries).chances == expected


def test_the_largest_pool_matches_icepool():
    words = ["d100", "d99", "d100"]
    assert middle(pool(words)).chances == outside.chances(outside.middie(words))


@settings(max_examples=30)
@given(outside.pools, outside.pools, TWO_ENTRIES)
def test_margins_match_icepool(own, against, two_entries):
    expected = outside.middie(own, two_entries) - outside.middie(against, two_entries)
    assert margins(pool(own), pool(against), two_entries).chances == outside.chances(expected)


@pytest.mark.parametrize(
    ("margin", "criticals", "dice"),
    [
        *[(-1, "reach", 0), (0, "reach", 0), (1, "reach", 1), (2, "reach", 1), (3, "reach", 2)],
        *[(6, "reach", 3), (3, "exceed", 1), (4, "exceed", 2), (6, "exceed", 2), (7, "exceed", 3)],
    ],
)
def test_each_critical_number_in_the_margin_adds_a_die(margin, criticals, dice):
    dealt = damage(Distribution.die([margin]), DiceSum(1, 1), 3, criticals=criticals)
    assert dealt.chances == {dice: 1}


@pytest.mark.parametrize("criticals", ["reach", "exceed"])
def test_a_tie_that_hits_rolls_one_die(criticals):
    assert damage(Distribution.die([0]), DiceSum(1, 1), 1, "attacker", criticals).chances == {1: 1}


@pytest.mark.parametrize(
    ("offers", "always", "expected"),
    [
        ("d10", False, "d6 d8 d10"),
        ("d2", False, "d4 d6 d8"),
        ("d2", True, "d2 d6 d8"),
        ("3", False, "3 d6 d8"),
        ("2", False, "d4 d6 d8"),
        ("d5 d10", False, "d6 d8 d10"),
        ("d10 d12", False, "d8 d10 d12"),
        ("d2 d10", True, "d2 d8 d10"),
    ],
)
def test_an_offer_takes_the_place_of_the_smallest_entry(offers, always, expected):
    assert pool_text(with_offers(parse_pool("d8 d4 d6"), parse_pool(offers), always)) == expected


@pytest.mark.parametrize("text", ["2d6 4", "D6, d6, 4", " 1d6\td6 4 ", "\uff44\uff16 d6 4"])
def test_spellings_of_a_pool(text):
    assert pool_text(parse_pool(text)) == "d6 d6 4"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("d4 d6 d8 d10", "1 to 3 dice or fixed numbers, not 4"),
        ("999999999999d6", "1 to 3 dice or fixed numbers, not 999,999,999,999"),
        ("", "1 to 3 dice or fixed numbers, not 0"),
        ("d0", "1 to 100 faces, not 0"),
        ("d1000000000000", "1 to 100 faces, not 1,000,000,000,000"),
        ("101", "from 0 to 100, not 101"),
        *[(it, "neither a die") for it in ("0d6", "d6+1", "-1", "d", "1.5", "d" + "9" * 5_000)],
    ],
    ids=lambda it: it[:20],
)
def test_a_pool_has_one_to_three_possible_entries(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_pool(text)
