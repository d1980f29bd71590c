"""Each rule of mutants, from a set position. A Milton Die always counts 1."""

import gymnasium as gym
import numpy as np
import pytest

from tests.delve.table import Table
from tests.mutants.files import CELLAR
from tests.support.chances import assert_fits
from udom_env import load_rules

HALL = {"explored": ["hall"]}
FIGHT = HALL | {"phase": "fighting", "room": "den"}
PIT = HALL | {"phase": "at obstacle", "room": "pit"}
CLASHING = {"Ann": {"negative": "rash"}, "Bo": {"positive": "patient"}}


def at(position, mutations=(), **overrides):
    """Double underscores in an override stand for dots."""
    changes = {key.replace("__", "."): value for key, value in overrides.items()}
    rules = load_rules(CELLAR, {"party.mutations": list(mutations), "traits": {}} | changes)
    return Table(position, rules=rules)


def test_a_mutation_is_used_once_a_trip():
    table = at(FIGHT, ["scorpion tail"]).do("use scorpion tail")
    table.shows(phase="fighting", toughness=1, morale=10, uses={"scorpion tail": 0})
    table.counts(mutations=1)
    assert "use scorpion tail" not in table.legal
    table.do("retreat").shows(uses={"scorpion tail": 1})


def test_two_pcs_with_one_mutation_use_it_twice():
    table = at(FIGHT, ["scorpion tail"] * 2).do("use scorpion tail", "use scorpion tail")
    table.shows(phase="choosing", cleared=["den"], reward=4)


def test_a_slip_leaves_the_rooms_own_monster_on_guard():
    table = at(FIGHT, ["chameleon skin"]).do("use chameleon skin")
    table.shows(explored=["hall", "den"], cleared=[], reward=0)
    assert {"enter den", "enter lair"} <= set(table.legal)


def test_a_game_can_be_restored_after_a_second_slip_past_one_guard():
    table = at(FIGHT, ["chameleon skin"] * 2, rooms__den__obstacle={"harm": 0, "force": 9})
    table.do("use chameleon skin", "force", "enter den", "use chameleon skin")
    table.env.set_state(table.env.get_state())
    table.shows(phase="at obstacle", explored=["hall", "den"], guarded=True)


def test_a_slip_past_a_wandering_monster_settles_the_room():
    wandering = HALL | {"phase": "fighting", "room": "pit", "monster": "ogre"}
    table = at(wandering, ["boneless"] * 2).do("use boneless")
    table.shows(phase="at obstacle", morale=9, guarded=False)
    table.do("use boneless").shows(cleared=["pit"], morale=8, reward=2)


def test_weaken_stops_at_the_least_power():
    table = at(FIGHT, ["gorgon eye"] * 2, maneuver__min_power=1).do("use gorgon eye")
    table.shows(power=1)
    assert "use gorgon eye" not in table.legal


def test_blunt_takes_dice_from_one_blow():
    table = at(FIGHT, ["carapace"], mutations__carapace__blunt=1).do("use carapace", "attack")
    table.shows(morale=9, blunted=0)
    table.do("attack").shows(morale=7)


def test_bypass_passes_the_obstacle_of_a_room_or_a_door():
    at(PIT, ["bat wings"]).do("use bat wings").shows(cleared=["pit"], morale=10)
    barred = {"doors": [{"to": "hall", "obstacle": {"harm": 1}}], "treasure": 1}
    table = at(HALL, ["bat wings"], rooms__cell=barred).do("breach cell to hall", "use bat wings")
    table.shows(breached=["cell to hall"])


@pytest.mark.parametrize(
    ("reach", "exits"), [(1, ["den", "pit", "nook"]), (2, ["den", "pit", "nook", "lair"])]
)
def test_a_tunnel_opens_rooms_that_no_door_does(reach, exits):
    table = at({}, ["mole claws"], **{"mutations.mole claws.tunnel": reach}).do("use mole claws")
    assert table.legal == [f"enter {name}" for name in exits]
    table.do("enter nook").shows(explored=["nook"], reward=1, tunnel=0)
    assert table.legal == ["retreat", "retire", "enter hall", "search hall to nook"]


def test_under_fog_a_tunnel_reaches_any_room():
    assert "enter lair" in at({}, ["mole claws"], fog=True).do("use mole claws").legal


def test_reveal_finds_even_a_door_that_was_missed():
    assert "use feelers" not in at({}, ["feelers"]).legal
    table = at(HALL | {"missed": ["hall to nook"]}, ["feelers"]).do("use feelers")
    table.shows(found=["hall to nook"], missed=[])


def test_restore_works_between_rooms_and_up_to_full_morale():
    for position in (HALL, FIGHT | {"morale": 8}):
        assert "use second heart" not in at(position, ["second heart"]).legal
    at(HALL | {"morale": 8}, ["second heart"]).do("use second heart").shows(morale=10)


def test_a_cost_cannot_rout_the_party():
    assert "use furnace gut" not in at(FIGHT | {"morale": 2}, ["furnace gut"]).legal
    at(FIGHT | {"morale": 3}, ["furnace gut"]).do("use furnace gut").shows(morale=1, reward=4)


def test_a_designer_adds_a_mutation_as_data():
    table = at(FIGHT, ["tusks"], mutations__Tusks={"wound": 1, "weaken": 1}).do("use Tusks")
    table.shows(power=1, toughness=2)


def test_an_item_is_found_in_a_room_and_its_charges_do_not_come_back():
    table = at({}, rooms__hall__items="ember wand")
    table.shows(uses={"ember wand": 0})
    table.do("enter hall", "enter den", "use ember wand", "retreat", "enter hall")
    table.shows(uses={"ember wand": 2})
    assert (table.info["finds"], table.info["charges"], table.info["mutations"]) == (1, 1, 0)


def test_a_monster_regenerates_up_to_its_listed_toughness():
    table = at(HALL, monsters__ogre__effects={"regenerate": 1}).do("enter den")
    table.shows(toughness=3)
    table.do("attack").shows(toughness=3, morale=6)


def test_a_draining_blow_lowers_full_morale_for_good():
    table = at(FIGHT, monsters__ogre__effects={"drain": 1}).do("attack")
    table.shows(morale=8, full_morale=9)
    table.do("retreat").shows(morale=9, full_morale=9)


def test_a_room_drains_restores_and_refreshes_when_it_is_explored():
    tired = {"morale": 4, "uses": {"carapace": 0}}
    effects = {"drain": 2, "restore": 3, "refresh": True}
    table = at(tired, ["carapace"], rooms__hall__effects=effects).do("enter hall")
    table.shows(morale=7, full_morale=8, uses={"carapace": 1})


def test_the_best_living_pc_rolls():
    members = {"Ann": {"force": -9}, "Bo": {"force": 9}}
    at(PIT, party__members=members).do("force").shows(cleared=["pit"])
    at(PIT | {"dead": 1}, party__members=members).do("force").shows(cleared=[], morale=8)


def test_both_traits_shift_a_pcs_approaches():
    """With 6 added no roll misses, and with -5 none passes."""
    traits = {"negative": {"meek": {"force": -3}}, "positive": {"deft": {"flow": 3}}}
    ann = {"force": -2, "flow": 3, "negative": "meek", "positive": "deft"}
    for approach, cleared in (("force", []), ("flow", ["pit"])):
        table = at(PIT, party={"members": {"Ann": ann}}, traits=traits)
        for _ in range(50):
            table.env.set_state({"position": PIT})
            table.do(approach).shows(cleared=cleared)


def test_a_clash_costs_full_morale_until_one_of_the_two_dies():
    table = at({}, party__members=CLASHING, traits__clash_cost=3)
    table.env.reset()
    table.shows(morale=7, full_morale=7)
    table = at(FIGHT | {"morale": 1}, party__members=CLASHING, traits__clash_cost=3)
    table.do("attack").shows(full_morale=8, alive=["Ann"])


def test_a_pc_does_not_clash_with_themselves():
    members = {"Ann": {"negative": "rash", "positive": "patient"}}
    at({}, party__members=members).shows(full_morale=10)


def test_the_last_pc_dies_and_their_mutation_is_lost():
    table = at(FIGHT | {"morale": 1}, ["carapace", "bat wings"]).do("attack")
    table.shows(alive=["PC 1"], uses={"carapace": 1, "bat wings": 0})


def test_a_random_victim_is_any_living_pc():
    rules = at({}, ["carapace"], party__size=4, rout__victim="random").env.rules
    position = FIGHT | {"morale": 1, "alive": ["PC 1", "PC 3", "PC 4"]}
    envs = gym.make_vec("udom/Delve-v0", 600, rules=rules)
    envs.reset(seed=0)
    envs.set_state([{"position": position}] * 600)
    observations = envs.step(np.full(600, rules.action_names.index("attack")))[0]
    columns = [rules.feature_names.index(f"alive: PC {n}") for n in (1, 3, 4)]
    deaths = (observations[:, columns] == 0).sum(axis=0)
    assert deaths.sum() == 600
    assert_fits(dict(enumerate(deaths.tolist())), dict.fromkeys(range(3), 1 / 3))
