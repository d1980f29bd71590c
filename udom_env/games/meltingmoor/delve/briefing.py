"""Delve for a player who only reads: the rules in force, and what the situation leaves out.

Under fog, nothing here may depend on an unseen room, or on the numbers of a monster not yet met.
"""

from collections.abc import Iterable, Iterator

from udom_env.api import DiceSum, counted, joined, listed, percent, shares
from udom_env.games.meltingmoor.delve.house.words import house_briefing
from udom_env.games.meltingmoor.delve.kit import PC, Item, Scores, Trick
from udom_env.games.meltingmoor.delve.parts import APPROACHES, Approaches, Encounters, Obstacle
from udom_env.games.meltingmoor.delve.positions import describe
from udom_env.games.meltingmoor.delve.queries import living
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import AT_OBSTACLE, CHOOSING, State

_FORBIDDEN = {
    "maneuver": "maneuvers",
    "flee": "retreat from a monster or an obstacle",
    "leave": "retreat between rooms",
}
_MARKS = {
    "explored": "Explored",
    "cleared": "Cleared",
    "found": "Secret doors found",
    "missed": "Searched in vain on this trip",
    "breached": "Doors breached",
}


def rules(spec: DelveSpec) -> Iterator[str]:
    yield from outline(spec)
    if spec.fog:
        entrances = (spec.map.names[room] for room in spec.map.entrances)
        yield from listed("Entrances", entrances)
        return
    yield from bestiary(spec, spec.monsters_met)
    yield "Rooms:"
    yield from (room_line(spec, number, spec.encounters) for number in range(len(spec.rooms)))


def outline(spec: DelveSpec) -> Iterator[str]:
    """All but the monsters and the rooms."""
    yield spec.reward.in_words()
    trips = f"up to {counted(spec.trips, 'trip')}" if spec.trips else "any number of trips"
    yield joined(
        f"A party of {counted(spec.party.size, 'PC')} shares {spec.starting_morale} Morale, and",
        f"makes {trips} into a dungeon. Each trip starts at full Morale.",
        'Between rooms it may enter an open room, "retreat" to end the trip, or "retire" to end',
        "the game. The game also ends with the last trip or the last PC",
    ) + (", or when nothing is left to clear." if spec.ends_when_cleared else ".")
    yield joined(
        "A new trip finds every room unexplored again."
        if spec.exit.reset_rooms
        else "Rooms stay explored from trip to trip.",
        "Cleared rooms are restocked for each trip."
        if spec.exit.restock
        else "Cleared rooms stay empty.",
        spec.fog and "What a room holds, and where it leads, is hidden until it is first entered.",
    )
    yield from dungeon_rules(spec)
    yield from _party(spec)
    yield from listed("Forbidden", (_FORBIDDEN[tactic] for tactic in spec.forbid))
    yield f"Wandering monsters: {wandering(spec.encounters)}."
    if spec.roams and not spec.encounters.chance:
        yield f"An encounter brings: {shares(spec.encounters.table)}."


def dungeon_rules(spec: DelveSpec) -> Iterator[str]:
    """What holds within a trip."""
    rooms, growth = spec.rooms.values(), spec.advancement
    yield joined(
        "Entrances, and rooms next to explored ones, are open. Explored rooms are crossed freely.",
        "In a room the party fights its monster, or else perhaps a wandering one, and then passes",
        "any obstacle. The room is then explored and cleared, and its treasure is taken.",
        (spec.fog or any(room.feat for room in rooms))
        and f"A feat adds {growth.feat} to Morale and full Morale, up to {spec.morale_cap}.",
    )
    yield from fight_rules(spec)
    if spec.fog or any(spec.numbered_obstacles):
        yield (
            "At an obstacle the party makes checks (force, focus or flow) until one passes. Each "
            "miss costs its harm in Milton Dice of Morale."
        )
    flight = "ends the trip" if spec.retreat.to == "outside" else "leads back between rooms"
    yield joined(
        f'"retreat" from a monster or an obstacle is safe and {flight}; that room starts over.',
        f"At 0 Morale comes a rout: a PC dies, full Morale falls by {growth.death} and the trip",
        "ends.",
        "A rout also loses the pouches of that trip."
        if spec.rout.drop_gold
        else "Pouches are never dropped.",
    )
    yield from _extras(spec)
    yield from _effects(spec)
    yield from house_briefing(spec.house_rules)


def fight_rules(spec: DelveSpec) -> Iterator[str]:
    die, maneuver = spec.milton_die, spec.maneuver
    yield joined(
        "Each round of a fight opens with the monster's blow, which costs its Power in Milton",
        f"Dice of Morale. A Milton Die has the faces {', '.join(map(str, die))}",
        f"(mean {sum(die) / len(die):.3g}).",
        spec.retreat.before_strike and 'Before each blow the party may "stand" or "retreat".',
        'Then "attack" takes 1 from its Toughness, and kills it at 0.',
        'Or "force", "focus" or "flow" is a maneuver: a check that takes',
        f"{maneuver.weaken} from Power (down to {maneuver.min_power}) if it passes, and adds",
        f"{maneuver.backfire} (up to {maneuver.max_rise} over its listed Power) if not.",
    )


def _extras(spec: DelveSpec) -> Iterator[str]:
    rooms = spec.rooms.values()
    if spec.can_sneak:
        yield (
            'Before an avoidable monster first strikes, the party may "stand", "retreat" or '
            '"sneak". A sneak is its best check, and a miss starts the fight. '
            "A room's own monster, once passed, still guards the prizes, but the room can be "
            "crossed."
        )
    if text := joined(
        (spec.fog or spec.trapped)
        and "A trap springs once a game, on entry: the party's best check avoids its harm.",
        spec.secrets and 'A secret door needs a "search": the best check, once a trip, at no risk.',
        spec.barriers and 'A barred door needs a "breach", which is an obstacle.',
        (spec.fog or spec.keys) and "A locked door needs its keys, which come with a cleared room.",
        (spec.fog or any(room.goal for room in rooms)) and "Clearing a goal ends the game.",
    ):
        yield text


def wandering(encounters: Encounters) -> str:
    if not encounters.chance:
        return "none"
    return f"{percent(encounters.chance)} on entering a room ({shares(encounters.table)})"


def bestiary(spec: DelveSpec, names: Iterable[str]) -> Iterator[str]:
    if lines := [f"- {name}: {_monster(spec, name)}" for name in names]:
        yield "Monsters, with the chance that each check passes as the party starts:"
        yield from lines


def room_line(spec: DelveSpec, number: int, usual: Encounters, scores: Scores = ()) -> str:
    """Under fog it is for a seen room, whose trap is spent."""
    name = spec.map.names[number]
    room, trap = spec.rooms[name], None if spec.fog else spec.rooms[name].trap
    encounters = spec.encounters_in(room)
    foes = [f"{foe} ({_monster(spec, foe, scores)})" if spec.fog else foe for foe in room.monster]
    contents = joined(
        room.entrance and "entrance",
        room.goal and "goal",
        trap and f"trap ({_hazard(spec, trap, scores)})",
        ", then ".join(foes),
        encounters.wanderers != usual.wanderers and f"wandering monsters: {wandering(encounters)}",
        room.obstacle and f"obstacle ({_hazard(spec, room.obstacle, scores)})",
        room.treasure and treasure_text(room.treasure),
        room.feat and "feat",
        *(f"gives {key}" for key in room.gives),
        *(f"gives {item}{_worth(spec.items[item])}" for item in room.items),
        room.effects and room.effects.words,
        by="; ",
    )
    doors = ", ".join(_doors(spec, number, scores))
    return joined(f"- {name}: {contents or 'empty'}.", doors and f"Doors to {doors}.", room.prose)


def _worth(item: Item) -> str:
    about = joined(item.value and f"worth {counted(item.value, 'pouch')}", item.prose, by=": ")
    return about and f" ({about})"


def treasure_text(treasure: int | DiceSum) -> str:
    return counted(treasure, "pouch") if isinstance(treasure, int) else f"{treasure} pouches"


def _doors(spec: DelveSpec, number: int, scores: Scores) -> Iterator[str]:
    special = {frozenset((it.near, it.far)): it for it in spec.doorways}
    for other in sorted(spec.map.doors[number]):
        name, doorway = spec.map.names[other], special.get(frozenset((number, other)))
        if doorway is None:
            yield name
        elif doorway.near == number or not doorway.door.one_way:
            door = doorway.door
            nature = joined(
                door.one_way and "one way",
                door.secret and f"secret: {percent(max(spec.pass_chances(door.secret, scores)))}",
                door.key and f"locked: {' and '.join(door.key)}",
                door.obstacle and f"barred: {_hazard(spec, door.obstacle, scores)}",
                by="; ",
            )
            yield f"{name} ({nature})"


def chances(spec: DelveSpec, against: Approaches, scores: Scores = ()) -> str:
    passes = zip(APPROACHES, spec.pass_chances(against, scores), strict=True)
    return ", ".join(f"{approach} {percent(chance)}" for approach, chance in passes)


def _hazard(spec: DelveSpec, hazard: Obstacle, scores: Scores) -> str:
    return joined(f"harm {hazard.harm}, {chances(spec, hazard, scores)}", hazard.prose, by=". ")


def _monster(spec: DelveSpec, name: str, scores: Scores = ()) -> str:
    monster = spec.monsters[name]
    numbers = f"Power {monster.power}, Toughness {monster.toughness}, {_nature(spec, name, scores)}"
    return joined(numbers, monster.prose, by=". ")


def _nature(spec: DelveSpec, name: str, scores: Scores = ()) -> str:
    """All of a monster that a fight does not change."""
    monster = spec.monsters[name]
    return joined(
        monster.pouches and f"carries {counted(monster.pouches, 'pouch')}",
        monster.avoidable and "avoidable",
        monster.effects and monster.effects.words,
        chances(spec, monster, scores),
        by=", ",
    )


def details(spec: DelveSpec, state: State) -> Iterator[str]:
    position, scene = describe(spec, state), state.scene
    scores = spec.kit.best_scores(living(spec, state))
    if name := position["monster"]:
        yield f"The foe, with the chance of each check: {_nature(spec, name, scores)}."
        if position.get("blunted"):
            yield f"Its next blow is blunted by {position['blunted']}."
    elif scene.stage == AT_OBSTACLE and (obstacle := spec.numbered_obstacles[scene.obstacle - 1]):
        yield f"The obstacle: {_hazard(spec, obstacle, scores)}."
    if position["carried"]:
        yield f"A rout would lose {counted(position['carried'], 'pouch')}."
    if spec.has_mutants and position["dead"]:
        yield from listed("Alive", position["alive"])
    for key, label in (_MARKS | ({} if spec.fog else {"sprung": "Traps spent"})).items():
        yield from listed(label, position.get(key, ()))
    if scene.stage != CHOOSING and spec.extended:  # between rooms, the situation lists them
        cleared = (spec.rooms[room] for room in position["cleared"])
        yield from listed("Keys", sorted({key for room in cleared for key in room.gives}))
    if seen := position.get("seen"):
        yield "Rooms seen, as they were found:"
        for name in seen:
            yield room_line(spec, spec.map.names.index(name), spec.encounters, scores)


_TRICKS = {
    "slip": "gets past a monster, which still guards its own room's prizes",
    "wound": "takes {} Toughness",
    "weaken": "takes {} Power",
    "blunt": "takes {} dice from the next blow",
    "bypass": "passes an obstacle",
    "tunnel": "between rooms, leads to a room that is not open, at a distance in doors of up to {}",
    "reveal": "finds the secret doors at hand",
    "restore": "between rooms, gives back {} Morale",
    "cost": "costs {} Morale",
}


def _party(spec: DelveSpec) -> Iterator[str]:
    if not spec.has_mutants:
        return
    yield who_rolls(spec)
    yield from (f"- {pc.name}: {_member(spec, pc)}" for pc in spec.pcs)
    clashes = (f"{one.name} and {other.name}" for one, other in spec.kit.clashing(spec.pcs))
    cost = spec.kit.traits.clash_cost
    yield from listed(f"Clashes, each costing {cost} full Morale until one PC dies", clashes)


def who_rolls(spec: DelveSpec) -> str:
    victim = "a random PC" if spec.rout.victim == "random" else "the last living PC listed"
    worth = "1 to 2d6" if spec.check.system == "2d6" else "two faces to each of their dice"
    return (
        f"The living PC with the best score makes each check, and each point adds {worth}. A rout "
        f"kills {victim}. The PCs:"
    )


def _member(spec: DelveSpec, pc: PC) -> str:
    scores = zip(APPROACHES, spec.kit.best_scores([pc]), strict=True)
    return joined(*(f"{name} {score:+}" for name, score in scores), pc.mutation, by=", ")


def _effects(spec: DelveSpec) -> Iterator[str]:
    kit = spec.kit
    if kit.tricks:
        yield (
            '"use" needs no check and does not take the round. A mutation works once a trip, while '
            "its PC lives. An item's charges never come back."
        )
        yield from (f"- {name} (mutation): {_trick(it)}" for name, it in kit.mutations.items())
        for name, item in kit.items.items():
            yield f"- {name} (item, charges {item.charges}): {_trick(item)}"
    may_be_hidden = spec.fog and spec.has_mutants
    if may_be_hidden or any(monster.effects for monster in spec.monsters.values()):
        yield (
            "A monster with regenerate has that chance to regain 1 Toughness as it strikes. With "
            "drain, up to that much of each blow comes off full Morale for good."
        )
    if may_be_hidden or any(room.effects for room in spec.rooms.values()):
        yield (
            "Each time that a room is explored, its drain lowers full Morale, its restore gives "
            "back Morale, and refresh makes mutations ready again."
        )


def _trick(trick: Trick) -> str:
    return "; ".join(
        text.format(it) for key, text in _TRICKS.items() if (it := getattr(trick, key))
    )
