"""The `check` section of a Delve file: 2d6 against a target, or opposed Middie rolls."""

from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from udom_env.dice import middie
from udom_env.dice.exact import TWO_D6, Distribution
from udom_env.dice.middie import MAX_ENTRIES, MAX_SIZE, Entry, Pool
from udom_env.files.fields import AnyCase
from udom_env.games.delve.parts import Extensible, Modifier
from udom_env.hero.system import PoolField

USUAL_TARGET = 8
_USUAL_DIE = 6

PartyPool = Annotated[
    PoolField | None, Field(description="the party's Middie pool for this approach, such as 3d8")
]


class Check(Extensible):
    OPTIONAL = ("system", "force", "focus", "flow", "against", "ties", "two_entries")

    target: Modifier = USUAL_TARGET
    system: Annotated[Literal["2d6", "middie"], AnyCase] = Field(
        default="2d6", description="2d6 against the target, or opposed Middie rolls"
    )
    force: PartyPool = None
    focus: PartyPool = None
    flow: PartyPool = None
    against: PoolField = Field(
        default=(Entry(_USUAL_DIE),) * MAX_ENTRIES, description="the dungeon's Middie pool"
    )
    ties: Annotated[middie.Ties, AnyCase] = Field(
        default="defender", description="who wins a Middie roll at a margin of 0"
    )
    two_entries: Annotated[middie.TwoEntries, AnyCase] = Field(
        default="lower", description="which result of a Middie pool of two counts"
    )

    def pool(self, approach: str, score: int) -> Pool:
        """Unless the file gives one, each point of the party's score is worth two faces a die."""
        die = Entry(min(max(_USUAL_DIE + 2 * score, 1), MAX_SIZE))
        return getattr(self, approach) or (die,) * MAX_ENTRIES

    def margin_bonus(self, modifier: int) -> int:
        """What is added to the party's Middie roll."""
        return modifier + USUAL_TARGET - self.target

    def chance(self, approach: str, score: int, modifier: int) -> Fraction:
        """Of passing, given the party's score in the approach and the opponent's modifier."""
        if self.system == "2d6":
            return _at_least(TWO_D6, self.target - score - modifier)
        margins = middie.margins(self.pool(approach, score), self.against, self.two_entries)
        return _at_least(margins, middie.least_margin(self.ties) - self.margin_bonus(modifier))


_at_least = lru_cache(maxsize=1024)(Distribution.at_least)
