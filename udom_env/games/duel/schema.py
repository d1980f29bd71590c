"""The Duel rules file."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from udom_env.files.common import AsSet, Count, Payment, Penalty, StepLimit
from udom_env.files.fields import AnyCase, FaultAt, Name, Names, OneOrMore, Section
from udom_env.games.duel.fight.pairing import Pairing
from udom_env.hero.character import HeroField
from udom_env.hero.schema import UdomSpec

Tactic = Annotated[Literal["defend", "parley", "run"], AnyCase]


class Reward(Section):
    win: Payment = 1.0
    parley: Payment = 0.5
    escape: Payment = 0.0
    death: Payment = -1.0
    wound: Payment = 0.0  # for each HP lost
    skill_point: Payment = 0.0
    step: Payment = 0.0
    illegal: Penalty = 0.0


class DuelSpec(UdomSpec):
    game: Annotated[Literal["duel"], AnyCase]
    hero: HeroField
    wounds: Count = 0  # HP lost before the fight
    foe: Name
    reward: Reward = Field(default_factory=Reward)
    forbid: Annotated[list[Tactic], OneOrMore, AsSet] = Field(default_factory=list)
    max_steps: StepLimit = 200

    @property
    def pairing(self) -> Pairing:
        return Pairing(self, self.character(self.hero), self.foe)

    @property
    def full_hp(self) -> int:
        return self.hp_of(self.character(self.hero))

    @property
    def full_armor(self) -> int:
        return self.armor_of(self.character(self.hero)).hp

    @property
    def options(self) -> list[str]:
        """The actions that the hero knows and may take."""
        pairing = self.pairing
        unknown = pairing.abilities.keys() - set(pairing.hero.abilities)
        return [name for name in pairing.actions if name not in (*unknown, *self.forbid)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_hero(self.hero, ("hero",))
        self.foe = Names("foe", self.foes).resolve(self.foe, ("foe",))
        if self.wounds >= self.full_hp:
            raise FaultAt(("wounds",), f"must be below the hero's {self.full_hp} HP")
        return self
