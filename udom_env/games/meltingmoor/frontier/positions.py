"""A state as plain data, and back again with every field checked."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from udom_env.api import (
    AnyCase,
    ByName,
    FaultAt,
    Name,
    Names,
    RulesError,
    Section,
    Whole,
    place_of,
    reading,
    within,
)
from udom_env.games.meltingmoor.delve.kit import PC
from udom_env.games.meltingmoor.delve.parsing import parse as parse_delve
from udom_env.games.meltingmoor.delve.positions import describe as describe_delve
from udom_env.games.meltingmoor.delve.queries import uses_left
from udom_env.games.meltingmoor.delve.state import FACING, FIGHTING
from udom_env.games.meltingmoor.frontier.parts import MAX_POUCHES
from udom_env.games.meltingmoor.frontier.queries import members, standings
from udom_env.games.meltingmoor.frontier.schema import Choice, FrontierSpec
from udom_env.games.meltingmoor.frontier.state import (
    AT_WAR,
    DELVING,
    ENDED,
    PHASES,
    PICKING_MUTATION,
    PICKING_NEGATIVE,
    PICKING_POSITIVE,
    RAIDED,
    State,
)

_MAKING = (PICKING_NEGATIVE, PICKING_POSITIVE, PICKING_MUTATION)
_PARTS: dict[str, Choice] = {
    "negative": "negative",
    "positive": "positive",
    "mutation": "mutations",
}

Phase = Literal[
    "delving",
    "at war",
    "raided",
    "planning",
    "negative trait",
    "positive trait",
    "mutation",
    "over",
]


class Character(Section):
    alive: bool = True
    negative: Name | None = None
    positive: Name | None = None
    mutation: Name | None = None


class Relations(Section):
    standing: Whole | None = None
    clock: Whole = 0


class Battle(Section):
    morale: Whole | None = None
    power: Whole | None = None
    toughness: Whole | None = None
    facing: bool = False


class Position(Section):
    """What is left out is as in the first season, for PCs with no traits and no mutations."""

    phase: Annotated[Phase, AnyCase] = "planning"
    seasons_left: Whole | None = None
    pouches: Whole = 0
    enterprises: Whole = 0
    castles: Whole = 0
    army: Whole | None = None  # left out, what the castles hold
    victories: Whole = 0
    factions: Annotated[dict[str, Relations], ByName] = Field(default_factory=dict)
    party: Annotated[dict[str, Character], ByName] = Field(default_factory=dict)
    unpaid_clashes: Whole = 0
    making: Name | None = None
    recruiting: bool = False
    dungeon: Name | None = None
    raider: Name | None = None
    battle: Battle | None = None
    delve: Annotated[dict[str, Any], ByName] = Field(default_factory=dict)  # a position of Delve


def describe(spec: FrontierSpec, state: State) -> dict[str, Any]:
    phase, scene, party = state.phase, state.battle.scene, members(spec, state)
    left_out = _set_by_the_campaign(state)
    below = describe_delve(spec.world, state.delve)
    battle = {key: int(scene[key]) for key in ("morale", "power", "toughness")}
    relations = zip(standings(spec, state).items(), state.clocks.tolist(), strict=False)
    counts = ("pouches", "enterprises", "castles", "army", "victories")
    return {
        "phase": "over" if phase == ENDED else PHASES[phase],
        "seasons_left": spec.seasons - int(state.season),
        **{key: int(state[key]) for key in counts},
        "factions": {name: {"standing": it, "clock": clock} for (name, it), clock in relations},
        "party": {
            name: {key: getattr(pc, key) for key in _PARTS} if pc else {"alive": False}
            for name, pc in party.items()
        },
        **({"unpaid_clashes": unpaid} if (unpaid := int(state.delve.unpaid)) else {}),
        "making": list(party)[state.pc] if phase in _MAKING else None,
        "recruiting": bool(state.recruiting),
        "dungeon": list(spec.dungeons)[state.dungeon] if phase == DELVING else None,
        "raider": list(spec.factions)[state.raider] if phase == RAIDED else None,
        "battle": battle | {"facing": bool(scene.stage == FACING)} if scene.toughness else None,
        "delve": {key: value for key, value in below.items() if key not in left_out},
    }


def _set_by_the_campaign(state: State) -> tuple[str, ...]:
    """The keys of a Delve position that follow from the rest of this one."""
    keys = ("alive", "dead", "trips_left")
    return keys if state.phase == DELVING else (*keys, "phase")


def parse(spec: FrontierSpec, data: Mapping[str, Any], state: State) -> None:
    """Fill a zeroed state."""
    with reading(Position, data) as position:
        _parse_phase(position, state)
        _parse_realm(spec, position, state)
        party = _parse_party(spec, position)
        _parse_delve(spec, position, party, state)
        cost = spec.world.kit.friction(party.values())
        state.delve.unpaid = within(position.unpaid_clashes, 0, cost, "unpaid_clashes")
        if state.phase in _MAKING:
            _parse_making(spec, position, party, state)
        if state.phase in (AT_WAR, RAIDED):
            _parse_battle(spec, position, state)


def _parse_phase(position: Position, state: State) -> None:
    state.phase = ENDED if position.phase == "over" else PHASES.index(position.phase)
    for key, phases, is_needed in (
        ("making", _MAKING, True),
        ("recruiting", _MAKING, False),
        ("dungeon", (DELVING,), True),
        ("raider", (RAIDED,), True),
        ("battle", (AT_WAR, RAIDED), False),
    ):
        if getattr(position, key) and state.phase not in phases:
            raise FaultAt((key,), f"must be empty when the phase is {position.phase!r}")
        if is_needed and state.phase in phases and not getattr(position, key):
            raise FaultAt((key,), f"is required when the phase is {position.phase!r}")


def _parse_realm(spec: FrontierSpec, position: Position, state: State) -> None:
    least = int(state.phase != ENDED)
    state.season = spec.seasons - within(position.seasons_left, least, spec.seasons, "seasons_left")
    for key, most in (
        ("pouches", MAX_POUCHES),
        ("enterprises", spec.enterprise.limit),
        ("castles", spec.castle.limit),
        ("victories", len(spec.enemies) - int(state.phase == AT_WAR)),
    ):
        state[key] = within(getattr(position, key), 0, most, key)
    in_camp = state.phase not in (AT_WAR, RAIDED)
    army = position.castles * spec.castle.army * in_camp if position.army is None else position.army
    state.army = within(army, 0, _largest_army(spec, position) * in_camp, "army")
    names = Names("faction", spec.factions)
    given = {names.resolve(name, ("factions",)): it for name, it in position.factions.items()}
    for number, (name, faction) in enumerate(spec.factions.items()):
        relations, limit = given.get(name, Relations()), faction.standing.limit
        standing = faction.standing.start if relations.standing is None else relations.standing
        state.favour[number] = limit + within(standing, -limit, limit, "factions", name, "standing")
        state.clocks[number] = within(
            relations.clock, 0, faction.clock.size, "factions", name, "clock"
        )


def _largest_army(spec: FrontierSpec, position: Position) -> int:
    unrepaired = spec.castle.limit - position.castles
    return spec.most_army - unrepaired * spec.castle.army if position.castles else 0


def _parse_party(spec: FrontierSpec, position: Position) -> dict[str, PC]:
    """The living."""
    party = {pc.name: pc for pc in spec.world.pcs}
    names = Names("PC", party)
    for given, character in position.party.items():
        name = names.resolve(given, ("party",))
        parts: dict[str, Any] = {
            key: Names("choice", spec.offered(kind)).resolve(it, ("party", name, key))
            for key, kind in _PARTS.items()
            if (it := getattr(character, key))
        }
        if parts.get("mutation", "") in [pc.mutation for pc in party.values()]:
            raise FaultAt(("party", name, "mutation"), "belongs to another PC")
        party[name] = party[name]._replace(**parts)
        if not character.alive:
            del party[name]
    if not party and position.phase != "over":
        raise FaultAt(("party",), "nobody is alive, so the phase must be 'over'")
    return party


def _parse_delve(
    spec: FrontierSpec, position: Position, party: dict[str, PC], state: State
) -> None:
    world = spec.world.played_by([party.get(pc.name, pc) for pc in spec.world.pcs])
    given = {key.lower(): it for key, it in position.delve.items()}
    is_delving = state.phase == DELVING
    for key in _set_by_the_campaign(state):
        if key in given:
            raise FaultAt(("delve", key), "follows from the rest of the position; leave it out")
    defaults = {
        "alive": list(party),
        "phase": "choosing" if is_delving else "over",
        "full_morale": max(world.starting_morale, 1),
    }
    try:
        parse_delve(world, defaults | given, state.delve)
    except RulesError as error:
        raise RulesError(str(error).replace("position: ", "position: delve.", 1)) from None
    found = describe_delve(world, state.delve)
    if is_delving:
        _parse_dungeon(spec, position, found, state)
    elif party:
        held = {pc.mutation for pc in party.values()} - {None}
        ready = {name for name, uses in uses_left(world, state.delve).items() if uses}
        unrested = {key: found[key] for key in ("explored", "missed", "carried")}
        unrested |= {"morale": found["morale"] < found["full_morale"], "uses": held - ready}
        for key in filter(unrested.get, unrested):
            raise FaultAt(("delve", key), "must be as after a rest, outside a dungeon")


def _parse_dungeon(
    spec: FrontierSpec, position: Position, found: Mapping[str, Any], state: State
) -> None:
    state.dungeon = place_of(position.dungeon or "", list(spec.dungeons), "dungeon", ("dungeon",))
    name, dungeon = list(spec.dungeons.items())[state.dungeon]
    if found["phase"] == "over":
        raise FaultAt(("delve", "phase"), "cannot be 'over' in a delve")
    for key, rooms in (("explored", found["explored"]), ("room", filter(None, [found["room"]]))):
        if strays := set(rooms).difference(dungeon.rooms):
            raise FaultAt(("delve", key), f"{min(strays)!r} is not in {name!r}")
    if all(key in found["cleared"] for key, room in dungeon.rooms.items() if room.keyed):
        raise FaultAt(("dungeon",), f"nothing is left in {name!r}")


def _parse_making(
    spec: FrontierSpec, position: Position, party: dict[str, PC], state: State
) -> None:
    names = [pc.name for pc in spec.world.pcs]
    state.pc = place_of(position.making or "", names, "PC", ("making",))
    state.recruiting = position.recruiting
    later = names[state.pc :] if state.phase == PICKING_MUTATION else names
    for name in [names[state.pc]] if position.recruiting else later:
        if name not in party or party[name].mutation:
            raise FaultAt(("party", name), "is being made, so must be alive and have no mutation")
    taken = sum(pc.mutation is not None for pc in party.values())
    if state.phase == PICKING_MUTATION and taken == len(spec.offered("mutations")):
        raise FaultAt(("phase",), "no mutation is left to take")
    if state.phase == PICKING_POSITIVE and spec.creation.given == "dealt":
        raise FaultAt(("phase",), "needs creation.given to be 'chosen'")


def _parse_battle(spec: FrontierSpec, position: Position, state: State) -> None:
    battle, scene, limits = position.battle or Battle(), state.battle.scene, spec.maneuver
    party, anger, scene.monster = 0, 0, state.victories
    if state.phase == RAIDED:
        raids = {name: faction.raid for name, faction in spec.factions.items() if faction.raid}
        name = Names("faction that raids", raids).resolve(position.raider or "", ("raider",))
        state.raider = list(spec.factions).index(name)
        scene.monster = len(spec.enemies) + list(raids).index(name)
        party = int(state.delve.full_morale)
        anger = raids[name].anger * max(-standings(spec, state)[name], 0)
    elif not position.castles:
        raise FaultAt(("castles",), "a war needs a castle")
    if battle.facing and not spec.retreat.before_strike:
        raise FaultAt(("battle", "facing"), "needs retreat.before_strike")
    host = spec.hosts[scene.monster]
    morale = party + position.castles * spec.castle.army if battle.morale is None else battle.morale
    highest = host.power + limits.max_rise
    scene.stage = FACING if battle.facing else FIGHTING
    scene.morale = within(morale, 1, party + _largest_army(spec, position), "battle", "morale")
    scene.power = within(
        battle.power, limits.min_power, highest, "battle", "power", default=host.power
    )
    scene.toughness = within(battle.toughness, 1, host.toughness + anger, "battle", "toughness")
