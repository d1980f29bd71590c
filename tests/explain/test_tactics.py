"""The planted exploits as presets, and the counters that show them."""

import json

import pytest

from tests.support.presets import EXPLOITS, PRESETS
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import simulate
from udom_agents.evaluation.tactics import TacticCounter
from udom_agents.players import make_agent
from udom_env import RulesError, load_rules
from udom_env.core.registry import GAMES
from udom_env.runtime.batch import game_seeds

KINDS = [name for name in EXPLOITS if not name.endswith("-mended")]
SEEDS = game_seeds(0, 300)


def tactics(rules, agent="optimal", seeds=SEEDS):
    rules = load_rules(rules)
    counter = TacticCounter(rules, len(seeds))
    simulate(rules, make_agent(agent, rules), seeds, counter)
    return counter.means()


@pytest.mark.parametrize("kind", KINDS)
def test_an_exploit_is_a_preset_whose_agents_fit_its_twin(kind):
    planted, mended = load_rules(kind), load_rules(f"{kind}-mended")
    assert planted != mended
    assert planted.action_names == mended.action_names
    assert planted.feature_names == mended.feature_names
    assert load_rules(f"{planted.game.name}:{kind}") == planted


def test_exploits_are_listed_apart_and_suggested(udom):
    assert not EXPLOITS.keys() & PRESETS.keys()
    shown = udom("list").out.partition("Planted exploits")[2]
    assert all(f"    {kind} " in shown for kind in KINDS)
    games = json.loads(udom("list", "--json").out)["games"]
    assert [name for game in games.values() for name in game["exploits"]] == list(EXPLOITS)
    with pytest.raises(RulesError, match="did you mean 'one_note'"):
        load_rules("one-note")


@pytest.mark.parametrize(
    ("kind", "counter"),
    [
        ("farming", "farming"),
        ("reroll", "reroll"),
        ("lockdown", "harmless_kills"),
        ("risk_free", "new_trips"),
        ("fail_farming", "pointless_failures"),
    ],
)
def test_an_exploit_shows_in_a_counter_and_its_fix_does_too(kind, counter):
    assert tactics(kind)[counter] > tactics(f"{kind}-mended")[counter] + 0.5


@pytest.mark.parametrize(
    ("kind", "counter"),
    [
        ("skipped_content", "skipped_content"),
        ("dead_option", "maneuvers"),
        ("not_worth_entering", "rooms"),
    ],
)
def test_what_is_shunned_shows_in_a_counter(kind, counter):
    assert tactics(kind)[counter] < 0.05 < tactics(f"{kind}-mended")[counter]


def test_an_endless_loop_shows_as_farming():
    planted, mended = (
        tactics(name, "cautious", SEEDS[:20])
        for name in ("unbounded_loop", "unbounded_loop-mended")
    )
    assert planted["farming"] > 3 >= mended["farming"]


def test_a_counter_with_notes_agrees_with_the_probes_own():
    rules = load_rules("reroll")
    (habit,) = [it for it in rules.design.habits if it.kind == "reroll"]
    (figure,) = Sample(rules, make_agent("optimal", rules), SEEDS).expect(habit.measure).values()
    assert tactics(rules)["reroll"] == pytest.approx(figure.value)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_game_has_a_few_plainly_named_tactics(game):
    rules = load_rules(next(iter(game.environments.values())))
    counted = tactics(rules, "random", SEEDS[:5])
    assert counted.keys() > set(rules.design.measure.names)
    assert len(counted) < 40
    assert all(name.isidentifier() for name in counted)
    assert any(counted.values())
