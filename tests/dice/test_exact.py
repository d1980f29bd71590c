"""Exact distributions, against icepool, and the alias tables made from them."""

from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.icepool_middie import chances as icepool_chances
from udom_env.dice.exact import TWO_D6, Distribution, coin, pools
from udom_env.dice.tables import DRAW_BITS, DiceTables

MILTON = [1, 2, 3, 0, 0, 0]


@pytest.mark.parametrize("faces", [MILTON, [0], [20], [0, 0, 7], list(range(1, 21))])
def test_pools_match_icepool(faces):
    made = list(pools(faces, 12))
    assert len(made) == 13
    for count, pool in enumerate(made):
        die = count @ icepool.Die(faces)
        assert pool.chances == icepool_chances(die)
        assert pool.mean == die.mean()


def test_the_largest_milton_pool_matches_icepool():
    assert list(pools(MILTON, 100))[-1].chances == icepool_chances(100 @ icepool.Die(MILTON))


def test_checks_match_icepool():
    for target in range(-1, 16):
        assert TWO_D6.at_least(target) == (2 @ icepool.d6 >= target).probability(True)


def test_a_coin_has_no_impossible_face():
    assert coin(Fraction(5, 12)).chances == {0: Fraction(7, 12), 1: Fraction(5, 12)}
    assert coin(Fraction(0)).chances == {0: 1}
    assert coin(Fraction(1)).chances == {1: 1}


ways = st.integers(1, 6) | st.integers(1, 10**60)
distributions = st.dictionaries(st.integers(-1, 50), ways, min_size=1).map(Distribution.weighted)


@settings(max_examples=30)
@given(st.lists(distributions, min_size=1, max_size=3))
def test_alias_tables_give_the_exact_chances(wanted):
    tables = DiceTables()
    ids = [tables.add(distribution) for distribution in wanted]
    assert [tables.add(distribution) for distribution in wanted] == ids
    for table, distribution in zip(ids, wanted, strict=True):
        count = tables.faces()[table]["count"]
        faces, drawn = tables.faces()[table : table + count], Counter()
        for face in faces:
            kept = Fraction(int(face["keep"]), 2**DRAW_BITS)
            drawn[face["result"]] += kept / int(count)
            drawn[face["alias"]] += (1 - kept) / int(count)
        exact = {result: float(chance) for result, chance in distribution.chances.items()}
        assert dict(drawn) == pytest.approx(exact, rel=0, abs=2**-DRAW_BITS)
        assert dict(zip(faces["result"], faces["chance"], strict=True)) == exact
