"""A campaign as it lies on the table."""

from collections.abc import Iterator, Sequence

import numpy as np

from udom_env.api import Board, Gauge, Move, Roll
from udom_env.games.meltingmoor.delve import display as delve
from udom_env.games.meltingmoor.delve.state import PASSED
from udom_env.games.meltingmoor.frontier.queries import opponent, standings, world_of
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec
from udom_env.games.meltingmoor.frontier.seasons import full_army
from udom_env.games.meltingmoor.frontier.state import AT_WAR, DELVING, PLANNING, RAIDED, State
from udom_env.games.meltingmoor.frontier.tables import army_params


def board(spec: FrontierSpec, state: State) -> Board:
    below = delve.board(world_of(spec, state), state.delve)
    facts = {
        "Season": f"{min(state.season + 1, spec.seasons)} of {spec.seasons}",
        "Pouches": str(state.pouches),
        "PCs": below.facts["PCs"],
    }
    if state.phase == DELVING:
        return below._replace(facts=facts)
    if state.phase in (AT_WAR, RAIDED):
        return below._replace(gauges=_battle(spec, state), facts=facts)
    gauges = list(below.gauges)
    if state.castles:
        gauges.append(Gauge("Army", int(state.army), _full_army(spec, state)))
    for (name, standing), clock in zip(standings(spec, state).items(), state.clocks, strict=False):
        faction = spec.factions[name]
        is_threat = faction.raid is not None and standing <= 0
        if faction.gift or faction.raid:
            gauges.append(Gauge(f"{name}: clock", int(clock), faction.clock.size, is_threat))
    ways_in = _ways_in(spec, below.done) if state.phase == PLANNING else []
    return below._replace(gauges=gauges, facts=facts, marks=dict.fromkeys(ways_in, "open"))


def _ways_in(spec: FrontierSpec, cleared: Sequence[int]) -> list[int]:
    """The entrances of the dungeons that have something left."""
    rooms = list(spec.world.rooms.values())
    spans = [it for it in spec.spans if any(rooms[n].keyed and n not in cleared for n in it)]
    return [number for span in spans for number in span if rooms[number].entrance]


def _full_army(spec: FrontierSpec, state: State) -> int:
    """What it musters up to, and never less than it has."""
    return int(max(full_army(army_params(spec), state), state.army))


def _battle(spec: FrontierSpec, state: State) -> list[Gauge]:
    scene, name = state.battle.scene, opponent(spec, state)
    host, raided = spec.hosts[scene.monster], state.phase == RAIDED
    party = int(state.delve.full_morale) if raided else 0
    toughest = spec.factions[name].toughest_raid if raided else host.toughness
    full = max(party + _full_army(spec, state), int(scene.morale))
    return [
        Gauge("Morale", int(scene.morale), full),
        Gauge(f"{name}: Toughness", int(scene.toughness), toughest, True),
        Gauge(f"{name}: Power", int(scene.power), host.power + spec.maneuver.max_rise, True),
    ]


def rolls(spec: FrontierSpec, move: Move[State], generator: np.random.Generator) -> Iterator[Roll]:
    if move.before.phase == DELVING:
        yield from delve.rolls(world_of(spec, move.before), move.within("delve"), generator)
    elif move.before.phase in (AT_WAR, RAIDED) and move.before.battle.scene.stage < PASSED:
        yield from delve.rolls(spec.field, move.within("battle"), generator)
