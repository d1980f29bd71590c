"""Each fact about goo, from a set position."""

import pytest

from tests.support.stepping import legal, step
from udom_env import RulesError, load_rules

# Still air and a hero who passes every check, until a test says otherwise.
FILE = {
    "game": "crossing",
    "hero": {"build": "envoy", "armor": "leather"},  # HP 10, and 2 of armor
    "goo": {"kinds": {"amber": {"blow": "d1", "hiding": 0, "speed": 0, "grip": 0}}},
    "weather": {"still": {}, "sun": {"drying": 2}, "rain": {"gobs": 1, "kinds": {"amber": 1}}},
    "journey": {"weather": "still", "rations": 8},
    "route": {
        "moor": {"terrain": "heath"},
        "hut": {"terrain": "rock", "shelter": "wood"},
        "fen": {"terrain": "swamp"},
        "ridge": {"terrain": "rock"},
    },
}
DOWNPOUR = {"weather.rain.hits": 1, "weather.rain.sizes": [0, 0, 1], "journey.weather": "rain"}


def rules(changes=None):
    return load_rules(FILE, changes)


def amber(size=1, **more):
    return {"kind": "amber", "size": size, "dryness": "wet", "clings": False, "creep": 0} | more


def test_gobs_fall_now_and_then_in_several_kinds_and_sizes():
    result = step(rules(), {"weather": "goo-fall"}, "press on")
    assert result.chance(lambda end: end["goo"] is None) == pytest.approx(1 / 10)
    lumps = {(end["goo"]["kind"], end["goo"]["size"]) for _, end in result.ends if end["goo"]}
    assert lumps == {(kind, size) for kind in ("amber", "crimson") for size in (1, 2, 3)}
    assert result.chance(lambda end: end["weather"] == "goo-fall") == pytest.approx(2 / 5)


def test_a_direct_hit_harms_by_its_size_and_armor_goes_first():
    end = step(rules(DOWNPOUR), {}, "press on").only
    assert (end["armor"], end["hp"], end["goo"]) == (0, 9, amber(3, clings=True))


@pytest.mark.parametrize(
    ("terrain", "kinds"),
    [
        ("swamp", {"bog black"}),
        ("wetland", {"reed green"}),
        ("tidal flat", {"brine grey"}),
        ("river bank", {"silt brown"}),
        ("heath", set()),
    ],
)
def test_each_damp_place_has_its_own_lurking_goo(terrain, kinds):
    result = step(rules({"route.moor.terrain": terrain}), {}, "press on")
    assert {end["goo"]["kind"] for _, end in result.ends if end["goo"]} == kinds


@pytest.mark.parametrize(("hiding", "clings"), [(0, False), (20, True)])
def test_an_unseen_lurker_clings(hiding, clings):
    changes = {"terrains.swamp.lurkers": 1, "goo.kinds.bog black.hiding": hiding}
    result = step(rules(changes), {"at": "hut"}, "press on")
    assert {end["goo"]["clings"] for _, end in result.ends} == {clings}


def test_a_detour_trades_time_for_dry_ground():
    end = step(rules({"route.fen.detour": 2}), {"at": "hut"}, "detour").only
    assert (end["at"], end["rations"], end["goo"]) == ("fen", 5, None)
    assert "detour" not in legal(rules(), {"at": "moor"})


@pytest.mark.parametrize(
    ("had", "left"), [((5, 2, 10), (2, 2, 10)), ((0, 2, 10), (0, 0, 9)), ((0, 0, 10), (0, 0, 7))]
)
def test_goo_eats_rations_leather_and_flesh_and_grows(had, left):
    """The hero eats a ration too, or loses 1 HP to hunger."""
    keys = ("rations", "armor", "hp")
    start = dict(zip(keys, had, strict=True), goo=amber(2, clings=True))
    end = step(rules(), start, "press on").only
    assert tuple(end[key] for key in keys) == left
    assert end["goo"]["size"] == 3


def test_goo_leaves_metal_and_a_wooden_box_alone():
    changes = {"journey.pack": "wood", "hero.armor": "mail"}
    end = step(rules(changes), {"goo": amber(2, clings=True)}, "press on").only
    assert (end["rations"], end["armor"], end["hp"]) == (7, 5, 8)


@pytest.mark.parametrize(("roof", "clings"), [("wood", False), ("stone", False), ("hide", True)])
def test_only_wood_and_stone_keep_goo_out(roof, clings):
    end = step(rules(DOWNPOUR | {"route.hut.shelter": roof}), {"at": "hut"}, "wait").only
    assert (end["hp"], end["armor"], end["goo"]["clings"]) == (10, 2, clings)
    assert "wait" not in legal(rules(), {"at": "moor"})


def test_goo_on_the_ground_is_slow():
    def caught(changes):
        start = {"goo": {"kind": "crimson"}, "at": "moor"}
        return step(rules(changes), start, "press on").chance(lambda end: end["goo"])

    assert 0 < caught({}) < 1 / 2
    assert caught({"goo.kinds.crimson.speed": 20}) == 1


def test_a_summer_day_kills_goo_but_not_on_damp_ground():
    start = {"at": "hut", "weather": "sun", "goo": amber(clings=True)}
    assert step(rules(), start, "wait").only["goo"] == amber(2, dryness="dried")
    start = {"at": "hut", "weather": "sun", "goo": amber()}
    assert step(rules({"route.hut.terrain": "swamp"}), start, "wait").only["goo"] == amber()


@pytest.mark.parametrize(("dryness", "watches"), [("wet", 2), ("tacky", 1), ("dried", 0)])
def test_burning_gives_heat_and_is_faster_when_dry(dryness, watches):
    result = step(rules(), {"hp": 4, "goo": amber(3, dryness=dryness)}, "burn")
    assert (result.only["hp"], result.only["goo"]) == (7, None)
    assert result.counters["watches"] == watches


def test_plate_stops_the_blow_but_the_splatter_creeps_inside():
    plated = rules(DOWNPOUR | {"hero.armor": "plate", "journey.pack": "wood"})
    end = step(plated, {}, "press on").only
    assert (end["hp"], end["armor"], end["goo"]["creep"]) == (10, 8, 2)
    hps = []
    for _ in range(3):
        end = step(plated, end | {"weather": "still"}, "press on").ends[0][1] | {"at": "moor"}
        hps.append(end["hp"])
    assert hps == [10, 10, 7]
    assert "scrape" not in legal(plated, end)
    assert "scrape" in legal(plated, end | {"at": "hut"})


def test_scraping_puts_goo_on_the_ground():
    start = {"goo": amber(clings=True)}
    assert step(rules(), start, "scrape").only["goo"] == amber()
    assert step(rules({"goo.kinds.amber.grip": 20}), start, "scrape").only["goo"]["clings"]


def test_goo_dried_on_slate_is_tinned_and_sells():
    start = {"at": "ridge", "weather": "sun", "goo": amber(3)}
    end = step(rules({"journey.tins": 2}), start, "harvest").only
    assert (end["gel"], end["rations"]) == (2, 6)
    assert step(rules({"reward.tin": 3}), end, "press on").reward == 10 + 2 * 3
    assert "harvest" not in legal(rules({"slate": False}), start)
    assert "harvest" not in legal(rules(), start | {"weather": "still"})


def test_turning_back_keeps_the_gel_and_death_loses_it():
    assert "turn back" not in legal(rules(), {})
    assert step(rules(), {"at": "hut"}, "turn back").only["at"] == "moor"
    assert step(rules(), {"at": "moor", "gel": 2}, "turn back").reward == 4
    starved = step(rules(), {"hp": 1, "rations": 0, "gel": 2}, "press on")
    assert (starved.only["phase"], starved.reward) == ("dead", -20)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"route.fen.terrain": "swomp"}, "route.fen.terrain: .*did you mean 'swamp'"),
        ({"route.moor.detour": 1}, "route.moor.detour: no goo lurks"),
        ({"route": {}}, "route: must not be empty"),
        ({"route": {n: {"terrain": "rock"} for n in range(31)}}, "route: .*limit of 30"),
        ({"terrains.heath.lurkers": 0.5}, "terrains.heath.kinds: needs a weight"),
        ({"weather.rain.kinds": {"umber": 1}}, "weather.rain.kinds.umber: there is no kind"),
        ({"weather.rain.next": {"sun": 0}}, "weather.rain.next: needs a weight"),
        ({"journey.weather": "hail"}, "journey.weather: there is no weather"),
        ({"journey.hunger": 0}, "journey.hunger: must be at least 1"),
        ({"goo.kinds.amber.grip": "4d6"}, "goo.kinds.amber.grip: a pool has 1 to 3"),
        ({"hero.attributes.strength": 30}, "hero.attributes: they sum to"),
    ],
)
def test_a_wrong_file_is_refused_by_its_key(changes, message):
    with pytest.raises(RulesError, match=message):
        rules(changes)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"hp": 11}, "hp: must be from 1 to 10"),
        ({"at": "moon"}, "at: there is no stretch"),
        ({"goo": amber(4)}, "goo.size: must be from 1 to 3"),
        ({"goo": amber(clings=True, creep=1)}, "goo.creep: must be from 0 to 0"),
        ({"goo": amber(clings=True, dryness="dried")}, "goo.clings: dried goo is dead"),
        ({"phase": "arrived", "at": "hut"}, "at: must be empty"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(RulesError, match=message):
        legal(rules(), position)
