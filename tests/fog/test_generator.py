"""Generated levels, and `udom generate`."""

import hashlib
import json
import statistics
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csgraph, lil_array

from tests.support.processes import run_python
from udom_env import load_rules
from udom_env.files.document import parse_document
from udom_env.games.meltingmoor.maps.generating import Recipe, generate

FAMILY = load_rules("uncharted").family
DIGESTS = {
    (10, 0): "5aeacdadeb3afe5e",
    (10, 1_000_000): "7880857cda77f8e3",
    (12, 3): "b1c71332cb80dba2",
    (200, 2**64): "3f237b648020bf9e",
}
CHANCES = st.sampled_from(["0", "1/4", "1/2", "1"])


def plans(count=200, **settings):
    return [generate(Recipe(**settings), seed) for seed in range(count)]


def depth_of(plan):
    depths = {None: -1}
    for room, before in plan.map().ways_in().items():
        depths[room] = depths[before] + 1
    return depths


@settings(max_examples=20)
@given(
    st.integers(0, 2**70),
    st.integers(2, 30),
    st.fixed_dictionaries(
        {
            "branching": CHANCES,
            "loops": CHANCES,
            "danger": st.integers(0, 4),
            "hoard": st.sampled_from([0, 8]),
        }
    ),
)
def test_every_level_is_a_valid_connected_file(seed, rooms, recipe):
    rules = load_rules(parse_document(FAMILY.text(seed, rooms=rooms, **recipe), "level").data)
    joined = lil_array((rooms, rooms))
    for room, others in enumerate(rules.spec.map.doors):
        joined[room, list(others)] = 1
    assert csgraph.connected_components(joined, directed=False)[0] == 1
    assert rules.spec.fog
    assert any(room.treasure for room in rules.spec.rooms.values())
    assert not rules.summary.cautions


@pytest.mark.parametrize(("rooms", "seed"), DIGESTS)
def test_a_seed_gives_the_level_that_it_always_gave(rooms, seed):
    text = FAMILY.text(seed, rooms=rooms)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == DIGESTS[rooms, seed]


def test_hash_order_does_not_matter(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    script = "from udom_agents.cli import main; main(['generate', '--rooms', '12', '--seed', '3'])"
    assert run_python("-c", script).splitlines() == FAMILY.text(3, rooms=12).splitlines()


def test_loops_add_doors_to_a_tree():
    assert {len(plan.ways) // 2 for plan in plans(rooms=12, loops=0)} == {11}
    assert statistics.mean(len(plan.ways) / 2 for plan in plans(rooms=12, loops=1)) > 12.5


def test_branching_makes_a_dungeon_shallower():
    deep, shallow = (
        statistics.mean(max(depth_of(it).values()) for it in plans(loops=0, branching=branching))
        for branching in (0, 1)
    )
    assert deep > 8.5 > 5 > shallow


def test_danger_grows_with_depth_and_with_its_setting():
    def threat(danger, deep):
        return statistics.mean(
            monster.power * monster.toughness
            for plan in plans(rooms=12, danger=danger, hoard=0)
            for room, depth in depth_of(plan).items()
            if room is not None and (depth > 3) == deep
            if (monster := plan.monsters.get(plan.rooms[room].monster))
        )

    assert threat(0, False) == threat(0, True) < threat(1, False) < threat(1, True) - 1
    assert threat(1, True) < threat(3, True)


def test_rooms_are_stocked_by_old_school_odds():
    rooms = [room for plan in plans(300, rooms=21, hoard=0) for room in plan.rooms[1:]]
    for kind, share in (("monster", 1 / 3), ("trap", 1 / 6), ("obstacle", 1 / 6)):
        assert statistics.mean(bool(getattr(it, kind)) for it in rooms) == pytest.approx(
            share, 0.08
        )


def test_the_lair_is_deepest_and_its_number_does_not_give_it_away():
    lairs = []
    for plan in plans():
        (lair,) = (n for n, room in enumerate(plan.rooms) if room.monster == "rime tyrant")
        assert depth_of(plan)[lair] == max(depth_of(plan).values())
        lairs.append(lair)
    assert set(lairs) == set(range(1, 10))


def test_the_lair_is_as_often_the_first_of_its_siblings_as_the_last():
    firsts = lasts = 0
    for plan in plans(1_000):
        before = plan.map().ways_in()
        (lair,) = (n for n, room in enumerate(plan.rooms) if room.monster == "rime tyrant")
        siblings = [room for room in before if before[room] == before[lair]]
        if len(siblings) > 1:
            firsts, lasts = firsts + (lair == min(siblings)), lasts + (lair == max(siblings))
    assert lasts > 50
    assert firsts == pytest.approx(lasts, rel=0.3)


def test_the_command_writes_a_file_to_check_and_solve(udom, tmp_path):
    options = ["--rooms", 4, "--seed", 3, "--loops", "50%", "--set", "trips=1"]
    printed = udom("generate", *options).out
    assert udom("generate", *options, "--out", "level.yaml").status == 0
    assert (tmp_path / "level.yaml").read_text() == printed
    assert "loops 1/2" in printed
    spec = load_rules("level.yaml").spec
    assert (len(spec.rooms), spec.trips, spec.encounters.chance) == (4, 1, Fraction(1, 6))
    assert json.loads(udom("solve", "level.yaml", "--json").out)["optimum"] > 0
    again = udom("generate", "--out", "level.yaml")
    assert (again.status, (tmp_path / "level.yaml").read_text()) == (2, printed)


def test_the_largest_level_is_valid(udom):
    udom("generate", "--rooms", 256, "--out", "vast.yaml")
    assert json.loads(udom("check", "vast.yaml", "--json").out)["cautions"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rooms", 1], "--rooms: must be at least 2, not 1"),
        (["--rooms", 257], "--rooms: must be at most 256"),
        (["--branching", "2"], "--branching: "),
        (["--danger", "5"], "--danger: must be at most 4"),
        (["icehouse"], "icehouse is a game of delve, which has no levels"),
    ],
)
def test_wrong_options_are_refused(udom, arguments, message):
    ran = udom("generate", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
