"""Stocking follows the old-school odds, and grows more dangerous with depth."""

from statistics import mean

import pytest

from udom_env.games.meltingmoor.maps.plan import Plan, Room
from udom_env.games.meltingmoor.maps.stocking import stock


def line_of(rooms):
    plan = Plan("line", rooms=[Room(f"room {n}", entrance=n == 0) for n in range(rooms)])
    for number in range(1, rooms):
        plan.join(number - 1, number)
    return plan


@pytest.fixture(scope="module")
def stocked():
    plan = line_of(6000)
    stock(plan, seed=1)
    return plan


@pytest.mark.parametrize(
    ("holds", "share", "with_treasure"),
    [
        (lambda room: room.monster, 1 / 3, 1 / 2),
        (lambda room: room.trap, 1 / 6, 1 / 3),
        (lambda room: room.feat, 1 / 6, 0),
        (lambda room: not (room.monster or room.trap or room.feat), 1 / 3, 1 / 6),
    ],
)
def test_the_odds(stocked, holds, share, with_treasure):
    rooms = list(filter(holds, stocked.rooms))
    assert len(rooms) / len(stocked.rooms) == pytest.approx(share, abs=0.02)
    assert mean(room.treasure > 0 for room in rooms) == pytest.approx(with_treasure, abs=0.04)


def test_danger_and_treasure_grow_with_depth(stocked):
    def danger(rooms):
        monsters = [stocked.monsters[room.monster] for room in rooms if room.monster]
        return mean(it.power * it.toughness for it in monsters)

    near, far = stocked.rooms[:1500], stocked.rooms[-1500:]
    assert danger(far) > 2 * danger(near)
    assert sum(room.treasure for room in far) > 1.5 * sum(room.treasure for room in near)


@pytest.mark.parametrize("seed", range(5))
def test_what_is_there_is_kept_and_treasure_lies_near_the_entrance(seed):
    plan = line_of(12)
    plan.rooms[8].stocked, plan.rooms[9].treasure = True, 50
    assert len(stock(plan, seed)) == 11
    assert plan.rooms[8] == Room("room 8", stocked=True)
    assert plan.rooms[9].treasure == 50
    assert any(room.treasure for room in plan.rooms[:4])
