"""The sections of a rules file that say how Middie dice are built and read."""

from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from udom_env.api import AnyCase, Distribution, FaultAt, OneOrMore, Section, Whole, option, rule
from udom_env.dice import middie
from udom_env.dice.middie import MAX_SIZE, Entry, Pool
from udom_env.games.udom.hero.limits import MAX_ATTRIBUTE, MAX_RANK

AttributeName = Literal[
    "strength",
    "agility",
    "endurance",
    "willpower",
    "intelligence",
    "intuition",
    "cunning",
    "charisma",
]
Challenge = Literal["social", "combat", "stealth", "chase", "hardship"]

# Each challenge's derived attribute: the saving throw of someone without the skill.
SAVES: dict[Challenge, str] = {
    "social": "first_impression",
    "combat": "defense",
    "stealth": "awareness",
    "chase": "athletics",
    "hardship": "toughness",
}
# Combat has a skill for each fighting style; each other challenge has one, of its own name.
PLAIN_SKILLS: tuple[Challenge, ...] = ("social", "stealth", "chase", "hardship")
D20_FROM_RANK = 7


def _pool(value: Any) -> Pool:
    parts = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(part, str | int | Entry) for part in parts):
        raise ValueError("must be dice or fixed numbers, such as [d4, d6, 5]")
    return middie.parse_pool(" ".join(map(str, parts)))


def _entry(value: Any) -> Entry:
    first, *more = _pool([value])
    if more:
        raise ValueError(f"must be one die or one fixed number, not {1 + len(more)}")
    return first


PoolField = Annotated[
    Pool,
    PlainValidator(_pool, json_schema_input_type=str | int | list[str | int]),
    PlainSerializer(middie.pool_text),
]
EntryField = Annotated[
    Entry, PlainValidator(_entry, json_schema_input_type=str | int), PlainSerializer(str)
]
AttributeList = Annotated[list[Annotated[AttributeName, AnyCase]], OneOrMore]


@rule
def rank_cost(rank: int) -> int:
    """The skill points that this rank costs, from the one below."""
    return rank


class Middie(Section):
    two_entries: Annotated[middie.TwoEntries, AnyCase] = option(
        "lower", "which of two results counts: lower or higher"
    )
    ties: Annotated[middie.Ties, AnyCase] = option(
        "defender", "who has a margin of 0: defender or attacker"
    )
    attribute_die: Annotated[Literal["even", "exact"], AnyCase] = option(
        "even", "even rounds an attribute down to an even die; exact does not"
    )
    high_ranks: Annotated[Literal["d20", "special"], AnyCase] = option(
        "d20", "the die from rank 7 on: d20, or special for twice the rank"
    )

    @property
    def least_margin(self) -> int:
        return middie.least_margin(self.ties)

    def die_of_attribute(self, value: int) -> Entry:
        return Entry(max(value - value % 2, 1) if self.attribute_die == "even" else value)

    def die_of_rank(self, rank: int) -> Entry:
        if rank >= D20_FROM_RANK and self.high_ranks == "d20":
            return Entry(20)
        return Entry(min(2 * rank, MAX_SIZE))

    def margins(self, own: Pool, against: Pool) -> Distribution:
        return middie.margins(own, against, self.two_entries)

    def chance(self, own: Pool, against: Pool, bonus: int = 0) -> Fraction:
        """That an opposed check succeeds."""
        return self.margins(own, against).at_least(self.least_margin - bonus)


class Skills(Section):
    use: Annotated[Literal["best", "always"], AnyCase] = option(
        "best", "it replaces the smallest die when it is larger (best), or always"
    )
    head_start: Annotated[Whole, Field(ge=0, le=MAX_RANK)] = option(
        0, "ranks added when finding a known skill's die"
    )


class AttributeTotal(Section):
    least: Annotated[Whole, Field(ge=8, le=8 * MAX_ATTRIBUTE)] = option(
        36, "a character with less is refused"
    )
    most: Annotated[Whole, Field(ge=8, le=8 * MAX_ATTRIBUTE)] = option(
        44, "a character with more is refused"
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.most < self.least:
            raise FaultAt(("most",), f"is below attribute_total.least ({self.least})")
        return self


class Derived(Section):
    """The attributes behind each pool, and those that add up to HP."""

    first_impression: AttributeList = option(["charisma", "intuition", "cunning"], "for Social")
    defense: AttributeList = option(["agility", "strength", "intuition"], "for Combat")
    awareness: AttributeList = option(["intuition", "cunning", "intelligence"], "for Stealth")
    athletics: AttributeList = option(["strength", "agility", "endurance"], "for Chase")
    toughness: AttributeList = option(["endurance", "willpower", "strength"], "for Hardship")
    attack: AttributeList = option(["strength", "agility", "cunning"], "for attacks")
    hp: AttributeList = option(["endurance", "willpower"], "added up")

    @model_validator(mode="after")
    def _check(self) -> Self:
        for part, names in self:
            if not 1 <= len(names) <= middie.MAX_ENTRIES:
                whole = "HP is the sum of" if part == "hp" else "a pool has"
                cause = f"{whole} 1 to {middie.MAX_ENTRIES} attributes, not {len(names):,}"
                raise FaultAt((part,), cause)
        return self
