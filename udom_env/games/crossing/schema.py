"""The Crossing rules file."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from udom_env.files.common import AsSet, Payment, Penalty, StepLimit
from udom_env.files.fields import AnyCase, OneOrMore, Section
from udom_env.games.crossing.surface import Stretches, SurfaceSpec, Tactic
from udom_env.hero.character import Build, HeroField


class Reward(Section):
    arrival: Payment = 10.0
    tin: Payment = 2.0
    death: Payment = -20.0
    watch: Payment = 0.0
    illegal: Penalty = 0.0


class CrossingSpec(SurfaceSpec):
    game: Annotated[Literal["crossing"], AnyCase]
    hero: HeroField
    slate: bool = True
    reward: Reward = Field(default_factory=Reward)
    forbid: Annotated[list[Annotated[Tactic, AnyCase]], OneOrMore, AsSet] = Field(
        default_factory=list
    )
    max_steps: StepLimit = 500
    route: Annotated[Stretches, Field(min_length=1)]

    @cached_property
    def sheet(self) -> Build:
        return self.character(self.hero)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_hero(self.hero, ("hero",))
        self.check_stretches(self.route, ("route",))
        return self
