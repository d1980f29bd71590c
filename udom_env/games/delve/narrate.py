"""Delve in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from udom_env.engine.narration import Move
from udom_env.games.delve.extended.positions import marked, names_of
from udom_env.games.delve.extended.state import TRAPPED
from udom_env.games.delve.extended.tables import searched_by
from udom_env.games.delve.mutants import narrate as mutants
from udom_env.games.delve.mutants.tables import used_by
from udom_env.games.delve.parts import APPROACHES
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import (
    AT_OBSTACLE,
    ATTACK,
    CHOOSING,
    ENDED,
    ENTER,
    ENTERING,
    FACING,
    FIGHTING,
    FLED,
    FORCE,
    HARMING,
    PASSED,
    RETIRE,
    RETREAT,
    ROUTED,
    STAND,
    STRIKING,
)

_HURTS = {HARMING: "The obstacle hurts", TRAPPED: "The trap hurts"}


def situation(spec: DelveSpec, state: Any, open_rooms: Sequence[str] = ()) -> str:
    """`open_rooms` may say the open rooms in other words than their names."""
    scene, names = state.scene, spec.map.names
    alive = f"{spec.party.size - state.dead} of {spec.party.size} PCs alive"
    if scene.stage == ENDED:
        return f"The game is over, with {alive}."
    trip = f"Trip {spec.trips - state.trips_left} of {spec.trips}, " if spec.trips else ""
    party = f"{trip}Morale {scene.morale}/{mutants.full_morale(spec, state)}, {alive}."
    party += mutants.situation(spec, state)
    if scene.stage == CHOOSING:
        lists = {"Open": open_rooms or marked(names, state.open) or ["nothing"]}
        if spec.extended:
            lists["To search for"] = marked(names_of(spec.secrets), state.searchable)
            lists["To breach"] = marked(names_of(spec.barriers), state.breachable)
            keys = marked(spec.keys, state.keys)  # in the order of the rooms, seen or not
            lists["Keys"] = sorted(keys) if spec.fog else keys
        return party + "".join(f" {label}: {', '.join(it)}." for label, it in lists.items() if it)
    if door := _door_at(spec, state):
        return f"{party} At the door from {door}."
    if scene.stage == AT_OBSTACLE:
        return f"{party} At the obstacle in {names[state.room]}."
    verb = "Facing" if scene.stage == FACING else "Fighting"
    verb = "Unseen by" if spec.extended and scene.unseen else verb
    return f"{party} {verb} {_foe(spec, scene)} in {names[state.room]}."


def tell(spec: DelveSpec, move: Move) -> Iterator[str]:
    was, now = move.before.scene, move.after.scene
    if trick := used_by(spec, move.action):
        yield from mutants.tell_trick(spec, move, trick)
        if move.events.kills:
            yield _kill(spec, move)
    elif was.stage == CHOOSING:
        yield from _choice(spec, move)
    elif was.stage in (STRIKING, HARMING, TRAPPED):
        blow = _HURTS.get(was.stage) or f"Strike by {_name(spec, was)}"
        if was.stage != STRIKING or was.power:
            loss = f"{move.rolled} Morale lost, {now.morale} left" if move.rolled else "no loss"
            yield f"{blow}: {loss}."
    elif was.stage in (FIGHTING, FACING, AT_OBSTACLE):
        yield _deed(spec, move)
    elif was.stage != ENTERING:
        yield from _aftermath(spec, move)
    if spec.has_mutants:
        yield from mutants.tell_effects(spec, move)
    if now.toughness and not was.toughness:
        how = "Random encounter" if was.stage == ENTERING else "Waiting there"
        yield f"{how}: {_foe(spec, now)}."
        if spec.extended and now.unseen:
            yield "It has not seen the party."
    if now.stage == AT_OBSTACLE and was.stage != HARMING:
        yield "An obstacle bars the way."
    if move.events.new_trips:
        yield f"The party rests outside and returns with Morale {now.morale}."


def _choice(spec: DelveSpec, move: Move) -> Iterator[str]:
    if move.action == RETREAT:
        yield "The party leaves the dungeon."
    elif move.action == RETIRE:
        yield "The party retires."
    elif door := _door_at(spec, move.after):
        yield f"The party tries the door from {door}."
    elif secret := searched_by(spec, move.action):
        result = "finds it" if move.rolled else "will not find it on this trip"
        yield f"The party searches for a secret door from {secret.name}, and {result}."
    else:
        yield f"The party enters {spec.map.names[move.action - ENTER]}."
        if spec.extended and move.events.traps:
            yield "A trap springs" + (", but the party avoids it." if move.rolled else "!")


def _deed(spec: DelveSpec, move: Move) -> str:
    was, now = move.before.scene, move.after.scene
    if move.action == RETREAT:
        return (
            f"The party flees {'outside' if spec.retreat.to == 'outside' else 'to the corridor'}."
        )
    if move.action == STAND:
        return "The party stands its ground."
    if move.action == ATTACK:
        if not move.events.kills:
            return f"The party attacks: Toughness {now.toughness}."
        return _kill(spec, move)
    if move.action > STAND:
        foe = _name(spec, was)
        return f"The party sneaks past {foe}." if move.rolled else f"The party is seen by {foe}."
    approach = APPROACHES[move.action - FORCE].title()
    result = "passes" if move.rolled else "fails"
    if was.stage == FIGHTING:
        return f"A {approach} maneuver {result}: Power {now.power}."
    return f"A {approach} check {result}."


def _kill(spec: DelveSpec, move: Move) -> str:
    spoils = f" and takes {_pouches(move.events.pouches)}" if move.events.pouches else ""
    return f"The party kills {_name(spec, move.before.scene)}{spoils}."


def _aftermath(spec: DelveSpec, move: Move) -> Iterator[str]:
    ending, events = move.before.scene.stage, move.events
    room = spec.map.names[move.before.room]
    if ending == ROUTED:
        dropped = f", dropping {_pouches(events.dropped)}" if events.dropped else ""
        yield f"Rout! {mutants.victim(spec, move)} dies and the rest flee{dropped}."
    elif ending == PASSED and (door := _door_at(spec, move.before)):
        yield f"The party breaches the door from {door}."
    elif ending == PASSED and events.cleared:
        yield f"The party clears {room} and gains {_pouches(events.pouches)}."
        if move.after.full_morale > mutants.full_morale(spec, move.before):
            yield f"A feat: full Morale rises to {move.after.full_morale}."
        if keys := spec.rooms[room].gives + spec.rooms[room].items:
            yield f"The party takes {' and '.join(keys)}."
        if spec.rooms[room].goal:
            yield "The party has reached its goal."
    elif ending != FLED:
        guarded = spec.extended and move.before.scene.guarded
        yield f"The party is through {room}{', which is still guarded' if guarded else ''}."


def _door_at(spec: DelveSpec, state: Any) -> str | None:
    return spec.barriers[state.breaching - 1].name if spec.extended and state.breaching else None


def _name(spec: DelveSpec, scene: Any) -> str:
    return str(list(spec.monsters)[scene.monster])


def _foe(spec: DelveSpec, scene: Any) -> str:
    return f"{_name(spec, scene)} (Power {scene.power}, Toughness {scene.toughness})"


def _pouches(count: int) -> str:
    return {0: "no pouches", 1: "1 pouch"}.get(count, f"{count} pouches")
