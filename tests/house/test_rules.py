"""House rules that designers ask for, through the commands and wrappers that users have."""

import json
import re
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import yaml

from tests.solver.agreement import assert_agrees
from tests.solver.oracle import Oracle
from tests.support.stepping import legal, step
from udom_agents.lab.play import Effort
from udom_agents.lab.probe.answers import answer_contrast
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.games.meltingmoor.delve.actions import ATTACK
from udom_env.solver import solve
from udom_env.solver.policy import Chain

REST = {
    "counters": {"rests": {"start": 2, "max": 2, "each_trip": True}},
    "actions": {
        "rest": {
            "while": "choosing",
            "if": "rests > 0 and morale < full_morale",
            "do": ["rests -= 1", "morale += 1d3", {"chance": "1/3", "do": "encounter"}],
        }
    },
}
DARK = {
    "counters": {"torches": {"start": 5, "max": 5}},
    "triggers": [
        {"when": "room entered", "if": "torches == 0", "do": "morale -= milton(2)"},
        {"when": "room entered", "do": "torches -= 1"},
    ],
}
COOKBOOK = Path(__file__).parents[2] / "docs" / "house-rules.md"


def icehouse(house_rules, **more):
    return load_rules("icehouse", {"house_rules": house_rules, **more})


@pytest.mark.parametrize(("house_rules", "optimum"), [(REST, 7.270939528), (DARK, 6.561843406)])
def test_optima_that_an_independent_solver_gave(house_rules, optimum):
    assert solve(icehouse(house_rules)).optimum == pytest.approx(optimum, abs=1e-6)


def test_a_rule_that_does_nothing_leaves_the_optimum():
    idle = {"triggers": {"when": "after strike", "chance": "1/2", "do": "morale = morale"}}
    assert solve(icehouse(idle)).optimum == pytest.approx(solve(load_rules("icehouse")).optimum)


def test_an_action_comes_last_and_is_offered_when_its_condition_holds():
    rules = icehouse(REST)
    assert rules.action_names[:-1] == load_rules("icehouse").action_names
    assert "rest" not in legal(rules, {})
    assert "rest" not in legal(rules, {"morale": 3, "counters": {"rests": 0}})
    rested = step(rules, {"morale": 3}, "rest")
    assert rested.chance(
        lambda it: (it["phase"], it["morale"], it["dead"]) == ("choosing", 5, 0)
    ) == (pytest.approx(2 / 9))
    assert {it["room"] for _, it in rested.ends} == {None}


def test_a_long_run_of_dice_is_solved_exactly():
    many = {"counters": {"luck": {"max": 2}}, "triggers": []}
    many["triggers"] = [{"when": "room entered", "chance": "1/2", "do": "luck = 2 - luck"}] * 13
    rooms = {"cell": {"entrance": True, "treasure": 1}}
    rules = load_rules(
        {"game": "delve", "exit": {"restock": True}, "rooms": rooms, "house_rules": many}
    )
    assert step(rules, {}, "enter cell").chance(lambda it: it["counters"]["luck"]) == 0.5
    assert solve(rules).optimum == pytest.approx(3)


@pytest.mark.parametrize("name", ["room", "monster"])
def test_a_counter_may_be_named_as_a_rules_guard_is(name):
    trigger = {"when": "room entered", "room": "ramp", "do": f"{name} += 2"}
    rules = icehouse({"counters": {name: {"start": 3, "max": 9}}, "triggers": trigger})
    assert {it["counters"][name] for _, it in step(rules, {}, "enter ramp").ends} == {5}


def test_a_fight_in_no_room_counts_for_none():
    rooms = {"porch": {"entrance": True}, "loft": {"doors": "porch", "treasure": 1}}
    hunt = {"while": "choosing", "do": "encounter"}
    rules = icehouse({"actions": {"hunt": hunt}}, rooms=rooms, trips=1)
    hunt, (difficulty,) = rules.action_names.index("hunt"), rules.design.breakdowns
    chain = Chain(rules, lambda view: np.where(view.masks[:, hunt], hunt, ATTACK))
    kills = 0
    for _, transitions in chain.transitions():
        kills += transitions.events.kills.sum()
        assert not difficulty.measure.count(transitions).any()
    assert kills


def test_a_rule_can_read_the_trip_from_inside_a_fight():
    fierce = {"when": "fight starts", "if": "trips_left == 0", "do": "power += 5 - alive"}
    rules = icehouse({"triggers": fierce}, **{"party.morale": 3, "maneuver.max_rise": 1})
    assert_agrees(rules, Oracle(rules, most_states=5_000))


def test_set_and_vary_reach_into_house_rules(udom):
    Path("dark.json").write_text(json.dumps(icehouse(DARK).to_dict()))
    free = udom("solve", "dark.json", "--set", "house_rules.triggers.0.chance=0")
    assert f"{solve(load_rules('icehouse')).optimum:.6f}" in free.out
    vary = "house_rules.counters.torches.start=0,5"
    swept = udom("sweep", "dark.json", "--vary", vary, "--jobs", 1, "--episodes", 100)
    assert (swept.status, "6.56" in swept.out) == (0, True)


def test_the_probe_prices_each_rule():
    rules, plain = icehouse(REST), solve(load_rules("icehouse")).optimum
    contrast = rules.design.contrasts[0]
    assert contrast.question == "What is the action “rest” worth?"
    answer = answer_contrast(ProbeContext(rules, Effort(), {}), contrast).answer
    assert f"7.271, against {plain:.3f}" in answer
    without = rules.design.restrictions[-1].spec
    assert (list(without.house_rules.counters), without.house_rules.actions) == (["rests"], {})


def test_a_reader_is_told_the_rules_and_what_they_do():
    rules = icehouse(DARK)
    assert "if torches == 0: morale -= milton(2)" in " ".join(rules.briefing())
    env = gym.make("udom/Delve-v0", rules=rules, render_mode="ansi")
    env.reset(seed=0)
    env.step(rules.action_names.index("enter ramp"))
    assert "torches falls to 4" in env.render()


@pytest.mark.slow  # each game is compiled again, with house rules
@pytest.mark.parametrize(
    ("preset", "env_id", "name"),
    [("uncharted", "DelveRandom", "rest"), ("bitter-isles", "Frontier", "rest in the dungeon")],
)
def test_generated_levels_and_campaigns_take_house_rules(preset, env_id, name):
    rules = load_rules(preset, {"house_rules": REST})
    env, rest = (
        gym.make(f"udom/{env_id}-v0", rules=rules).unwrapped,
        rules.action_names.index(name),
    )
    rests, seen = rules.feature_names.index("counter: rests"), set()
    observation, info = env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(1_500):
        mask = info["action_mask"].astype("int8")
        mask[:2] *= not mask[2:].any()
        before, action = observation[rests], rest if mask[rest] else env.action_space.sample(mask)
        observation, _, terminated, truncated, info = env.step(action)
        if action == rest:
            seen.add((before, observation[rests]))
            assert env.set_state(env.get_state())[0].tolist() == observation.tolist()
        if terminated or truncated:
            observation, info = env.reset()
    assert {(1, 0.5), (0.5, 0)} <= seen
    assert make_agent("planner", rules)


def test_the_cookbooks_rules_load_and_have_their_worth(request):
    text = COOKBOOK.read_text()
    recipes = dict(re.findall(r"### ([^\n]+)\n[^#]*?```yaml\n(.*?)```", text, re.DOTALL))
    assert len(recipes) >= 10
    for name, recipe in recipes.items():
        rules = load_rules("thawing-keep", yaml.safe_load(recipe))
        (optimum,) = re.findall(rf"\| \[{name}\]\S+ \| (\S+) \|", text)
        if request.config.getoption("--slow-docs"):
            assert f"{solve(rules).optimum:.2f}" == optimum
