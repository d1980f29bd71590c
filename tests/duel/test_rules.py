"""Each rule of a duel, from a set position. Both sides have 10 HP, and nothing is luck."""

import gymnasium as gym
import pytest

from tests.support.duels import changes, legal_actions, luckless, round_outcomes
from udom_env import RulesError

HURT = {"hp": 9, "wounds": 1}
FAILED = {"skill_points": 1}
HARMLESS = {"foes.dummy.tactic": "wait"}
ARMORED_FOE = HARMLESS | {"foes.dummy.armor": "vest", "weapons.foil.hit": 6}
ARMORED_HERO = {"builds.pupil.armor": "vest", "weapons.stick.hit": 6}


def test_a_round_is_the_heros_action_and_then_the_foes_move():
    assert changes(luckless(), "attack") == {"foe_hp": 9} | HURT


def test_a_beaten_foe_does_not_strike_back():
    assert changes(luckless(), "attack", foe_hp=1, hp=1) == {"phase": "won"}


def test_the_last_hp_is_death_and_damage_stops_there():
    fallen = changes(luckless({"weapons.stick.hit": 9}), "attack", hp=2)
    assert fallen == {"phase": "down", "hp": 0, "wounds": 2}


def test_a_tie_goes_to_the_defender_or_the_attacker():
    even = {"weapons.foil.hit": 0, "weapons.stick.hit": 0}
    assert changes(luckless(even), "attack") == FAILED
    assert changes(luckless(even | {"middie.ties": "attacker"}), "attack") == {"foe_hp": 9} | HURT


@pytest.mark.parametrize(
    ("hit", "guard", "defense", "hits"),
    [(1, 1, 1, False), (2, 1, 1, True), (2, 0, 3, False), (0, -1, 1, True), (-1, -1, 0, True)],
)
def test_the_margin_is_result_and_hit_less_defense_and_guard(hit, guard, defense, hits):
    numbers = {"weapons.foil.hit": hit, "weapons.stick.guard": guard, "foes.dummy.defense": defense}
    assert changes(luckless(HARMLESS | numbers), "attack") == ({"foe_hp": 9} if hits else FAILED)


def test_the_heros_guard_wards_off_blows():
    assert changes(luckless({"weapons.foil.guard": 1}), "attack") == {"foe_hp": 9}


def test_a_hit_rolls_the_weapons_damage_die():
    outcomes = round_outcomes(luckless(HARMLESS | {"weapons.foil.damage": "d8"}), {}, "attack")
    assert list(outcomes.values()) == pytest.approx([1 / 8] * 8)
    assert all(any(f'"foe_hp": {hp},' in it for it in outcomes) for hp in range(2, 10))


@pytest.mark.parametrize(
    ("margin", "criticals", "dice"),
    [(2, "reach", 1), (3, "reach", 2), (6, "reach", 3), (3, "exceed", 1), (6, "exceed", 2)],
)
def test_a_margin_of_6_with_critical_3_adds_two_dice(margin, criticals, dice):
    numbers = {"weapons.foil.hit": margin, "weapons.stick.hit": margin, "criticals": criticals}
    expected = {"foe_hp": 10 - dice, "hp": 10 - dice, "wounds": dice}
    assert changes(luckless(numbers), "attack") == expected


def test_armor_is_bonus_hp_that_goes_first():
    smashed = luckless({"builds.pupil.armor": "vest", "foes.dummy.tactic": "smash"})
    assert changes(smashed, "run") == {"armor": 0} | FAILED
    assert changes(smashed, "run", armor=1) == {"armor": 0} | HURT | FAILED
    assert changes(luckless(ARMORED_FOE), "attack") == {"foe_armor": 1}


def test_armor_stops_criticals_even_when_its_hp_are_gone():
    assert changes(luckless(ARMORED_FOE), "attack", foe_armor=0) == {"foe_hp": 9}
    assert changes(luckless(ARMORED_HERO), "attack", armor=0) == {"foe_hp": 9} | HURT


def test_armor_may_stop_criticals_only_while_intact():
    intact = {"armor.stops_criticals": "while_intact"}
    assert changes(luckless(ARMORED_FOE | intact), "attack", foe_armor=1) == {"foe_armor": 0}
    assert changes(luckless(ARMORED_FOE | intact), "attack", foe_armor=0) == {"foe_hp": 7}
    assert changes(luckless(ARMORED_HERO | intact), "attack", armor=1) == {"foe_hp": 9, "armor": 0}
    assert changes(luckless(ARMORED_HERO | intact), "attack", armor=0)["hp"] == 7


def test_armor_of_no_hp_is_clothing():
    assert changes(luckless(ARMORED_HERO | {"armors.vest.hp": 0}), "attack")["hp"] == 7


def test_a_blow_that_is_fended_off_leaves_an_opening():
    assert changes(luckless({"weapons.stick.hit": 2}), "defend") == {"opening": True}
    assert changes(luckless({"weapons.stick.hit": 3}), "defend") == HURT
    assert changes(luckless({"weapons.stick.hit": 3, "fight.defend": 3}), "defend")["opening"]
    assert changes(luckless(HARMLESS), "defend") == {}


def test_an_opening_adds_to_the_next_action_alone():
    assert changes(luckless(HARMLESS), "attack", opening=True) == {"foe_hp": 8, "opening": False}
    assert changes(luckless(HARMLESS | {"fight.opening": 5}), "attack", opening=True)["foe_hp"] == 7
    assert changes(luckless(HARMLESS), "defend", opening=True) == {"opening": False}


def test_the_foe_goes_round_its_tactic():
    rules = luckless({"foes.dummy.tactic": ["attack", "wait", "defend", "smash"]})
    assert [changes(rules, "attack", beat=beat) for beat in (1, 2, 3, 4)] == [
        {"beat": 2, "foe_hp": 9} | HURT,
        {"beat": 3, "foe_hp": 9},
        {"beat": 4} | FAILED,
        {"beat": 1, "foe_hp": 9, "hp": 8, "wounds": 2},
    ]


def test_a_smash_adds_heavy_dice():
    rules = luckless({"foes.dummy.tactic": "smash", "fight.heavy_dice": 3})
    assert changes(rules, "attack")["wounds"] == 4


def test_a_parley_is_a_social_check_against_first_impression():
    assert changes(luckless(), "parley") == FAILED | HURT
    assert changes(luckless({"foes.dummy.first_impression": 0}), "parley") == {
        "phase": "talked down"
    }
    assert "parley" not in legal_actions(luckless({"foes.dummy.talks": False}), {})


def test_resolve_counts_until_the_foe_is_shaken():
    rules = luckless({"foes.dummy.first_impression": 0, "foes.dummy.resolve": 1})
    assert changes(rules, "parley", foe_hp=6) == FAILED | HURT
    assert changes(rules, "parley", foe_hp=5) == {"phase": "talked down"}
    assert changes(rules, "parley", disarmed=True) == {"phase": "talked down"}


def test_running_is_a_chase_check_against_athletics():
    slow = {"foes.dummy.athletics": 0}
    assert changes(luckless(), "run") == FAILED | HURT
    assert changes(luckless(slow), "run") == {"phase": "fled"}
    burdened = slow | {"builds.pupil.armor": "vest", "armors.vest.burden": 1}
    assert changes(luckless(burdened), "run") == FAILED | {"armor": 1}


def test_only_a_failed_check_in_a_skill_earns_a_point():
    assert changes(luckless(HARMLESS), "attack") == {"foe_hp": 9}
    missing = HARMLESS | {"foes.dummy.defense": 9}
    assert changes(luckless(missing), "attack") == FAILED
    assert changes(luckless(missing | {"builds.pupil.ranks.fencing": 0}), "attack") == FAILED
    assert changes(luckless(missing | {"builds.pupil.weapon": "stick"}), "attack") == {}


def test_actions_can_be_forbidden():
    assert legal_actions(luckless(), {}) == ["attack", "defend", "parley", "run"]
    assert legal_actions(luckless({"forbid": ["run", "defend"]}), {}) == ["attack", "parley"]


@pytest.mark.parametrize(
    ("overrides", "actions", "rewards"),
    [
        ({"foes.dummy.hp": 2}, ["attack", "attack"], [-10 + 0.5, 1 + 0.5]),
        ({"foes.dummy.first_impression": 0}, ["run", "parley"], [100 - 10 + 0.5, 2 + 0.5]),
        ({"foes.dummy.athletics": 0}, ["run"], [4 + 0.5]),
        ({"wounds": 9, "forbid": ["defend", "parley", "run"]}, ["run"], [-1000 - 10 + 0.5 - 0.25]),
        ({"wounds": 9}, ["attack"], [-1000 - 10 + 0.5]),
    ],
)
def test_each_event_pays_its_reward(overrides, actions, rewards):
    pay = {"win": 1, "parley": 2, "escape": 4, "death": -1000, "wound": -10, "skill_point": 100}
    rules = luckless(overrides | {"reward": pay | {"step": 0.5, "illegal": -0.25}})
    env = gym.make("udom/Duel-v0", rules=rules)
    env.reset(seed=0)
    steps = [env.step(rules.action_names.index(action)) for action in actions]
    assert [step[1] for step in steps] == rewards
    assert [step[2] for step in steps] == [False] * (len(steps) - 1) + [True]


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"hp": 11}, "hp: must be from 1 to 10"),
        ({"armor": 1}, "armor: must be from 0 to 0"),
        ({"foe_hp": 0}, "foe_hp: must be from 1 to 10"),
        ({"beat": 2}, "beat: must be from 1 to 1"),
        ({"sundered": True}, "sundered: 'dummy' wears no armor"),
        ({"spent": "block"}, "spent: there is no once-a-fight ability called 'block'"),
        ({"phase": "won", "foe_hp": 3}, "foe_hp: must be left out"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(RulesError, match=message):
        legal_actions(luckless(), position)
