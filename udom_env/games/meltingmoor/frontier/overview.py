"""A Frontier file at a glance, and how many states it has."""

import math
from collections.abc import Iterator

from udom_env.api import Place, Size, Summary, counted, fold
from udom_env.games.meltingmoor.delve import overview as delve
from udom_env.games.meltingmoor.frontier.parts import DEEDS
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec


def summary(spec: FrontierSpec) -> Summary:
    below, enterprise, castle = delve.summary(spec.world), spec.enterprise, spec.castle
    negative, positive = len(spec.offered("negative")), len(spec.offered("positive"))
    pouches = {name: spec.world.usual_pouches_in(it) for name, it in spec.world.rooms.items()}
    facts = {
        "Seasons": str(spec.seasons),
        "Party": f"{counted(spec.party.size, 'PC')}, Morale {spec.party.morale}",
        "Traits": f"{negative} negative, {positive} positive ({spec.creation.given})",
        "Mutations": ", ".join(spec.offered("mutations")),
        "Dungeons": ", ".join(
            f"{name} ({counted(sum(pouches[it] for it in dungeon.rooms), 'pouch')})"
            for name, dungeon in spec.dungeons.items()
        ),
        "Rooms": below.facts["Rooms"],
        "Enterprises": f"up to {enterprise.limit}, for {enterprise.cost} pouches, "
        f"paying {enterprise.income} a season",
        "Castles": f"up to {castle.limit}, for {castle.cost} pouches, holding Morale {castle.army}",
        "Enemies": ", ".join(
            f"{name} P{it.power} T{it.toughness}" for name, it in spec.enemies.items()
        ),
        "Factions": ", ".join(spec.factions),
        "House rules": below.facts.get("House rules", ""),
    }
    # A campaign has its own step limit, and its PCs come to differ in play.
    wrong = ("max_steps", "rout.victim") if spec.party.size > 1 else "max_steps"
    cautions = [it for it in below.cautions if not it.startswith(wrong)]
    return Summary({key: it for key, it in facts.items() if it}, [*cautions, *_to_no_purpose(spec)])


def _to_no_purpose(spec: FrontierSpec) -> Iterator[str]:
    if spec.enemies and not spec.most_army:
        yield "there are enemies, but no army can be raised; see castle.limit and castle.army"
    for name, faction in spec.factions.items():
        fills = any(getattr(faction.clock, deed) > 0 for deed in DEEDS)
        if (faction.gift or faction.raid) and not fills:
            yield f"no deed moves the clock of {name!r} on, so its gift or raid never comes"
        if not (faction.gift or faction.raid or faction.troops):
            yield f"the faction {name!r} has no gift, troops or raid, so it does nothing"
    for name, dungeon in spec.dungeons.items() if spec.restock else ():
        rooms = dungeon.rooms.values()
        needed = {key for room in rooms for door in room.doors for key in door.key}
        given = {fold(key) for room in rooms for key in room.gives}
        for key in sorted(it for it in needed if fold(it) not in given):
            yield f"restock puts the key {key!r} back before the party can bring it to {name!r}"
    if spec.max_steps < spec.seasons + spec.party.size:
        yield f"max_steps ({spec.max_steps}) is too few for {spec.seasons} seasons"


def places(spec: FrontierSpec) -> list[Place]:
    """An entrance says which dungeon it leads into."""
    homes = [name for name, dungeon in spec.dungeons.items() for _ in dungeon.rooms]
    return [
        place._replace(lines=[f"into {home}", *place.lines]) if place.entrance else place
        for place, home in zip(delve.places(spec.world), homes, strict=True)
    ]


_SHARE_REACHED = 0.1  # the counts depend on each other: the purse follows from the rooms cleared


def estimate_size(spec: FrontierSpec) -> Size:
    between_seasons = _parties(spec) * _realms(spec) * _histories(spec) * spec.seasons
    return Size(_SHARE_REACHED * between_seasons * _in_a_season(spec), by_scenes=False)


def _parties(spec: FrontierSpec) -> float:
    size, mutations = spec.party.size, len(spec.offered("mutations"))
    traits = len(spec.offered("negative")) * len(spec.offered("positive"))
    return float(traits**size * math.perm(mutations, min(size, mutations)) * size)


def _realms(spec: FrontierSpec) -> float:
    """Holdings, victories, purses and factions."""
    factions = spec.factions.values()
    relations = math.prod(it.clock.size * (it.standing.limit + 1) for it in factions)
    wars = 1 + spec.castle.limit * (len(spec.enemies) + 1)
    return float(relations * wars * (spec.enterprise.limit + 1) * spec.seasons)


def _histories(spec: FrontierSpec) -> float:
    """Sets of cleared rooms that can last from one season to the next."""
    keyed = [sum(room.keyed for room in it.rooms.values()) for it in spec.dungeons.values()]
    return 1.0 if spec.restock else math.prod((count + 1) ** 1.5 for count in keyed)


def _in_a_season(spec: FrontierSpec) -> float:
    def fights(foes: list[int]) -> int:
        return 2 * (spec.maneuver.max_rise + 2) * sum(foes)

    world = spec.world
    met = [
        world.monsters[it].toughness for room in world.rooms.values() for it in world.foes_in(room)
    ]
    tricks = 2.0 ** (min(spec.party.size, len(world.kit.mutations)) + len(world.kit.items))
    delves = spec.party.morale * tricks * (4 * len(world.rooms) + fights(met))
    return (delves + spec.most_in_battle * fights([it.toughness for it in spec.hosts])) / 2
