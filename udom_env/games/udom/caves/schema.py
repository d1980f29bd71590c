"""The Caves rules file."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from udom_env.api import (
    AnyCase,
    AsSet,
    ByName,
    FaultAt,
    KeyPath,
    Names,
    OneOrMore,
    StepLimit,
    Whole,
    fold,
    option,
)
from udom_env.dice.middie import Pool
from udom_env.games.udom.caves.stock import Stock
from udom_env.games.udom.caves.world import (
    MAX_CAVES,
    MAX_DAYS,
    MAX_FOES,
    MAX_HEROES,
    MAX_ROOMS,
    MAX_ROUTES,
    WAYS,
    Atlas,
    Cave,
    Exit,
    Home,
    Learning,
    Reward,
    Room,
    Route,
    Tactic,
    Time,
    Way,
)
from udom_env.games.udom.crossing.surface import Stretch, SurfaceSpec
from udom_env.games.udom.duel.fight.records import FightSizes
from udom_env.games.udom.duel.fight.tables import fight_sizes
from udom_env.games.udom.hero.character import NameList
from udom_env.games.udom.hero.system import SAVES


class CavesSpec(SurfaceSpec):
    heroes: Annotated[NameList, Field(min_length=1, max_length=MAX_HEROES)] = option(
        ..., "the builds to choose from: shipped ones, or your own"
    )
    days: Annotated[Whole, Field(ge=1, le=MAX_DAYS)] = option(
        12, "after these the game ends, and what is not at home is lost"
    )
    time: Time = option(
        Time, "how many watches things take; fights, lessons and shopping take none"
    )
    home: Home = option(Home, "where the hero starts, rests, shops and keeps treasure")
    slate: bool = option(True, "the hero carries a slate, without which goo cannot be harvested")
    first_strike: bool = option(
        True, "a hero who picks a fight, rather than failing into one, has an opening"
    )
    learning: Learning = option(
        Learning, "each failed check gives a point in its skill, and rank n costs n points"
    )
    exit: Exit = option(Exit, "what happens on going out to the surface, and on resting")
    reward: Reward = option(Reward, "the score")
    forbid: Annotated[list[Annotated[Tactic, AnyCase]], OneOrMore, AsSet] = option(
        list, "tactics to rule out; practice is any check that is only good for failing"
    )
    max_steps: StepLimit = 1_000
    caves: Annotated[dict[str, Cave], Field(min_length=1, max_length=MAX_CAVES), ByName] = option(
        ..., "the cave systems, by name"
    )
    routes: Annotated[dict[str, Route], Field(max_length=MAX_ROUTES), ByName] = option(
        dict, "the ways over the surface, by name; each is a Crossing"
    )

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.caves, self.routes, self.home.cave)

    @cached_property
    def stock(self) -> Stock:
        return Stock(self, self.heroes, self.home.sells)

    @property
    def most_hp(self) -> int:
        return max(map(self.hp_of, self.stock.builds.values()))

    @property
    def most_armor(self) -> int:
        return max(self.armors[name].hp if name else 0 for name in self.stock.armors)

    @property
    def journeys(self) -> list[Mapping[str, Stretch]]:
        return list(self.atlas.trails.values())

    @cached_property
    def sizes(self) -> FightSizes:
        return fight_sizes(self, self.most_hp, self.most_armor, self.stock.weapons, self.atlas.foes)

    @property
    def watches(self) -> int:
        return self.days * self.time.day

    @property
    def most_purse(self) -> int:
        """More than the hero can come by. With nothing on sale, no purse is kept."""
        gel = (self.watches + 1) * self.journey.tins * self.home.gel_price
        return (self.home.purse + self.atlas.treasure + gel) * bool(self.home.sells)

    def checks_in(self, room: Room) -> dict[Way, Pool]:
        """Each way through but a fight, with the pool that opposes it."""
        foe = self.foes[room.foe] if room.foe else None
        pools = {way: getattr(room.against, way) for way in WAYS}
        pools |= {way: pools[way] or getattr(foe, SAVES[WAYS[way]]) for way in room.ways}
        return {way: pool for way, pool in pools.items() if pool}

    @model_validator(mode="after")
    def _check(self) -> Self:
        builds, caves = Names("build", self.builds), Names("cave", self.caves)
        named = [builds.resolve(it, ("heroes", n)) for n, it in enumerate(self.heroes)]
        self.heroes = list(dict.fromkeys(named))
        self.home.cave = self.home.cave and caves.resolve(self.home.cave, ("home", "cave"))
        self._check_shop()
        self._check_storage()
        self._check_rooms()
        self._check_routes(caves)
        self._check_reach()
        return self

    def _check_shop(self) -> None:
        gear = [*self.weapons, *self.armors, *self.tools]
        names, sells = Names("weapon, armor or tool", gear), self.home.sells
        for number, name in enumerate(sells):
            sells[number] = names.resolve(name, ("home", "sells", number))
            if sum(fold(it) == fold(name) for it in gear) > 1:
                cause = f"two kinds of gear are called {name!r}; rename one"
                raise FaultAt(("home", "sells", number), cause)
        sells[:] = dict.fromkeys(sells)
        self.stock.check_limits()

    def _check_storage(self) -> None:
        for name in self.heroes:
            for part, limit in (("ranks", "max_rank"), ("points", "max_points")):
                for skill, count in getattr(self.builds[name], part).items():
                    if count > (most := getattr(self.learning, limit)):
                        cause = f"is {count:,}, which is above learning.{limit} ({most})"
                        raise FaultAt(("builds", name, part, skill), cause)

    def _check_rooms(self) -> None:
        owners: dict[str, str] = {}
        for cave, its in self.caves.items():
            for name in its.rooms:
                if owners.setdefault(fold(name), cave) != cave:
                    cause = f"{owners[fold(name)]!r} has a room of this name too; rename one"
                    raise FaultAt(("caves", cave, "rooms", name), cause)
        if len(owners) > MAX_ROOMS:
            raise FaultAt(("caves",), f"there are {len(owners)} rooms; the limit is {MAX_ROOMS}")
        rooms = Names("room", (name for it in self.caves.values() for name in it.rooms))
        for cave, its in self.caves.items():
            for name, room in its.rooms.items():
                path = ("caves", cave, "rooms", name)
                doors = enumerate(room.doors)
                room.doors = [rooms.resolve(it, (*path, "doors", n)) for n, it in doors]
                self._check_challenge(room, path)

    def _check_challenge(self, room: Room, path: KeyPath) -> None:
        if room.foe:
            room.foe = Names("foe", self.foes).resolve(room.foe, (*path, "foe"))
            if "talk" in room.ways and not self.foes[room.foe].talks:
                raise FaultAt((*path, "ways"), f"{room.foe!r} does not talk (foes.*.talks)")
        elif room.ways:
            cause = "these are ways past a foe, and there is none; give pools under 'against'"
            raise FaultAt((*path, "ways"), cause)
        if room.harm and not self.checks_in(room):
            raise FaultAt((*path, "harm"), "is what a failed check costs, and there is no check")

    def _check_routes(self, caves: Names) -> None:
        joined: dict[frozenset[str], str] = {}
        for name, route in self.routes.items():
            path = ("routes", name, "between")
            route.between = [caves.resolve(it, (*path, n)) for n, it in enumerate(route.between)]
            if not len(route.between) == len(set(route.between)) == 2:
                raise FaultAt(path, "must name two different caves")
            if (first := joined.setdefault(frozenset(route.between), name)) != name:
                raise FaultAt(path, f"{first!r} already joins these caves")
            self.check_stretches(route.stretches, ("routes", name, "stretches"))

    def _check_reach(self) -> None:
        atlas = self.atlas
        if len(atlas.foes) > MAX_FOES:
            cause = f"they hold {len(atlas.foes)} different foes; the limit is {MAX_FOES}"
            raise FaultAt(("caves",), cause)
        reached = atlas.world.ways_in()
        for number, (name, cave) in enumerate(self.caves.items()):
            if cave.rooms and not atlas.entrances[number]:
                cause = "there is no entrance; give a room 'entrance: true'"
                raise FaultAt(("caves", name, "rooms"), cause)
            if atlas.mouth(number) not in reached:
                raise FaultAt(("caves", name), "no route or tunnel leads here from home")
        for number, name in enumerate(atlas.rooms):
            if number not in reached:
                path = ("caves", atlas.caves[atlas.cave_of[number]], "rooms", name)
                raise FaultAt(path, "no entrance leads to this room; give it a door")
