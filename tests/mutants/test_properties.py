"""The compiled rules and both solvers against the plain model, on random files with mutants."""

import pytest
from hypothesis import given, settings

from tests.delve.beside_the_model import (
    assert_fair,
    assert_legal_and_told,
    assert_solvers_agree,
    follow,
    seeds,
)
from tests.mutants.files import CELLAR, mutant_files
from tests.players.test_scripts import assert_legal_and_finite
from tests.solver.agreement import assert_agrees
from tests.solver.oracle import Oracle
from udom_env import load_rules


@settings(max_examples=20)
@given(mutant_files(), seeds)
def test_random_mutants_play_as_the_model_allows(rules, seed):
    follow(rules, 25, seed)


@settings(max_examples=5)
@given(mutant_files(), seeds)
def test_mutants_outcomes_come_as_often_as_the_model_says(rules, seed):
    assert_fair(rules, seed)


@settings(max_examples=8)
@given(mutant_files())
def test_both_solvers_agree_with_the_model_on_random_mutants(rules):
    assert_solvers_agree(rules)


@pytest.mark.parametrize("victim", ["last", "random"])
def test_both_solvers_agree_with_the_model_where_deaths_change_the_party(victim):
    members = {"Ann": {"negative": "rash"}, "Bo": {"force": 4, "positive": "patient"}}
    rules = load_rules(
        CELLAR,
        {
            "party": {"morale": 4, "members": members, "mutations": ["carapace", "scorpion tail"]},
            "milton_die": [0, 1, 2],
            "trips": 2,
            "rout.victim": victim,
            "reward.death": -0.5,
            "maneuver.max_rise": 0,
            "monsters.ogre.effects": {"regenerate": "1/2", "drain": 1},
            "rooms": {
                "pit": {"entrance": True, "obstacle": {"harm": 2}, "items": "thaw brandy"},
                "den": {"monster": "ogre", "treasure": 5, "doors": "pit"},
            },
        },
    )
    assert_agrees(rules, Oracle(rules, most_states=5_000))


@settings(max_examples=8)
@given(mutant_files())
def test_scripts_are_legal_and_finish_with_mutants(rules):
    assert_legal_and_finite(load_rules(rules, {"rout.drop_gold": False}))


@settings(max_examples=6)
@given(mutant_files(), seeds)
def test_blind_scripts_are_legal_and_their_dice_can_be_shown(rules, seed):
    assert_legal_and_told(load_rules(rules, {"fog": True}), "reckless", seed)
