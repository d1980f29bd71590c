"""Each rule, from a set position. Here a die always shows 1 and checks are foregone."""

import pytest

import udom_env
from tests.delve.table import Table
from tests.support.dungeon import DEEP, FIGHT, INSIDE, OBSTACLE, RULES

RATS = {"encounters": {"chance": 1, "table": {"rat": 1}}}
APPROACHES = ["force", "focus", "flow"]


def test_the_game_starts_choosing_at_full_morale():
    table = Table()
    table.env.reset()
    table.shows(phase="choosing", morale=10, full_morale=10, trips_left=2, dead=0, explored=[])
    assert table.env.action_names == (
        *("retreat", "retire", "attack", "force", "focus", "flow", "stand"),
        *("enter gate", "enter den", "enter pit", "enter vault"),
    )


@pytest.mark.parametrize(
    ("position", "forbid", "legal"),
    [
        ({}, [], ["retreat", "retire", "enter gate"]),
        (INSIDE, ["flee", "maneuver"], ["retreat", "retire", "enter den", "enter pit"]),
        (DEEP, ["leave"], ["retire", "enter pit", "enter vault"]),
        (FIGHT, ["leave"], ["retreat", "attack", *APPROACHES]),
        (FIGHT, ["maneuver"], ["retreat", "attack"]),
        (FIGHT, ["flee"], ["attack", *APPROACHES]),
        (OBSTACLE, ["maneuver", "leave"], ["retreat", *APPROACHES]),
        (OBSTACLE, ["flee"], APPROACHES),
        (FIGHT | {"phase": "facing"}, [], ["retreat", "stand"]),
        (FIGHT | {"phase": "facing"}, ["flee"], ["stand"]),
    ],
)
def test_legal_actions(position, forbid, legal):
    assert Table(position, {"forbid": forbid, "retreat.before_strike": True}).legal == legal


def test_an_empty_room_settles_at_once():
    table = Table({}, {"reward.room": 0.5, "reward.step": -0.125}).do("enter gate")
    table.shows(phase="choosing", explored=["gate"], cleared=[], reward=0.375)
    table.counts(rooms=1)


def test_the_monster_strikes_first():
    table = Table(INSIDE).do("enter den")
    table.shows(phase="fighting", monster="ogre", power=2, toughness=3, morale=8, reward=0)


def test_random_encounters_come_where_no_monster_is_left():
    Table({}, RATS).do("enter gate").shows(monster="rat", morale=9)
    Table(INSIDE, RATS).do("enter den").shows(monster="ogre")
    Table(INSIDE | {"cleared": ["den"]}, RATS).do("enter den").shows(monster="rat")
    Table(INSIDE, RATS).do("enter pit", "attack").shows(phase="at obstacle", morale=9)


def test_a_cleared_room_has_no_monster_obstacle_treasure_or_feat():
    table = Table(INSIDE | {"cleared": ["den", "pit"]}).do("enter pit", "enter den")
    table.shows(phase="choosing", explored=["gate", "den", "pit"], morale=10, full_morale=10)
    table.counts(rooms=2)


def test_an_attack_lowers_toughness_and_the_next_round_begins():
    Table(FIGHT).do("attack").shows(phase="fighting", toughness=2, morale=8)


def test_a_kill_pays_and_clears_the_room_without_another_strike():
    table = Table(FIGHT | {"toughness": 1, "morale": 5}, {"reward.kill": 0.5, "reward.pouch": 2})
    table.do("attack").shows(phase="choosing", cleared=["den"], reward=12.5, morale=6)
    table.counts(kills=1, pouches=6, rooms=1, cleared=1)


@pytest.mark.parametrize(
    ("power", "approach", "after"),
    [(4, "force", 2), (2, "force", 1), (1, "focus", 4), (4, "flow", 6)],
)
def test_a_maneuver_moves_power_within_its_limits_before_the_strike(power, approach, after):
    maneuver = {"weaken": 2, "backfire": 3, "min_power": 1, "max_rise": 4}
    table = Table(FIGHT | {"power": power}, {"maneuver": maneuver}).do(approach)
    table.shows(power=after, toughness=3, morale=10 - after)
    table.counts(maneuvers=1)


def test_no_dice_means_no_loss():
    Table(FIGHT | {"power": 1}).do("force").shows(power=0, morale=10)


def test_a_check_adds_the_modifier_of_what_it_is_against():
    Table(FIGHT, {"monsters.ogre.flow": 26}).do("flow").shows(power=1)
    Table(OBSTACLE, {"rooms.pit.obstacle.force": -25}).do("force").shows(morale=7)
    Table(OBSTACLE, {"check.target": 33}).do("force").shows(morale=7)


def test_facing_lets_the_party_leave_unhurt_before_every_strike():
    table = Table(INSIDE, {"retreat": {"before_strike": True, "to": "corridor"}})
    table.do("enter den").shows(phase="facing", morale=10)
    table.do("stand").shows(phase="fighting", morale=8)
    table.do("attack").shows(phase="facing", morale=8, toughness=2)
    table.do("retreat").shows(phase="choosing", morale=8)


def test_an_obstacle_harms_until_it_is_passed():
    table = Table(INSIDE)
    table.do("enter pit").shows(phase="at obstacle", morale=10)
    table.do("focus", "flow").shows(phase="at obstacle", morale=4, reward=0)
    table.do("force").shows(phase="choosing", morale=4, cleared=["pit"], reward=1)
    table.counts(pouches=1, rooms=1, cleared=1)


@pytest.mark.parametrize(("full", "gain"), [(4, 3), (13, 2), (15, 0)])
def test_a_feat_raises_both_morales_up_to_the_cap(full, gain):
    position = FIGHT | {"toughness": 1, "morale": 2, "full_morale": full}
    table = Table(position, {"advancement": {"feat": 3, "max_gain": 5}})
    table.do("attack").shows(morale=2 + gain, full_morale=full + gain)


@pytest.mark.parametrize("restock", [False, True])
def test_clearing_the_last_keyed_room_ends_the_game_unless_rooms_restock(restock):
    table = Table(OBSTACLE | {"cleared": ["den", "vault"]}, {"exit.restock": restock})
    table.do("force").shows(over=not restock, reward=1)


def test_retiring_ends_the_game():
    Table(INSIDE, {"reward.trip": 3}).do("retire").shows(over=True, phase="over", reward=0)


@pytest.mark.parametrize("position", [INSIDE, FIGHT, OBSTACLE])
def test_a_retreat_ends_the_trip(position):
    table = Table(position | {"morale": 2}, {"reward.trip": -0.5}).do("retreat")
    table.shows(phase="choosing", morale=10, trips_left=1, explored=[], reward=-0.5, over=False)
    table.counts(retreats=1, new_trips=1, **({} if position is INSIDE else {"flights": 1}))


def test_the_corridor_is_only_for_flight():
    table = Table(FIGHT | {"morale": 5, "toughness": 1, "power": 4}, {"retreat.to": "corridor"})
    table.do("retreat").shows(phase="choosing", morale=5, trips_left=2, explored=["gate"])
    table.do("enter den").shows(toughness=3, power=2)
    table.do("retreat", "retreat").shows(morale=10, trips_left=1)


def test_a_killed_monster_is_back_if_its_room_was_not_finished():
    table = Table(DEEP | {"phase": "fighting", "room": "vault", "toughness": 1})
    table.do("attack").shows(phase="at obstacle", reward=2)
    table.do("retreat").shows(reward=0, cleared=["den"])
    table.do("enter gate", "enter den", "enter vault").shows(monster="ogre", toughness=3)


@pytest.mark.parametrize(
    ("position", "action"), [(FIGHT | {"morale": 2}, "attack"), (OBSTACLE | {"morale": 1}, "flow")]
)
@pytest.mark.parametrize("to", ["outside", "corridor"])
def test_a_rout_kills_one_lowers_full_morale_and_ends_the_trip(position, action, to):
    table = Table(position, {"retreat.to": to, "reward.trip": -1}).do(action)
    table.shows(phase="choosing", dead=1, morale=8, full_morale=8, trips_left=1, reward=-6)
    table.counts(deaths=1, new_trips=1)


def test_one_morale_left_is_no_rout():
    Table(FIGHT | {"morale": 3}).do("attack").shows(phase="fighting", morale=1, dead=0)


def test_full_morale_does_not_fall_below_one():
    Table(FIGHT | {"full_morale": 2}).do("attack").shows(morale=1, full_morale=1, dead=1)


@pytest.mark.parametrize("drop_gold", [False, True])
def test_a_rout_can_drop_the_gold_of_this_trip_only(drop_gold):
    table = Table(OBSTACLE, {"rout.drop_gold": drop_gold, "party.morale": 9})
    table.do("force", "retreat", "enter gate", "enter den", "attack", "attack", "attack")
    table.shows(carried=6 * drop_gold, morale=4)
    table.do("enter vault", "attack")
    table.shows(dead=1, carried=0, cleared=["den", "pit"], reward=-5 - 6 * drop_gold)
    assert (table.info["pouches"], table.info["dropped"]) == ((1, 6) if drop_gold else (7, 0))


@pytest.mark.parametrize(
    ("position", "action", "reward"),
    [
        ({"trips_left": 0}, "retreat", 0),
        (FIGHT | {"trips_left": 0}, "retreat", 0),
        (FIGHT | {"trips_left": 0, "morale": 1}, "attack", -5),
        (FIGHT | {"dead": 2, "morale": 1}, "attack", -5),
    ],
)
def test_the_last_trip_or_the_last_death_ends_the_game_with_no_new_trip(position, action, reward):
    Table(position, {"reward.trip": 100}).do(action).shows(over=True, reward=reward)


def test_unlimited_trips_never_run_out():
    Table({}, {"trips": "unlimited"}).do(*["retreat"] * 20).shows(over=False, trips_left=None)


@pytest.mark.parametrize(
    ("exit_rules", "explored", "cleared"),
    [
        ({}, [], ["den"]),
        ({"reset_rooms": False}, ["gate", "den"], ["den"]),
        ({"restock": True}, [], []),
    ],
)
def test_what_the_dungeon_remembers_between_trips(exit_rules, explored, cleared):
    Table(DEEP, {"exit": exit_rules}).do("retreat").shows(explored=explored, cleared=cleared)


def test_a_masked_action_is_no_cheaper_than_the_step_that_is_played_for_it():
    only_attack = {"forbid": ["flee", "maneuver"], "reward.step": -1, "reward.illegal": -0.25}
    masked, legal = Table(FIGHT, only_attack).env, Table(FIGHT, only_attack).env
    reward = legal.step(legal.action_names.index("attack"))[1]
    assert masked.step(masked.action_names.index("retire"))[1] == reward - 0.25
    assert masked.get_state()["position"] == legal.get_state()["position"]


def test_no_supplies_run_out():
    table = Table({}, {"trips": "unlimited"})
    start = table.env.get_state()["position"]
    table.do(*["enter gate", "retreat"] * 100).shows(**start, reward=0)


def test_a_table_for_a_d100_may_end_in_00():
    rules = udom_env.load_rules(RULES, {"encounters.table": {"01-75": "rat", "76-00": "ogre"}})
    assert rules.spec.encounters.table == {"rat": 75, "ogre": 25}


def test_treasure_comes_in_whole_pouches():
    with pytest.raises(udom_env.RulesError, match="treasure: must be a whole number"):
        Table({}, {"rooms.vault.treasure": 0.5})
