"""The solve that merges states against the flat one, which merges none."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.house.files import house_files
from tests.mutants.files import mutant_files
from tests.support.strategies import extended_files, one_of, section, some_of
from udom_env import TooLargeError, View, load_rules
from udom_env.runtime.batch import Batch
from udom_env.runtime.env_runtime import PLAYING
from udom_env.solver import layered, solve

HAZARD = section(harm=st.integers(1, 2), flow=one_of(0, 2))
# Each of these makes wandering pay, or a rout useful, or is near to doing so.
TWISTS = [
    *({"reward.room": 0.25}, {"reward.kill": 0.5}, {"reward.death": 0}, {"reward.death": 1}),
    *({"reward.step": -0.1}, {"reward.trip": -6}, {"reward.trip": 0.5}, {"reward.goal": -2}),
    *({"forbid": "flee"}, {"forbid": "leave"}, {"exit.reset_rooms": False}, {"trips": 1}),
    *({"monsters.rat.pouches": 1}, {"monsters.ogre.pouches": 2}, {"rout.drop_gold": True}),
    *({"advancement.max_gain": 1}, {"retreat.to": "corridor"}, {"trips": "unlimited"}),
    *({"monsters.ogre.effects": {"drain": 1}}, {"party.mutations": "feelers"}, {"trips": 3}),
    *({"monsters.ogre.avoidable": True}, {"party.size": 1}, {"party.mutations": "boneless"}),
]


@st.composite
def maps(draw):
    """Up to seven rooms with loops, dead ends and every kind of door."""
    rooms, count = {}, draw(st.integers(4, 7))
    for number in range(count):
        room = draw(some_of(treasure=one_of(1, 3), monster=one_of("rat", "ogre")))
        room |= draw(
            one_of({}, {}, {"trap": None}, {"obstacle": None}, {"encounters": {"chance": 0}})
        )
        room |= {key: draw(HAZARD) for key in ("trap", "obstacle") if key in room}
        room["feat"] = "monster" in room and draw(one_of(False, False, True))
        room["entrance"] = not number or draw(one_of(*[False] * 7, True))
        rooms[f"r{number}"] = room | {"doors": []}
        earlier = st.lists(st.integers(0, number - 1), min_size=1, max_size=2, unique=True)
        for other in draw(earlier) if number else ():
            kinds = ({}, {}, {}, {"secret": True}, {"one_way": True}, {"obstacle": {"harm": 1}})
            door = draw(one_of(*kinds, *[{"key": "bone"}] * (number > 2)))
            rooms[f"r{other}"]["doors"].append(door | {"to": f"r{number}"})
    rooms[f"r{draw(st.integers(0, 2))}"]["gives"] = "bone"
    rooms[f"r{count - 1}"] |= {"treasure": 4, "goal": draw(st.booleans())}
    file = {
        "game": "delve",
        "party": {"morale": draw(one_of(3, 4)), "size": 3},
        "milton_die": [0, 1, 2],
        "trips": 2,
        "reward": {"death": -2, "goal": 1},
        "advancement": {"death": 1},
        "maneuver": {"max_rise": 0},
        "encounters": {"chance": "1/3", "table": {"rat": 1}},
        "monsters": {"rat": {"power": 1, "toughness": 1}, "ogre": {"power": 1, "toughness": 2}},
        "rooms": rooms,
    }
    twists = draw(st.lists(one_of(*TWISTS), max_size=2))
    return load_rules(file, {key: it for twist in twists for key, it in twist.items()})


def states_met(rules):
    """In random games that seldom give up, and so wander where best play never goes."""
    batch, generator, met = Batch(rules, 12), np.random.default_rng(0), []
    batch.seed(np.arange(12))
    batch.reset()
    while len(batch) and len(met) < 25:
        met.append(batch.states.copy())
        weights = generator.random(batch.view().masks.shape) * batch.view().masks
        batch.step((weights * np.r_[0.6, 0.01, [1] * (weights.shape[1] - 2)]).argmax(axis=1))
        batch = batch.select(batch.status == PLAYING)
    return View(rules, np.frombuffer(b"".join(it.tobytes() for it in met), met[0].dtype).copy())


def assert_merging_changes_nothing(rules):
    try:
        flat = solve(rules, flat=True, max_states=100_000)
    except TooLargeError:
        return
    merged = solve(rules, cache=False)
    assert merged.optimum == pytest.approx(flat.optimum, abs=1e-9)
    if not flat.loop:
        view = states_met(rules)
        assert merged.expected_steps == pytest.approx(flat.expected_steps, rel=1e-7)
        assert merged.value(view) == pytest.approx(flat.value(view), abs=1e-9)
        assert merged.action_values(view) == pytest.approx(flat.action_values(view), abs=1e-9)
        assert flat.regrets(view, merged.best_action(view)) == pytest.approx(0, abs=1e-9)


@settings(max_examples=40)
@given(maps())
def test_random_maps(rules):
    assert_merging_changes_nothing(rules)


@settings(max_examples=15)
@given((extended_files() | mutant_files() | house_files()).map(load_rules))
def test_random_rules(rules):
    assert_merging_changes_nothing(rules)


def test_spent_branches_cost_no_states_unless_wandering_pays():
    closets = {f"closet {n}": {"doors": "hall"} for n in range(6)}
    rooms = {"hall": {"entrance": True}, "den": {"doors": "hall", "treasure": 1}}
    plain, roomy = ({"game": "delve", "rooms": rooms | more} for more in ({}, closets))
    assert solve(roomy).states == solve(plain).states
    assert solve(load_rules(roomy, {"reward.room": 1})).states > 20 * solve(plain).states


def test_rewards_share_a_listing_and_cores_change_nothing(monkeypatch):
    bold = load_rules("thawing-keep", {"reward.death": -1})
    alone = solve(bold, cache=False)
    monkeypatch.setattr("udom_env.solver.threads.usable_cores", lambda: 1)
    with layered.sharing_listings():
        solve("thawing-keep", cache=False)
        monkeypatch.delattr(layered, "list_outer")
        shared = solve(bold, cache=False)
    assert (shared.optimum, shared.states) == (alone.optimum, alone.states)
