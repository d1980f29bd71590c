"""Which ranges are accepted, and how their values are shown."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from udom_env import RuleRange, RulesError, load_rules
from udom_env.core.shown_rules import shown_features, values_of


def shown_under(rule_range, overrides):
    values = values_of(load_rules(rule_range.base, overrides), list(rule_range.vary))
    features = shown_features(rule_range.shown, values).tolist()
    return dict(zip(rule_range.feature_names[-len(features) :], features, strict=True))


def test_variants_are_every_combination_with_the_last_key_fastest():
    rule_range = RuleRange("icehouse", {"Party.Morale": "8..9", "reward.kill": [0, 2]})
    expected = [{"party.morale": m, "reward.kill": k} for m in (8, 9) for k in (0, 2)]
    assert list(rule_range.overrides) == expected
    assert list(rule_range.variants) == [load_rules("icehouse", it) for it in expected]
    assert pickle.loads(pickle.dumps(rule_range)).variants == rule_range.variants


@pytest.mark.parametrize(
    ("key", "text", "data"),
    [
        ("party.morale", "8..10", range(8, 11)),
        ("party.morale", "8..10", np.arange(8, 11)),
        ("party.morale", "8", 8),
        ("encounters.chance", "1/6,50%,0.25", [Fraction(1, 6), 0.5, "1 in 4"]),
        ("retreat.to", "corridor,outside", {"outside", "corridor"}),
        ("exit.restock", "yes,no", (True, False)),
        ("forbid", "[],[flee,leave]", [[], ["leave", "flee"]]),
        ("rooms.drain.monster", "null,rime wolves", [None, "rime wolves"]),
    ],
)
def test_values_as_text_and_as_data_are_the_same(key, text, data):
    first, second = (RuleRange("icehouse", {key: it}) for it in (text, data))
    assert first.variants == second.variants
    np.testing.assert_equal(first.tables.columns, second.tables.columns)


def test_numbers_run_from_0_to_1_and_other_values_have_flags():
    vary = {
        "reward.death": "-8..-4:2",
        "reward.goal": "0,4",  # a default that `to_dict` leaves out
        "encounters.chance": "0,1/2",
        "exit.restock": "true,false",
        "trips": "1,3,unlimited",
    }
    rule_range = RuleRange("icehouse", vary)
    assert shown_under(rule_range, {"trips": "unlimited", "reward.death": 0}) == {
        "rule: reward.death": 2,
        "rule: reward.goal": 0,
        "rule: encounters.chance": pytest.approx(2 / 3),
        "rule: exit.restock": 0,
        "rule: trips": 0,
        "rule: trips=unlimited": 1,
    }


def test_a_choice_that_the_range_lacks_cannot_be_shown():
    with pytest.raises(RulesError, match="trips is 'unlimited', and the range had only a number"):
        shown_under(RuleRange("icehouse", {"trips": "1..3"}), {"trips": "unlimited"})


CHOICES = {
    "party.morale": range(1, 30),
    "reward.kill": [-1.5, 0, 1e-7, 2],
    "trips": [1, 2, "unlimited"],
    "retreat.to": ["outside", "corridor"],
    "rout.drop_gold": [True, False],
    "milton_die": [[0, 1], [1, 2, 3], [2]],
}
SOME = {k: st.lists(st.sampled_from(v), min_size=1, max_size=2) for k, v in CHOICES.items()}


@settings(max_examples=15)
@given(st.fixed_dictionaries({}, optional=SOME).filter(bool))
def test_the_features_tell_all_variants_apart(vary):
    rule_range = RuleRange("icehouse", vary)
    shown = rule_range.tables.columns[:, len(rule_range.variants[0].features) :]
    assert len(np.unique(shown, axis=0)) == len(set(rule_range.variants)) == len(shown)
    assert 0 <= shown.min() <= shown.max() <= 1
    for overrides, row in zip(rule_range.overrides, shown.tolist(), strict=True):
        assert list(shown_under(rule_range, overrides).values()) == row


@pytest.mark.parametrize(
    ("rules", "vary", "cause"),
    [
        ("icehouse", {}, "at least one key"),
        ("icehouse", ["party.morale"], "vary is a mapping"),
        ("icehouse", {"party.moral": "8..9"}, "did you mean 'morale'"),
        ("icehouse", {"party.morale": []}, "give 1 to 1,000 values"),
        ("icehouse", {"party.morale": range(10**12)}, "give 1 to 1,000 values"),
        ("icehouse", {"party.morale": "1..99", "trips": "1..11"}, "1,089 combinations"),
        ("icehouse", {"party.morale": "2..0"}, "party.morale=0: party.morale: must be at least 1"),
        ("icehouse", {"fog": "no,yes", "trips": "1..50"}, "fog from no to yes changes the feat"),
        ("champion", {"hero": "scout,soldier"}, "changes the actions"),
        ("hollow-hills", {"max_steps": "1..100"}, "the limit is 500 MB"),
    ],
)
def test_a_range_that_cannot_be_played_is_refused(rules, vary, cause):
    with pytest.raises(RulesError, match=cause):
        RuleRange(rules, vary)
