"""One Page Dungeons keep their rooms, doors and keys, and their notes mean something."""

import pytest

from tests.importing.exports import watabou
from udom_env import load_rules

CELLAR = """
@AA+..+BB=ZZ>
 AA  . BB ZZ
 $   +
 CC  DD#EE
 CC  DD EE
     +  +
     ....
"""
NOTES = {
    "A": "A writing on the wall: THE KEY IS A LIE",
    "B": "A squat gate with two keyholes to the east.",
    "C": "A rear entrance into the cellar. A wet box holds a bone key.",
    "D": "A key locked in a mechanical safe.",
    "E": "A damp trunk containing gems.",
}
STORY = "Lately a vast toad has made its lair here. It is overrun with frost imps."
PAIR = "@AA+BB\n AA BB"


def test_the_map_is_kept(imported, doors_of):
    result = imported(watabou(CELLAR, NOTES, STORY))
    rooms = result.rules.spec.rooms
    assert list(rooms) == ["room 1", "room 2", "room 3", "room 4", "room 5", "room A"]
    assert doors_of(result) == {
        "12": {},
        "13": {"secret": {}},
        "14": {},
        "24": {},
        "2A": {"key": ["bone key", "key 2"]},
        "45": {},  # the way round is easier than the portcullis
    }
    assert [name for name, room in rooms.items() if room.entrance] == ["room 1"]
    assert [room.gives for room in rooms.values()] == [[], [], ["bone key"], ["key 2"], [], []]
    assert rooms["room 4"].obstacle


def test_the_story_fills_the_last_room_and_the_wandering_table(imported):
    spec = imported(watabou(CELLAR, NOTES, STORY)).rules.spec
    last = spec.rooms["room A"]
    assert (last.monster, last.goal, last.treasure, spec.reward.goal) == (["vast toad"], True, 6, 5)
    assert "frost imps" in spec.encounters.table


@pytest.mark.parametrize("mark", "#%")
def test_a_barred_door_opens_from_its_far_side(imported, doors_of, mark):
    loop = f"@AA{mark}BB\n AA BB\n +  +\n CCCCC\n CCCCC"
    assert doors_of(imported(watabou(loop))) == {"AC": {}, "BA": {"one_way": True}, "BC": {}}


@pytest.mark.parametrize(
    ("note", "key", "value"),
    [
        ("A basket with a scarf.", "treasure", 1),
        ("A body of a monk, some gold nearby.", "treasure", 2),
        ("A cup of singing at the bottom of a well.", "treasure", 3),
        ("A tall gnome, lying in ambush.", "monster", ["tall gnome"]),
        ("A stool, turns out to be a mimic when sat on.", "monster", ["mimic"]),
    ],
)
def test_a_note_furnishes_its_room_whatever_the_seed(imported, note, key, value):
    for seed in range(3):
        room = imported(watabou(PAIR, {"B": note}), seed).rules.spec.rooms["room 1"]
        assert getattr(room, key) == value


def test_a_harmful_curiosity_is_a_trap_and_a_harmless_one_is_nothing(imported):
    def rooms(note):
        specs = (imported(watabou(PAIR, {"B": note}), seed).rules.spec for seed in range(4))
        return [it.rooms["room 1"].model_copy(update={"description": None}) for it in specs]

    assert all(it.trap for it in rooms("A jar, bursts into flames when shaken."))
    assert rooms("A box, hums when shaken.") == rooms("A carving depicting a golden key.")


def test_a_junction_with_a_secret_door_stays_so_that_the_door_is_not_copied(imported, doors_of):
    result = imported(watabou("@AA+...+BB\n AA  .  BB\n     $\n     CC\n     CC"))
    assert doors_of(result) == {"A1": {}, "B1": {}, "C1": {"secret": {}}}
    corridor = result.rules.spec.rooms["corridor 1"]
    assert (corridor.keyed, corridor.encounters.chance) == (False, 0)


@pytest.mark.parametrize(
    ("picture", "door", "guess"),
    [
        ("@AA#BB\n AA BB", {}, "opens both ways"),
        ("@AA BB\n AA BB", {"secret": {}}, "Nothing leads to room B"),
        (" AA+BB\n AA BB", {}, "No way in is marked"),
    ],
)
def test_a_room_out_of_reach_gets_a_way_in(imported, doors_of, picture, door, guess):
    result = imported(watabou(picture))
    assert doors_of(result) == {"AB": door}
    assert any(guess in it for it in result.guesses)


@pytest.mark.parametrize("beyond", ["A key in a jar.", "A monk, resting."])
def test_a_lock_whose_key_cannot_be_had_can_be_picked(imported, doors_of, beyond):
    notes = {"A": "A low door with a keyhole on the eastern wall.", "B": beyond}
    result = imported(watabou("@AA=BB\n AA BB", notes))
    assert list(doors_of(result)["12"]) == ["obstacle"]
    assert any("can be picked" in guess for guess in result.guesses)


def test_the_last_room_ends_nothing_if_rooms_lie_beyond_it(imported):
    last = imported(watabou("@ZZ+AA\n ZZ AA")).rules.spec.rooms["room B"]
    assert (last.goal, last.feat) == (False, True)


def test_text_from_the_export_stays_text(imported):
    plain = watabou(PAIR, {"B": "Dust."})
    odd = watabou(PAIR, {"B": "Dust.\ntrips: 9\u2028format: 7\x1b\ud800"})
    odd["title"] = "Cafe\u0301 冰 👨\u200d🎨\r\ngame: chess"
    texts = {
        "title": "Café 冰 👨\u200d🎨 game: chess",
        "rooms.room 1.description": "Dust. trips: 9 format: 7.",
    }
    assert imported(odd).rules == load_rules(imported(plain).rules, texts)


def test_loot_is_found_under_things_and_the_rest_is_listed(imported):
    notes = {"C": "A rope under pieces of broken furniture.", "D": "An elf, hiding under a table."}
    result = imported(watabou(CELLAR, notes, STORY))
    assert result.rules.spec.rooms["room 1"].treasure == 1
    assert [it for it in result.guesses if "understood" in it] == [
        "Not understood, in room 2: An elf, hiding under a table."
    ]
