"""What a Delve file must get right across its sections, and its PCs with their kit."""

from collections import Counter
from fractions import Fraction
from itertools import zip_longest
from typing import TYPE_CHECKING

from udom_env.api import FaultAt, KeyPath, Names, fold
from udom_env.games.meltingmoor.delve.doorways import check_doorways, check_reach, spell_keys_alike
from udom_env.games.meltingmoor.delve.house.assembly import Assembly
from udom_env.games.meltingmoor.delve.kit import PC, Kit, Member, Traits, with_shipped
from udom_env.games.meltingmoor.delve.parts import APPROACHES
from udom_env.games.meltingmoor.limits import (
    MAX_CHARGES,
    MAX_MEMBERS,
    MAX_MODIFIERS,
    MAX_MORALE,
    MAX_POWER,
    MAX_SCORE,
    MAX_TRICKS,
    MAX_WAITING,
)

if TYPE_CHECKING:
    from udom_env.games.meltingmoor.delve.schema import DelveSpec


def resolve_names(spec: "DelveSpec") -> None:
    """Spell each reference as its definition does."""
    rooms, monsters = Names("room", spec.rooms), Names("monster", spec.monsters)

    def resolve(table: dict[str, Fraction], path: KeyPath) -> dict[str, Fraction]:
        return {monsters.resolve(it, (*path, "table", it)): table[it] for it in table}

    for name, room in spec.rooms.items():
        for index, door in enumerate(room.doors):
            door.to = rooms.resolve(door.to, ("rooms", name, "doors", index))
        _resolve(room.monster, monsters, ("rooms", name, "monster"))
        if room.encounters and room.encounters.table:
            path = ("rooms", name, "encounters")
            room.encounters.table = resolve(room.encounters.table, path)
    spec.encounters.table = resolve(spec.encounters.table, ("encounters",))
    spell_keys_alike(spec.rooms.values())


def check_numbers(spec: "DelveSpec") -> None:
    if spec.morale_cap > MAX_MORALE:
        cause = f"with advancement.max_gain it could reach {spec.morale_cap:,}"
        raise FaultAt(("party", "morale"), f"{cause}; the limit is {MAX_MORALE:,}")
    for name, monster in spec.monsters.items():
        path = ("monsters", name, "power")
        if monster.power < spec.maneuver.min_power:
            raise FaultAt(path, f"is below maneuver.min_power ({spec.maneuver.min_power})")
        if (highest := monster.power + spec.maneuver.max_rise) > MAX_POWER:
            cause = f"with maneuver.max_rise it could reach {highest}"
            raise FaultAt(path, f"{cause}; the limit is {MAX_POWER}")
    if spec.encounters.chance and not any(spec.encounters.table.values()):
        cause = "is empty, or all its weights are 0, but encounters.chance is above 0"
        raise FaultAt(("encounters", "table"), cause)
    for name, room in spec.rooms.items():
        if (own := spec.encounters_in(room)).chance and not any(own.table.values()):
            cause = "has a chance above 0, but no monster to meet in its table"
            raise FaultAt(("rooms", name, "encounters"), cause)
    if spec.exit.restock and not spec.exit.reset_rooms:
        raise FaultAt(("exit", "restock"), "needs exit.reset_rooms to be true")


def check_house_rules(spec: "DelveSpec") -> None:
    if spec.waiting_count > MAX_WAITING:
        cause = f"{spec.waiting_count} monsters come after another in their room"
        raise FaultAt(("rooms",), f"{cause}; the limit is {MAX_WAITING}")
    if not spec.house_rules:
        return
    Assembly(spec)
    if not all(any(it.table.values()) for it in spec.roaming_tables):
        rules = spec.house_rules.every_rule()
        path = next(path for path, it, _ in rules if "encounter" in map(fold, map(str, it.do)))
        raise FaultAt(("house_rules", *path), "an encounter needs a monster in encounters.table")
    taken = [
        *(f"enter {name}" for name in spec.rooms),
        *(f"{verb} {it.name}" for it in spec.doorways for verb in ("search", "breach")),
        *(f"use {name}" for name in spec.kit.tricks),
    ]
    for name in spec.house_rules.actions:
        if fold(name) in map(fold, taken):
            cause = "is an action of the game's; choose another name"
            raise FaultAt(("house_rules", "actions", name), cause)


def check_rooms(spec: "DelveSpec") -> None:
    if not spec.map.entrances:
        raise FaultAt(("rooms",), "there is no entrance; give a room 'entrance: true'")
    if not any(room.keyed for room in spec.rooms.values()):
        raise FaultAt(("rooms",), "no room is keyed; add a monster, an obstacle or treasure")
    check_doorways(spec.map, spec.doorways)
    check_reach(spec.map, spec.doorways)
    for name, room in spec.rooms.items():
        if room.feat and not room.keyed:
            cause = "needs a keyed room: one with a monster, an obstacle or treasure"
            raise FaultAt(("rooms", name, "feat"), cause)
    paths = [*(("rooms", name) for name in spec.rooms), *(it.path for it in spec.barriers)]
    for path, obstacle in zip(paths, spec.numbered_obstacles, strict=True):
        if obstacle and "flee" in spec.forbid and spec.is_dead_end(obstacle):
            cause = "no roll passes it, it does no harm and fleeing is forbidden"
            raise FaultAt((*path, "obstacle"), f"{cause}: the party would be stuck")


if TYPE_CHECKING:
    from udom_env.games.meltingmoor.delve.schema import DelveSpec

_WHEN = "in a file with mutations, items, effects or members"


def list_pcs(spec: "DelveSpec") -> tuple[PC, ...]:
    """The members, and then as many nameless PCs as `party.size` asks for."""
    party = spec.party
    nameless = [(f"PC {n + 1}", Member()) for n in range(len(party.members), party.size)]
    members = [*party.members.items(), *nameless]
    pcs = []
    for (name, member), mutation in zip_longest(members, party.mutations):
        own = {key: it for key in APPROACHES if (it := getattr(member, key)) is not None}
        scores = tuple(own.get(key, getattr(party, key)) for key in APPROACHES)
        pcs.append(PC(name, scores, member.negative, member.positive, mutation))
    return tuple(pcs)


def gather_kit(spec: "DelveSpec") -> Kit:
    """Only the mutations that a PC has, and the items that the party has or can find."""
    copies = Counter([*spec.party.items, *(it for r in spec.rooms.values() for it in r.items)])
    copies = Counter({name: n for name, n in copies.items() if spec.items[name].has_a_use})
    charges = {name: min(spec.items[name].charges * n, MAX_CHARGES) for name, n in copies.items()}
    return Kit(
        {name: spec.mutations[name] for name in spec.party.mutations},
        {name: item for name, item in spec.items.items() if name in copies},
        {**Counter(spec.party.mutations), **charges},
        spec.traits or Traits(),
    )


def list_modifiers(spec: "DelveSpec") -> list[int]:
    """Each different number that something in the dungeon adds to a check."""
    opponents = [
        *spec.monsters.values(),
        *spec.numbered_obstacles,
        *(room.trap for room in spec.rooms.values()),
        *(doorway.door.secret for doorway in spec.secrets),
    ]
    return sorted({0, *(getattr(it, key) for it in opponents if it for key in APPROACHES)})


def fill_in(spec: "DelveSpec") -> None:
    """Copy in the catalogue and its spellings, so that stored rules outlast a change to it."""
    catalogue = with_shipped(spec.mutations, spec.items, spec.traits or Traits())
    spec.mutations, spec.items, spec.traits = catalogue.mutations, catalogue.items, catalogue.traits
    party, items = spec.party, Names("item", spec.items)
    _resolve(party.mutations, Names("mutation", spec.mutations), ("party", "mutations"))
    _resolve(party.items, items, ("party", "items"))
    for name, room in spec.rooms.items():
        _resolve(room.items, items, ("rooms", name, "items"))
    for kind in ("negative", "positive"):
        traits = Names(f"{kind} trait", getattr(spec.traits, kind))
        for name, member in party.members.items():
            if given := getattr(member, kind):
                setattr(member, kind, traits.resolve(given, ("party", "members", name, kind)))
    _check_party(spec)
    _check_dungeon(spec)


def _resolve(references: list[str], names: Names, path: KeyPath) -> None:
    references[:] = [names.resolve(it, (*path, index)) for index, it in enumerate(references)]


def _check_party(spec: "DelveSpec") -> None:
    party = spec.party
    if party.members and "size" not in party.model_fields_set:
        party.size = len(party.members)
    if party.size > MAX_MEMBERS:
        raise FaultAt(("party", "size"), f"must be at most {MAX_MEMBERS} {_WHEN}")
    for key in ("members", "mutations"):
        if (count := len(getattr(party, key))) > party.size:
            raise FaultAt(("party", key), f"lists {count}, but party.size is {party.size}")
    for key in APPROACHES:
        if abs(getattr(party, key)) > MAX_SCORE:
            raise FaultAt(("party", key), f"must be from -{MAX_SCORE} to {MAX_SCORE} {_WHEN}")
    nameless = {fold(pc.name) for pc in spec.pcs[len(party.members) :]}
    for name in party.members:
        if fold(name) in nameless:
            raise FaultAt(("party", "members", name), "is what a later, nameless PC is called")
    if (cost := spec.kit.friction(spec.pcs)) >= party.morale:
        cause = f"their clashes cost {cost} Morale, which leaves none of party.morale"
        raise FaultAt(("party", "members"), f"{cause} ({party.morale})")


def _check_dungeon(spec: "DelveSpec") -> None:
    for kind, count, limit in (
        ("mutations and items in play", len(spec.kit.tricks), MAX_TRICKS),
        ("different modifiers to checks", len(list_modifiers(spec)), MAX_MODIFIERS),
    ):
        if count > limit:
            raise FaultAt(("rooms",), f"there are {count} {kind}; the limit is {limit} {_WHEN}")
    for name, monster in spec.monsters.items():
        if monster.effects and monster.effects.regenerate == 1 and "flee" in spec.forbid:
            cause = "undoes every attack, and fleeing is forbidden: the party could be stuck"
            raise FaultAt(("monsters", name, "effects", "regenerate"), cause)
