"""The compiled journey against the plain model, on random files."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.crossing.files import CROSSINGS
from tests.crossing.model import Model
from tests.support.any_game import check_any_game
from tests.support.stepping import legal, step
from udom_env import load_rules
from udom_env.solver import solve


def _text(position):
    return json.dumps(position, sort_keys=True)


@settings(max_examples=15)
@given(CROSSINGS, st.integers(0, 1000))
def test_every_step_has_the_models_outcomes_and_chances(file, seed):
    rules, rng = load_rules(file), random.Random(seed)
    model = Model(rules.spec)
    spot = model.start
    while spot.phase == "travelling":
        actions = model.legal(spot)
        assert legal(rules, model.position(spot)) == actions
        (action,) = rng.choices(actions, [0.1 if it == "turn back" else 1 for it in actions])
        ends, reward = model.step(spot, action)
        result = step(rules, model.position(spot), action)
        expected = {_text(model.position(end)): chance for end, chance in ends.items()}
        assert {_text(end): chance for chance, end in result.ends} == pytest.approx(expected)
        assert result.reward == pytest.approx(reward)
        spot = rng.choice(list(ends))  # evenly, so that rare turns are followed too


@pytest.mark.parametrize("armor", ["leather", "plate"])
def test_the_optimum_is_the_models(armor):
    route = {"ford": {"terrain": "river bank"}, "hut": {"terrain": "rock", "shelter": "hide"}}
    file = {"game": "crossing", "hero": {"build": "scout", "armor": armor}, "route": route}
    rules = load_rules(file, {"journey": {"rations": 2, "hunger": 5, "tins": 1}, "goo.max_size": 2})
    model = Model(rules.spec)
    assert solve(rules, cache=False).optimum == pytest.approx(model.value(model.start))


@settings(max_examples=6)
@given(CROSSINGS, st.integers(0, 1000))
def test_any_game_can_be_observed_saved_told_and_scripted(file, seed):
    check_any_game(file, seed)
