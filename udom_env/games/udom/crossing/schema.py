"""The Crossing rules file."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from udom_env.api import AnyCase, AsSet, OneOrMore, Payment, Rewards, StepLimit, option, pays
from udom_env.games.udom.crossing.surface import Stretches, SurfaceSpec, Tactic
from udom_env.games.udom.hero.character import Build, HeroField


class Reward(Rewards):
    arrival: Payment = pays(10.0, "arrivals", "for reaching the far cave")
    tin: Payment = pays(2.0, "sold", "for each tin of gel brought into either cave")
    death: Payment = pays(-20.0, "deaths", "for dying")
    watch: Payment = pays(0.0, "watches", "for each watch")


class CrossingSpec(SurfaceSpec):
    hero: HeroField = option(
        ..., "who travels: a build's name, a build with changes, or a sheet of your own"
    )
    slate: bool = option(True, "the hero carries a slate, without which goo cannot be harvested")
    reward: Reward = option(Reward, "the score")
    forbid: Annotated[list[Annotated[Tactic, AnyCase]], OneOrMore, AsSet] = option(
        list, "any of: detour, wait, burn, harvest, scrape, turn back"
    )
    max_steps: StepLimit = 500
    route: Annotated[Stretches, Field(min_length=1)] = option(
        ..., "the stretches between the two caves, in order and by name"
    )

    @cached_property
    def sheet(self) -> Build:
        return self.character(self.hero)

    @property
    def most_hp(self) -> int:
        return self.hp_of(self.sheet)

    @property
    def most_armor(self) -> int:
        return self.armor_of(self.sheet).hp

    @property
    def journeys(self) -> list[Stretches]:
        return [self.route]

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_hero(self.hero, ("hero",))
        self.check_stretches(self.route, ("route",))
        return self
