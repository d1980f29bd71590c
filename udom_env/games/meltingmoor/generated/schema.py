"""The rules file: which levels to draw from, how to make them, and Delve's rules for them all."""

from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from udom_env.api import Chance, FaultAt, Whole, option
from udom_env.games.meltingmoor.delve.house.assembly import Assembly
from udom_env.games.meltingmoor.delve.parts import Room
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.sections import RulesOfPlay
from udom_env.games.meltingmoor.maps.generating import BESTIARY, Recipe
from udom_env.games.meltingmoor.maps.stocking import HAZARDS, WANDERERS, WANDERING_CHANCE

MAX_ROOMS = 20
MAX_RISE = 12
MAX_STATEMENTS, MAX_OPERATIONS = 128, 384  # of house rules, which each game carries
MAX_LEVELS = 100_000
LAST_START = 10**12

LevelCount = Annotated[Whole, Field(ge=1, le=MAX_LEVELS)]


class RandomDelveSpec(RulesOfPlay):
    start_level: Annotated[Whole, Field(ge=0, le=LAST_START)] = option(
        0, "the number of the first level that games are dealt"
    )
    num_levels: LevelCount = option(1_000, "how many levels they are dealt from")
    held_out: LevelCount = option(1_000, "how many other levels `udom evaluate` tests on")
    dungeon: Recipe = option(Recipe, "how a level is made")
    wandering: Chance = option(
        WANDERING_CHANCE, "the chance of a random encounter in a room with no monster of its own"
    )

    @property
    def delve_rules(self) -> dict[str, Any]:
        """The sections that every level shares."""
        return {key: getattr(self, key) for key in RulesOfPlay.model_fields if key != "game"}

    def sampler(self) -> DelveSpec:
        """A dungeon with all that a level can hold: each monster, and a room for each hazard."""
        return with_changes(_sampler(self.wandering), **self.delve_rules)

    @property
    def ways(self) -> list[str]:
        """Once the entrance is explored it is not open, so there is one for each room but one."""
        return [f"way {slot}" for slot in range(1, self.dungeon.rooms)]

    def with_ways(self) -> DelveSpec:
        """A dungeon whose actions are numbered as this game's are."""
        return with_changes(self.sampler(), rooms=dict.fromkeys(self.ways, Room()))

    @model_validator(mode="after")
    def _check(self) -> Self:
        for part in self.party.mutant_keys:
            cause = "is not played in dealt levels; add it to a file from `udom generate`"
            raise FaultAt(("party", part), cause)
        if self.dungeon.rooms > MAX_ROOMS:
            cause = f"must be at most {MAX_ROOMS} here; `udom generate --rooms` makes larger files"
            raise FaultAt(("dungeon", "rooms"), cause)
        if self.maneuver.max_rise > MAX_RISE:
            raise FaultAt(("maneuver", "max_rise"), f"must be at most {MAX_RISE} in this game")
        if self.maneuver.min_power > (least := min(monster.power for monster in BESTIARY)):
            raise FaultAt(
                ("maneuver", "min_power"), f"is above the weakest monster's Power ({least})"
            )
        for path, rule, _ in self.house_rules.every_rule():
            if rule.room:
                raise FaultAt(("house_rules", *path, "room"), "a dealt level's rooms have no names")
        try:
            DelveSpec.model_validate(self.sampler().model_dump(mode="json"))
        except ValidationError as errors:
            fault = errors.errors()[0]["ctx"]["error"]
            is_ours = fault.path[0] in type(self).model_fields
            raise FaultAt(fault.path if is_ours else ("forbid",), str(fault)) from None
        assembly = Assembly(self.sampler())
        if len(assembly.statements) > MAX_STATEMENTS or len(assembly.operations) > MAX_OPERATIONS:
            limit = f"{MAX_STATEMENTS} steps and {MAX_OPERATIONS} terms"
            raise FaultAt(("house_rules",), f"in dealt levels they may have at most {limit}")
        return self


def with_changes(spec: DelveSpec, **changes: Any) -> DelveSpec:
    """Unchecked, as the lab's restricted games are, and without what was worked out before."""
    fields = {key: getattr(spec, key) for key in DelveSpec.model_fields}
    return DelveSpec.model_construct(**(fields | changes))


@lru_cache(8)
def _sampler(wandering: Fraction) -> DelveSpec:
    hazards = [hazard._asdict() for hazard in HAZARDS]
    return DelveSpec.model_validate(
        {
            "game": "delve",
            "fog": True,
            "encounters": {"chance": wandering, "table": dict.fromkeys(WANDERERS, 1)},
            "monsters": {
                it.name: {key: value for key, value in it._asdict().items() if key != "name"}
                for it in BESTIARY
            },
            "rooms": {
                str(number): {"entrance": True, "trap": hazard, "obstacle": hazard}
                for number, hazard in enumerate(hazards)
            },
        }
    )
