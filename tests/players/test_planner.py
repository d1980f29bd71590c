"""The planner."""

import numpy as np
import pytest

from tests.solver.dungeons import tree
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent, planner
from udom_agents.players.planner import Planner
from udom_agents.players.scripted import every_script
from udom_env import View, load_rules
from udom_env.runtime.batch import Batch, game_seeds
from udom_env.runtime.snapshots import states_of
from udom_env.solver import policy_value, solve

RULES = load_rules("icehouse")


@pytest.fixture(autouse=True)
def brief_tuning(monkeypatch):
    monkeypatch.setattr(planner, "_TUNING_STEPS", 1_000_000)


def fights():
    fight = {"phase": "fighting", "room": "pit", "explored": ["ramp", "drain"]}
    positions = [fight | {"morale": m, "toughness": t} for m in range(1, 8) for t in range(1, 6)]
    return View(RULES, states_of(RULES, [{"position": it} for it in positions]))


def test_it_beats_every_script_and_the_one_that_it_tuned():
    value = policy_value(RULES, make_agent("planner:30", RULES).act)
    scripts = [*every_script(RULES).values(), make_agent("planner:0", RULES)]
    assert value > max(policy_value(RULES, script.act) for script in scripts)
    assert value > 0.95 * solve(RULES).optimum


def test_its_choices_depend_on_the_seed_and_the_state_alone():
    view, backwards = fights(), np.arange(35)[::-1]
    first, again, other = (Planner(RULES, seed, effort=1) for seed in (5, 5, 6))
    assert first.act(view).tolist() == again.act(view.select(backwards))[backwards].tolist()
    some = view.select(np.array([19]))
    assert first.action_values(some).tolist() == again.action_values(some).tolist()
    assert first.action_values(some).tolist() != other.action_values(some).tolist()


def test_it_neither_sees_nor_rolls_the_real_dice():
    batch = Batch(RULES, 50)
    batch.seed(range(50))
    batch.reset()
    batch.states[:] = fights().states[19]
    batch.refresh_masks()
    before = batch.runtimes.tobytes(), batch.states.tobytes()
    values = Planner(RULES).action_values(batch.view().select(np.arange(5)))
    assert (values == values[0]).all()
    assert (batch.runtimes.tobytes(), batch.states.tobytes()) == before


@pytest.mark.parametrize(
    "changes",
    [
        {"forbid": ["flee", "leave", "maneuver"]},
        {"retreat.to": "corridor", "retreat.before_strike": True},
        {"trips": "unlimited"},
        {"reward.death": -1e100},
    ],
)
def test_it_is_legal_and_finishes(changes):
    rules = load_rules(RULES, changes)
    games = simulate(rules, Planner(rules, effort=30), game_seeds(0, 50))
    assert not games.counters["illegal_actions"].any()
    assert not games.truncated.any()


@pytest.mark.slow  # the only test that compiles the planner for a wide dungeon
def test_two_hundred_rooms():
    rules = load_rules(tree(200))
    games = simulate(rules, Planner(rules, effort=5), game_seeds(0, 10))
    assert not games.counters["illegal_actions"].any()
    assert games.returns.mean() > 5
