"""`udom import`: what it writes and says, and what it refuses."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.importing.exports import donjon, watabou
from tests.importing.test_donjon import CONTENTS, LARDER, WANDERERS
from tests.importing.test_watabou import CELLAR, NOTES, STORY
from udom_env import UdomError, load_rules

WATABOU = watabou(CELLAR, NOTES, STORY)
DONJON = donjon(LARDER, CONTENTS, wandering_monsters=WANDERERS)


@pytest.mark.parametrize("export", [WATABOU, DONJON], ids=["watabou", "donjon"])
def test_an_import_says_its_guesses_and_is_worth_playing(udom, imported, export):
    Path("map.json").write_text(json.dumps(export))
    ran, result = udom("import", "map.json", "--out", "my.yaml", "--seed", 3), imported(export, 3)
    assert load_rules("my.yaml") == result.rules
    comments = " ".join(Path("my.yaml").read_text().replace("#", "").split())
    for guess in result.guesses:
        assert guess in " ".join(ran.out.split())
        assert guess in comments
    assert udom("check", "my.yaml").status == 0
    assert json.loads(udom("solve", "my.yaml", "--json").out)["optimum"] > 3


def test_a_seed_always_gives_the_same_file(imported):
    assert imported(WATABOU, 1).text == Path(__file__).with_name("cellar.yaml").read_text("utf-8")
    assert imported(WATABOU, 2).rules != imported(WATABOU, 1).rules


@pytest.mark.parametrize("export", [WATABOU, DONJON], ids=["watabou", "donjon"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_was_saved_again_gives_the_same_file(imported, export, encoding):
    text = json.dumps(export, indent=2, sort_keys=True).replace("\n", "\r\n")
    assert imported(text.encode(encoding)).text == imported(export).text


def test_nothing_is_overwritten(udom):
    Path("map.json").write_text(json.dumps(WATABOU))
    Path("my.yaml").write_text("mine")
    ran = udom("import", "map.json", "--out", "my.yaml")
    assert (ran.status, ran.out, Path("my.yaml").read_text()) == (2, "", "mine")


def test_a_map_of_any_size_has_three_trips(imported):
    def comb(teeth):
        rooms = [chr(0x4E00 + number) for number in range(2 * teeth)]
        spine, tips = ([room * 2 for room in rooms[side::2]] for side in (0, 1))
        rows = ["@" + "+".join(spine), " " + " ".join(spine), " +  " + "+  " * (teeth - 1)]
        return imported(watabou("\n".join([*rows, *[" " + " ".join(tips)] * 2])))

    assert [comb(teeth).rules.spec.trips for teeth in (3, 13, 40)] == [3, 3, 3]


ROOM = {"x": 0, "y": 0, "w": 2, "h": 2}


@pytest.mark.parametrize(
    ("export", "message"),
    [
        (b"", ", line 1, column 1: not valid JSON"),
        (json.dumps(WATABOU).encode()[:200], ", line 1, column"),
        (b"\x89PNG\r\n\x1a\n", ": not readable as text"),
        (b"[" * 100_000, ": nested too deeply"),
        (b" " * (8 * 2**20 + 1), ": the file is larger than the limit of 8 MB"),
        ([], ": not an export of"),
        ({"type": "FeatureCollection"}, ": not an export of"),
        ({"rects": []}, ": rects: is required"),
        ({"rects": [ROOM, {"x": 1}]}, ", entry 2 of rects: rects.y: is required"),
        ({"rects": [ROOM | {"w": -1}]}, ", entry 1 of rects: rects.w: must be at least 1"),
        ({"rects": [ROOM | {"w": 200_000}]}, ": rects: they cover more than the limit"),
        ({"rects": [ROOM | {"x": 3 * n} for n in range(257)]}, ": the map has 257 rooms"),
        (WATABOU | {"rects": [ROOM]}, ": doors: the one at"),
        (DONJON | {"cells": DONJON["cells"][:3]}, ": room 4 is in only one of"),
        (DONJON | {"cells": [[0], [0, 0]]}, ": cells: the rows are not all of one length"),
        (DONJON | {"cells": [["x"]]}, ", entry 1 of cells: cells: must be a whole number"),
        (DONJON | {"cells": [[0] * 501] * 500}, ": cells: there are more than the limit"),
        (DONJON | {"settings": {"bleed": 1}}, ": the door at row"),
    ],
    ids=range(18),
)
def test_a_wrong_export_is_refused_and_nothing_is_written(udom, export, message):
    Path("map.json").write_bytes(
        export if isinstance(export, bytes) else json.dumps(export).encode()
    )
    ran = udom("import", "map.json", "--out", "my.yaml")
    assert (ran.status, ran.err.count("\n"), Path("my.yaml").exists()) == (2, 1, False)
    assert ran.err.startswith(f"error: map.json{message}")


@settings(max_examples=40)
@given(st.sampled_from([WATABOU, DONJON]), st.data())
def test_damage_anywhere_gives_a_dungeon_or_a_message(imported, export, data):
    junk = st.sampled_from([None, -1, 0, 7, 10**30, 1e300, True, "", "x", [], [[]], {}, {"a": 1}])

    def damaged(value):
        keys = list(value) if isinstance(value, dict) else []
        keys = list(range(len(value))) if isinstance(value, list) else keys
        if not keys or not data.draw(st.integers(0, 5)):
            return data.draw(junk)
        copy, key = value.copy(), data.draw(st.sampled_from(keys))
        copy[key] = damaged(copy[key])
        return copy

    try:
        outcome = imported(damaged(export)).rules.game.name
    except UdomError as error:
        outcome = str(error)
    assert outcome == "delve" or "map.json" in outcome
