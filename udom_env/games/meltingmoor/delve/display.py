"""A game of Delve as it lies on the table."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

import numpy as np

from udom_env.api import (
    NO_ACTION,
    Board,
    Door,
    Gauge,
    Move,
    Place,
    Roll,
    flags_of,
    members_of,
)
from udom_env.dice.faces import faces_such_that, faces_summing_to
from udom_env.games.meltingmoor.delve.actions import ACTIONS
from udom_env.games.meltingmoor.delve.house.words import counter_values
from udom_env.games.meltingmoor.delve.narrate import capitalised
from udom_env.games.meltingmoor.delve.overview import places
from udom_env.games.meltingmoor.delve.parts import APPROACHES, Approaches
from udom_env.games.meltingmoor.delve.queries import full_morale, is_in_a_room, living, uses_left
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    ENDED,
    HARMING,
    STRIKING,
    TRAPPED,
    Bits,
    State,
)
from udom_env.games.udom.hero.display import opposed_rolls
from udom_env.games.udom.hero.system import Middie


def board(spec: DelveSpec, state: State, order: Sequence[int] = ()) -> Board:
    """Under fog, `order` may give the order in which the known rooms are placed."""

    def rooms(bits: Bits) -> list[int]:
        return members_of(bits, range(len(spec.rooms)))

    scene = state.scene
    gauges = [Gauge("Morale", int(scene.morale), full_morale(spec, state))]
    if scene.stage == ENDED and not scene.morale:
        gauges.clear()  # a flight does not keep what was left, and would look like a rout
    if scene.toughness:
        name, monster = list(spec.monsters.items())[scene.monster]
        highest = monster.power + spec.maneuver.max_rise
        gauges.append(Gauge(f"{name}: Toughness", int(scene.toughness), monster.toughness, True))
        gauges.append(Gauge(f"{name}: Power", int(scene.power), highest, True))
    limits = spec.house_rules.counters
    for name, value in counter_values(spec.house_rules, state).items():
        gauges.append(Gauge(capitalised(name), value, limits[name].max))
    facts = {"PCs": f"{spec.party.size - state.dead} of {spec.party.size}"}
    if spec.trips:
        facts["Trip"] = f"{spec.trips - state.trips_left} of {spec.trips}"
    held = flags_of(state.keys, len(spec.keys)).sum() if spec.keys else 0
    if held or (spec.keys and not spec.fog):
        facts["Keys"] = str(held) if spec.fog else f"{held} of {len(spec.keys)}"
    if tricks := spec.kit.tricks:
        facts["Tricks"] = f"{sum(map(bool, uses_left(spec, state).values()))} of {len(tricks)}"
    marks: dict[int, Literal["open", "explored"]] = dict.fromkeys(rooms(state.open), "open")
    marks |= dict.fromkeys(rooms(state.explored), "explored")
    here = int(state.room) if is_in_a_room(spec, state) else None
    known = _known_places(spec, rooms(state.seen), marks, order) if spec.fog else None
    return Board(gauges, facts, here, marks, rooms(state.cleared), known)


def rolls(spec: DelveSpec, move: Move[State], generator: np.random.Generator) -> Iterator[Roll]:
    if count := _milton_dice(spec, move.before):
        yield _milton(spec, count, move.rolled, generator)
    against, chosen = (None, None) if move.action == NO_ACTION else _check_made(spec, move)
    if against:
        scores = spec.kit.best_scores(living(spec, move.before)) or spec.scores
        chances = spec.pass_chances(against, scores)
        number = chances.index(max(chances)) if chosen is None else chosen
        approach, show = APPROACHES[number], _opposed if spec.check.system == "middie" else _check
        modifier, passed = getattr(against, approach), bool(move.rolled)
        yield from show(spec, approach, scores[number], modifier, passed, generator)


def _milton_dice(spec: DelveSpec, state: State) -> int:
    scene, source = state.scene, None
    if scene.stage == STRIKING:
        return max(int(scene.power - (scene.blunted if spec.most_blunt else 0)), 0)
    if scene.stage == HARMING:
        source = spec.numbered_obstacles[scene.obstacle - 1]
    elif scene.stage == TRAPPED:
        source = list(spec.rooms.values())[state.room].trap
    return source.harm if source else 0


def _check_made(spec: DelveSpec, move: Move[State]) -> tuple[Approaches | None, int | None]:
    """What an action's check is against, if it makes one, and the approach, if that is chosen."""
    scene = move.before.scene
    match ACTIONS.find(spec, move.action):
        case "enter {}", room if spec.extended and move.events.traps:
            return list(spec.rooms.values())[room].trap, None
        case "search {}", secret:
            return spec.secrets[secret].door.secret, None
        case "{}", approach if scene.stage == AT_OBSTACLE:
            return spec.numbered_obstacles[scene.obstacle - 1], approach
        case "{}" | "sneak" as kind, approach:
            return list(spec.monsters.values())[scene.monster], approach if kind == "{}" else None
    return None, None


def _milton(spec: DelveSpec, count: int, loss: int, generator: np.random.Generator) -> Roll:
    faces = faces_summing_to(spec.milton_die, count, loss, generator)
    worth = " + ".join(str(spec.milton_die[face - 1]) for face in faces)
    reading = f"{worth} = {loss}" if count > 1 else f"counts {loss}"
    return Roll("Milton Dice", faces, [len(spec.milton_die)] * count, reading)


def _check(
    spec: DelveSpec,
    approach: str,
    score: int,
    modifier: int,
    passed: bool,
    generator: np.random.Generator,
) -> Sequence[Roll]:
    bonus, target = score + modifier, spec.check.target
    faces = faces_such_that((6, 6), lambda it: (it.sum(1) + bonus >= target) == passed, generator)
    reading = f"{sum(faces)} {'-' if bonus < 0 else '+'} {abs(bonus)} = {sum(faces) + bonus}"
    return [Roll(f"{approach.title()} check", faces, (6, 6), f"{reading}, needs {target}")]


def _opposed(
    spec: DelveSpec,
    approach: str,
    score: int,
    modifier: int,
    passed: bool,
    generator: np.random.Generator,
) -> Sequence[Roll]:
    check, bonus = spec.check, spec.check.margin_bonus(modifier)
    system = Middie(ties=check.ties, two_entries=check.two_entries)
    pools = check.pool(approach, score), check.against
    margins, ways = np.array(system.margins(*pools).ways).T
    ways *= (margins + bonus >= system.least_margin) == passed
    margin = int(generator.choice(margins, p=ways / ways.sum()))
    labels = f"{approach.title()} check", "Against"
    return opposed_rolls(system, labels, pools, margin, bonus, generator)


def _known_places(
    spec: DelveSpec, seen: Collection[int], marked: Collection[int], first: Sequence[int]
) -> dict[int, Place]:
    """By room: the entrances, the seen rooms and what their doors lead to, nearest first.

    Or `first` gives their order. Doors count in it. The back of a one-way door looks like a wall.
    """
    whole = places(spec)
    doors = sorted(
        (sorted((room, door.to)), room, door)
        for room, place in enumerate(whole)
        for door in place.doors
        if room in seen or (door.to in seen and not door.one_way)
    )
    order = list(first or spec.map.entrances)
    for room in order:
        order += [it for ends, *_ in doors if room in ends for it in ends if it not in order]
    order += sorted({*seen, *marked}.difference(order))  # a tunnel may lead anywhere
    order += sorted({it for ends, *_ in doors for it in ends}.difference(order))
    listed: dict[int, list[Door]] = {room: [] for room in order}
    for ends, room, door in doors:
        near, far = (room, door.to) if door.one_way else ends
        listed[near].append(door._replace(to=order.index(far)))
    return {
        room: whole[room]._replace(doors=tuple(listed[room]), lines=tuple(whole[room].lines))
        if room in seen
        else Place(whole[room].name, ("unseen",), tuple(listed[room]), whole[room].entrance)
        for room in order
    }
