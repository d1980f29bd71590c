"""From a checked file's monsters, rooms, doors and kit to the tables that compiled code reads."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from udom_env.api import (
    DiceSum,
    DiceTables,
    Distribution,
    Vec,
    apply_settings,
    bits_of,
    coin,
    fill_bits,
)
from udom_env.games.meltingmoor.delve import parts
from udom_env.games.meltingmoor.delve.house.assembly import Assembly
from udom_env.games.meltingmoor.delve.mutants import list_modifiers
from udom_env.games.meltingmoor.delve.parts import APPROACHES, Approaches, Encounters
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import (
    NOBODY,
    NONE,
    SCORE_ZERO,
    Forgetting,
    Obstacle,
    Opponent,
    Params,
    set_party,
)
from udom_env.games.meltingmoor.limits import MAX_MEMBERS


def fill_params(spec: DelveSpec, params: Params, dice: DiceTables) -> None:
    params.encounters = encounter_table(spec, spec.encounters, dice)
    apply_settings(Forgetting, spec, params.forgetting, dice)
    opponents = _set_monsters(spec, params, dice) + _set_rooms(spec, params)
    if spec.extended:
        opponents += _set_extras(spec, params, dice) + _set_doorways(spec, params)
    for against, record in opponents:
        chances = spec.pass_chances(against)
        record["checks"] = [dice.add(coin(chance)) for chance in chances]
        record["best_approach"] = chances.index(max(chances))
    if spec.has_mutants:
        _set_kit(spec, params, dice)
        _set_checks(spec, params, dice, opponents)
        _set_room_effects(spec, params)
    if spec.has_house:
        _set_house(spec, params, dice)


# What checks are made against, as the file gives it, and the record that is to hold its checks.
Opponents = list[tuple[Approaches, Opponent]]


def encounter_table(spec: DelveSpec, encounters: Encounters, dice: DiceTables) -> int:
    numbers = list(spec.monsters)
    chances = {numbers.index(name): chance for name, chance in encounters.wanderers.items()}
    return dice.add(Distribution.weighted({NOBODY: 1 - encounters.chance} | chances))


def _set_monsters(spec: DelveSpec, params: Params, dice: DiceTables) -> Opponents:
    listed = list(zip(spec.monsters.values(), params.monsters, strict=False))
    for monster, record in listed:
        record["power"], record["toughness"] = monster.power, monster.toughness
        record["max_power"] = monster.power + spec.maneuver.max_rise
        record["pouches"] = monster.pouches
        if monster.avoidable:
            record["avoidable"] = True
        if effects := monster.effects:
            record["regeneration"] = dice.add(coin(effects.regenerate))
            record["regenerates"], record["drain"] = effects.regenerate > 0, effects.drain
    return [*listed]


def _set_rooms(spec: DelveSpec, params: Params) -> Opponents:
    rooms, monsters = list(spec.rooms.values()), list(spec.monsters)
    fill_bits(params.keyed, (number for number, room in enumerate(rooms) if room.keyed))
    for number, (room, record) in enumerate(zip(rooms, params.rooms, strict=False)):
        neighbours = spec.map.doors[number]
        fill_bits(record["doors"], (it for it in neighbours if (number, it) not in spec.map.locks))
        fill_bits(record["links"], neighbours)
        record["treasure"], record["feat"] = spec.usual_pouches_in(room), room.feat
        record["monster"] = monsters.index(room.monster[0]) if room.monster else NOBODY
        record["has_obstacle"] = room.obstacle is not None
    return _set_harm(spec.numbered_obstacles, params.obstacles)


def _set_harm(hazards: Sequence[parts.Obstacle | None], records: Vec[Obstacle]) -> Opponents:
    listed = [(hazard, records[number]) for number, hazard in enumerate(hazards) if hazard]
    for hazard, record in listed:
        record["harm"] = hazard.harm
    return [*listed]


def _set_extras(spec: DelveSpec, params: Params, dice: DiceTables) -> Opponents:
    tables = [encounter_table(spec, spec.encounters_in(room), dice) for room in spec.rooms.values()]
    # Under fog the dungeon's own table is first, where the planner's guesses at rooms look.
    distinct = list(dict.fromkeys([int(params.encounters), *tables] if spec.fog else tables))
    params.encounter_tables[: len(distinct)] = distinct
    for (name, room), table, record in zip(spec.rooms.items(), tables, params.rooms, strict=False):
        record["table"], record["goal"] = distinct.index(table), room.goal
        record["trap"] = spec.trap_bits.index(name) if room.trap else NONE
        fill_bits(record["gives"], map(spec.keys.index, room.gives))
        record["gives_keys"] = bool(room.gives)
    return _set_harm([room.trap for room in spec.rooms.values()], params.traps)


def _set_doorways(spec: DelveSpec, params: Params) -> Opponents:
    by_room: list[list[int]] = [[] for _ in spec.rooms]
    searches: Opponents = []
    sealed = spec.sealed
    for number, (_, near, far, door, _) in enumerate(spec.doorways):
        record = params.doorways[number]
        record["near"], record["far"], record["one_way"] = near, far, door.one_way
        fill_bits(record["keys"], map(spec.keys.index, door.key))
        record["secret"] = record["barrier"] = NONE
        record["sealed"] = (near, far) in sealed
        if door.secret:
            searches.append((door.secret, record["search"]))
            record["secret"], params.secrets[params.secret_count] = params.secret_count, number
            params.secret_count += 1
        if door.obstacle:
            record["barrier"], params.barriers[params.barrier_count] = params.barrier_count, number
            params.barrier_count += 1
        by_room[near].append(number)
        by_room[far].append(number)
    listed = 0
    for numbers, room in zip(by_room, params.rooms, strict=False):
        room["first_doorway"], room["last_doorway"] = listed, listed + len(numbers)
        params.doorways_by_room[listed : listed + len(numbers)] = numbers
        listed += len(numbers)
    return searches


def _set_house(spec: DelveSpec, params: Params, dice: DiceTables) -> None:
    assembly, monsters = Assembly(spec), list(spec.monsters)
    assembly.fill(params.house, dice)
    for table in spec.roaming_tables:
        params.house.encounters = encounter_table(spec, table, dice)
    for number, (room, record) in enumerate(zip(spec.rooms.values(), params.rooms, strict=False)):
        record["is_named"] = number in assembly.rooms_named_in_fights
        if isinstance(room.treasure, DiceSum):
            record["rolls_treasure"] = True
            record["treasure_dice"] = dice.add(spec.pouches_in(room))
        if later := room.monster[1:]:
            record["lineup"] = first = spec.lineup_end(number) - len(later)
            record["is_alert"] = not spec.is_unwary(room)
            for place, name in enumerate(later):
                params.lineups[first + place] = monsters.index(name), len(later) - place


def _set_kit(spec: DelveSpec, params: Params, dice: DiceTables) -> None:
    kit = spec.kit
    set_party(kit, spec.pcs, spec.party.items, params.party)
    params.lots[:] = [dice.add(Distribution.die(range(n + 1))) for n in range(MAX_MEMBERS)]
    for (name, trick), record in zip(kit.tricks.items(), params.tricks, strict=False):
        numbers = dict(trick) | {"most_uses": kit.most_uses[name]}
        for field in record.dtype.names or ():
            record[field] = numbers[field]
    for field in params.tricks_that.dtype.names or ():
        (params.tricks_that[field],) = bits_of(params.tricks[field].nonzero()[0], words=1)
    for trait, row in zip(kit.traits.all.values(), params.traits[1:], strict=False):
        row["shifts"] = [getattr(trait, approach) for approach in APPROACHES]
    for pair in kit.traits.clashes:
        one, other = map(kit.traits.number, pair)
        params.traits["clashes"][one] |= 1 << other
        params.traits["clashes"][other] |= 1 << one


def _set_checks(spec: DelveSpec, params: Params, dice: DiceTables, opponents: Opponents) -> None:
    """For every score that any party could have, not only for this file's."""
    modifiers, scores = list_modifiers(spec), range(-SCORE_ZERO, SCORE_ZERO + 1)
    chances = [
        spec.check.chance(approach, score, modifier)
        for modifier, approach, score in product(modifiers, APPROACHES, scores)
    ]
    rising = sorted({Fraction(0), *chances})
    checks = {chance: (dice.add(coin(chance)), rank) for rank, chance in enumerate(rising)}
    params.checks[: len(chances)] = [checks[chance] for chance in chances]
    for against, record in opponents:
        record["modifiers"] = [modifiers.index(getattr(against, it)) for it in APPROACHES]


def _set_room_effects(spec: DelveSpec, params: Params) -> None:
    for number, room in enumerate(spec.rooms.values()):
        record = params.rooms[number]["effects"]
        # Under fog, a tunnel that went by doors would give away the map.
        fill_bits(
            record["neighbours"], range(len(spec.rooms)) if spec.fog else spec.map.doors[number]
        )
        record["has_items"] = bool(room.items)
        record["charges"][: len(spec.kit.tricks)] = spec.kit.charges_of(room.items)
        for name, amount in room.effects or ():
            record[name] = amount
