"""What holds of any campaign, and of the preset."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.frontier.files import CAMPAIGNS, ISLE, isle
from tests.support.any_game import check_any_game
from udom_agents.lab.play import Effort, Play
from udom_agents.lab.probe.answers import answer_contrast
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.players import make_agent
from udom_agents.players.scripted import every_script
from udom_env import TooLargeError, load_rules
from udom_env.envs.single import GameEnv
from udom_env.solver import solve


@settings(max_examples=10)
@given(CAMPAIGNS, st.integers(0, 1000))
def test_any_campaign_can_be_observed_saved_told_and_scripted(file, seed):
    check_any_game(file, seed, steps=50)


@settings(max_examples=10)
@given(CAMPAIGNS, st.integers(0, 1000))
def test_the_return_is_the_worth_at_the_end_and_the_observation_is_the_whole_state(file, seed):
    env, rng, states = GameEnv(rules=file), random.Random(seed), {}
    spec = env.rules.spec
    for game in range(4):
        (observation, info), total, over = env.reset(seed=seed + game), 0, False
        while not over:
            position = env.get_state()["position"]
            assert states.setdefault(observation.tobytes(), position) == position
            observation, reward, over, _, info = env.step(
                rng.choice(info["action_mask"].nonzero()[0])
            )
            total += reward
        end, pay = env.get_state()["position"], spec.reward
        glory = sum(it.glory for it in list(spec.enemies.values())[: end["victories"]])
        holdings = pay.enterprise * end["enterprises"] + pay.castle * end["castles"]
        worth = pay.pouch * end["pouches"] + holdings + pay.glory * glory
        assert total == worth + pay.death * info["deaths"]


def test_one_season_in_a_dungeon_is_worth_what_delve_says():
    member = {"negative": "timid", "positive": "nimble"}
    rooms, shared = ISLE["dungeons"]["barrow"]["rooms"], {"monsters": ISLE["monsters"]}
    party = {"morale": 5, "mutations": ["carapace"], "members": {"Ash": member}}
    delve = {"game": "delve", "trips": 1, "party": party, "rooms": rooms, **shared}
    campaign = {
        "game": "frontier",
        "seasons": 1,
        "party": {"size": 1, "morale": 5},
        "creation": member | {"mutations": "carapace"},
        "dungeons": {"barrow": {"rooms": rooms}},
        "reward": {"death": -5},
        **shared,
    }
    assert solve(campaign).optimum == pytest.approx(solve(delve).optimum)


def tiny(**keys):
    hoard = {"rooms": {"hoard": {"entrance": True, "treasure": 20}}}
    creation = {"negative": "rash", "positive": "bold", "mutations": []}
    plain = {"party": {"size": 1}, "creation": creation, "dungeons": {"cave": hoard}}
    return load_rules({"game": "frontier", **plain, **keys})


def answers(rules):
    study = ProbeContext(rules, Effort(), {})
    return [answer_contrast(study, it).answer for it in rules.design.contrasts]


def test_the_probe_says_whether_an_enterprise_or_a_castle_pays():
    enemies = {"sheep": {"power": 0, "toughness": 1, "glory": 9}}
    enterprise, castle = answers(tiny(seasons=3, enemies=enemies))
    assert enterprise.startswith("No: ")  # 5 + 2 * 2 is less than 10
    assert castle.startswith("Yes: castles add 4.00 to a return of 20.00.")  # 15 + 9 - 20
    enterprise, castle = answers(tiny(seasons=5))
    assert enterprise.startswith("Yes: enterprises add 4.00 to")  # (5 + 8 - 10) + (5 + 6 - 10)
    assert castle.startswith("No: ")


def test_the_preset_is_refused_by_the_solver_on_its_estimate():
    with pytest.raises(TooLargeError, match="has about"):
        solve("bitter-isles")


def test_the_styles_differ_in_what_they_do_with_their_pouches():
    rules, effort = load_rules("bitter-isles"), Effort(episodes=300)
    raider, investor, warlord = (
        Play(rules, make_agent(name, rules), effort, exact=False).sample.games
        for name in ("raider", "investor", "warlord")
    )
    for games, own in ((raider, 0), (investor, 1), (warlord, 2)):
        assert not games.truncated.any()
        held = [games.counters[holding].mean() > 1 for holding in ("enterprises", "castles")]
        assert held == [own > 0, own > 1]
    assert warlord.counters["victories"].mean() > 1
    assert raider.returns.mean() < min(investor.returns.mean(), warlord.returns.mean())


def test_the_heartland_can_be_beaten_but_seldom():
    spec = load_rules("bitter-isles").spec
    host = spec.enemies["the Heartland"].model_dump(exclude={"glory"}) | {"pouches": 1}

    def best_chance(army):
        fight = {
            "game": "delve",
            "trips": 1,
            "party": {"morale": army, **spec.war.model_dump(include={"force", "focus", "flow"})},
            "maneuver": spec.maneuver.model_dump(),
            "reward": {"death": 0},
            "monsters": {"Heartland": host},
            "rooms": {"field": {"entrance": True, "monster": "Heartland"}},
        }
        return solve(fight).optimum

    assert best_chance(spec.castle.limit * spec.castle.army) < 0.001
    assert 0.01 < best_chance(spec.most_army - spec.war.feat) < 0.15


def test_a_varied_style_still_plays_legally():
    rules, generator = isle({"creation.given": "chosen"}), np.random.default_rng(0)
    script = next(iter(every_script(rules).values()))
    first = script.style.copy()
    for _ in range(200):
        script.style = rules.game.vary_style(rules.spec, script.style, generator)
    assert script.style.tobytes() != first.tobytes()
    games = Play(rules, script, Effort(episodes=100), exact=False).sample.games
    assert not games.counters["illegal_actions"].any()
