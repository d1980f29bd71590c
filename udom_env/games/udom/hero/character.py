"""A character sheet."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from udom_env.api import ByName, Count, Name, OneOrMore, Section, Whole
from udom_env.games.udom.hero.gear import Rank
from udom_env.games.udom.hero.limits import MAX_ATTRIBUTE

Score = Annotated[Whole, Field(ge=1, le=MAX_ATTRIBUTE)]
NameList = Annotated[list[Name], OneOrMore]


class Attributes(Section):
    strength: Score = 5
    agility: Score = 5
    endurance: Score = 5
    willpower: Score = 5
    intelligence: Score = 5
    intuition: Score = 5
    cunning: Score = 5
    charisma: Score = 5


class Build(Section):
    attributes: Attributes = Field(default_factory=Attributes)
    ranks: Annotated[dict[str, Rank], ByName] = Field(default_factory=dict)
    points: Annotated[dict[str, Count], ByName] = Field(default_factory=dict)  # not yet spent
    abilities: NameList = Field(default_factory=list)
    weapon: Name
    armor: Name | None = None
    tools: NameList = Field(default_factory=list)

    def but(self, **changes: Any) -> "Build":
        """The same character with other gear or abilities. The changes are not checked."""
        return self.model_copy(update=changes)

    def at_rank(self, skill: str, rank: int) -> "Build":
        return self.but(ranks=self.ranks | {skill: rank})


class Hero(Section):
    """A build, with changes. Attributes and ranks are changed one by one, and the rest replaced."""

    build: Name
    attributes: Annotated[dict[str, Score], ByName] = Field(default_factory=dict)
    ranks: Annotated[dict[str, Rank], ByName] = Field(default_factory=dict)
    abilities: NameList | None = None
    weapon: Name | None = None
    armor: Name | None = None
    tools: NameList | None = None


HeroField = Annotated[
    Hero,
    BeforeValidator(
        lambda value: {"build": value} if isinstance(value, str) else value,
        json_schema_input_type=str | Hero,
    ),
]
