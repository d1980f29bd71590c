"""A wrong file or position gets one message that names its key."""

import pytest

from tests.frontier.files import isle
from udom_env import RulesError, load_rules
from udom_env.core.registry import GAMES
from udom_env.runtime.snapshots import states_of

ROOMS = "dungeons.mine.rooms"


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("seasons", 0, "seasons: must be at least 1"),
        ("dungeons", {}, "dungeons: must not be empty"),
        (f"{ROOMS}.seam.monster", "wigt", f"{ROOMS}.seam.monster: .* did you mean 'wight'"),
        (f"{ROOMS}.seam.doors", "tomb", f"{ROOMS}.seam.doors: there is no room in this dungeon"),
        (f"{ROOMS}.Tomb", {}, f"{ROOMS}.Tomb: 'barrow' has a room of that name too"),
        (f"{ROOMS}.pit", {}, f"{ROOMS}.pit: no entrance leads to this room"),
        (f"{ROOMS}.adit.entrance", False, f"{ROOMS}: there is no entrance"),
        (f"{ROOMS}.seam", {}, f"{ROOMS}: no room is keyed"),
        (f"{ROOMS}.seam.goal", True, f"{ROOMS}.seam.goal: ends a game of Delve"),
        (f"{ROOMS}.seam.items", "wand", f"{ROOMS}.seam.items: there is no item"),
        ("dungeons.mine.encounters.table", {"bat": 1}, "mine.encounters.table.bat: there is no"),
        ("dungeons.mine.encounters.table", {}, "mine.encounters.table: needs a weight"),
        ("creation.mutations", "carapac", "creation.mutations: .* did you mean 'carapace'"),
        ("creation.negative", [], "creation.negative: must not be empty"),
        ("creation.positive", "rash", "creation.positive: there is no positive trait"),
        ("party.mutations", "carapace", "party.mutations: is chosen in play"),
        ("party.members.Ash.negative", "rash", "party.members.Ash.negative: is chosen in play"),
        ("party.size", 9, "party.size: must be at most 8"),
        ("enemies.reavers.power", 99, "enemies.reavers.power: with maneuver.max_rise"),
        ("factions.inquisition.raid.power", 99, "inquisition.raid.power: with maneuver.max_rise"),
        ("factions.inquisition.raid.anger", 50, "inquisition.raid.toughness: with anger"),
        ("factions.rebels.standing.start", -4, "rebels.standing.start: must be from -3 to 3"),
        ("castle.army", 600, "castle.army: .* the limit is 1,000"),
        ("factions.rebels.troops", 400, "factions.rebels.troops: .* the limit is 1,000"),
        ("war.feat", 500, "war.feat: .* the limit is 1,000"),
        ("party.morale", 990, "party.morale: .* the limit is 1,000"),
    ],
)
def test_a_wrong_file_is_refused(key, value, message):
    with pytest.raises(RulesError, match=message):
        isle({key: value})


def test_a_fault_that_delve_finds_has_its_line_in_the_file(tmp_path):
    text = (GAMES["frontier"].folder / "starter.yaml").read_text("utf-8")
    line = 1 + text[: text.index("monster: wight")].count("\n")
    (tmp_path / "mine.yaml").write_text(text.replace("monster: wight", "monster: elk"), "utf-8")
    with pytest.raises(RulesError, match=f"line {line}.*dungeons.the barrow.rooms.tomb.monster"):
        load_rules(tmp_path / "mine.yaml")


DELVING = {"phase": "delving", "dungeon": "mine"}
MUTANT = {"party": {"Ash": {"mutation": "carapace"}}}


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"seasons_left": 0}, "seasons_left: must be from 1 to 6"),
        ({"pouches": -1}, "pouches: must be from 0"),
        ({"army": 1}, "army: must be from 0 to 0"),
        ({"factions": {"rebels": {"clock": 5}}}, "factions.rebels.clock: must be from 0 to 4"),
        ({"party": {"Ash": {"mutation": "feelers"}}}, "party.Ash.mutation: there is no choice"),
        ({"party": {it: {"mutation": "carapace"} for it in ("Ash", "Elm")}}, "another PC"),
        ({"party": {it: {"alive": False} for it in ("Ash", "Elm")}}, "party: nobody is alive"),
        ({"dungeon": "mine"}, "dungeon: must be empty"),
        ({"phase": "delving"}, "dungeon: is required"),
        ({"delve": {"morale": 3}}, "delve.morale: must be as after a rest"),
        (MUTANT | {"delve": {"uses": {"carapace": 0}}}, "delve.uses: must be as after a rest"),
        ({"delve": {"dead": 1}}, "delve.dead: follows from the rest"),
        (DELVING | {"delve": {"morale": 99}}, "delve.morale: must be from 1 to 8"),
        (DELVING | {"delve": {"explored": "mouth", "cleared": "mouth"}}, "'mouth' is not in"),
        (DELVING | {"delve": {"cleared": "seam"}}, "dungeon: nothing is left"),
        (MUTANT | {"phase": "mutation", "making": "Ash"}, "party.Ash: is being made"),
        ({"phase": "positive trait", "making": "Ash"}, "phase: needs creation.given"),
        ({"phase": "at war"}, "castles: a war needs a castle"),
        ({"phase": "at war", "castles": 1, "victories": 2}, "victories: must be from 0 to 1"),
        ({"phase": "raided", "raider": "rebels"}, "raider: there is no faction that raids"),
        ({"phase": "raided", "raider": "inquisition", "battle": {"power": 9}}, "battle.power"),
    ],
)
def test_a_wrong_position_is_refused(position, message):
    with pytest.raises(RulesError, match=message):
        states_of(isle(), [{"position": position}])


@pytest.mark.parametrize(
    ("overrides", "caution"),
    [
        ({"castle.limit": 0}, "no army can be raised"),
        ({"factions.rebels.clock.delve": 0}, "no deed moves the clock of 'rebels'"),
        ({"factions.monks": {}}, "'monks' has no gift, troops or raid"),
        ({"max_steps": 5}, "too few for 6 seasons"),
    ],
)
def test_what_is_to_no_purpose_gets_a_caution(overrides, caution):
    assert not cautions({})
    (given,) = cautions(overrides)
    assert caution in given


def cautions(overrides):
    return isle(overrides).summary.cautions


def test_a_random_victim_matters_among_pcs_who_are_made_in_play():
    assert not cautions({"party": {"size": 2}, "rout.victim": "random"})


def test_a_key_from_another_dungeon_is_no_use_if_rooms_restock():
    locked = {
        "dungeons.barrow.rooms.tomb.gives": "iron key",
        f"{ROOMS}.adit.doors": [{"to": "seam", "key": "Iron Key"}],
    }
    assert not cautions(locked)
    (given,) = cautions(locked | {"restock": True})
    assert "'iron key' back before the party can bring it to 'mine'" in given
    assert not cautions(locked | {"restock": True, f"{ROOMS}.adit.gives": "IRON KEY"})
