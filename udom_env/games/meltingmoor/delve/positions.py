"""A state as plain data. `parsing` reads it back."""

from typing import Any

from udom_env.games.meltingmoor.delve.house.words import counter_values
from udom_env.games.meltingmoor.delve.queries import (
    door_at,
    full_morale,
    is_in_a_room,
    living,
    marked,
    monsters_waiting,
    uses_left,
)
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import ENDED, PHASES, State


def describe(spec: DelveSpec, state: State) -> dict[str, Any]:
    scene, names = state.scene, spec.map.names
    in_fight = scene.toughness > 0
    position: dict[str, Any] = {
        "phase": "over" if scene.stage == ENDED else PHASES[scene.stage],
        "morale": int(scene.morale),
        "full_morale": full_morale(spec, state),
        "trips_left": int(state.trips_left) if spec.trips else None,
        "dead": int(state.dead),
        "carried": int(state.carried + scene.spoils),
        "explored": marked(names, state, "explored"),
        "cleared": marked(names, state, "cleared"),
        "room": names[state.room] if is_in_a_room(spec, state) else None,
        "monster": list(spec.monsters)[scene.monster] if in_fight else None,
        "power": int(scene.power) if in_fight else None,
        "toughness": int(scene.toughness) if in_fight else None,
    }
    if spec.extended:
        position |= _describe_marks(spec, state)
    if spec.has_house:
        position |= _describe_house(spec, state)
    if spec.has_mutants:
        position |= _describe_mutants(spec, state)
    return position


def _describe_marks(spec: DelveSpec, state: State) -> dict[str, Any]:
    secrets, barriers = spec.secret_names, spec.barrier_names
    return {
        "found": marked(secrets, state, "found"),
        "missed": marked(secrets, state, "missed"),
        "breached": marked(barriers, state, "breached"),
        "sprung": marked(spec.trap_bits, state, "sprung"),
        "door": door_at(spec, state),
        "unseen": bool(state.scene.unseen),
        "guarded": bool(state.scene.guarded),
    } | ({"seen": marked(spec.map.names, state, "seen")} if spec.fog else {})


def _describe_house(spec: DelveSpec, state: State) -> dict[str, Any]:
    return {
        "counters": counter_values(spec.house_rules, state),
        "blunted": int(state.scene.blunted),
        "waiting": monsters_waiting(spec, state),
    }


def _describe_mutants(spec: DelveSpec, state: State) -> dict[str, Any]:
    return {
        "alive": [pc.name for pc in living(spec, state)],
        "uses": uses_left(spec, state),
        "blunted": int(state.scene.blunted),
        "tunnel": int(state.tunnel),
    }
