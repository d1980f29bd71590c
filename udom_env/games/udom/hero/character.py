"""A character sheet."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from udom_env.api import ByName, Count, Described, Name, OneOrMore, Section, Whole, option
from udom_env.games.udom.hero.gear import Rank
from udom_env.games.udom.hero.limits import MAX_ATTRIBUTE

Score = Annotated[Whole, Field(ge=1, le=MAX_ATTRIBUTE)]
NameList = Annotated[list[Name], OneOrMore]
BARE_HANDS = "bare hands"  # the weapon of a hero who has none
_SHEET_HINTS = {"skill": "ranks", "stat": "attributes", "gear": "tools", "equipment": "tools"}


class Attributes(Section):
    strength: Score = option(5, "for attacks, Defense, Athletics and Toughness")
    agility: Score = option(5, "for attacks, Defense and Athletics")
    endurance: Score = option(5, "for HP, Athletics and Toughness")
    willpower: Score = option(5, "for HP and Toughness")
    intelligence: Score = option(5, "for Awareness")
    intuition: Score = option(5, "for First Impression, Defense and Awareness")
    cunning: Score = option(5, "for attacks, First Impression and Awareness")
    charisma: Score = option(5, "for First Impression")


class Build(Section):
    hints = _SHEET_HINTS

    attributes: Attributes = option(
        Attributes, "eight that sum to about 40; each gives a die, its value rounded down to even"
    )
    ranks: Annotated[dict[str, Rank], ByName] = option(
        dict, "in styles, social, stealth, chase and hardship"
    )
    points: Annotated[dict[str, Count], ByName] = option(dict, "skill points not yet spent")
    abilities: NameList = option(list, "each needs a rank in its style")
    weapon: Name = option(..., "what is in hand")
    armor: Name | None = option(None, "what is worn, if anything")
    tools: NameList = option(list, "gear and charms")

    def but(self, **changes: Any) -> "Build":
        """The same character with other gear or abilities. The changes are not checked."""
        return self.model_copy(update=changes)

    def at_rank(self, skill: str, rank: int) -> "Build":
        return self.but(ranks=self.ranks | {skill: rank})


class Hero(Described):
    """A sheet of its own, or changes to a build. Attributes and ranks change one by one."""

    hints = _SHEET_HINTS | {"class": "build", "hp": "it is the sum of endurance and willpower"}

    build: Name | None = option(
        None, "one of `builds` to start from, such as soldier, warden, reaver, scout or envoy"
    )
    attributes: Annotated[dict[str, Score], ByName] = option(
        dict, "those left out are the build's, or else 5"
    )
    ranks: Annotated[dict[str, Rank], ByName] = option(dict, "ranks to add or change")
    abilities: NameList | None = option(None, "in place of the build's")
    weapon: Name | None = option(None, "in place of the build's; with neither, bare hands")
    armor: Name | None = option(None, "in place of the build's")
    tools: NameList | None = option(None, "in place of the build's")

    @property
    def name(self) -> str:
        return self.title or self.build or "own sheet"


HeroField = Annotated[
    Hero,
    BeforeValidator(
        lambda value: {"build": value} if isinstance(value, str) else value,
        json_schema_input_type=str | Hero,
    ),
]
