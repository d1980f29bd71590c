"""The shipped duels are worth playing."""

import numpy as np
import pytest

from udom_agents.lab.play import Effort, SolvedPlay
from udom_env import load_rules
from udom_env.core.design import Measure
from udom_env.core.registry import GAMES
from udom_env.games.udom.hero.gear import EFFECTS
from udom_env.solver import solve

PRESETS = GAMES["duel"].presets


@pytest.mark.parametrize("preset", PRESETS)
def test_best_play_uses_and_needs_every_action(preset):
    rules = load_rules(preset)
    names, abilities = rules.action_names, rules.spec.hero.abilities
    best = SolvedPlay(solve(rules), Effort())
    uses = best.expect(
        Measure(names, lambda transitions: transitions.action[:, None] == np.arange(len(names)))
    )
    assert [name for name in names if uses[name].value < 0.05] == []
    # An action may be used only because it wins a tie.
    for action in names[1:]:
        others = [name for name in abilities if name != action]
        without = {"hero.abilities": others} if action in abilities else {"forbid": action}
        assert solve(load_rules(preset, without)).optimum < 0.99 * best.value.value, action


def test_the_presets_have_every_effect_among_them():
    abilities = [it for name in PRESETS for it in load_rules(name).spec.pairing.abilities.values()]
    assert {ability.effect for ability in abilities} == set(EFFECTS)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_estimate_of_size_is_near(preset):
    rules = load_rules(preset)
    assert 1 / 4 < solve(rules).states / rules.size.states < 4
