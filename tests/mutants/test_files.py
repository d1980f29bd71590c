"""Reading files and positions with mutants, and telling their games."""

import gymnasium as gym
import pytest

from tests.fog.twins import play_alike
from tests.mutants.files import CELLAR
from tests.mutants.test_rules import CLASHING, FIGHT, HALL, PIT, at
from tests.players.test_scripts import choice
from udom_env import RulesError, load_rules
from udom_env.core.display import Roll
from udom_env.games.meltingmoor.delve.overview import summary
from udom_env.runtime.narration import show_step, tell_step

HOPELESS = {"harm": 0, "force": -20, "focus": -20, "flow": -20}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"party.mutations": "bat wing"}, "party.mutations: there is no mutation .* 'bat wings'"),
        ({"party.mutations": ["feelers"] * 3}, "party.mutations: lists 3, but party.size is 2"),
        ({"party.mutations": "feelers", "party.size": 9}, "party.size: must be at most 8"),
        ({"party.mutations": "feelers", "party.flow": 10}, "party.flow: must be from -9 to 9"),
        ({"party.members.Ann.negative": "bold"}, "Ann.negative: there is no negative trait"),
        ({"party.members.PC 2": {}}, "party.members.PC 2: is what a later, nameless PC is called"),
        ({"party.members": CLASHING, "party.morale": 1}, "party.members: their clashes cost 1"),
        ({"rooms.den.items": "wand"}, "rooms.den.items: there is no item called 'wand'"),
        ({"mutations.fin": {"cost": 1}}, "mutations.fin: does nothing"),
        ({"mutations.fin": {"charges": 2}}, "mutations.fin.charges: unknown key"),
        ({"items.Feelers": {"slip": True}}, "items.feelers: is the name of both"),
        ({"traits.positive.rash": {}}, "traits.positive.rash: is the name of both"),
        ({"traits.negative.rash.force": 4}, "traits.negative.rash.force: must be at most 3"),
        ({"traits.clashes": [["rash"]]}, "traits.clashes: a clash is a pair"),
        ({"traits.clashes": [["rash", "bald"]]}, "traits.clashes: .* did you mean 'bold'"),
        ({"monsters.ogre.effects.restore": 1}, "monsters.ogre.effects.restore: unknown key"),
        ({"monsters.ogre.effects.regenerate": 1, "forbid": "flee"}, "regenerate: .* stuck"),
        (
            {
                "party.members": {"Ann": {}, "Bo": {"force": 9}},
                "rooms.pit.obstacle": HOPELESS | {"force": -9},
                "forbid": "flee",
            },
            "rooms.pit.obstacle: .* stuck",
        ),
    ],
)
def test_a_wrong_key_of_mutants_is_named(changes, message):
    with pytest.raises(RulesError, match=message):
        load_rules(CELLAR, changes)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"alive": ["Cy"]}, "alive: there is no member"),
        ({"alive": []}, "alive: is empty"),
        ({"alive": ["PC 1"], "dead": 0}, "alive: must name 2 PCs"),
        ({"uses": {"feelers": 1}}, "uses: there is no mutation or item in play"),
        ({"uses": {"mole claws": 1}, "dead": 1}, "uses: 'mole claws' must be from 0 to 0"),
        ({"blunted": 1}, "blunted: must be from 0 to 0"),
        (FIGHT | {"blunted": 4}, "blunted: must be from 0 to 3"),
        (FIGHT | {"tunnel": 1}, "tunnel: must be from 0 to 0"),
    ],
)
def test_a_wrong_position_of_mutants_is_refused(position, message):
    with pytest.raises(RulesError, match=message):
        at(position, ["carapace", "mole claws"])


def test_a_shipped_entry_changes_key_by_key_and_is_written_out():
    rules = load_rules(CELLAR, {"party.mutations": "Boneless", "mutations.BONELESS.cost": 0})
    assert load_rules(rules.to_dict()).spec.mutations["boneless"].words == "slip, bypass"
    assert load_rules(CELLAR, {"party.mutations": "boneless"}).spec.mutations["boneless"].cost == 1


def test_empty_keys_of_mutants_change_nothing():
    empty = {"party.mutations": [], "party.members": {}, "items": {}, "rout.victim": "last"}
    assert load_rules(CELLAR, empty).digest == load_rules(CELLAR).digest


def test_check_knows_what_tricks_can_reach_and_which_are_useless():
    def cautions(*mutations):
        changes = {"rooms.den.obstacle": HOPELESS, "party.mutations": list(mutations)}
        return summary(load_rules(CELLAR, changes | {"rooms.den.monster": None}).spec).cautions

    lost = "'lair' can be reached only past a check that no roll passes"
    assert lost in cautions()
    assert lost not in cautions("bat wings")
    assert lost not in cautions("mole claws")
    assert "this dungeon has no use for 'carapace'" in cautions("carapace")


@pytest.mark.parametrize(
    ("position", "mutation", "line"),
    [
        (FIGHT, "scorpion tail", "Ogre is down to Power 2, Toughness 1."),
        (FIGHT, "furnace gut", "The party kills ogre and takes 1 pouch."),
        (FIGHT, "boneless", "The party slips past ogre."),
        (FIGHT, "carapace", "The next blow will roll 0 Milton Dice."),
        (PIT, "bat wings", "The party is past the obstacle."),
        (HALL, "feelers", "The party finds a secret door from hall to nook."),
        (HALL | {"morale": 2}, "second heart", "Morale rises to 5."),
    ],
)
def test_a_trick_is_told_with_no_dice(position, mutation, line):
    env = at(position, [mutation], party__members=CLASHING).env
    story = show_step(env._batch, env.action_names.index(f"use {mutation}"))
    assert story[0].startswith(f"Ann uses {mutation}")
    assert story[1] == line
    assert not any(isinstance(it, Roll) for it in story)


def test_a_death_is_told_by_name():
    env = at(FIGHT | {"morale": 1}, party__members=CLASHING).env
    lines = tell_step(env._batch, env.action_names.index("attack"))
    assert "Rout! Bo dies and the rest flee." in lines
    assert "A clash is over, which gives back 1 full Morale." in lines


@pytest.mark.parametrize(
    ("mutation", "position", "uses_it"),
    [
        ("scorpion tail", FIGHT, True),
        ("scorpion tail", FIGHT | {"toughness": 1}, False),
        ("chameleon skin", FIGHT, False),  # the ogre guards treasure
        ("bat wings", PIT, True),
        ("second heart", HALL | {"morale": 7}, True),
        ("second heart", HALL | {"morale": 9}, False),
        ("mole claws", HALL, True),
    ],
)
def test_a_script_keeps_a_trick_for_when_it_counts(mutation, position, uses_it):
    rules = load_rules(CELLAR, {"party.mutations": mutation})
    assert (choice("cautious", rules, **position) == f"use {mutation}") == uses_it


@pytest.mark.parametrize("seed", range(5))
def test_under_fog_mutants_give_away_no_unseen_room(seed):
    other = {
        "rooms.belfry.items": [],
        "rooms.crypt.items": "lulling bell",
        "rooms.crypt.effects": {"drain": 1},
        "rooms.crypt.doors": "belfry",
    }
    files = [load_rules("glass-chapel", {"fog": True} | it) for it in ({}, other)]
    envs = [gym.make("udom/Delve-v0", rules=it, render_mode="ansi").unwrapped for it in files]

    def is_blind(env):
        return not {"belfry", "crypt"} & set(env.get_state()["position"]["seen"])

    assert play_alike(envs, [env.reset(seed=seed) for env in envs], is_blind, seed)


def test_a_blow_of_one_die_is_told_in_the_singular():
    env = at(FIGHT, ["carapace"], mutations__carapace__blunt=1).env
    lines = tell_step(env._batch, env.action_names.index("use carapace"))
    assert lines[-1] == "The next blow will roll 1 Milton Die."
