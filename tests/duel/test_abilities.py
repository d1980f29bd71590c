"""Each ability, from a set position. The hero and the foe have 10 HP, and nothing is luck."""

import pytest

from tests.support.duels import changes, legal_actions, luckless, round_outcomes
from udom_env.games.udom.hero.gear import EFFECTS

HURT = {"hp": 9, "wounds": 1}
FAILED = {"skill_points": 1}
MISSING = {"foes.dummy.defense": 9}
FOE_MISSING = {"weapons.stick.hit": 0}
SMASHING = {"foes.dummy.tactic": "smash"}
WAITING = {"foes.dummy.tactic": "wait"}
ARMORED = {"foes.dummy.armor": "vest"}


def using(effect, overrides=None, **position):
    return changes(luckless(overrides, effect), effect, **position)


def test_an_ability_must_be_known_and_its_weapon_in_hand():
    assert "cleave" in legal_actions(luckless(effect="cleave"), {})
    for change in ({"builds.pupil.abilities": []}, {"builds.pupil.weapon": "stick"}):
        assert "cleave" not in legal_actions(luckless(change, "cleave"), {})


def test_a_once_ability_is_spent_even_when_it_fails():
    rules = luckless(MISSING | {"styles.fencing.abilities.trip.once": True}, "trip")
    assert changes(rules, "trip") == {"spent": ["trip"]} | FAILED | HURT
    assert "trip" not in legal_actions(rules, {"spent": ["trip"]})


@pytest.mark.parametrize(
    ("overrides", "position", "impossible"),
    [
        (SMASHING | ARMORED, {}, "choke"),
        (ARMORED, {}, "choke brace"),
        (WAITING | {"foes.dummy.weapon": None}, {}, "choke brace block riposte sunder disarm"),
        (SMASHING | ARMORED, {"sundered": True, "disarmed": True}, "choke sunder disarm"),
        (SMASHING | ARMORED, {"hold": "at bay"}, "choke reach"),
        (SMASHING | ARMORED, {"hold": "prone"}, "choke reach trip"),
        (SMASHING | ARMORED, {"hold": "entangled"}, "block riposte brace reach trip entangle"),
    ],
)
def test_when_each_ability_can_be_used(overrides, position, impossible):
    legal = {it for it in EFFECTS if it in legal_actions(luckless(overrides, it), position)}
    assert set(EFFECTS) - legal == set(impossible.split())


def test_block_stops_any_blow_and_leaves_an_opening():
    assert using("block", SMASHING | {"foes.dummy.attack": 99}) == {"opening": True}


def test_bash_does_unarmed_damage_and_takes_the_foes_move():
    assert using("bash", {"weapons.foil.damage": "d12", "weapons.foil.hit": 9}) == {"foe_hp": 9}
    assert using("bash", MISSING) == FAILED | HURT


def test_riposte_answers_a_miss_with_a_heavy_blow():
    assert using("riposte", FOE_MISSING) == {"foe_hp": 8}
    assert using("riposte", FOE_MISSING | MISSING) == FAILED
    assert using("riposte") == HURT


def test_a_foe_at_reach_must_close_in_before_it_strikes():
    assert using("reach") == {"hold": "at bay"}
    assert changes(luckless(), "attack", hold="at bay") == {"foe_hp": 9}
    quick = luckless({"foes.dummy.athletics": 2})
    assert changes(quick, "attack", hold="at bay") == {"foe_hp": 9, "hold": "free"} | HURT


def test_trip_takes_the_foes_move_and_leaves_it_open_for_a_round():
    assert using("trip") == {"hold": "prone"}
    assert using("trip", MISSING) == FAILED | HURT
    assert changes(luckless(), "attack", hold="prone") == {"foe_hp": 8, "hold": "free"} | HURT


@pytest.mark.parametrize("hold", ["prone", "entangled"])
def test_a_foe_that_is_down_or_tied_can_neither_chase_nor_defend(hold):
    rules = luckless({"foes.dummy.athletics": 99, "foes.dummy.tactic": "defend", "fight.defend": 9})
    assert changes(rules, "run", hold=hold) == {"phase": "fled"}
    assert "foe_hp" in changes(rules, "attack", hold=hold)


def test_brace_stops_a_smash_with_a_heavy_blow_or_leaves_the_hero_exposed():
    assert using("brace", SMASHING) == {"foe_hp": 8}
    assert using("brace", SMASHING | MISSING | FOE_MISSING) == FAILED | {"hp": 8, "wounds": 2}


def test_cleave_is_a_heavy_blow_that_leaves_the_hero_exposed():
    assert using("cleave", FOE_MISSING) == {"foe_hp": 8} | HURT
    assert using("cleave", FOE_MISSING | {"fight.exposed": 0}) == {"foe_hp": 8}


def test_sunder_ruins_armor_and_lets_criticals_through():
    keen = WAITING | ARMORED | {"weapons.foil.hit": 6}
    assert using("sunder", keen) == {"foe_armor": 0, "sundered": True, "foe_hp": 9}
    assert changes(luckless(keen), "attack", sundered=True) == {"foe_hp": 7}


def test_menace_sets_the_attack_pool_against_toughness():
    faint = {"foes.dummy.toughness": 0, "foes.dummy.talks": False}
    assert using("menace") == FAILED | HURT
    assert using("menace", faint) == {"phase": "talked down"}
    assert using("menace", faint | {"foes.dummy.resolve": 1}) == FAILED | HURT


def test_an_entangled_foe_spends_its_moves_on_breaking_free():
    assert using("entangle") == {"hold": "entangled"}
    assert using("entangle", MISSING) == FAILED | HURT
    strong = luckless({"foes.dummy.toughness": 2})
    assert changes(strong, "attack", hold="entangled") == {"foe_hp": 9, "hold": "free"}


def test_disarm_takes_a_critical_margin_and_leaves_the_foe_its_own_weapons():
    assert using("disarm", {"weapons.foil.hit": 2}) == FAILED | HURT
    assert using("disarm", ARMORED | {"weapons.foil.hit": 3}) == {"disarmed": True}
    clawed = luckless({"foes.dummy.natural": {"hit": 2, "critical": 1, "damage": "d1", "guard": 1}})
    assert changes(clawed, "attack", disarmed=True) == FAILED | {"hp": 7, "wounds": 3}


def test_choke_does_a_damage_die_past_armor_without_a_roll():
    assert using("choke", ARMORED | MISSING, hold="entangled") == {"foe_hp": 9}
    rules = luckless({"weapons.foil.damage": "d4"}, "choke")
    assert len(round_outcomes(rules, {"hold": "entangled"}, "choke")) == 4
