"""Who the PCs are, as a file gives it."""

from typing import Annotated

from pydantic import Field

from udom_env.files.fields import ByName, Name, Section, Whole
from udom_env.games.delve.limits import MAX_SCORE, MAX_SHIFT, MAX_TRAITS
from udom_env.games.delve.mutants.effects import Morale

Score = Annotated[
    Annotated[Whole, Field(ge=-MAX_SCORE, le=MAX_SCORE)] | None,
    Field(description="the PC's own score, in place of the party's"),
]
Shift = Annotated[Whole, Field(ge=-MAX_SHIFT, le=MAX_SHIFT, description="added to the PC's score")]


class Member(Section):
    force: Score = None
    focus: Score = None
    flow: Score = None
    negative: Name | None = Field(default=None, description="the trait that the player chose")
    positive: Name | None = Field(default=None, description="the trait that another player gave")


class Trait(Section):
    force: Shift = 0
    focus: Shift = 0
    flow: Shift = 0


TraitsByName = Annotated[dict[str, Trait], Field(max_length=MAX_TRAITS), ByName]


class Traits(Section):
    negative: TraitsByName = Field(default_factory=dict, description="traits to choose from")
    positive: TraitsByName = Field(default_factory=dict, description="traits to be given")
    clashes: Annotated[list[list[Name]], Field(max_length=MAX_TRAITS**2)] = Field(
        default_factory=list, description="pairs of traits, in place of the shipped pairs"
    )
    clash_cost: Morale = Field(default=1, description="full Morale lost for each clash")

    @property
    def all(self) -> dict[str, Trait]:
        return self.negative | self.positive

    def number(self, name: str | None) -> int:
        """As compiled code knows a trait; 0 is none."""
        return 0 if name is None else 1 + list(self.all).index(name)
