"""A state as plain data, and back again with every field checked."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from udom_env.engine.bits import bits_of, flags_of
from udom_env.engine.positions import reading, within
from udom_env.files.fields import AnyCase, FaultAt, Name, Names, OneOrMore, Whole
from udom_env.games.delve.extended.positions import (
    describe_marks,
    marked,
    parse_breach,
    parse_doors,
    parse_sneaking,
    parse_traps,
)
from udom_env.games.delve.mutants.positions import (
    MutantMarks,
    describe_mutants,
    parse_party,
    parse_tricks,
)
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import CHOOSING, ENDED, PHASES
from udom_env.games.delve.tables import most_carried

Phase = Annotated[Literal["choosing", "fighting", "facing", "at obstacle", "over"], AnyCase]


class Position(MutantMarks):
    """What is left out is as at the start of the game, or of the fight."""

    phase: Phase = "choosing"
    morale: Whole | None = None
    full_morale: Whole | None = None
    trips_left: Whole | None = None
    dead: Whole = 0
    carried: Whole = 0
    explored: Annotated[list[Name], OneOrMore] = Field(default_factory=list)
    cleared: Annotated[list[Name], OneOrMore] = Field(default_factory=list)
    room: Name | None = None
    monster: Name | None = None
    power: Whole | None = None
    toughness: Whole | None = None


def describe(spec: DelveSpec, state: Any) -> dict[str, Any]:
    scene, names = state.scene, spec.map.names
    in_fight = scene.toughness > 0
    position = {
        "phase": "over" if scene.stage == ENDED else PHASES[scene.stage],
        "morale": int(scene.morale),
        "full_morale": int(state.full_morale),
        "trips_left": int(state.trips_left) if spec.trips else None,
        "dead": int(state.dead),
        "carried": int(state.carried + scene.spoils),
        "explored": marked(names, state.explored),
        "cleared": marked(names, state.cleared),
        "room": None if scene.stage in (CHOOSING, ENDED) else names[state.room],
        "monster": list(spec.monsters)[scene.monster] if in_fight else None,
        "power": int(scene.power) if in_fight else None,
        "toughness": int(scene.toughness) if in_fight else None,
    } | (describe_marks(spec, state) if spec.extended else {})
    return position | describe_mutants(spec, state) if spec.has_mutants else position


def parse(spec: DelveSpec, data: Mapping[str, Any], state: Any) -> None:
    """Fill a zeroed state."""
    with reading(Position, data) as position:
        _parse_party(spec, position, state)
        _parse_map(spec, position, state)
        _parse_fight(spec, position, state)
        parse_sneaking(spec, position, position.phase, state)
        parse_tricks(spec, position, state)
        _parse_gold(spec, position, state)


def _parse_party(spec: DelveSpec, position: Position, state: Any) -> None:
    over, later_trips = position.phase == "over", (spec.trips or 1) - 1
    state.scene.stage = ENDED if over else PHASES.index(position.phase)
    full = within(
        position.full_morale, 1, spec.morale_cap, "full_morale", default=spec.starting_morale
    )
    state.full_morale = full
    state.scene.morale = within(position.morale, 0 if over else 1, full, "morale")
    state.trips_left = within(position.trips_left, 0, later_trips, "trips_left")
    state.dead = within(position.dead, 0, spec.party.size - (not over), "dead")
    parse_party(spec, position, state)
    if position.phase == "facing" and not (spec.retreat.before_strike or position.unseen):
        raise FaultAt(("phase",), "'facing' needs retreat.before_strike")


def _parse_map(spec: DelveSpec, position: Position, state: Any) -> None:
    rooms, names = Names("room", spec.rooms), spec.map.names
    explored = {rooms.resolve(name, ("explored",)) for name in position.explored}
    cleared = {rooms.resolve(name, ("cleared",)) for name in position.cleared}
    _check_cleared(spec, position, explored, cleared)
    numbers, looted = set(map(names.index, explored)), set(map(names.index, cleared))
    state.explored, state.cleared = bits_of(numbers), bits_of(looted)
    keys, (hidden, barred) = spec.map.keys_in(looted), parse_doors(spec, position, state)
    entered = spec.map.ways_in(set(range(len(names))) - numbers, hidden | barred, keys)
    if spec.kit.can("tunnel"):  # which may have come out anywhere
        entered = dict.fromkeys(range(len(names)))
    if cut_off := numbers - entered.keys():
        raise FaultAt(("explored",), f"no explored way leads to {names[min(cut_off)]!r}")
    name = position.room and rooms.resolve(position.room, ("room",))
    parse_traps(spec, position, explored | cleared | {name or ""}, state)
    if position.phase != "at obstacle":
        _must_be_empty(position, "door")
    if position.phase in ("choosing", "over"):
        _must_be_empty(position, "room")
    elif position.door is not None:
        parse_breach(spec, position.door, numbers, keys, hidden, state)
        if name not in (None, names[state.room]):
            raise FaultAt(("room",), f"must be {names[state.room]!r}, or empty, at this door")
    elif name is None:
        raise FaultAt(("room",), f"is required when {position.phase}")
    else:
        done_with = name in explored and (name in cleared or not spec.rooms[name].keyed)
        if done_with or names.index(name) not in entered:
            raise FaultAt(("room",), f"{name!r} is not open")
        _parse_room(spec, position, name, cleared, state)


def _check_cleared(
    spec: DelveSpec, position: Position, explored: set[str], cleared: set[str]
) -> None:
    playing = position.phase != "over"
    for name, room in spec.rooms.items():
        if name in cleared and not room.keyed:
            raise FaultAt(("cleared",), f"{name!r} is not a keyed room")
        if name in explored and room.keyed and name not in cleared and not spec.has_guard(room):
            raise FaultAt(("cleared",), f"{name!r} is explored, so it must be cleared too")
        if name in cleared and room.goal and playing:
            raise FaultAt(("cleared",), f"holds the goal {name!r}, so the phase must be 'over'")
    won = len(cleared) == sum(room.keyed for room in spec.rooms.values())
    if won and spec.ends_when_cleared and playing:
        raise FaultAt(("cleared",), "holds every keyed room, so the phase must be 'over'")


def _parse_room(
    spec: DelveSpec, position: Position, name: str, cleared: set[str], state: Any
) -> None:
    state.room = number = spec.map.names.index(name)
    if spec.rooms[name].obstacle and name not in cleared:
        state.scene.obstacle = number + 1
    elif position.phase == "at obstacle":
        raise FaultAt(("room",), f"{name!r} has no obstacle left")


def _parse_fight(spec: DelveSpec, position: Position, state: Any) -> None:
    if position.phase not in ("fighting", "facing"):
        _must_be_empty(position, "monster", "power", "toughness")
        return
    given = position.monster or spec.rooms[spec.map.names[state.room]].monster
    if given is None:
        raise FaultAt(("monster",), f"is required when {position.phase}")
    name = Names("monster", spec.monsters).resolve(given, ("monster",))
    monster, scene, limits = spec.monsters[name], state.scene, spec.maneuver
    scene.monster = list(spec.monsters).index(name)
    highest = monster.power + limits.max_rise
    scene.power = within(position.power, limits.min_power, highest, "power", default=monster.power)
    scene.toughness = within(position.toughness, 1, monster.toughness, "toughness")


def _parse_gold(spec: DelveSpec, position: Position, state: Any) -> None:
    """Leave room for what the trip may still bring, so that observations stay in their bounds."""
    rooms = spec.rooms.values()
    cleared, explored = flags_of(state.cleared, len(rooms)), flags_of(state.explored, len(rooms))
    treasure = sum(room.treasure for room, taken in zip(rooms, cleared, strict=True) if not taken)
    settled = explored & (cleared | [not room.keyed for room in rooms])
    has_fought = position.phase == "at obstacle" and not (position.door or position.guarded)
    fights = len(rooms) - int(settled.sum()) - has_fought
    purse = max((monster.pouches for monster in spec.monsters.values()), default=0)
    most = max(most_carried(spec) - treasure - purse * fights, 0)
    state.carried = within(position.carried, 0, most, "carried")


def _must_be_empty(position: Position, *keys: str) -> None:
    for key in keys:
        if getattr(position, key) is not None:
            raise FaultAt((key,), f"must be empty when the phase is {position.phase!r}")
