"""Each rule of the campaign, from a set position."""

import pytest

from tests.frontier.files import isle
from tests.support.stepping import legal, step
from udom_env.envs.single import GameEnv
from udom_env.render.moment import moment_of

ISLE = isle()
SURE = {"milton_die": [1]}  # every die takes 1
TOMB = {"phase": "fighting", "explored": ["mouth"], "cleared": ["mouth"], "room": "tomb"}


def making(phase, pc, **party):
    return {"phase": phase, "making": pc, "party": party}


def in_barrow(delve, **rest):
    return {"phase": "delving", "dungeon": "barrow", "delve": delve, **rest}


def at_war(**battle):
    return {"phase": "at war", "castles": 1, "battle": battle}


def raided(**rest):
    return {"phase": "raided", "raider": "inquisition", **rest}


def faction(position, name="inquisition"):
    return position["factions"][name]


def test_the_first_steps_make_the_party_traits_and_then_mutations():
    env, phases = GameEnv(rules=isle({"creation.given": "chosen", "creation.pouches": 4})), []
    env.reset(seed=0)
    for name in ("be rash", "be bold", "be vain", "be nimble", "take carapace", "take mole claws"):
        phases.append(tuple(env.get_state()["position"][key] for key in ("making", "phase")))
        _, reward, *_, info = env.step(env.action_names.index(name))
    traits = [(pc, f"{it} trait") for pc in ("Ash", "Elm") for it in ("negative", "positive")]
    assert phases == [*traits, ("Ash", "mutation"), ("Elm", "mutation")]
    made = env.get_state()["position"]
    assert made["party"] == {
        "Ash": {"negative": "rash", "positive": "bold", "mutation": "carapace"},
        "Elm": {"negative": "vain", "positive": "nimble", "mutation": "mole claws"},
    }
    assert (made["phase"], made["seasons_left"], made["pouches"]) == ("planning", 6, 4)
    assert (reward, info["illegal_actions"]) == (4, 0)


def test_the_positive_trait_is_not_the_players_to_choose():
    ends = step(ISLE, making("negative trait", "Ash"), "be rash").ends
    dealt = {end["party"]["Ash"]["positive"]: chance for chance, end in ends}
    assert dealt == dict.fromkeys(["bold", "patient", "nimble", "worldly"], 1 / 4)


def test_each_clash_between_two_pcs_costs_full_morale():
    position = making("negative trait", "Elm", Ash={"negative": "vain", "positive": "patient"})
    ends = step(isle({"traits.clash_cost": 2}), position, "be rash").ends
    morale = {end["party"]["Elm"]["positive"]: end["delve"]["full_morale"] for _, end in ends}
    assert morale == {"bold": 6, "patient": 6, "nimble": 6, "worldly": 4}


@pytest.mark.parametrize(("morale", "unpaid", "refund"), [(3, 10, 0), (7, 6, 2), (13, 0, 8)])
def test_a_death_gives_back_only_what_its_clashes_cost(morale, unpaid, refund):
    """Three clashes cost 4 each, and the death ends two."""
    changes = {"party.morale": morale, "traits.clash_cost": 4, "advancement.death": 0}
    env = GameEnv("bitter-isles", changes)
    info = env.reset(seed=0)[1]
    moves = ["be vain"] * 3 + ["take carapace", "take second heart", "take furnace gut"]
    moves += ["delve the palace", "enter gate"]
    while not info["deaths"]:
        env.set_state(before := env.get_state())
        info = env.step(env.action_names.index(moves.pop(0) if moves else "attack"))[-1]
    assert before["position"].get("unpaid_clashes", 0) == unpaid
    assert env.get_state()["position"]["delve"]["full_morale"] == 1 + refund


def test_no_two_living_pcs_share_a_mutation():
    position = making("mutation", "Elm", Ash={"mutation": "carapace"})
    assert legal(ISLE, position) == ["take scorpion tail", "take mole claws"]
    scarce = isle({"creation.mutations": ["carapace"]})
    after = step(scarce, making("mutation", "Ash"), "take carapace").only
    assert (after["phase"], after["party"]["Elm"]["mutation"]) == ("planning", None)


def test_the_traits_that_were_chosen_shift_checks():
    def chance(trait):
        position = in_barrow(TOMB, party={"Elm": {"negative": trait}})
        return step(isle(SURE), position, "flow").chance(lambda it: it["delve"]["power"] == 1)

    assert (chance("vain"), chance("stubborn")) == pytest.approx((30 / 36, 26 / 36))


def test_each_season_the_party_does_one_thing_until_the_seasons_run_out():
    for plan in ("rest", "establish enterprise", "repair castle", "deal with rebels"):
        assert step(ISLE, {"pouches": 20}, plan).only["seasons_left"] == 5
        assert step(ISLE, {"pouches": 20, "seasons_left": 1}, plan).only["phase"] == "over"


def test_a_delve_is_one_trip_into_one_dungeon():
    inside = step(ISLE, {}, "delve mine").only
    assert legal(ISLE, inside) == ["retreat", "enter adit"]
    met = step(ISLE, inside, "enter adit").chance(lambda it: it["delve"]["monster"] == "wight")
    assert met == pytest.approx(1 / 4)
    after = step(ISLE, inside, "retreat").only
    assert (after["phase"], after["seasons_left"]) == ("planning", 5)


def test_a_tunnel_stays_in_its_dungeon():
    position = in_barrow({}, party={"Ash": {"mutation": "mole claws"}})
    assert legal(ISLE, step(ISLE, position, "use mole claws").only) == ["enter tomb"]
    position["delve"] = {"explored": ["mouth"], "cleared": ["mouth"]}
    assert "use mole claws" not in legal(ISLE, position)


def test_between_delves_the_party_rests_and_rooms_reset_but_what_was_taken_stays_taken():
    uses = {"carapace": 0, "ember wand": 2}
    delve = {"explored": ["mouth"], "cleared": ["mouth"], "morale": 1, "uses": uses}
    position = in_barrow(delve, party={"Ash": {"mutation": "carapace"}})
    after = step(ISLE, position, "retreat").only["delve"]
    assert (after["morale"], after["explored"], after["cleared"]) == (8, [], ["mouth"])
    assert (after["uses"]["carapace"], after["uses"]["ember wand"]) == (1, 2)
    assert step(isle({"restock": True}), position, "retreat").only["delve"]["cleared"] == []


def test_an_emptied_dungeon_is_left_and_closed():
    result = step(ISLE, in_barrow(TOMB | {"toughness": 1}, pouches=2), "attack")
    assert (result.only["phase"], result.only["pouches"], result.reward) == ("planning", 7, 5)
    assert [it for it in legal(ISLE, result.only) if it.startswith("delve")] == ["delve mine"]


def test_full_morale_carries_over_raised_by_feats_and_lowered_by_deaths():
    won = step(ISLE, in_barrow(TOMB | {"toughness": 1}), "attack").only
    assert step(ISLE, won, "delve mine").only["delve"]["morale"] == 9
    lost = step(isle(SURE), in_barrow(TOMB | {"morale": 2}), "attack").only
    assert lost["party"]["Elm"] == {"alive": False}
    assert step(ISLE, lost, "delve mine").only["delve"]["morale"] == 6


def test_a_dead_pc_can_be_replaced():
    party = {"Ash": {"alive": False}, "Elm": {"mutation": "carapace"}}
    position = {"party": party, "pouches": 3, "delve": {"full_morale": 5}}
    assert "recruit" not in legal(ISLE, position | {"pouches": 1}) + legal(ISLE, {"pouches": 3})
    rules = isle({"creation.positive": ["bold"]})
    for action in ("recruit", "be vain", "take mole claws"):
        position = step(rules, position, action).only
    assert (position["phase"], position["seasons_left"], position["pouches"]) == ("planning", 6, 1)
    assert position["party"]["Ash"]["mutation"] == "mole claws"
    assert position["delve"]["full_morale"] == 6


def test_the_campaign_ends_when_every_pc_is_dead():
    position = in_barrow(TOMB | {"morale": 2}, party={"Elm": {"alive": False}})
    assert step(isle(SURE), position, "attack").only["phase"] == "over"


def test_an_enterprise_costs_10_pouches_and_pays_each_season():
    assert "establish enterprise" not in legal(ISLE, {"pouches": 9})
    assert "establish enterprise" not in legal(ISLE, {"pouches": 10, "enterprises": 3})
    after = step(ISLE, {"pouches": 10, "enterprises": 1}, "establish enterprise").only
    assert (after["enterprises"], after["pouches"]) == (2, 4)
    assert step(ISLE, after, "rest").only["pouches"] == 8


def test_a_castle_costs_20_pouches_and_holds_an_army():
    assert not {"repair castle", "wage war"} & set(legal(ISLE, {"pouches": 19}))
    assert "repair castle" not in legal(ISLE, {"pouches": 20, "castles": 2})
    after = step(ISLE, {"pouches": 20}, "repair castle").only
    assert (after["castles"], after["pouches"], after["army"]) == (1, 0, 14)
    assert "wage war" in legal(ISLE, after)


def test_the_army_musters_up_to_what_castles_victories_and_friends_allow():
    def army(**position):
        return step(ISLE, {"castles": 1, "army": 13} | position, "rest").only["army"]

    assert (army(army=1), army(army=1, castles=2), army()) == (7, 13, 14)
    assert (army(victories=1), army(factions={"rebels": {"standing": 1}})) == (16, 17)
    assert army(castles=0, army=0, victories=1) == 0


def test_a_war_is_a_fight_in_which_the_army_has_the_morale():
    ends = step(ISLE, {"castles": 1}, "wage war").ends
    assert {end["battle"]["morale"]: chance for chance, end in ends} == pytest.approx(
        {14: 1 / 2, 13: 1 / 6, 12: 1 / 6, 11: 1 / 6}
    )
    assert legal(ISLE, at_war()) == ["retreat", "attack", "force", "focus", "flow"]
    rules = isle(SURE | {"war.focus": 0})
    assert step(rules, at_war(), "attack").only["battle"]["toughness"] == 1
    weakened = step(rules, at_war(), "focus").chance(lambda it: it["battle"]["power"] == 0)
    assert weakened == pytest.approx(15 / 36)


def test_a_victory_brings_pouches_and_glory_and_then_the_next_enemy():
    result = step(ISLE, at_war(toughness=1, morale=5), "attack")
    after = result.only
    assert (after["victories"], after["pouches"], after["army"], result.reward) == (1, 3, 11, 10)
    assert step(isle(SURE), after, "wage war").only["battle"]["power"] == 6
    assert "wage war" not in legal(ISLE, {"castles": 1, "victories": 2})


def test_an_army_that_falls_back_keeps_its_morale_and_the_enemy_recovers():
    rules = isle(SURE | {"castle.muster": 0})
    after = step(rules, at_war(toughness=1, morale=5), "retreat").only
    assert (after["army"], after["victories"], after["seasons_left"]) == (5, 0, 5)
    assert step(rules, after, "wage war").only["battle"]["toughness"] == 2


@pytest.mark.parametrize("kills", [True, False])
@pytest.mark.parametrize("razes", [True, False])
def test_a_rout_in_battle_kills_a_pc(kills, razes):
    rules = isle(SURE | {"war": {"rout_kills": kills, "rout_razes": razes}})
    result = step(rules, at_war(morale=1), "attack")
    after = result.only
    assert (after["party"]["Elm"] == {"alive": False}) == kills
    assert (after["delve"]["full_morale"], after["seasons_left"]) == (8 - 2 * kills, 5)
    assert (after["castles"], after["army"], result.reward) == ((0, 0, -15) if razes else (1, 6, 0))


@pytest.mark.parametrize(
    ("deed", "position", "action"),
    [
        ("season", {}, "rest"),
        ("delve", {}, "delve mine"),
        ("mutation", in_barrow(TOMB, party={"Ash": {"mutation": "carapace"}}), "use carapace"),
        ("enterprise", {"pouches": 10}, "establish enterprise"),
        ("castle", {"pouches": 20}, "repair castle"),
        ("victory", at_war(toughness=1), "attack"),
        ("deal", {}, "deal with rebels"),
    ],
)
def test_deeds_move_clocks_and_standings(deed, position, action):
    rules = isle({"factions.rebels": {"clock": {deed: 3}, "standing": {deed: -5, "limit": 2}}})
    assert faction(step(rules, position, action).only, "rebels") == {"standing": -2, "clock": 3}


def test_mutations_but_not_items_speed_the_inquisitions_clock():
    delve = TOMB | {"uses": {"ember wand": 1}}
    position = in_barrow(delve, party={"Ash": {"mutation": "carapace"}})
    assert faction(step(ISLE, position, "use carapace").only)["clock"] == 2
    assert faction(step(ISLE, position, "use ember wand").only)["clock"] == 0


def test_a_deal_has_a_price_and_moves_that_faction_alone():
    assert "deal with inquisition" not in legal(ISLE, {})
    position = {"pouches": 1, "factions": {"inquisition": {"clock": 5}}}
    after = step(ISLE, position, "deal with inquisition").only
    assert (after["pouches"], faction(after)) == (0, {"standing": 1, "clock": 2})
    assert faction(step(ISLE, position, "deal with rebels").ends[0][1])["standing"] == 0


def test_a_full_clock_brings_a_raid_the_tougher_the_lower_the_standing():
    def after(standing):
        factions = {"inquisition": {"clock": 5, "standing": standing}}
        return step(isle(SURE), {"castles": 1, "factions": factions}, "rest").only

    assert (after(0)["phase"], faction(after(0))["clock"]) == ("raided", 0)
    assert after(-2)["battle"] == {
        "morale": 14 + 8 - 1,
        "power": 1,
        "toughness": 4,
        "facing": False,
    }
    assert (after(1)["phase"], faction(after(1))["clock"]) == ("planning", 0)


def test_a_full_clock_brings_a_friends_gift():
    def gift(standing):
        factions = {"rebels": {"clock": 4, "standing": standing}}
        return step(ISLE, {"factions": factions}, "rest").reward

    assert [gift(it) for it in (-1, 0, 1, 3)] == [0, 0, 2, 6]


def test_raiders_who_are_not_beaten_steal_and_burn():
    position = raided(pouches=7, enterprises=2, castles=1, battle={"morale": 11, "toughness": 1})
    won, fled = (step(ISLE, position, action) for action in ("attack", "retreat"))
    assert (won.only["pouches"], won.only["enterprises"], won.only["army"]) == (7, 2, 3)
    assert (fled.only["pouches"], fled.only["enterprises"], fled.reward) == (2, 1, -10)
    routed = step(isle(SURE), raided(pouches=3, battle={"morale": 1}), "attack")
    assert (routed.only["pouches"], routed.counters["deaths"]) == (0, 1)
    assert won.only["seasons_left"] == routed.only["seasons_left"] == 5


def test_a_plan_can_be_forbidden():
    position = {"pouches": 20, "castles": 1, "party": {"Elm": {"alive": False}}}
    words = {"enterprise": "establish", "castle": "repair", "war": "wage"}
    for plan in ("delve", "enterprise", "castle", "war", "deal", "recruit"):
        lost = set(legal(ISLE, position)) - set(legal(isle({"forbid": plan}), position))
        assert {action.split()[0] for action in lost} == {words.get(plan, plan)}


@pytest.mark.parametrize(("standing", "full"), [(-2, 16), (0, 16), (2, 22)])
def test_an_army_that_has_mustered_fills_its_gauge(standing, full):
    env = GameEnv(rules=isle({"castle.muster": 50}))

    def gauges_after(action):
        env.step(env.action_names.index(action))
        return {it.label: (it.value, it.full) for it in moment_of(env._batch).board.gauges}

    env.reset(seed=0)
    friends = {"rebels": {"standing": standing}}
    env.set_state({"position": {"castles": 1, "victories": 1, "army": 1, "factions": friends}})
    assert gauges_after("rest")["Army"] == (full, full)
    assert gauges_after("wage war")["Morale"][1] == full
