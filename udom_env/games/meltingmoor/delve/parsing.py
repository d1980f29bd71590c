"""From a position to a state. Compiled code trusts its state, so every field is checked."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from udom_env.api import (
    AnyCase,
    ByName,
    FaultAt,
    Name,
    Names,
    OneOrMore,
    Section,
    Whole,
    fill_bits,
    flags_of,
    fold,
    reading,
    within,
)
from udom_env.games.meltingmoor.delve.doorways import Doorway
from udom_env.games.meltingmoor.delve.queries import is_in_a_room, marked
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.size import most_carried
from udom_env.games.meltingmoor.delve.state import CHOOSING, ENDED, PHASES, State, set_party
from udom_env.games.meltingmoor.maps.map import Step

Listed = Annotated[list[str], OneOrMore, Field(default_factory=list)]
Phase = Annotated[Literal["choosing", "fighting", "facing", "at obstacle", "over"], AnyCase]


class Position(Section):
    """What is left out is as at the start of the game, or of the fight."""

    model_config = Section.model_config | {"coerce_numbers_to_str": True}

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
    found: Listed
    missed: Listed
    breached: Listed
    sprung: Listed
    seen: Listed
    door: str | None = None
    unseen: bool = False
    guarded: bool | None = None  # left out, whether the party is fighting the room's monster
    alive: Annotated[list[Name], OneOrMore] | None = None  # left out, the last PCs are the dead
    uses: Annotated[dict[str, Whole], ByName] = Field(default_factory=dict)
    blunted: Whole = 0
    tunnel: Whole = 0
    counters: Annotated[dict[str, Whole], ByName] = Field(default_factory=dict)
    waiting: Whole | None = None  # monsters still to come in the room


def parse(spec: DelveSpec, data: Mapping[str, Any], state: State) -> None:
    """Fill a zeroed state."""
    with reading(Position, data) as position:
        _parse_party(spec, position, state)
        _parse_map(spec, position, state)
        _parse_fight(spec, position, state)
        _parse_sneaking(spec, position, state)
        _parse_tricks(spec, position, state)
        _parse_gold(spec, position, state)
        _parse_counters(spec, position, state)


def _parse_party(spec: DelveSpec, position: Position, state: State) -> None:
    over, later_trips = position.phase == "over", (spec.trips or 1) - 1
    state.scene.stage = ENDED if over else PHASES.index(position.phase)
    full = within(
        position.full_morale, 1, spec.morale_cap, "full_morale", default=spec.starting_morale
    )
    state.full_morale = full
    state.scene.morale = within(position.morale, 0 if over else 1, full, "morale")
    state.trips_left = within(position.trips_left, 0, later_trips, "trips_left")
    state.dead = within(position.dead, 0, spec.party.size - (not over), "dead")
    _parse_members(spec, position, state)
    if position.phase == "facing" and not (spec.retreat.before_strike or position.unseen):
        raise FaultAt(("phase",), "'facing' needs retreat.before_strike")


def _parse_map(spec: DelveSpec, position: Position, state: State) -> None:
    rooms, names = Names("room", spec.rooms), spec.map.names
    explored = {rooms.resolve(name, ("explored",)) for name in position.explored}
    cleared = {rooms.resolve(name, ("cleared",)) for name in position.cleared}
    _check_cleared(spec, position, explored, cleared)
    numbers, looted = set(map(names.index, explored)), set(map(names.index, cleared))
    fill_bits(state.explored, numbers)
    fill_bits(state.cleared, looted)
    keys, (hidden, barred) = spec.map.keys_in(looted), _parse_doors(spec, position, state)
    entered = spec.map.ways_in(set(range(len(names))) - numbers, hidden | barred, keys)
    if spec.kit.can("tunnel"):  # which may have come out anywhere
        entered = dict.fromkeys(range(len(names)))
    if cut_off := numbers - entered.keys():
        raise FaultAt(("explored",), f"no explored way leads to {names[min(cut_off)]!r}")
    name = position.room and rooms.resolve(position.room, ("room",))
    _parse_traps(spec, position, explored | cleared | {name or ""}, state)
    if position.phase != "at obstacle":
        _must_be_empty(position, "door")
    if position.phase in ("choosing", "over"):
        _must_be_empty(position, "room")
    elif position.door is not None:
        _parse_breach(spec, position.door, numbers, keys, hidden, state)
        if name not in (None, names[state.room]):
            raise FaultAt(("room",), f"must be {names[state.room]!r}, or empty, at this door")
    elif name is None and spec.roams and position.phase != "at obstacle":
        state.roaming = 1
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
    spec: DelveSpec, position: Position, name: str, cleared: set[str], state: State
) -> None:
    state.room = number = spec.map.names.index(name)
    if spec.rooms[name].obstacle and name not in cleared:
        state.scene.obstacle = number + 1
    elif position.phase == "at obstacle":
        raise FaultAt(("room",), f"{name!r} has no obstacle left")


def _parse_fight(spec: DelveSpec, position: Position, state: State) -> None:
    if position.phase not in ("fighting", "facing"):
        _must_be_empty(position, "monster", "power", "toughness")
        within(position.waiting, 0, 0, "waiting")
        return
    own = _parse_lineup(spec, position, state)
    given = position.monster or own
    if given is None:
        raise FaultAt(("monster",), f"is required when {position.phase}")
    name = Names("monster", spec.monsters).resolve(given, ("monster",))
    monster, scene, limits = spec.monsters[name], state.scene, spec.maneuver
    scene.monster = list(spec.monsters).index(name)
    highest = monster.power + limits.max_rise
    scene.power = within(position.power, limits.min_power, highest, "power", default=monster.power)
    scene.toughness = within(position.toughness, 1, monster.toughness, "toughness")


def _parse_lineup(spec: DelveSpec, position: Position, state: State) -> str | None:
    """Gives the room's own monster whose turn it is, if it has one."""
    foes = spec.rooms[spec.map.names[state.room]].monster if position.room else []
    is_stocked = spec.map.names[state.room] not in marked(spec.map.names, state, "cleared")
    most = len(foes[1:]) * is_stocked
    named = [place for place, name in enumerate(foes) if fold(name) == fold(position.monster or "")]
    usual = min(len(foes) - 1 - named[0], most) if named else most
    if waiting := within(position.waiting, 0, most, "waiting", default=usual):
        state.scene.lineup = spec.lineup_end(state.room) - waiting
    return foes[-1 - waiting] if foes else None


def _parse_gold(spec: DelveSpec, position: Position, state: State) -> None:
    """Leave room for what the trip may still bring, so that observations stay in their bounds."""
    rooms = spec.rooms.values()
    cleared, explored = flags_of(state.cleared, len(rooms)), flags_of(state.explored, len(rooms))
    left = (room for room, taken in zip(rooms, cleared, strict=True) if not taken)
    treasure = sum(map(spec.most_pouches_in, left))
    settled = explored & (cleared | [not room.keyed for room in rooms])
    has_fought = position.phase == "at obstacle" and not (position.door or position.guarded)
    fights = len(rooms) - int(settled.sum()) - has_fought
    most = max(most_carried(spec) - treasure - spec.largest_purse * fights, 0)
    state.carried = within(position.carried, 0, most, "carried")


def _must_be_empty(position: Position, *keys: str) -> None:
    for key in keys:
        if getattr(position, key) is not None:
            raise FaultAt((key,), f"must be empty when the phase is {position.phase!r}")


def _numbers(kind: str, known: Sequence[str], key: str, given: Iterable[str]) -> set[int]:
    names = Names(kind, known)
    return {known.index(names.resolve(name, (key,))) for name in given}


def _parse_doors(spec: DelveSpec, position: Position, state: State) -> tuple[set[Step], set[Step]]:
    """Gives the steps through doors that are not yet found, and that are not yet breached."""
    secrets, barriers = spec.secret_names, spec.barrier_names
    found = _numbers("secret door", secrets, "found", position.found)
    missed = _numbers("secret door", secrets, "missed", position.missed)
    breached = _numbers("door with an obstacle", barriers, "breached", position.breached)
    if both := found & missed:
        raise FaultAt(("missed",), f"{secrets[min(both)]!r} is found")
    if spec.extended:
        fill_bits(state.found, found)
        fill_bits(state.missed, missed)
        fill_bits(state.breached, breached)
    return _steps_but(spec.secrets, found), _steps_but(spec.barriers, breached)


def _steps_but(doorways: Sequence[Doorway], done: set[int]) -> set[Step]:
    return {step for n, doorway in enumerate(doorways) if n not in done for step in doorway.steps}


def _parse_traps(
    spec: DelveSpec, position: Position, entered: Collection[str], state: State
) -> None:
    """A room that the party has entered is seen and its trap is sprung, listed so or not."""
    if position.seen and not spec.fog:
        raise FaultAt(("seen",), "needs rules with 'fog: true'")
    names = spec.map.names
    entered = {*entered, *(names[it] for it in _numbers("room", names, "seen", position.seen))}
    given = [*position.sprung, *(name for name in spec.trapped if name in entered)]
    sprung = _numbers("trapped room", spec.trapped, "sprung", given)
    if spec.extended:
        fill_bits(state.sprung, (spec.trap_bits.index(spec.trapped[it]) for it in sprung))
    if spec.fog:
        entered.update(spec.trapped[number] for number in sprung)
        fill_bits(state.seen, (number for number, name in enumerate(names) if name in entered))


def _parse_breach(
    spec: DelveSpec, door: str, explored: set[int], keys: set[str], hidden: set[Step], state: State
) -> None:
    (number,) = _numbers("door with an obstacle", spec.barrier_names, "door", [door])
    doorway = spec.barriers[number]
    step = doorway.steps[doorway.near not in explored]
    if flags_of(state.breached, len(spec.barriers))[number]:
        raise FaultAt(("door",), f"{doorway.name!r} is already breached")
    lock = spec.map.locks[step]
    if step[0] not in explored or step in hidden or not (lock.opens and lock.keys <= keys):
        raise FaultAt(("door",), f"the party cannot get at {doorway.name!r}")
    state.room, state.breaching = step[0], 1 + number
    state.scene.obstacle = 1 + len(spec.rooms) + number


def _parse_sneaking(spec: DelveSpec, position: Position, state: State) -> None:
    """After the rest of the position."""
    phase, scene, monsters = position.phase, state.scene, list(spec.monsters.items())
    name, room = list(spec.rooms.items())[state.room]
    explored = name in marked(spec.map.names, state, "explored")
    cleared = name in marked(spec.map.names, state, "cleared")
    in_room = is_in_a_room(spec, state) and position.door is None
    has_guard = in_room and not cleared and spec.has_guard(room)
    guarded = has_guard and phase != "at obstacle"
    if position.guarded not in (None, guarded):
        # Back in an explored room the party cannot sneak, so only a trick passes its guard again.
        if not has_guard or guarded or (explored and not spec.kit.can("slip")):
            raise FaultAt(("guarded",), f"must be {str(guarded).lower()} here")
        guarded = True
    if position.unseen and (
        phase != "facing" or (explored and in_room) or not monsters[scene.monster][1].avoidable
    ):
        cause = "needs the phase 'facing', with an avoidable monster in an unexplored room"
        raise FaultAt(("unseen",), cause)
    if spec.extended:
        scene.unseen, scene.guarded = position.unseen, guarded


def _parse_members(spec: DelveSpec, position: Position, state: State) -> None:
    """After `dead` is set."""
    names = [pc.name for pc in spec.pcs]
    alive = set(names[: len(names) - state.dead])
    if position.alive is not None:
        known = Names("member", names)
        alive = {known.resolve(name, ("alive",)) for name in position.alive}
        if "dead" not in position.model_fields_set:
            state.dead = len(names) - len(alive)
        if len(alive) != spec.party.size - state.dead:
            raise FaultAt(("alive",), f"must name {spec.party.size - state.dead} PCs, given 'dead'")
        if not alive and state.scene.stage != ENDED:
            raise FaultAt(("alive",), "is empty, so the phase must be 'over'")
    if spec.has_mutants:
        pcs = [pc if pc.name in alive else None for pc in spec.pcs]
        set_party(spec.kit, pcs, spec.party.items, state.scene.party)
    tricks = Names("mutation or item in play", spec.kit.tricks)
    for given, left in position.uses.items():
        name, uses = tricks.resolve(given, ("uses",)), state.scene.party["uses"]
        number = list(spec.kit.tricks).index(name)
        most = uses[number] if name in spec.kit.mutations else spec.kit.most_uses[name]
        if not 0 <= left <= most:
            raise FaultAt(("uses",), f"{name!r} must be from 0 to {most} here, not {left}")
        uses[number] = left


def _parse_tricks(spec: DelveSpec, position: Position, state: State) -> None:
    """After the map and the fight."""
    scene = state.scene
    for key, most in (
        ("blunted", spec.most_blunt if scene.toughness else 0),
        ("tunnel", spec.kit.greatest("tunnel") if scene.stage == CHOOSING else 0),
    ):
        if not 0 <= (value := getattr(position, key)) <= most:
            raise FaultAt((key,), f"must be from 0 to {most} here, not {value}")
        if value:
            (scene if key == "blunted" else state)[key] = value


def _parse_counters(spec: DelveSpec, position: Position, state: State) -> None:
    counters = spec.house_rules.counters
    names = Names("counter", counters)
    given = {names.resolve(name, ("counters",)): it for name, it in position.counters.items()}
    for number, (name, counter) in enumerate(counters.items()):
        value = within(given.get(name, counter.start), 0, counter.max, "counters", name)
        state.scene.counters[number] = value
