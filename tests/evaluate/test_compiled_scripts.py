"""A script that plays wholly in compiled code plays the same games as one that is stepped."""

import numpy as np
import pytest

from udom_agents.evaluation import simulate as simulating
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_agents.players.scripted import ScriptedAgent
from udom_env import load_rules
from udom_env.runtime.batch import game_seeds

SEEDS = game_seeds(0, 300)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(simulating, "_WORTH_COMPILING", 1)
    monkeypatch.setattr(simulating, "_GAMES_AT_ONCE", 128)


def contents(games):
    parts = games.returns, games.steps, games.truncated, *games.counters.values()
    return [part.tobytes() for part in parts]


@pytest.mark.parametrize(
    "overrides", [{}, {"reward.step": -0.01, "reward.kill": 0.3, "max_steps": 25}]
)
def test_the_games_are_the_same_to_the_bit(overrides, monkeypatch):
    rules = load_rules("thawing-keep", overrides)
    agents = [make_agent(name, rules) for name in rules.game.scripts]
    stepped = [simulate(rules, agent, SEEDS, lambda *_: None) for agent in agents]
    monkeypatch.delattr(ScriptedAgent, "act")
    for agent, games in zip(agents, stepped, strict=True):
        assert contents(simulate(rules, agent, SEEDS)) == contents(games)


def test_a_script_made_for_other_rules_still_advises_by_those():
    rules = load_rules("thawing-keep")
    agent = make_agent("cautious", load_rules(rules, {"exit.restock": True}))
    stepped = simulate(rules, agent, SEEDS, lambda *_: None)
    assert contents(simulate(rules, agent, SEEDS)) == contents(stepped)


@pytest.mark.parametrize("preset", ["thawing-keep", "sunken-vault", "glass-chapel", "uncharted"])
def test_statistics_from_totals_are_those_of_the_steps(preset):
    rules = load_rules(preset)
    measure = rules.design.measure
    watched = np.zeros((len(SEEDS), len(measure.names)))

    def watch(games, transitions):
        watched[games] += measure.count(transitions)

    games = simulate(rules, make_agent("reckless", rules), SEEDS, watch)
    assert watched.any(axis=0)[:3].all()
    np.testing.assert_array_equal(measure.of_totals(games.counters), watched)
