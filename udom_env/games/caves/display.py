"""A campaign as it lies on the table."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from udom_env.engine.display import Board, Gauge, Roll
from udom_env.engine.narration import Move
from udom_env.games.caves import state as it
from udom_env.games.caves.scenes import (
    fight_action,
    pairing_of,
    room_of,
    trail_of,
    vitals,
    within_journey,
)
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.world import WAYS
from udom_env.games.crossing.records import ARRIVED
from udom_env.games.crossing.rolls import check_rolls, journey_rolls
from udom_env.games.crossing.words import journey_gauges
from udom_env.games.duel.fight.display import fight_facts, fight_rolls, foe_gauges
from udom_env.games.duel.fight.records import WON


def board(spec: CavesSpec, state: Any) -> Board:
    atlas, clock = spec.atlas, Gauge("Watches", int(state.clock), spec.watches)
    mouth, rooms = atlas.mouth(int(state.cave)), range(len(atlas.rooms))
    marks: dict[int, Literal["open", "explored"]] = {mouth: "explored"}
    if state.phase == it.CHOOSING:
        return Board([clock], {}, mouth, marks)
    hero, (hp, armor, gel) = spec.stock.read(state.hero), vitals(state)
    suit = spec.armor_of(hero).hp
    gauges = [Gauge("HP", hp, spec.hp_of(hero)), *[Gauge("Armor", armor, suit)] * bool(suit), clock]
    counts = {"Carried": state.carried, "Purse": state.purse, "Gel": gel}
    facts = {label: str(count) for label, count in counts.items() if count}
    done, here = [room for room in rooms if state.explored >> room & 1], mouth
    marks |= dict.fromkeys(done, "explored")
    if state.phase == it.FIGHTING:
        pairing = pairing_of(spec, state)
        gauges += foe_gauges(pairing, state.fight)
        facts |= fight_facts(pairing, state.fight)
    elif state.phase == it.TRAVELLING:
        gauges += journey_gauges(spec, state.journey)
        facts["Weather"] = list(spec.weather)[state.journey.weather]
        marks[atlas.mouth(int(state.bound))] = "open"
    elif state.phase == it.EXPLORING:
        facts |= {
            skill.capitalize(): f"{hero.ranks[skill]}, {hero.points[skill]}/{earned} SP"
            for skill in spec.stock.skills
            if (earned := spec.points_used(hero, skill) + hero.points[skill])
        }
        marks |= {room: "open" for room in rooms if state.open >> room & 1}
        for cave in range(len(atlas.caves)):
            if state.tunnels >> cave & 1 or (state.cave, cave) in atlas.trails:
                marks[atlas.mouth(cave)] = "open"
    if state.phase in (it.FACING, it.FIGHTING):
        here = int(state.room)
        marks[here] = "open"
    return Board(gauges, facts, here, marks, done)


def rolls(spec: CavesSpec, move: Move, generator: np.random.Generator) -> Iterator[Roll]:
    was, now = move.before, move.after
    if was.phase == it.FIGHTING and was.fight.stage < WON:
        pairing = pairing_of(spec, was)
        action = fight_action(spec, pairing, move.action)
        yield from fight_rolls(pairing, was.fight, action, move.rolled, generator)
    elif was.phase == it.TRAVELLING and was.journey.stage < ARRIVED and now.phase != it.ENDED:
        yield from journey_rolls(trail_of(spec, was), within_journey(move), generator)
    elif was.phase == it.FACING and move.action < it.FIGHT:
        (name, room), (way, challenge) = room_of(spec, was), list(WAYS.items())[move.action]
        against, passed = (room.foe or name, spec.checks_in(room)[way]), now.phase == it.PASSING
        yield from check_rolls(
            spec, spec.stock.read(was.hero), challenge, against, passed, generator
        )
        if room.harm and not passed:
            yield Roll("Harm", [move.rolled], [room.harm.size], f"{move.rolled} harm")
