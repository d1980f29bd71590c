from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from rich.cells import cell_len

from tests.render.places import maps, warren
from udom_env import load_rules
from udom_env.core.display import Door, Place
from udom_env.render.letters import clipped, wrapped
from udom_env.render.picture_map import draw_map
from udom_env.render.plan import plan_of
from udom_env.render.shapes import to_svg
from udom_env.render.text_map import TextMap
from udom_env.render.text_maps import TextMaps

# The sides of its cell that each letter touches: up, right, down, left.
ARMS = {"─": "rl", "╌": "rl", "│": "ud", "╎": "ud", "╭": "rd", "╮": "dl", "╰": "ur", "╯": "ul"}
DOORWAYS = {"┴": "u", "├": "r", "┬": "d", "┤": "l"}
STEPS = {"u": (0, -1), "r": (1, 0), "d": (0, 1), "l": (-1, 0)}
BACK = dict(zip("urdl", "dlur", strict=True))
SIGNS = {"L": "locked", "S": "secret", "#": "barred", "~": "overland"}


def doors_read_from(drawn):
    """Follow each line as a reader would: (from, to, kind, with the arrow or against it)."""
    lines = drawn.around(0, drawn.width, drawn.height)
    grid = {(x, y): it for y, line in enumerate(lines) for x, it in enumerate(line.plain)}

    def room_at(x, y):
        while grid[x, y] not in "┌»":  # round the walls to the top left corner
            x, y = (x, y - 1) if grid[x, y] in "│┤├└┘+" else (x - 1, y)
        return drawn.codes.index(lines[y + 1].plain[x + 1 : x + 4].strip())

    for start in (spot for spot, letter in grid.items() if letter in DOORWAYS):
        (x, y), heading, kind, arrow = start, DOORWAYS[grid[start]], "open", None
        while (
            letter := grid[x := x + STEPS[heading][0], y := y + STEPS[heading][1]]
        ) not in DOORWAYS:
            assert letter != " "
            if letter in "╭╮╰╯":
                assert BACK[heading] in ARMS[letter]
                heading = ARMS[letter].replace(BACK[heading], "")
            kind = SIGNS.get(letter, kind)
            arrow = "^>v<"["urdl".index(heading)] == letter if letter in "^>v<" else arrow
        yield room_at(*start), room_at(x, y), kind, arrow


def assert_every_door_is_shown(places, plan):
    expected = Counter()
    for room, door in ((n, door) for n, it in enumerate(places) for door in it.doors):
        expected[room, door.to, door.kind, door.one_way or None] += door.to != room
    listed = Counter((room, it.to, it.kind, it.one_way or None) for room, it in plan.undrawn)
    both_ways = expected - listed
    both_ways += Counter({(b, a, k, w and False): n for (a, b, k, w), n in both_ways.items()})
    assert listed <= expected
    assert Counter(doors_read_from(TextMap(places, plan, None, 0))) == both_ways


@settings(max_examples=8)
@given(maps())
def test_each_door_can_be_read_back_from_the_drawing_or_is_listed(places):
    plan = plan_of(places)
    assert len(set(plan.cells)) == len(places)
    assert_every_door_is_shown(places, plan)


def test_a_large_dungeon_with_loops_has_every_door_drawn():
    places = load_rules(warren(256)).places
    plan = plan_of(places)
    assert plan.undrawn == []
    assert_every_door_is_shown(places, plan)


def test_the_doors_that_a_hub_has_no_walls_for_are_listed():
    places = [Place(f"r{room}", [], [Door(0)] * bool(room)) for room in range(13)]
    page = "\n".join(line.plain for line in TextMaps(places).page(100))
    drawing, listing = page.split("More doors")
    assert "+" in drawing
    assert listing.count("r0") == 12 - 8


@settings(max_examples=5)
@given(maps(most=5), st.integers(24, 120))
def test_names_stay_text_and_inside_their_rooms(places, width):
    drawn = TextMap(places, plan_of(places), 9, 2)
    walls = TextMap([it._replace(lines=[]) for it in places], drawn.plan, 9, 0)
    for line in drawn.around(len(places) - 1, width, 99) + walls.around(0, width, 99):
        assert cell_len(line.plain) <= width
    assert not set("\x1b\u202e") & set("".join(it.plain for it in TextMaps(places).page(width)))
    tags = {it.tag.rpartition("}")[2] for it in ElementTree.XML(to_svg(*draw_map(places, "<a>")))}
    assert tags <= {"rect", "text", "polygon"}


def test_wide_letters_keep_the_walls_straight():
    places = [Place("竜の間", ["e\u0301 🐉"], [Door(1)]), Place("b", [], [])]
    drawn = TextMap(places, plan_of(places), 9, 2)
    lines = [line.plain for line in drawn.around(0, 99, 99)]
    assert "竜の間" in lines[1]
    assert len(set(map(cell_len, lines))) == 1


@settings(max_examples=40)
@given(st.text("ab 竜", min_size=1, max_size=60), st.integers(3, 30), st.integers(1, 3))
def test_text_is_fitted(text, width, most):
    lines = wrapped(text, width, cell_len, most)
    assert len(lines) <= most
    assert max(map(cell_len, lines)) <= width
    assert "…" in lines[-1] or "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_clipped_names_keep_their_ends():
    assert clipped("the very long gallery 12", 10, len) == "the ver…12"


@pytest.mark.parametrize("width", [30, 60, 120])
def test_the_command_names_every_room_within_the_terminal(udom, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    ran = udom("map", "thawing-keep")
    assert max(map(cell_len, ran.out.splitlines())) <= width
    assert all(place.name in ran.out for place in load_rules("thawing-keep").places)
    assert "thawed baron" in ran.out


def test_the_command_writes_pictures_and_replaces_none_unasked(udom, tmp_path):
    assert udom("map", "icehouse", "--out", "a.png").status == 0
    assert udom("map", "icehouse", "--out", "a.svg").status == 0
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    with Image.open(tmp_path / "a.png") as png:
        assert png.size == (int(svg.get("width")), int(svg.get("height")))
    assert {"ramp", "pit"} <= set(svg.itertext())
    before = (tmp_path / "a.png").read_bytes()
    for out, cause in (("a.png", "already exists"), ("a.pdf", ".png or .svg"), ("no/a.png", "no:")):
        ran = udom("map", "one-fight", "--out", out)
        assert (ran.status, cause in ran.err) == (2, True)
    assert (tmp_path / "a.png").read_bytes() == before
    udom("map", "one-fight", "--out", "a.png", "--force")
    assert (tmp_path / "a.png").read_bytes() != before


@settings(max_examples=8)
@given(maps(), st.randoms(use_true_random=False))
def test_rooms_with_positions_get_cells_of_their_own(places, dice):
    places = [it._replace(at=complex(dice.randint(-3, 3), dice.randint(0, 2))) for it in places]
    plan = plan_of(places)
    assert len(set(plan.cells)) == len(places)
    assert_every_door_is_shown(places, plan)


def test_a_map_is_drawn_where_its_rooms_lie():
    spots = {"gate": [9, 20], "hall": [9, 10], "west": [-4, 10.5], "tower": [30, -8]}
    rooms = {name: {"at": at, "doors": "hall"} for name, at in spots.items()}
    rooms |= {"hall": {"at": spots["hall"], "entrance": True, "treasure": 1}}
    places = load_rules({"game": "delve", "rooms": rooms}).places
    assert plan_of(places).cells == [(1, 2), (1, 1), (0, 1), (2, 0)]
