"""A campaign as it lies on the table, with its fights and journeys as those games see them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from udom_env.api import NO_ACTION, Board, Gauge, Move, Roll, members_of
from udom_env.games.udom.caves.rules import FIRST_STEP, verb_and_object
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import (
    CHOOSING,
    ENDED,
    EXPLORING,
    FACING,
    FIGHT,
    FIGHTING,
    PASSING,
    TRAVELLING,
    State,
)
from udom_env.games.udom.caves.world import WAYS, Room
from udom_env.games.udom.crossing.records import ARRIVED, Journey
from udom_env.games.udom.crossing.rolls import check_rolls, journey_rolls
from udom_env.games.udom.crossing.surface_words import Trail, journey_gauges
from udom_env.games.udom.duel.fight.display import fight_facts, fight_rolls, foe_gauges
from udom_env.games.udom.duel.fight.records import WON
from udom_env.games.udom.duel.fight.tables import Pairing
from udom_env.games.udom.hero.display import damage_roll


def room_of(spec: CavesSpec, state: State) -> tuple[str, Room]:
    return list(spec.atlas.rooms.items())[int(state.room)]


def pairing_of(spec: CavesSpec, state: State) -> Pairing:
    return Pairing(spec, spec.stock.read(state.hero), str(room_of(spec, state)[1].foe))


def fight_action(spec: CavesSpec, pairing: Pairing, action: int) -> int:
    """The fight's own number for one of the campaign's actions."""
    if action == NO_ACTION:
        return NO_ACTION
    verb, ability = verb_and_object(spec, action)
    return pairing.actions.index(ability or verb)


def trail_of(spec: CavesSpec, state: State) -> Trail:
    atlas, near, far = spec.atlas, int(state.cave), int(state.bound)
    hero = spec.stock.read(state.hero)
    return Trail(spec, hero, atlas.caves[near], atlas.trails[near, far], atlas.caves[far])


def within_journey(move: Move[State]) -> Move[Journey]:
    action = NO_ACTION if move.action == NO_ACTION else move.action - FIRST_STEP
    return replace(move.within("journey"), action=action)


def vitals(state: State) -> tuple[int, int, int]:
    """The hero's HP, armor and gel, whichever record holds them now."""
    hp, armor = (
        int(state.hero[key] + state.fight[key] + state.journey[key]) for key in ("hp", "armor")
    )
    return hp, armor, int(state.hero.gel + state.journey.gel)


def board(spec: CavesSpec, state: State) -> Board:
    atlas, clock = spec.atlas, Gauge("Watches", int(state.clock), spec.watches)
    mouth, rooms = atlas.mouth(int(state.cave)), range(len(atlas.rooms))
    marks: dict[int, Literal["open", "explored"]] = {mouth: "explored"}
    if state.phase == CHOOSING:
        return Board([clock], {}, mouth, marks)
    hero, (hp, armor, gel) = spec.stock.read(state.hero), vitals(state)
    suit = spec.armor_of(hero).hp
    worn = [Gauge("Armor", armor, suit)] if suit else []
    gauges = [Gauge("HP", hp, spec.hp_of(hero)), *worn, clock]
    counts = {"Carried": state.carried, "Purse": state.purse, "Gel": gel}
    facts = {label: str(count) for label, count in counts.items() if count}
    done, here = members_of(state.explored, rooms), mouth
    marks |= dict.fromkeys(done, "explored")
    if state.phase == FIGHTING:
        pairing = pairing_of(spec, state)
        gauges += foe_gauges(pairing, state.fight)
        facts |= fight_facts(pairing, state.fight)
    elif state.phase == TRAVELLING:
        gauges += journey_gauges(spec, state.journey)
        facts["Weather"] = list(spec.weather)[state.journey.weather]
        marks[atlas.mouth(int(state.bound))] = "open"
    elif state.phase == EXPLORING:
        facts |= {
            skill.capitalize(): f"{hero.ranks[skill]}, {hero.points[skill]}/{earned} SP"
            for skill in spec.stock.skills
            if (earned := spec.points_used(hero, skill) + hero.points[skill])
        }
        marks |= dict.fromkeys(members_of(state.open, rooms), "open")
        for cave in range(len(atlas.caves)):
            if state.tunnels >> cave & 1 or (state.cave, cave) in atlas.trails:
                marks[atlas.mouth(cave)] = "open"
    if state.phase in (FACING, FIGHTING):
        here = int(state.room)
        marks[here] = "open"
    return Board(gauges, facts, here, marks, done)


def rolls(spec: CavesSpec, move: Move[State], generator: np.random.Generator) -> Iterator[Roll]:
    was, now = move.before, move.after
    if was.phase == FIGHTING and was.fight.stage < WON:
        pairing = pairing_of(spec, was)
        action = fight_action(spec, pairing, move.action)
        yield from fight_rolls(pairing, was.fight, action, move.rolled, generator)
    elif was.phase == TRAVELLING and was.journey.stage < ARRIVED and now.phase != ENDED:
        yield from journey_rolls(trail_of(spec, was), within_journey(move), generator)
    elif was.phase == FACING and move.action < FIGHT:
        (name, room), (way, challenge) = room_of(spec, was), list(WAYS.items())[move.action]
        against, passed = (room.foe or name, spec.checks_in(room)[way]), now.phase == PASSING
        yield from check_rolls(
            spec, spec.stock.read(was.hero), challenge, against, passed, generator
        )
        if room.harm and not passed:
            harm = damage_roll("Harm", room.harm, 0, move.rolled, generator)
            yield harm._replace(reading=f"{harm.reading} harm")
