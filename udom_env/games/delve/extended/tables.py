"""What the extended rules add to a file's tables."""

from collections.abc import Sequence
from typing import Any

from udom_env.dice.exact import coin
from udom_env.dice.tables import DiceTables
from udom_env.engine.bits import bits_of
from udom_env.games.delve.doorways import Doorway
from udom_env.games.delve.extended.state import NONE, TRAPPED, wide_bits_of
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import ENTER


def actions(spec: DelveSpec) -> list[str]:
    searches, breaches = _each("search ", spec.secrets), _each("breach ", spec.barriers)
    return ["sneak"] * spec.can_sneak + searches + breaches


def first_search(spec: DelveSpec) -> int:
    return ENTER + len(spec.rooms) + spec.can_sneak


def searched_by(spec: DelveSpec, action: int) -> Doorway | None:
    number = action - first_search(spec)
    return spec.secrets[number] if 0 <= number < len(spec.secrets) else None


def trap_bits(spec: DelveSpec) -> Sequence[str]:
    """The room for each bit of `sprung`. Under fog, no unseen trap may shift a seen one's."""
    return spec.map.names if spec.fog else spec.trapped


def features(spec: DelveSpec) -> list[str]:
    return [
        *["unseen", "guarded"] * spec.can_sneak,
        *_each("found: ", spec.secrets),
        *_each("missed: ", spec.secrets),
        *_each("breaching: ", spec.barriers),
        *_each("breached: ", spec.barriers),
        # A seen room's trap is sprung, and a feature for each trap would say where they are.
        *(f"seen: {name}" for name in spec.rooms if spec.fog),
        *(f"sprung: {name}" for name in spec.trapped if not spec.fog),
    ]


def _each(prefix: str, doorways: Sequence[Doorway]) -> list[str]:
    return [prefix + doorway.name for doorway in doorways]


def extend_rules(spec: DelveSpec, rules: Any, dice: DiceTables, tables: Sequence[int]) -> None:
    """`tables` has each room's dice table of encounters."""
    rules.sneak = ENTER + len(spec.rooms) if spec.can_sneak else NONE
    rules.first_search = first_search(spec)
    rules.first_breach = rules.first_search + len(spec.secrets)
    rules.monsters["avoidable"][: len(spec.monsters)] = [
        monster.avoidable for monster in spec.monsters.values()
    ]
    distinct = list(dict.fromkeys([*[int(rules.encounters)] * spec.fog, *tables]))
    rules.encounter_tables[: len(distinct)] = distinct
    rules.rooms["table"][: len(tables)] = [distinct.index(table) for table in tables]
    rules.fog, rules.impassable = spec.fog, bits_of(spec.impassable)
    _set_rooms(spec, rules, dice)
    _set_doorways(spec, rules, dice)


def _set_rooms(spec: DelveSpec, rules: Any, dice: DiceTables) -> None:
    traps = trap_bits(spec)
    for (name, room), record in zip(spec.rooms.items(), rules.rooms, strict=False):
        record["gives"] = bits_of(map(spec.keys.index, room.gives))
        record["gives_keys"], record["goal"], record["trap"] = bool(room.gives), room.goal, NONE
        if room.trap:
            record["trap"], record["trap_harm"] = traps.index(name), room.trap.harm
            record["dodge"] = dice.add(coin(spec.best_chance(room.trap)))
            rules.trap_count += 1


def _set_doorways(spec: DelveSpec, rules: Any, dice: DiceTables) -> None:
    by_room: list[list[int]] = [[] for _ in spec.rooms]
    rules.doorway_count, sealed = len(spec.doorways), spec.sealed
    for number, (_, near, far, door, _) in enumerate(spec.doorways):
        record = rules.doorways[number]
        record["near"], record["far"], record["one_way"] = near, far, door.one_way
        record["keys"] = bits_of(map(spec.keys.index, door.key))
        record["secret"] = record["barrier"] = NONE
        record["sealed"] = (near, far) in sealed
        if door.secret:
            record["search"] = dice.add(coin(spec.best_chance(door.secret)))
            record["secret"], rules.secrets[rules.secret_count] = rules.secret_count, number
            rules.secret_count += 1
        if door.obstacle:
            record["barrier"], rules.barriers[rules.barrier_count] = rules.barrier_count, number
            rules.barrier_count += 1
        by_room[near].append(number)
        by_room[far].append(number)
    listed = 0
    for numbers, record in zip(by_room, rules.rooms, strict=False):
        record["first_doorway"], record["last_doorway"] = listed, listed + len(numbers)
        rules.doorways_by_room[listed : listed + len(numbers)] = numbers
        listed += len(numbers)


def extend_largest(spec: DelveSpec, rules: Any, state: Any) -> None:
    scene = state.scene
    scene.stage = TRAPPED
    scene.obstacle += len(spec.barriers)
    scene.table = rules.rooms["table"].max()
    scene.unseen = scene.guarded = spec.can_sneak
    state.breaching = len(spec.barriers)
    state.found = state.missed = bits_of(range(len(spec.secrets)))
    state.breached = wide_bits_of(range(len(spec.barriers)))
    state.sprung = bits_of(map(trap_bits(spec).index, spec.trapped))
    state.seen = bits_of(range(len(spec.rooms) * spec.fog))
