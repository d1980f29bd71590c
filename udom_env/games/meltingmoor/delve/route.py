"""The route that every scripted style follows: the safest ways in, and the best bargains first."""

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from udom_env.games.meltingmoor.delve.parts import Obstacle, Room
from udom_env.games.meltingmoor.delve.schema import DelveSpec

NOWHERE = -1
# In Milton Dice.
_COST_OF_A_DOOR = 0.01  # so that of two safe ways the shorter wins
_COST_OF_A_SECRET = 1_000.0  # a miss shuts the way for a trip, so any sure way is better


class WayIn(NamedTuple):
    before: int  # the room, or NOWHERE for an entrance
    doorway: int  # between the two, or NOWHERE for an ordinary door
    key_rooms: tuple[int, ...]  # that give the doorway's keys


class Route(NamedTuple):
    targets: list[int]  # the rooms worth clearing, in order
    ways: dict[int, WayIn]  # a room comes after all that its way needs


def plan_route(spec: DelveSpec) -> Route:
    dangers = [danger_in(spec, room) for room in spec.rooms.values()]
    ways = _safest_ways(spec, dangers)
    for room, way in ways.items():
        if way.doorway != NOWHERE:
            dangers[room] += _toll(spec, spec.doorways[way.doorway].door.obstacle)
    return Route(_targets(spec, ways, dangers), ways)


def is_worth_killing(spec: DelveSpec, monster: str) -> bool:
    return spec.monsters[monster].pouches * spec.reward.pouch + spec.reward.kill > 0


def is_worth_clearing(spec: DelveSpec, room: Room) -> bool:
    """Every keyed room is, but for one whose avoidable monster guards nothing."""
    if not spec.has_guard(room):
        return room.keyed
    prizes = (room.treasure, room.gives, room.items, room.feat, room.goal)
    return any(prizes) or any(is_worth_killing(spec, name) for name in room.monster)


def _targets(spec: DelveSpec, ways: dict[int, WayIn], dangers: list[float]) -> list[int]:
    """Each time, the one that pays most for the dice on the way, with the keys that it needs.

    A goal ends the game, so it comes last, unless it pays more than all the rest.
    """
    order, all_rooms = list(ways), list(spec.rooms.values())
    rooms, place = [all_rooms[room] for room in order], {room: n for n, room in enumerate(order)}
    needs = np.eye(len(order))  # by room, the rooms to be gone through for it
    for room, way in ways.items():
        for earlier in {way.before, *way.key_rooms} - {NOWHERE}:
            needs[place[room]] = np.maximum(needs[place[room]], needs[place[earlier]])
    stakes = np.array([[*map(spec.usual_pouches_in, rooms)], [dangers[room] for room in order]])
    left = np.array([is_worth_clearing(spec, room) for room in rooms], np.bool_)
    goals = np.array([room.goal for room in rooms], np.bool_)
    spoils = stakes[0] * spec.reward.pouch
    urgent = goals & (spoils + spec.reward.goal > spoils[~goals].sum())
    urgency = 2 * urgent - goals
    totals, targets = stakes @ needs.T, []
    while left.any():
        rivals = np.flatnonzero(left & (urgency == urgency[left].max()))
        # Rounded, so that the first of two equal bargains wins on every machine.
        best = rivals[(totals[0, rivals] / totals[1, rivals]).round(6).argmax()]
        leg = np.flatnonzero(needs[best] * stakes[1])
        targets += [order[room] for room in leg[left[leg]]]
        totals -= stakes[:, leg] @ needs[:, leg].T
        left[leg], stakes[:, leg] = False, 0
    return targets


def _safest_ways(spec: DelveSpec, dangers: list[float]) -> dict[int, WayIn]:
    """Dijkstra's search, in which a locked door waits until a room has given its keys."""
    plan, impassable, sealed, goals = spec.map, spec.impassable, spec.sealed, spec.goals
    numbers = {step: n for n, doorway in enumerate(spec.doorways) for step in doorway.steps}
    ways: dict[int, WayIn] = {}
    givers: dict[str, int] = {}
    waiting: dict[str, list[tuple[int, int]]] = defaultdict(list)
    queue = sorted((dangers[room], room, WayIn(NOWHERE, NOWHERE, ())) for room in plan.entrances)
    while queue:
        danger, room, way = heapq.heappop(queue)
        if room in ways or room in impassable:
            continue
        ways[room] = way
        if room in goals:
            continue
        steps = [(room, other) for other in plan.doors[room]]
        for key in plan.gives.get(room, ()):
            givers.setdefault(key, room)
            steps += waiting.pop(key, ())
        for step in steps:
            way, cost = WayIn(step[0], numbers.get(step, NOWHERE), ()), dangers[step[1]]
            if way.doorway != NOWHERE:
                door = spec.doorways[way.doorway].door
                if step in sealed or not plan.locks[step].opens:
                    continue
                if missing := [key for key in door.key if key not in givers]:
                    waiting[missing[0]].append(step)
                    continue
                way = way._replace(key_rooms=tuple(givers[key] for key in door.key))
                cost += _toll(spec, door.obstacle) + _COST_OF_A_SECRET * bool(door.secret)
            heapq.heappush(queue, (danger + cost, step[1], way))
    return ways


def danger_in(spec: DelveSpec, room: Room) -> float:
    """The Milton Dice that a party which only attacks expects to face in a room."""
    dice = sum(
        float(chance) * spec.monsters[name].power * spec.monsters[name].toughness
        for name, chance in spec.foes_in(room).items()
    )
    if room.trap:
        dice += float(room.trap.harm * (1 - spec.best_chance(room.trap)))
    return dice + _toll(spec, room.obstacle) + _COST_OF_A_DOOR


def _toll(spec: DelveSpec, obstacle: Obstacle | None) -> float:
    if obstacle and (chance := spec.best_chance(obstacle)):
        return float(obstacle.harm * (1 - chance) / chance)
    return 0.0
