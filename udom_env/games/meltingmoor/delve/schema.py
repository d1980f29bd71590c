"""The Delve rules file."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from udom_env.api import ByName, DiceSum, Distribution, option
from udom_env.games.meltingmoor.delve.doorways import Doorway, build_map, list_doorways
from udom_env.games.meltingmoor.delve.kit import PC, Item, Kit, Scores, Traits, Trick
from udom_env.games.meltingmoor.delve.mutants import fill_in, gather_kit, list_pcs
from udom_env.games.meltingmoor.delve.parts import (
    APPROACHES,
    WANDERING_WORDS,
    Approaches,
    Encounters,
    Monster,
    Obstacle,
    Room,
)
from udom_env.games.meltingmoor.delve.sections import RulesOfPlay
from udom_env.games.meltingmoor.delve.validation import (
    check_house_rules,
    check_numbers,
    check_rooms,
    resolve_names,
)
from udom_env.games.meltingmoor.limits import MAX_MONSTERS, MAX_POWER, MAX_ROOMS
from udom_env.games.meltingmoor.maps.map import Map, Step


class DelveSpec(RulesOfPlay):
    hints = dict.fromkeys(WANDERING_WORDS, "encounters") | {"bestiary": "monsters", "map": "rooms"}

    fog: bool = option(False, "what is in a room stays unseen until the party first enters it")
    encounters: Encounters = option(
        Encounters, "wandering monsters, met in a room that has none of its own left"
    )
    monsters: Annotated[dict[str, Monster], Field(max_length=MAX_MONSTERS), ByName] = option(
        dict, "the monsters, by name"
    )
    rooms: Annotated[dict[str, Room], Field(max_length=MAX_ROOMS), ByName] = option(
        ..., "the dungeon's rooms, by name; their order numbers the actions"
    )
    mutations: Annotated[dict[str, Trick], ByName] = option(
        dict, "new or changed mutations, as in {tusks: {wound: 1}}"
    )
    items: Annotated[dict[str, Item], ByName] = option(
        dict, "new or changed magic items, as in {rope: {bypass: true, charges: 2}}"
    )
    traits: Traits | None = option(None, "new or changed traits, and their clashes")

    @cached_property
    def doorways(self) -> tuple[Doorway, ...]:
        return list_doorways(self.rooms)

    @cached_property
    def secrets(self) -> tuple[Doorway, ...]:
        return tuple(doorway for doorway in self.doorways if doorway.door.secret)

    @cached_property
    def barriers(self) -> tuple[Doorway, ...]:
        """The doors with an obstacle."""
        return tuple(doorway for doorway in self.doorways if doorway.door.obstacle)

    @cached_property
    def secret_names(self) -> list[str]:
        return [doorway.name for doorway in self.secrets]

    @cached_property
    def barrier_names(self) -> list[str]:
        return [doorway.name for doorway in self.barriers]

    @cached_property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for room in self.rooms.values() for key in room.gives))

    @property
    def drains(self) -> bool:
        """Whether some monster's blows lower full Morale."""
        return any(it.effects and it.effects.drain for it in self.monsters.values())

    @property
    def trapped(self) -> list[str]:
        return [name for name, room in self.rooms.items() if room.trap]

    @property
    def trap_bits(self) -> Sequence[str]:
        """The room for each bit of `sprung`. Under fog, no unseen trap may shift a seen one's."""
        return self.map.names if self.fog else self.trapped

    @property
    def goals(self) -> set[int]:
        return {number for number, room in enumerate(self.rooms.values()) if room.goal}

    @property
    def can_sneak(self) -> bool:
        return any(monster.avoidable for monster in self.monsters.values())

    @property
    def has_guards(self) -> bool:
        return self.can_sneak or self.kit.can("slip")

    @cached_property
    def map(self) -> Map:
        return build_map(self.rooms, self.doorways)

    @cached_property
    def extended(self) -> bool:
        """Whether the dungeon has more than open doors, monsters, obstacles and treasure."""
        rooms = any(it.gives or it.trap or it.goal or it.encounters for it in self.rooms.values())
        return rooms or bool(self.doorways) or self.can_sneak or self.fog or self.has_mutants

    @property
    def has_house(self) -> bool:
        """Whether it has house rules, several monsters in a room, or rolled treasure."""
        rolled = (isinstance(room.treasure, DiceSum) for room in self.rooms.values())
        return bool(self.house_rules or self.waiting_count or any(rolled))

    @property
    def waiting_count(self) -> int:
        """Of the monsters that come after another in their room."""
        return sum(len(room.monster[1:]) for room in self.rooms.values())

    def lineup_end(self, number: int) -> int:
        """Where a room's later monsters end in `Params.lineups`, which starts from 1."""
        return 1 + sum(len(room.monster[1:]) for room in [*self.rooms.values()][: number + 1])

    @property
    def roams(self) -> bool:
        """Whether a house rule can start a fight in no room."""
        return "encounter" in self.house_rules.effects

    @property
    def roaming_tables(self) -> list[Encounters]:
        """From which such a fight's monster is drawn."""
        return [self.encounters.certain()] if self.roams else []

    @property
    def most_blunt(self) -> int:
        return MAX_POWER if "blunt" in self.house_rules.effects else self.kit.greatest("blunt")

    @property
    def ends_when_cleared(self) -> bool:
        """Under fog, the ending would give away that the unseen rooms are empty."""
        return not (self.exit.restock or self.fog)

    @cached_property
    def has_mutants(self) -> bool:
        """Whether the file has mutations, items, effects or members."""
        rooms, monsters = self.rooms.values(), self.monsters.values()
        placed = any(it.items or it.effects for it in rooms) or any(it.effects for it in monsters)
        return bool(placed or self.party.mutant_keys or self.mutations or self.items or self.traits)

    @cached_property
    def pcs(self) -> tuple[PC, ...]:
        """Empty unless the file has mutants."""
        return list_pcs(self) if self.has_mutants else ()

    @cached_property
    def kit(self) -> Kit:
        return gather_kit(self)

    @cached_property
    def scores(self) -> Scores:
        """What the party adds to a check by each approach, at the start."""
        return self.kit.best_scores(self.pcs) or tuple(getattr(self.party, it) for it in APPROACHES)

    @property
    def starting_morale(self) -> int:
        return self.party.morale - self.kit.friction(self.pcs)

    @property
    def numbered_obstacles(self) -> list[Obstacle | None]:
        """One for each room, and then those of doors."""
        rooms = self.rooms.values()
        return [*(it.obstacle for it in rooms), *(it.door.obstacle for it in self.barriers)]

    @property
    def morale_cap(self) -> int:
        return self.party.morale + self.advancement.max_gain

    @property
    def treasure(self) -> int:
        """The most that all the rooms can hold."""
        return sum(map(self.most_pouches_in, self.rooms.values()))

    def pouches_in(self, room: Room) -> Distribution:
        """Its treasure, and what its items are worth."""
        worth, treasure = sum(self.items[name].value for name in room.items), room.treasure
        own = Distribution.die([treasure]) if isinstance(treasure, int) else treasure.distribution()
        return own.mapped(worth.__add__)

    def most_pouches_in(self, room: Room) -> int:
        return self.pouches_in(room).ways[-1][0]

    def usual_pouches_in(self, room: Room) -> int:
        """The mean, rounded up."""
        return math.ceil(self.pouches_in(room).mean)

    @property
    def highest_power(self) -> int:
        return max((it.power + self.maneuver.max_rise for it in self.monsters.values()), default=0)

    @property
    def highest_toughness(self) -> int:
        return max((monster.toughness for monster in self.monsters.values()), default=0)

    @property
    def largest_purse(self) -> int:
        """That the monsters of one scene can carry."""
        fights = [*([name] for name in self.monsters), *(it.monster for it in self.rooms.values())]
        return max(sum(self.monsters[name].pouches for name in names) for names in fights)

    @property
    def most_dice(self) -> int:
        """The most Milton Dice that anything can roll."""
        traps = [room.trap for room in self.rooms.values()]
        return max([self.highest_power, *(it.harm for it in self.numbered_obstacles + traps if it)])

    def encounters_in(self, room: Room) -> Encounters:
        """What may be met on entering a room that has no monster of its own left."""
        own = room.encounters
        if own is None:
            return self.encounters
        return self.encounters.model_copy(update={k: it for k, it in own if it is not None})

    def foes_in(self, room: Room) -> dict[str, Fraction]:
        """How often each monster is met, on average, in a room that is not cleared."""
        own = {name: Fraction(room.monster.count(name)) for name in room.monster}
        return own or self.encounters_in(room).wanderers

    @property
    def wanderers(self) -> list[str]:
        """The monsters that can be met by chance in some room."""
        own = [self.encounters_in(room) for room in self.rooms.values() if room.encounters]
        shared = [self.encounters] if len(own) < len(self.rooms) else []
        tables = [*shared, *own, *self.roaming_tables]
        return list(dict.fromkeys(name for table in tables for name in table.wanderers))

    @property
    def monsters_met(self) -> list[str]:
        """Those that wander or live in a room, in the file's order."""
        met = set(self.wanderers).union(*(room.monster for room in self.rooms.values()))
        return [name for name in self.monsters if name in met]

    @property
    def impassable(self) -> set[int]:
        """The rooms whose obstacle no roll can pass."""
        obstacles = [room.obstacle for room in self.rooms.values()]
        return {n for n, it in enumerate(obstacles) if it and not self.best_chance(it)}

    @property
    def sealed(self) -> set[Step]:
        """The steps through doors that no roll can find, or that no roll can breach."""
        return {
            step
            for doorway in self.doorways
            for check in (doorway.door.secret, doorway.door.obstacle)
            if check and not self.best_chance(check)
            for step in doorway.steps
        }

    def ways_in(self, blocked: Collection[int] = ()) -> dict[int, int | None]:
        """The rooms that a lucky party can enter before a goal ends the game; see `Map.ways_in`."""
        return self.map.ways_in(self.impassable.union(self.endings, blocked), self.sealed)

    @property
    def endings(self) -> set[int]:
        """The goals that the party cannot pass through."""
        rooms = list(self.rooms.values())
        return {number for number in self.goals if not self.has_guard(rooms[number])}

    def has_guard(self, room: Room) -> bool:
        """Whether its own monsters can be passed by."""
        return bool(room.monster) and (self.is_unwary(room) or self.kit.can("slip"))

    def is_unwary(self, room: Room) -> bool:
        return all(self.monsters[name].avoidable for name in room.monster)

    def pass_chances(self, against: Approaches, scores: Scores = ()) -> list[Fraction]:
        """The chance that a check passes, for each approach."""
        scored = zip(APPROACHES, scores or self.scores, strict=True)
        return [self.check.chance(it, score, getattr(against, it)) for it, score in scored]

    def best_chance(self, against: Approaches) -> Fraction:
        return max(self.pass_chances(against))

    def is_dead_end(self, obstacle: Obstacle) -> bool:
        """Whether flight may be the only way to be done with it, even for the last PC alive."""
        survivors = self.pcs if self.rout.victim == "random" else self.pcs[:1]
        alone = [self.kit.best_scores([pc]) for pc in survivors] or [self.scores]
        is_harmless = not (obstacle.harm and any(self.milton_die))
        return is_harmless and not all(any(self.pass_chances(obstacle, it)) for it in alone)

    @model_validator(mode="after")
    def _check(self) -> Self:
        resolve_names(self)
        if self.has_mutants:
            fill_in(self)
        check_numbers(self)
        check_house_rules(self)
        check_rooms(self)
        return self
