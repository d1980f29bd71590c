"""donjon maps keep their rooms and doors, and their prose becomes numbers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.importing.exports import cells_of, donjon
from udom_env.importing import donjon_prose as prose

LARDER = """
@.+11=22!33
   11 22 33
   $  #  +
   44 55 .^+66
   44&55
"""
CONTENTS = {
    1: {"monster": ["5 x Imp (cr 1/8, bk 1); easy, 125 xp", "--", "Treasure: 50 sp; 5 gp"]},
    2: {
        "monster": ["Yeti (cr 5, bk 2) and 1 x Cub (cr 1); deadly, 2000 xp", "--", "Treasure: None"]
    },
    3: {"trap": ["Rime Rune: DC 20 to find, DC 10 to disable;\n 2d10 cold damage"]},
    4: {"hidden_treasure": ["Hidden (DC 15 to find) Locked Chest", "--", "2 x opal (20 gp)"]},
    5: {"room_features": "Straw covers the floor"},
    6: {"hidden_treasure": ["Unlocked Chest", "--", "160 gp"]},
}
WANDERERS = {"1": "2 x Rat (cr 0); easy, 20 xp, lost", "2": 'Ghost: "Boo" #1, sad'}


@pytest.mark.parametrize("bleed", [0, 4])
def test_the_doors_are_kept(imported, doors_of, bleed):
    result = imported(donjon(LARDER, CONTENTS, bleed))
    assert doors_of(result) == {
        "12": {"obstacle": {"harm": 1, "force": -1}},
        "14": {"secret": {"force": -1, "focus": -1, "flow": -1}},
        "23": {"obstacle": {"harm": 3, "force": -2, "focus": 1}},
        "25": {"obstacle": {"harm": 1, "force": -1}},
        "36": {"obstacle": {"harm": 1, "force": -2, "focus": 1, "flow": 1}},
        "45": {"secret": {}, "obstacle": {"harm": 1, "flow": 2}},
    }
    assert result.rules.spec.map.entrances == (0,)


def test_the_contents_are_kept_and_nothing_is_added(imported):
    result = imported(donjon(LARDER, CONTENTS, wandering_monsters=WANDERERS))
    spec = result.rules.spec
    rooms = spec.rooms.values()
    assert [room.monster for room in rooms] == [["5 x Imp"], ["Yeti and Cub"], *[[]] * 4]
    assert [room.treasure for room in rooms] == [1, 0, 0, 3, 0, 6]  # 10, 40 and 160 gp
    assert [room.trap and room.trap.harm for room in rooms] == [None, None, 2, None, None, None]
    assert [name for name, room in spec.rooms.items() if room.obstacle] == ["room 4"]
    imp, yeti = spec.monsters["5 x Imp"], spec.monsters["Yeti and Cub"]
    assert imp.power * imp.toughness < yeti.power * yeti.toughness
    assert spec.encounters.table == {"2 x Rat": 1, "Ghost": 1}
    assert 'description: "Straw covers the floor."' in result.text


def test_a_bare_map_is_stocked(imported):
    result = imported(donjon(LARDER))
    assert any(room.treasure for room in result.rules.spec.rooms.values())
    assert "Dice stocked the 6 rooms" in result.guesses[-1]


def test_a_cave_has_no_doors_and_may_have_no_way_in(imported, doors_of):
    result = imported(donjon("1122\n1 ..\n  33"))
    assert doors_of(result) == {"12": {}, "23": {}}
    assert result.rules.spec.map.entrances == (0,)


def test_stairs_up_are_a_way_in_and_stairs_down_are_not(imported):
    stairs = [{"row": 0, "col": 0, "key": "down"}, {"row": 0, "col": 6, "key": "up"}]
    assert imported(donjon(".+1+2+.", stairs=stairs)).rules.spec.map.entrances == (1,)


def test_a_long_corridor_stays_as_one_room(imported, doors_of):
    result = imported(donjon("1 2 3 4 5 6\n+ + + + + =\n..........."))
    assert len(result.rules.spec.rooms) == 7
    assert sum(map(bool, doors_of(result).values())) == 1


@pytest.mark.parametrize(
    ("line", "gold"),
    [
        ("Treasure: None", 0),
        ("Treasure: 7 cp", 1),
        ("1,200 cp, 30 sp, 4 ep, 2 pp, 3 x agate (10 gp), Wand (rare, bk 211)", 67),
        ("Treasure: 9 gp; 2 x Jet (100 gp each); hoard total 209 gp", 209),
    ],
)
def test_treasure_is_added_up(line, gold):
    assert prose.gold([line]) == gold


def test_experience_ranks_monsters_that_have_no_difficulty():
    groups = [f"{count} x Eel (bk 4, 250 xp)" for count in (4, 5, 6, 7)]
    monsters = [prose.Scale(groups, [], 0).monster(group, 0)[0] for group in groups]
    assert [it.power * it.toughness for it in monsters] == [2, 3, 5, 8]


@pytest.mark.parametrize(
    ("text", "is_trap"),
    [
        ("Net Trap", True),
        ("Spinner (DC 12 to find, DC 17 to disable, Damage 3d6+4)", True),
        ("A shallow pit lies open in the corridor", False),
        ('Someone has scrawled "It is a trap" here', False),
    ],
)
def test_traps_in_corridors_are_told_from_scenery(text, is_trap):
    assert (prose.corridor_trap(text) is not None) == is_trap


def walk(start, onward, is_room):
    """The rooms that can be reached without going through another."""
    seen, queue = {start}, [start]
    for here in queue:
        for there in set(onward(here)) - seen if here == start or not is_room(here) else ():
            seen.add(there)
            queue.append(there)
    return set(filter(is_room, seen))


@settings(max_examples=12)
@given(st.lists(st.sampled_from(" ...+=$"), min_size=49, max_size=49), st.permutations(range(49)))
def test_merging_corridors_keeps_which_rooms_lead_to_which(imported, marks, places):
    for number, place in enumerate(places[:8], 1):
        marks[place] = str(number)
    picture = "\n".join("".join(marks[row : row + 7]) for row in range(0, 49, 7))
    cells, result = cells_of(picture), imported(donjon(picture))
    made_up = [guess for guess in result.guesses if guess.startswith("Nothing leads")]
    plan = result.rules.spec.map

    def around(cell):
        x, y = cell
        return cells.keys() & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}

    for cell, mark in cells.items():
        if mark.isdigit():
            drawn = {
                int(cells[it]) - 1 for it in walk(cell, around, lambda it: cells[it].isdigit())
            }
            kept = walk(int(mark) - 1, plan.doors.__getitem__, lambda room: room < 8)
            assert drawn <= kept
            for extra in kept - drawn:
                assert any(f"room {mark}" in it and f"room {extra + 1}" in it for it in made_up)


@pytest.mark.parametrize(("side", "kept"), [(12, 264), (16, 512)])
def test_doors_lose_their_obstacles_only_past_the_limit_of_a_file(imported, side, kept):
    """Rooms on a grid, with locked doors. The larger map also has locked junctions."""
    room, locked, span = 2, 4 | 1 << 18, range(2 * side - 1)
    cells = [[locked * ((row + col) % 2) for col in span] for row in span]
    for number in range(side * side):
        cells[number // side * 2][number % side * 2] = room | number + 1 << 6
    for col in span[1:-1:4] if side == 16 else ():
        for row in span[1:-1:8]:
            cells[row][col] = locked
    result = imported({"cells": cells, "rooms": [{"id": n + 1} for n in range(side * side)]})
    assert len(result.rules.spec.barriers) == kept
    assert any("easiest have none" in guess for guess in result.guesses) == (kept == 512)


@pytest.mark.parametrize(
    ("read", "fifth", "third"),
    [
        (
            prose.corridor_trap,
            "Glyph: DC 27 to find, DC 20 to disable; 6d6 damage",
            "Glyph: CR 3; 60 ft. deep (6d6, fall); Search DC 27; Disable Device DC 20",
        ),
        (
            lambda text: prose.door(["secret"], text, ""),
            "Secret (DC 30 to find) Locked Door (DC 40 to open, DC 22 to break)",
            "Secret (Search DC 30) Locked Door (Open Lock DC 40, break DC 22)",
        ),
    ],
)
def test_both_wordings_of_a_difficulty_agree(read, fifth, third):
    assert read(fifth) == read(third) != read(third.replace("DC", "level"))
    assert not prose.has_unread_difficulty(f"{fifth}; {third}; DC 13 save")


def test_a_name_at_two_ranks_is_two_monsters(imported):
    lairs = {1: {"monster": "Newt (cr 1); easy"}, 2: {"monster": "Newt (cr 1); deadly"}}
    spec = imported(donjon(LARDER, CONTENTS | lairs)).rules.spec
    weak, strong = (spec.monsters[spec.rooms[f"room {n}"].monster[0]] for n in lairs)
    assert (spec.rooms["room 2"].feat, weak.power, strong.power) == (True, 1, 3)


def test_text_that_is_not_understood_is_among_the_guesses(imported):
    odd = {"trap": ["Maw: Arcana DC 25", "A second pit"], "trick": "A talking door"}
    odd["hidden_treasure"] = ["Unlocked Chest", "--", "a wand"]
    guesses = imported(donjon(LARDER, CONTENTS | {3: odd})).guesses
    assert [it.removeprefix("Not understood, in ") for it in guesses if "understood" in it] == [
        "room 3: Maw: Arcana DC 25",
        "room 3: A second pit",
        "room 3: a wand",
        "room 3: trick: A talking door",
        "room 5: Straw covers the floor",
    ]
