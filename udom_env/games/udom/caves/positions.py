"""A state as plain data, and back again with every field checked."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import Field

from udom_env.api import (
    AnyCase,
    ByName,
    FaultAt,
    Name,
    Names,
    Section,
    Whole,
    members_of,
    place_of,
    reading,
    within,
)
from udom_env.games.udom.caves.display import pairing_of, room_of, trail_of, vitals
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import (
    CHOOSING,
    ENDED,
    EXPLORING,
    FACING,
    FIGHTING,
    TRAVELLING,
    State,
)
from udom_env.games.udom.caves.stock import distinct
from udom_env.games.udom.crossing.positions import Whereabouts, describe_journey, parse_journey
from udom_env.games.udom.duel.fight.positions import FoePosition, describe_fight, parse_fight
from udom_env.games.udom.hero.character import NameList

Phase = Literal["choosing", "exploring", "facing", "fighting", "travelling", "over"]
_PHASES = {
    "choosing": CHOOSING,
    "exploring": EXPLORING,
    "facing": FACING,
    "fighting": FIGHTING,
    "travelling": TRAVELLING,
    "over": ENDED,
}
_NAMES = {number: name for name, number in _PHASES.items()}
_ONLY_WHEN = {
    "room": ("facing", "fighting"),
    "fight": ("fighting",),
    "bound_for": ("travelling",),
    "journey": ("travelling",),
}


class Skill(Section):
    rank: Whole | None = None
    remaining: Whole | None = None  # points
    used: Whole | None = None  # follows from the rank and the abilities; if given, it must agree


class SheetPosition(Section):
    """What is left out is as the build starts."""

    build: Name
    weapon: Name | None = None
    armor: Name | None = None
    tools: NameList | None = None
    abilities: NameList | None = None
    skills: Annotated[dict[str, Skill], ByName] = Field(default_factory=dict)


class Position(Section):
    """What is left out is as at the start of the game."""

    phase: Annotated[Phase, AnyCase] = "exploring"
    hero: SheetPosition | None = None  # left out, the first that can be chosen
    hp: Whole | None = None
    armor: Whole | None = None
    gel: Whole = 0
    watches: Whole | None = None
    carried: Whole = 0
    purse: Whole | None = None
    cave: Name | None = None
    explored: NameList = Field(default_factory=list)
    looted: NameList = Field(default_factory=list)
    room: Name | None = None
    fight: FoePosition | None = None
    bound_for: Name | None = None
    journey: Whereabouts | None = None


def describe(spec: CavesSpec, state: State) -> dict[str, Any]:
    position: dict[str, Any] = {"phase": _NAMES[state.phase]}
    if state.phase == CHOOSING:
        return position
    position["hero"] = _describe_sheet(spec, state.hero)
    position |= zip(("hp", "armor", "gel"), vitals(state), strict=True)
    position |= {"watches": int(state.clock), "carried": int(state.carried)}
    position |= {"purse": int(state.purse), "cave": spec.atlas.caves[state.cave]}
    for key in ("explored", "looted"):
        position[key] = members_of(state[key], spec.atlas.rooms)
    if state.phase in (FACING, FIGHTING):
        position["room"] = room_of(spec, state)[0]
    if state.phase == FIGHTING:
        position["fight"] = describe_fight(pairing_of(spec, state), state.fight)
    if state.phase == TRAVELLING:
        trail = trail_of(spec, state)
        position["bound_for"] = trail.end
        position["journey"] = describe_journey(spec, list(trail.stretches), state.journey)
    return position


def parse(spec: CavesSpec, data: Mapping[str, Any], state: State) -> None:
    """Fill a zeroed state."""
    with reading(Position, data) as position:
        _parse(spec, position, state)


def _parse(spec: CavesSpec, given: Position, state: State) -> None:
    for key in sorted(given.model_fields_set - {"phase"}):
        fits = given.phase in _ONLY_WHEN.get(key, _PHASES.keys() - {"choosing"})
        if not fits and getattr(given, key) is not None:
            raise FaultAt((key,), f"must be left out when the phase is {given.phase!r}")
    state.phase = _PHASES[given.phase]
    _parse_world(spec, given, state)
    if given.phase == "choosing":
        return
    sheet, going_on = state.hero, given.phase != "over"
    _parse_sheet(spec, given.hero or SheetPosition(build=spec.heroes[0]), sheet)
    health = {
        "hp": within(given.hp, int(going_on), int(sheet.hp), "hp"),
        "armor": within(given.armor, 0, int(sheet.armor), "armor"),
    }
    gel = within(given.gel, 0, spec.journey.tins * going_on, "gel")
    holder = {"fighting": state.fight, "travelling": state.journey}.get(given.phase, sheet)
    for key, count in health.items():
        sheet[key], holder[key] = 0, count
    (state.journey if given.phase == "travelling" else sheet).gel = gel
    if given.phase == "travelling":
        _parse_journey(spec, given, state)
    elif given.phase in _ONLY_WHEN["room"]:
        _parse_room(spec, given, state)


def _parse_world(spec: CavesSpec, given: Position, state: State) -> None:
    atlas, going_on = spec.atlas, given.phase != "over"
    rooms, treasures = list(atlas.rooms), [room.treasure for room in atlas.rooms.values()]
    explored, looted = (
        {place_of(name, rooms, "room", (key,)) for name in getattr(given, key)}
        for key in ("explored", "looted")
    )
    looted = {room for room in looted | explored if treasures[room]}
    state.explored, state.looted = (sum(1 << room for room in its) for its in (explored, looted))
    state.cave = place_of(given.cave, atlas.caves, "cave", ("cave",)) if given.cave else atlas.home
    away = going_on and state.cave != atlas.home
    state.carried = within(given.carried, 0, away * sum(treasures[n] for n in looted), "carried")
    state.clock = within(given.watches, 0, spec.watches * going_on, "watches")
    purse = min(spec.home.purse, spec.most_purse) if given.purse is None else given.purse
    state.purse = within(purse, 0, spec.most_purse, "purse")


def _parse_room(spec: CavesSpec, given: Position, state: State) -> None:
    if given.room is None:
        raise FaultAt(("room",), f"is required when the phase is {given.phase!r}")
    state.room = place_of(given.room, list(spec.atlas.rooms), "room", ("room",))
    name, room = room_of(spec, state)
    if state.explored >> state.room & 1:
        raise FaultAt(("room",), f"{name!r} is already explored")
    if not (room.foe or (given.phase == "facing" and spec.checks_in(room))):
        raise FaultAt(("room",), f"there is nothing to be {given.phase} in {name!r}")
    if given.phase == "fighting":
        with _below("fight"):
            parse_fight(pairing_of(spec, state), given.fight or FoePosition(), state.fight)


def _parse_journey(spec: CavesSpec, given: Position, state: State) -> None:
    caves = spec.atlas.caves
    if given.bound_for is None:
        raise FaultAt(("bound_for",), "is required when the phase is 'travelling'")
    state.bound = place_of(given.bound_for, caves, "cave", ("bound_for",))
    if (state.cave, state.bound) not in spec.atlas.trails:
        raise FaultAt(("bound_for",), f"no route leads there from {caves[state.cave]!r}")
    trail, where = trail_of(spec, state), given.journey or Whereabouts()
    with _below("journey"):
        parse_journey(spec, list(trail.stretches), trail.plate, where, state.journey)


@contextmanager
def _below(key: str) -> Iterator[None]:
    try:
        yield
    except FaultAt as fault:
        raise FaultAt((key, *fault.path), str(fault)) from None


def _describe_sheet(spec: CavesSpec, sheet: Any) -> dict[str, Any]:
    hero = spec.stock.read(sheet)
    return {
        "build": spec.heroes[sheet.build],
        **{key: getattr(hero, key) for key in ("weapon", "armor", "tools", "abilities")},
        "skills": {
            skill: {
                "rank": hero.ranks[skill],
                "remaining": hero.points[skill],
                "used": spec.points_used(hero, skill),
            }
            for skill in spec.stock.skills
        },
    }


def _parse_sheet(spec: CavesSpec, given: SheetPosition, sheet: Any) -> None:
    """Fill a zeroed sheet, unhurt. Raises FaultAt."""
    stock, name = spec.stock, _among("hero", spec.heroes, given.build, "build")
    build = stock.builds[name]
    armors = [it for it in stock.armors_of(build) if it]
    tools = build.tools if given.tools is None else given.tools
    known = [it for it in build.abilities if it in stock.abilities]
    abilities = known if given.abilities is None else given.abilities
    hero = build.but(
        weapon=_among("weapon", stock.weapons_of(build), given.weapon or build.weapon, "weapon"),
        armor=_among("armor", armors, given.armor, "armor") if given.armor else build.armor,
        tools=distinct(_among("tool", stock.tool_bits, it, "tools") for it in tools),
        abilities=distinct(_among("ability", stock.abilities, it, "abilities") for it in abilities),
        ranks=dict(build.ranks),
        points=dict(build.points),
    )
    for spelled, skill in given.skills.items():
        key, limits = _among("skill", stock.skills, spelled, "skills"), spec.learning
        path = ("hero", "skills", key)
        if skill.rank is not None:
            hero.ranks[key] = within(skill.rank, 0, limits.max_rank, *path, "rank")
        if skill.remaining is not None:
            hero.points[key] = within(skill.remaining, 0, limits.max_points, *path, "remaining")
        if skill.used not in (None, used := spec.points_used(hero, key)):
            cause = f"the rank and abilities have used {used}, not {skill.used}; or leave it out"
            raise FaultAt((*path, "used"), cause)
    for known_as in hero.abilities:
        style, ability = spec.abilities[known_as]
        if hero.ranks.get(style, 0) < ability.rank:
            cause = f"{known_as!r} needs rank {ability.rank} in the style {style!r}"
            raise FaultAt(("hero", "abilities"), cause)
    stock.write(sheet, name, hero)


def _among(kind: str, names: Collection[str], name: str, key: str) -> str:
    return Names(f"{kind} here", names).resolve(name, ("hero", key))
