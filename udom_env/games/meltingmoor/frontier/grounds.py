"""The two Delve files inside a campaign: one holds every dungeon, and one every battle."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import Field, ValidationError

from udom_env.api import FaultAt, KeyPath, Names, explained, fold
from udom_env.games.meltingmoor.delve.kit import PC, Kit
from udom_env.games.meltingmoor.delve.mutants import gather_kit
from udom_env.games.meltingmoor.delve.parts import APPROACHES, Encounters, OwnEncounters, Room
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.frontier.parts import Dungeon, Host

if TYPE_CHECKING:
    from udom_env.games.meltingmoor.frontier.schema import FrontierSpec

D = TypeVar("D", bound=DelveSpec)
_FIGHT_KEYS = ("milton_die", "check", "maneuver")
_DUNGEON_KEYS = ("party", "retreat", "advancement", "rout", "monsters", "mutations", "items")


class Underworld(DelveSpec):
    """Every dungeon on one map, for a party that may have any of the mutations on offer."""

    on_offer: list[str] = Field(default_factory=list)
    tables: list[Encounters] = Field(default_factory=list)  # one for each dungeon

    @property
    def roaming_tables(self) -> list[Encounters]:
        return [table.certain() for table in self.tables if self.roams]

    @cached_property
    def kit(self) -> Kit:
        carried = gather_kit(self)
        mutations = {name: self.mutations[name] for name in self.on_offer}
        uses = dict.fromkeys(mutations, 1) | dict(carried.most_uses)
        return Kit(mutations, carried.items, uses, carried.traits)

    def played_by(self, pcs: Sequence[PC]) -> "Underworld":
        """The same dungeons, as if the file had listed these PCs."""
        world = self.model_copy()
        vars(world).update(pcs=tuple(pcs), scores=self.kit.best_scores(pcs))
        return world


def underworld(spec: "FrontierSpec") -> Underworld:
    homes = _homes(spec.dungeons)
    rooms: dict[str, Room] = {}
    for name, dungeon in spec.dungeons.items():
        _check_dungeon(dungeon, Names("monster", spec.monsters), ("dungeons", name))
        if "encounter" in spec.house_rules.effects and not any(dungeon.encounters.table.values()):
            cause = "has no monster, but a house rule calls for an encounter"
            raise FaultAt(("dungeons", name, "encounters", "table"), cause)
        rooms |= {key: _with_encounters(dungeon, room) for key, room in dungeon.rooms.items()}

    def in_file(path: KeyPath) -> KeyPath:
        if path[:1] != ("rooms",):
            return path
        return ("dungeons", homes[fold(str(path[1]))], *path) if path[1:] else ("dungeons",)

    own = {
        "rooms": rooms,
        "traits": spec.traits,
        "house_rules": spec.house_rules,
        "tables": [dungeon.encounters for dungeon in spec.dungeons.values()],
        "trips": "unlimited",
        "exit": {"restock": spec.restock},
        "on_offer": spec.offered("mutations"),
    }
    shared = {key: getattr(spec, key) for key in _FIGHT_KEYS + _DUNGEON_KEYS}
    return _checked(Underworld, shared | own, in_file)


def battlefield(spec: "FrontierSpec") -> DelveSpec:
    """Its monsters are the campaign's hosts, by number. An army that flees keeps its Morale."""
    paths = [
        *(("enemies", name) for name in spec.enemies),
        *(("factions", name, "raid") for name, it in spec.factions.items() if it.raid),
    ]
    stats = set(Host.model_fields)
    army = {"morale": max(spec.most_in_battle, 1)} | spec.war.model_dump(include=set(APPROACHES))
    own = {
        "party": army,
        "advancement": {"max_gain": 0},
        "retreat": {"to": "corridor", "before_strike": spec.retreat.before_strike},
        "monsters": {str(n): it.model_dump(include=stats) for n, it in enumerate(spec.hosts)},
        "rooms": {"field": {"entrance": True, "treasure": 1}},
    }
    shared = {key: getattr(spec, key) for key in _FIGHT_KEYS}
    return _checked(DelveSpec, shared | own, lambda path: (*paths[int(path[1])], *path[2:]))


def _checked(kind: type[D], keys: Mapping[str, Any], in_file: Callable[[KeyPath], KeyPath]) -> D:
    try:
        return kind.model_validate({"game": "delve", **keys})
    except ValidationError as errors:
        path, cause = explained(errors)
    raise FaultAt(in_file(path), cause)


def _homes(dungeons: Mapping[str, Dungeon]) -> dict[str, str]:
    homes: dict[str, str] = {}
    for name, dungeon in dungeons.items():
        for room in dungeon.rooms:
            if (home := homes.setdefault(fold(room), name)) != name:
                cause = f"{home!r} has a room of that name too; rename one"
                raise FaultAt(("dungeons", name, "rooms", room), cause)
    return homes


def _check_dungeon(dungeon: Dungeon, monsters: Names, path: KeyPath) -> None:
    encounters, rooms = dungeon.encounters, Names("room in this dungeon", dungeon.rooms)
    table = (*path, "encounters", "table")
    weights = encounters.table.items()
    encounters.table = {monsters.resolve(name, (*table, name)): it for name, it in weights}
    if encounters.chance and not any(encounters.table.values()):
        raise FaultAt(table, "needs a weight above 0, since the chance is above 0")
    for name, room in dungeon.rooms.items():
        for index, door in enumerate(room.doors):
            rooms.resolve(door.to, (*path, "rooms", name, "doors", index))
        if room.goal:
            cause = "ends a game of Delve; a campaign ends with its seasons"
            raise FaultAt((*path, "rooms", name, "goal"), cause)
    if not any(room.entrance for room in dungeon.rooms.values()):
        raise FaultAt((*path, "rooms"), "there is no entrance; give a room 'entrance: true'")
    if not any(room.keyed for room in dungeon.rooms.values()):
        raise FaultAt((*path, "rooms"), "no room is keyed; add a monster, an obstacle or treasure")


def _with_encounters(dungeon: Dungeon, room: Room) -> Room:
    own = {key: it for key, it in room.encounters or () if it is not None}
    encounters = OwnEncounters.model_construct(**dict(dungeon.encounters) | own)
    return room.model_copy(update={"encounters": encounters})
