"""What a mutation, an item, a monster or a room can do, as a file gives it."""

from fractions import Fraction
from typing import Annotated

from pydantic import Field

from udom_env.files.fields import Chance, Section, Whole
from udom_env.games.delve.limits import MAX_CHARGES, MAX_MORALE, MAX_POWER, MAX_ROOMS, MAX_TOUGHNESS

Morale = Annotated[Whole, Field(ge=0, le=MAX_MORALE)]
Power = Annotated[Whole, Field(ge=0, le=MAX_POWER)]


class Effects(Section):
    @property
    def words(self) -> str:
        """Such as "slip, cost 1"."""
        return ", ".join(key if it is True else f"{key} {it}" for key, it in self if it)


class Trick(Effects):
    slip: bool = Field(default=False, description="get past a monster")
    wound: Annotated[Whole, Field(ge=0, le=MAX_TOUGHNESS)] = Field(
        default=0, description="Toughness taken from a monster"
    )
    weaken: Power = Field(default=0, description="Power taken from a monster")
    blunt: Power = Field(default=0, description="Milton Dice taken from a monster's next blow")
    bypass: bool = Field(default=False, description="get past an obstacle with no check")
    tunnel: Annotated[Whole, Field(ge=0, le=MAX_ROOMS)] = Field(
        default=0, description="enter a room that is not open, up to so many doors away"
    )
    reveal: bool = Field(default=False, description="find every secret door that the party is at")
    restore: Morale = Field(default=0, description="Morale regained between rooms")
    cost: Morale = Field(default=0, description="Morale paid for each use")

    @property
    def in_fights(self) -> bool:
        return bool(self.slip or self.wound or self.weaken or self.blunt)

    @property
    def between_rooms(self) -> bool:
        return bool(self.tunnel or self.reveal or self.restore)


class Item(Trick):
    charges: Annotated[Whole, Field(ge=1, le=MAX_CHARGES)] = Field(
        default=1, description="how often it can be used"
    )


class MonsterEffects(Effects):
    regenerate: Chance = Field(
        default=Fraction(0), description="the chance that it regains 1 Toughness as it strikes"
    )
    drain: Morale = Field(default=0, description="how much of each blow comes off full Morale too")


class RoomEffects(Effects):
    drain: Morale = Field(default=0, description="full Morale lost on exploring the room")
    restore: Morale = Field(default=0, description="Morale regained on exploring the room")
    refresh: bool = Field(default=False, description="exploring it makes mutations ready again")
