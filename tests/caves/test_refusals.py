"""Wrong files and impossible positions get an error that names the key."""

import pytest

from tests.caves.worlds import envoy, facing, fighting, travelling, world
from tests.support.stepping import legal
from udom_env import RulesError, TooLargeError, load_rules
from udom_env.solver import solve

GATE = "caves.mine.rooms.gate"
THREE_CHARMS = {f"charm {n}": {"challenge": "social", "offers": n} for n in (1, 2, 3)}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"heroes": ["envoi"]}, "heroes: .*did you mean 'envoy'"),
        ({"heroes": []}, "heroes: must not be empty"),
        ({"builds.envoy.attributes.strength": 30}, "builds.envoy.attributes: they sum to 68"),
        ({"builds.envoy.abilities": "cleave"}, "builds.envoy.abilities: 'cleave' needs rank 1"),
        ({"weapons.spear.critical": 0}, "weapons.spear.critical: must be at least 1"),
        ({"learning.max_rank": 3}, "builds.envoy.ranks.social: is 4, .*learning.max_rank"),
        ({"builds.envoy.points.chase": 101}, "builds.envoy.points.chase: .*learning.max_points"),
        ({f"{GATE}.against.run": "4d6"}, f"{GATE}.against.run: a pool has 1 to 3"),
        ({f"{GATE}.foe": "bandot"}, f"{GATE}.foe: .*did you mean 'bandit'"),
        ({f"{GATE}.foe": "cave rat"}, f"{GATE}.ways: 'cave rat' does not talk"),
        ({f"{GATE}.foe": None}, f"{GATE}.ways: these are ways past a foe"),
        ({f"{GATE}.doors": "attic"}, f"{GATE}.doors: there is no room"),
        ({f"{GATE}.entrance": False}, "caves.mine.rooms: there is no entrance"),
        ({"caves.hearth.rooms.cellar.harm": "d4"}, "cellar.harm: .*there is no check"),
        ({"caves.mine.rooms.attic": {}}, "caves.mine.rooms.attic: no entrance leads"),
        ({"caves.crag.rooms.Gate": {}}, "caves.crag.rooms.Gate: 'mine' has a room of this name"),
        ({"caves.crag.rooms": dict.fromkeys(range(57))}, "caves: there are 61 rooms"),
        ({"caves.isle": {}}, "caves.isle: no route or tunnel leads here"),
        ({"routes.climb.between": ["mine"]}, "routes.climb.between: must name two"),
        ({"routes.climb.between": ["mine", "hearth"]}, "between: 'track' already joins"),
        ({"routes.climb.stretches.scree.terrain": "lava"}, "scree.terrain: there is no terrain"),
        ({"home.cave": "palace"}, "home.cave: there is no cave"),
        ({"home.sells": "lute"}, "home.sells: there is no weapon, armor or tool"),
        ({"home.sells": ["club", "spear", "sabre", "hatchet"]}, "home.sells: has 4 weapons"),
        ({"armors.spear": {"hp": 1}}, "home.sells: two kinds of gear"),
        ({"tools": THREE_CHARMS, "home.sells": list(THREE_CHARMS)}, "tools.charm 3: .*3 tools"),
        ({"time.room": 0}, "time.room: must be at least 1"),
    ],
)
def test_a_wrong_file_is_refused_by_its_key(changes, message):
    with pytest.raises(RulesError, match=message):
        world(changes)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"phase": "choosing", "hp": 3}, "hp: must be left out"),
        ({"room": "gate"}, "room: must be left out"),
        ({"hp": 11}, "hp: must be from 1 to 10"),
        ({"watches": 21}, "watches: must be from 0 to 20"),
        ({"cave": "mine", "carried": 1}, "carried: must be from 0 to 0"),
        ({"hero": {"build": "scout"}}, "hero.build: there is no hero"),
        ({"hero": envoy(weapon="arming sword")}, "hero.weapon: there is no weapon"),
        ({"hero": envoy(abilities="trip")}, "hero.abilities: 'trip' needs rank 1"),
        (
            {"hero": envoy(skills={"chase": {"rank": 51}})},
            "skills.chase.rank: must be from 0 to 50",
        ),
        ({"hero": envoy(skills={"social": {"used": 3}})}, "skills.social.used: .*have used 10"),
        ({"phase": "facing"}, "room: is required"),
        (facing("cellar"), "room: there is nothing to be facing"),
        (facing("gate", explored="gate"), "room: 'gate' is already explored"),
        (fighting() | {"room": "hall"}, "room: there is nothing to be fighting"),
        (fighting(fight={"foe_hp": 10}), "fight.foe_hp: must be from 1 to 9"),
        (travelling(bound_for="crag"), "bound_for: no route leads there"),
        (travelling("scree"), "journey.at: there is no stretch"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(RulesError, match=message):
        legal(world(), position)


def test_too_few_rations_are_a_caution_that_counts_the_stretches(udom):
    ran = udom("check", "hollow-hills", "--set", "journey.rations=0")
    assert "will not last the 1 stretch of scree" in ran.out
    assert "will not last the 2 stretches of river path" in ran.out


def test_the_shipped_campaign_is_refused_by_its_estimate():
    with pytest.raises(TooLargeError, match="it has about"):
        solve(load_rules("hollow-hills"))
