"""Each rule of the campaign, from a set position."""

import pytest

from tests.caves.worlds import envoy, facing, fighting, travelling, world
from tests.support.stepping import legal, step
from udom_env.dice.middie import parse_pool


def skill(position, name):
    return position["hero"]["skills"][name]


def entered(rules, position):
    return [it.removeprefix("enter ") for it in legal(rules, position) if it.startswith("enter ")]


def passed(position):
    return position["phase"] == "exploring"


def test_the_game_starts_with_a_choice_of_builds():
    assert legal(world(), {"phase": "choosing"}) == ["play envoy", "play soldier"]
    chosen = step(world(), {"phase": "choosing"}, "play soldier").only
    assert (chosen["hp"], chosen["armor"], chosen["cave"], chosen["watches"]) == (
        12,
        5,
        "hearth",
        20,
    )
    assert (chosen["hero"]["weapon"], chosen["hero"]["abilities"]) == ("arming sword", ["block"])


def test_a_room_opens_those_beyond_it():
    assert entered(world(), {"cave": "mine"}) == ["gate"]
    assert entered(world(), {"cave": "mine", "explored": ["gate"]}) == ["hall"]
    assert entered(world(), {"cave": "mine", "explored": ["hall"]}) == ["gate"]
    inside = step(world({"time.room": 3}), {"cave": "mine"}, "enter gate").only
    assert (inside["phase"], inside["room"], inside["watches"]) == ("facing", "gate", 17)
    assert legal(world(), inside) == ["talk", "sneak", "fight", "withdraw"]
    assert step(world(), inside, "withdraw").only["explored"] == []


@pytest.mark.parametrize(
    ("action", "way", "challenge"),
    [
        ("talk", "talk", "social"),
        ("sneak", "sneak", "stealth"),
        ("run past", "run", "chase"),
        ("endure", "endure", "hardship"),
    ],
)
def test_each_way_is_a_check_of_its_own_challenge(action, way, challenge):
    rules = world({"caves.mine.rooms.hall.against": {way: "d4 d6 d6"}})
    for build in ("envoy", "soldier"):
        chance = rules.spec.chance(rules.spec.builds[build], challenge, parse_pool("d4 d6 d6"))
        result = step(rules, facing("hall", hero={"build": build}), action)
        assert result.chance(passed) == pytest.approx(chance)
        assert result.chance(lambda it: skill(it, challenge)["remaining"]) == pytest.approx(
            1 - chance
        )


def test_failing_before_a_foe_starts_its_fight():
    result = step(world(), facing("gate"), "talk")
    assert result.chance(passed) == pytest.approx(
        world().spec.chance(world().spec.builds["envoy"], "social", parse_pool("d4 d4 d6"))
    )
    (failed,) = (end for _, end in result.ends if not passed(end))
    assert (failed["phase"], failed["fight"]["foe_hp"], failed["watches"]) == ("fighting", 9, 20)
    assert not failed["fight"]["opening"]


@pytest.mark.parametrize("first_strike", [True, False])
def test_picking_a_fight_gives_an_opening(first_strike):
    picked = step(world({"first_strike": first_strike}), facing("gate"), "fight").only
    assert picked["fight"]["opening"] == first_strike


def test_failing_a_hazard_costs_hp_and_time():
    ends = step(world({"time.retry": 2}), facing("shaft"), "endure").ends
    assert [(it["hp"], it["armor"], it["watches"], it["phase"]) for _, it in ends] == [
        (9, 2, 18, "facing"),
        (8, 2, 18, "facing"),
    ]


def test_a_beaten_foe_gives_up_the_room_and_one_fled_from_keeps_it():
    won = step(world(), fighting(fight={"foe_hp": 1, "foe_armor": 0}), "attack")
    assert {tuple(it["explored"]) for _, it in won.ends if passed(it)} == {("gate",)}
    talked, fled = (step(world(), fighting(hp=7), action) for action in ("parley", "run"))
    assert [(it["explored"], it["hp"]) for _, it in talked.ends if passed(it)] == [(["gate"], 7)]
    assert [(it["explored"], it["hp"]) for _, it in fled.ends if passed(it)] == [([], 7)]


@pytest.mark.parametrize(
    ("action", "name"), [("attack", "sword and shield"), ("parley", "social"), ("run", "chase")]
)
def test_a_failure_in_a_fight_earns_a_point_in_its_own_skill(action, name):
    result = step(world(), fighting(), action)
    earned = result.chance(lambda it: skill(it, name)["remaining"] == 1)
    assert 0 < earned == pytest.approx(result.counters["skill_points"])


def test_a_failure_on_the_surface_earns_a_point_in_its_own_skill():
    rules = world({f"goo.kinds.bog black.{key}": 99 for key in ("hiding", "speed", "grip")})
    goo = {"kind": "bog black"}
    for position, action, name, chance in [
        (travelling("moor"), "press on", "stealth", 3 / 4),
        (travelling(None, goo), "press on", "chase", 1),
        (travelling("moor", goo | {"clings": True}), "scrape", "hardship", 1),
    ]:
        result = step(rules, position, action)
        assert result.chance(lambda it, n=name: skill(it, n)["remaining"]) == pytest.approx(chance)


def test_safe_checks_can_be_made_to_teach_nothing():
    rules = world({"learning.safe_checks": False})
    assert step(rules, facing("hall"), "endure").counters["skill_points"] == 0
    assert step(rules, facing("shaft"), "endure").counters["skill_points"] == 1


def test_rank_n_costs_n_points_and_both_counts_are_kept():
    def holding(points):
        return {"hero": envoy(skills={"social": {"remaining": points}})}

    assert "train social" not in legal(world(), holding(4))
    trained = step(world(), holding(6), "train social").only
    assert skill(trained, "social") == {"rank": 5, "remaining": 1, "used": 15}
    before, after = (
        step(world(), facing("gate", hero=it["hero"]), "talk").chance(passed)
        for it in (holding(6), trained)
    )
    assert after > before


def test_ranks_and_points_stop_only_at_their_storage_limits():
    def at(rank):
        return {"hero": envoy(skills={"hardship": {"rank": rank, "remaining": 100}})}

    assert skill(step(world(), at(49), "train hardship").only, "hardship")["rank"] == 50
    assert "train hardship" not in legal(world(), at(50))
    assert step(world(), facing("hall", **at(1)), "endure").counters["skill_points"] == 0


def test_points_buy_abilities_which_need_their_style_in_hand():
    hero = envoy(skills={"sword and shield": {"remaining": 2}, "pole-arm": {"remaining": 9}})
    lessons = [it for it in legal(world(), {"hero": hero}) if it.startswith("learn")]
    assert lessons == ["learn block", "learn shield bash"]  # not riposte, nor any without a rank
    taught = step(world(), {"hero": hero}, "learn shield bash").only["hero"]
    assert taught["skills"]["sword and shield"] == {"rank": 3, "remaining": 0, "used": 8}
    assert "use shield bash" not in legal(world(), fighting())
    assert "use shield bash" in legal(world(), fighting(hero=taught))
    assert "use shield bash" not in legal(world(), fighting(hero=taught | {"weapon": "spear"}))


def test_treasure_scores_only_at_home():
    taken = step(world(), facing("hall"), "run past")
    assert (taken.reward, taken.only["carried"], taken.only["looted"]) == (0, 5, ["hall"])
    last_step = travelling("moor", cave="mine", bound_for="hearth", looted=["hall"], carried=5)
    home = step(world(), last_step, "press on")
    assert (home.reward, home.only["carried"], home.only["purse"]) == (5, 0, 5)
    assert step(world(), {}, "enter cellar").reward == 1


def test_death_loses_what_is_carried():
    rules = world({"reward.death": -3})
    died = step(rules, facing("shaft", hp=1, looted=["hall"], carried=5), "endure")
    assert (died.only["phase"], died.reward, died.counters["lost"]) == ("over", -3, 5)


def test_the_game_ends_when_an_action_needs_more_time_than_is_left():
    away = {"cave": "mine", "looted": ["hall"], "carried": 5, "watches": 0}
    for position, action in [
        (away, "enter gate"),
        (travelling(bound_for="hearth", **away), "press on"),
        ({"watches": 3}, "rest"),
    ]:
        result = step(world(), position, action)
        assert (result.only["phase"], result.only["hp"], result.reward) == ("over", 10, 0)
    assert step(world(), travelling("moor", bound_for="hearth", **away), "press on").reward == 5


def test_caves_are_joined_by_journeys_whose_watches_count():
    assert [it for it in legal(world(), {}) if it.startswith("go to")] == ["go to mine"]
    outside = step(world(), {"cave": "mine", "hp": 6, "gel": 1}, "go to hearth").only
    assert (outside["phase"], outside["hp"], outside["gel"]) == ("travelling", 6, 1)
    on = step(world(), outside, "detour").only
    assert (on["journey"]["at"], on["watches"]) == ("fen", 18)  # the route, backwards
    assert step(world(), on, "turn back").only["cave"] == "mine"


def test_a_tunnel_joins_caves_once_its_rooms_are_explored():
    dug = {"explored": ["cellar", "shaft", "hall", "gate"]}
    assert entered(world(), {"explored": ["cellar"]}) == ["shaft"]
    through = step(world({"time.tunnel": 2}), dug, "go to mine").only
    assert (through["phase"], through["cave"], through["watches"]) == ("exploring", "mine", 18)
    assert (
        step(world(), {"explored": dug["explored"][:3]}, "go to mine").only["phase"] == "travelling"
    )


@pytest.mark.parametrize(("reset", "explored"), [(True, []), (False, ["cellar"])])
@pytest.mark.parametrize("action", ["go to mine", "rest"])
def test_rooms_reset_but_treasure_does_not(action, reset, explored):
    after = step(world({"exit.reset_rooms": reset}), {"explored": ["cellar"]}, action).only
    assert (after["explored"], after["looted"]) == (explored, ["cellar"])
    assert step(world(), {"looted": ["cellar"]}, "enter cellar").reward == 0


def test_rest_at_home_heals_and_mends():
    rested = step(world(), {"hp": 1, "armor": 0}, "rest").only
    assert (rested["hp"], rested["armor"], rested["watches"]) == (10, 2, 16)
    away = legal(world(), {"cave": "mine", "purse": 30, "gel": 1})
    assert away == ["go to hearth", "go to crag", "enter gate"]


def test_gear_is_bought_at_home_and_changes_the_dice():
    assert [it for it in legal(world(), {"purse": 11}) if "buy" in it] == [
        "buy spear",
        "buy felt boots",
    ]
    clad = step(world({"reward.spent": -1}), {"purse": 15}, "buy plate")
    assert (clad.reward, clad.only["purse"], clad.only["armor"]) == (-12, 3, 8)
    assert "buy plate" not in legal(world(), clad.only | {"purse": 15})
    shod = step(world(), {"purse": 3}, "buy felt boots").only["hero"]
    heavy, plain, quiet = (
        step(world(), facing("gate", hero=it), "sneak").chance(passed)
        for it in (clad.only["hero"], envoy(), shod)
    )
    assert heavy < plain < quiet


def test_goo_eats_organic_tools():
    def boots_after(goo):
        position = travelling(None, goo, hero=envoy(tools=["felt boots"]))
        return step(world(), position, "wait").only["hero"]["tools"]

    assert boots_after({"kind": "amber"}) == ["felt boots"]
    assert boots_after({"kind": "amber", "clings": True}) == []


def test_gel_sells_at_home():
    sold = step(world(), {"gel": 2}, "sell gel")
    assert (sold.reward, sold.only["gel"], sold.only["purse"]) == (6, 0, 6)


def test_without_practice_only_checks_that_can_gain_something_are_offered():
    strict = world({"forbid": "practice"})
    assert legal(world(), facing("hall")) == ["run past", "endure", "withdraw"]
    assert legal(strict, facing("hall")) == ["run past", "withdraw"]
    no_tunnel = world({"forbid": "practice", "caves.hearth": {}})
    assert entered(no_tunnel, {"cave": "mine"}) == ["gate"]
    assert entered(no_tunnel, {"cave": "mine", "looted": ["hall"]}) == []
    assert entered(strict, {"cave": "mine", "looted": ["hall", "cellar"]}) == ["gate"]  # a way home
