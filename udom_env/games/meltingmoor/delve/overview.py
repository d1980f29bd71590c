"""A Delve file at a glance."""

from collections.abc import Iterable, Iterator, Mapping

from udom_env.api import DiceSum, Door, Place, Summary, counted, joined
from udom_env.dice.middie import pool_text
from udom_env.games.meltingmoor.delve.doorways import Doorway
from udom_env.games.meltingmoor.delve.house.schema import HouseRules
from udom_env.games.meltingmoor.delve.kit import PC
from udom_env.games.meltingmoor.delve.parts import APPROACHES, Approaches, Room
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.size import reach, shut_to_tricks

_MOST_NAMED = 8


def summary(spec: DelveSpec) -> Summary:
    rooms, party, doors = spec.rooms.values(), spec.party, [it.door for it in spec.doorways]
    room_kinds = {
        "keyed": sum(room.keyed for room in rooms),
        "with a monster": sum(bool(room.monster) for room in rooms),
        "with an obstacle": sum(room.obstacle is not None for room in rooms),
        "trapped": len(spec.trapped),
    }
    door_kinds = {
        "locked": sum(bool(door.key) for door in doors),
        "secret": len(spec.secrets),
        "with an obstacle": len(spec.barriers),
        "one-way": sum(door.one_way for door in doors),
    }
    monster_kinds = {
        "wandering": len(spec.wanderers),
        "avoidable": sum(monster.avoidable for monster in spec.monsters.values()),
    }
    is_rolled = any(isinstance(room.treasure, DiceSum) for room in rooms)
    goals = _named(spec.map.names[room] for room in sorted(spec.goals))
    facts = {
        "Party": f"{counted(party.size, 'PC')}, Morale {party.morale}",
        **_mutant_facts(spec),
        "Checks": _checks(spec),
        "Trips": str(spec.trips or "unlimited"),
        "Fog": "a room is unseen until it is first entered" if spec.fog else "",
        "Rooms": _counted(len(rooms), room_kinds),
        "Entrances": _named(spec.map.names[room] for room in spec.map.entrances),
        "Doors": _counted(sum(map(len, spec.map.doors)) // 2, door_kinds),
        "Keys": _named(spec.keys),
        "Monsters": _counted(len(spec.monsters), monster_kinds),
        "Encounters": _encounters(spec),
        "Treasure": joined(is_rolled and "up to", counted(spec.treasure, "pouch")),
        "House rules": _house_rules(spec.house_rules),
        "Goal": goals and f"{goals}, paying {spec.reward.goal:g}",
    }
    cautions = [*_out_of_reach(spec), *_to_no_purpose(spec), *_mutant_cautions(spec)]
    return Summary({label: fact for label, fact in facts.items() if fact}, cautions)


def _counted(total: int, kinds: Mapping[str, int]) -> str:
    some = ", ".join(f"{count} {kind}" for kind, count in kinds.items() if count)
    return f"{total}, of which {some}" if some else str(total)


def _named(names: Iterable[str]) -> str:
    listed = list(names)
    more = f" and {len(listed) - _MOST_NAMED} more" if len(listed) > _MOST_NAMED else ""
    return ", ".join(listed[:_MOST_NAMED]) + more


def _house_rules(rules: HouseRules) -> str:
    return joined(
        rules.counters and f"counters {_named(rules.counters)}",
        rules.actions and f"actions {_named(rules.actions)}",
        rules.triggers and counted(len(rules.triggers), "trigger"),
        by="; ",
    )


def _checks(spec: DelveSpec) -> str:
    chances = zip(APPROACHES, spec.pass_chances(Approaches()), strict=True)
    passes = ", ".join(f"{name.title()} {float(chance):.0%}" for name, chance in chances)
    if spec.check.system == "middie":
        return f"Middie dice against {pool_text(spec.check.against)}: {passes}"
    return f"2d6 against {spec.check.target}: {passes}"


def _encounters(spec: DelveSpec) -> str:
    own = sum(room.encounters is not None for room in spec.rooms.values())
    usual = f"chance {spec.encounters.chance}" if spec.encounters.chance else "none"
    if not own:
        return usual
    return f"{usual}, but {own} {'room has its' if own == 1 else 'rooms have their'} own"


def _out_of_reach(spec: DelveSpec) -> Iterator[str]:
    """What the map allows but the dice or the goal rule out."""
    plan, (impassable, sealed) = spec.map, shut_to_tricks(spec)
    for room in sorted(impassable):
        yield f"no roll passes the obstacle in {plan.names[room]!r}"
    for doorway in spec.doorways:
        if doorway.steps[0] in sealed:
            yield f"no roll gets the party through the door from {doorway.name}"
    by_luck, in_time = reach(spec, set()), reach(spec, spec.endings)
    for lost, cause in (
        (set(range(len(plan.names))) - by_luck, "past a check that no roll passes"),
        (by_luck - in_time, "after clearing a goal, which ends the game"),
    ):
        if lost:
            names = ", ".join(repr(plan.names[room]) for room in sorted(lost))
            yield f"{names} can be reached only {cause}"


def _to_no_purpose(spec: DelveSpec) -> Iterator[str]:
    met = spec.monsters_met
    if not spec.fog:  # where a longer list of monsters keeps the party guessing
        yield from (f"the monster {it!r} is never met" for it in spec.monsters if it not in met)
    needed = {key for doorway in spec.doorways for key in doorway.door.key}
    yield from (f"the key {key!r} opens nothing" for key in spec.keys if key not in needed)
    for name, room in spec.rooms.items():
        if room.goal and not (room.treasure or spec.reward.goal):
            yield f"the goal {name!r} pays nothing; set reward.goal, or give it treasure"
    if spec.reward.goal and not spec.goals:
        yield "reward.goal is set, but no room is a goal"
    if spec.max_steps < len(spec.rooms):
        yield f"max_steps ({spec.max_steps}) is too few to enter all {len(spec.rooms)} rooms"


def places(spec: DelveSpec) -> list[Place]:
    doors = [
        [Door(other) for other in others if other > room and (room, other) not in spec.map.locks]
        for room, others in enumerate(spec.map.doors)
    ]
    for doorway in spec.doorways:
        doors[doorway.near].append(_door(doorway))
    return [
        Place(
            name,
            _contents(spec, room),
            its_doors,
            room.entrance,
            room.goal,
            complex(*room.at) if room.at else None,
        )
        for (name, room), its_doors in zip(spec.rooms.items(), doors, strict=True)
    ]


def _door(doorway: Doorway) -> Door:
    """Its kind is what the party meets first, and its label says the rest."""
    door = doorway.door
    label = ", ".join(door.key + ([f"harm {door.obstacle.harm}"] if door.obstacle else []))
    if door.secret:
        return Door(doorway.far, "secret", label, door.one_way)
    if door.key:
        return Door(doorway.far, "locked", label, door.one_way)
    return Door(doorway.far, "barred" if door.obstacle else "open", label, door.one_way)


def _contents(spec: DelveSpec, room: Room) -> list[str]:
    lines = []
    if room.trap:
        lines.append(f"trap, harm {room.trap.harm}")
    for name in room.monster:
        monster = spec.monsters[name]
        stats = f"{name} P{monster.power} T{monster.toughness}"
        lines.append(f"{stats}, avoidable" if monster.avoidable else stats)
        lines.append(monster.effects.words if monster.effects else "")
    if room.obstacle:
        lines.append(f"obstacle, harm {room.obstacle.harm}")
    prizes = joined(room.treasure and f"treasure {room.treasure}", room.feat and "feat", by=", ")
    lines += [prizes, *(f"gives {it}" for it in room.gives + room.items)]
    return list(filter(None, [*lines, room.effects.words if room.effects else ""]))


def _mutant_facts(spec: DelveSpec) -> dict[str, str]:
    kit = spec.kit
    clashes = [f"{one.name} and {other.name}" for one, other in kit.clashing(spec.pcs)]
    cost = f", costing {kit.friction(spec.pcs)} Morale"
    return {
        "Members": "; ".join(map(_described, spec.pcs)) if spec.party.members else "",
        "Clashes": "; ".join(clashes) + cost if clashes else "",
        "Mutations": "; ".join(f"{name} ({it.words})" for name, it in kit.mutations.items()),
        "Items": "; ".join(f"{name} ({it.words})" for name, it in kit.items.items()),
    }


def _described(pc: PC) -> str:
    details = ", ".join(filter(None, [*pc.traits, pc.mutation]))
    return f"{pc.name} ({details})" if details else pc.name


def _mutant_cautions(spec: DelveSpec) -> Iterator[str]:
    has_foes = any(spec.foes_in(room) for room in spec.rooms.values())
    has_inner_rooms = len(spec.map.entrances) < len(spec.rooms)
    for name, trick in spec.kit.tricks.items():
        uses = (
            trick.in_fights and has_foes,
            trick.bypass and any(spec.numbered_obstacles),
            trick.reveal and spec.secrets,
            trick.tunnel and has_inner_rooms,
            trick.restore,
        )
        if not any(uses):
            yield f"this dungeon has no use for {name!r}"
        elif trick.cost >= spec.morale_cap:
            yield f"the party can never pay the {trick.cost} Morale that {name!r} costs"
    for name, room in spec.rooms.items():
        if room.effects and room.effects.refresh and not spec.kit.mutations:
            yield f"{name!r} refreshes mutations, but the party has none"
    if spec.rout.victim == "random" and not (spec.party.members or spec.party.mutations):
        yield "rout.victim changes nothing without party.members or party.mutations"
    for approach in APPROACHES:
        if spec.party.members and spec.check.system == "middie" and getattr(spec.check, approach):
            yield f"check.{approach} fixes the pool, so the members' {approach.title()} is unused"
