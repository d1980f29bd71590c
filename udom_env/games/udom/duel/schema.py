"""The Duel rules file."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import model_validator

from udom_env.api import (
    AnyCase,
    AsSet,
    Count,
    FaultAt,
    Name,
    Names,
    OneOrMore,
    Payment,
    Rewards,
    StepLimit,
    option,
    pays,
)
from udom_env.games.udom.duel.fight.records import FightSizes
from udom_env.games.udom.duel.fight.tables import Pairing, fight_sizes
from udom_env.games.udom.hero.character import HeroField
from udom_env.games.udom.hero.schema import UdomSpec

Tactic = Annotated[Literal["defend", "parley", "run"], AnyCase]


class Reward(Rewards):
    win: Payment = pays(1.0, "wins", "for beating the foe")
    parley: Payment = pays(0.5, "parleys", "for talking it down")
    escape: Payment = pays(0.0, "escapes", "for getting away")
    death: Payment = pays(-1.0, "deaths", "for dying")
    wound: Payment = pays(0.0, "wounds", "for each HP lost")
    skill_point: Payment = pays(0.0, "skill_points", "for each failed check in a skill")
    step: Payment = pays(0.0, "legal_actions", "for each move")


class DuelSpec(UdomSpec):
    hero: HeroField = option(
        ..., "who fights: a build's name, a build with changes, or a sheet of your own"
    )
    wounds: Count = option(0, "HP lost before the fight")
    foe: Name = option(..., "one of `foes`, or a shipped one such as bandit, ogre or warlord")
    reward: Reward = option(Reward, "what the player is paid")
    forbid: Annotated[list[Tactic], OneOrMore, AsSet] = option(
        list, "actions to rule out: defend, parley, run"
    )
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

    @cached_property
    def sizes(self) -> FightSizes:
        weapons = [self.pairing.hero.weapon]
        return fight_sizes(self, self.full_hp, self.full_armor, weapons, [self.foe])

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
