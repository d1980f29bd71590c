"""The compiled house rules and both solvers against the plain model, on random rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.delve.beside_the_model import (
    assert_fair,
    assert_legal_and_told,
    assert_solvers_agree,
    follow,
    seeds,
)
from tests.house.files import EXTENDED, MUTANT, house_files
from udom_env import load_rules


@settings(max_examples=30)
@given(house_files(), seeds)
def test_random_house_rules_play_as_the_model_allows(rules, seed):
    follow(rules, 20, seed)


@settings(max_examples=8)
@given(house_files(), seeds)
def test_their_outcomes_come_as_often_as_the_model_says(rules, seed):
    assert_fair(rules, seed)


@settings(max_examples=8)
@given(house_files())
def test_both_solvers_agree_with_the_model(rules):
    assert_solvers_agree(rules)


@pytest.mark.slow
@settings(max_examples=40)
@given(house_files(EXTENDED | MUTANT), seeds, st.sampled_from(["reckless", "cautious", "random"]))
def test_house_rules_hold_with_doors_mutants_and_fog(rules, seed, player):
    follow(rules, 25, seed)
    assert_fair(rules, seed)
    assert_legal_and_told(load_rules(rules, {"fog": True}), player, seed)
    assert_solvers_agree(rules)
