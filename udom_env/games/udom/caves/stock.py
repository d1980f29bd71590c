"""The builds, gear, skills and abilities that can come up in a campaign, by number."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from udom_env.api import FaultAt, members_of
from udom_env.games.udom.caves.world import MAX_SOLD, TOOLS_A_CHALLENGE
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.schema import UdomSpec
from udom_env.games.udom.hero.system import PLAIN_SKILLS, Challenge

T = TypeVar("T")

# A plain skill has the number of its way through a room, and Combat comes after them.
CHALLENGES: tuple[Challenge, ...] = (*PLAIN_SKILLS, "combat")


def distinct(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))


class Stock:
    def __init__(self, spec: UdomSpec, heroes: Sequence[str], wares: Sequence[str]) -> None:
        self._spec, self.wares = spec, list(wares)
        self.builds = {name: spec.builds[name] for name in heroes}
        builds = self.builds.values()
        self.sold_weapons = [it for it in wares if it in spec.weapons]
        self.sold_armors = [it for it in wares if it in spec.armors]
        self.sold_tools = [it for it in wares if it in spec.tools]
        self.weapons = distinct([*(it.weapon for it in builds), *self.sold_weapons])
        self.armors = distinct([*(it.armor for it in builds), *self.sold_armors])
        tools = distinct([*(tool for it in builds for tool in it.tools), *self.sold_tools])
        self.tools_for = {
            challenge: [it for it in tools if spec.tools[it].challenge == challenge]
            for challenge in CHALLENGES
        }
        self.tool_bits = {
            tool: TOOLS_A_CHALLENGE * number + slot
            for number, its in enumerate(self.tools_for.values())
            for slot, tool in enumerate(its)
        }
        styles = distinct(style for it in self.weapons if (style := spec.weapons[it].style))
        self.skills: list[str] = [*PLAIN_SKILLS, *styles]
        self.abilities = [name for it in styles for name in spec.styles[it].abilities]

    @property
    def highest_price(self) -> int:
        return max([1, *map(self.price_of, self.wares)])

    def price_of(self, ware: str) -> int:
        spec = self._spec
        return (spec.weapons.get(ware) or spec.armors.get(ware) or spec.tools[ware]).price

    def armors_of(self, build: Build) -> list[str | None]:
        """All that a build can come to wear."""
        return distinct([build.armor, *self.sold_armors])

    def weapons_of(self, build: Build) -> list[str]:
        return distinct([build.weapon, *self.sold_weapons])

    def check_limits(self) -> None:
        for kind, sold in (("weapons", self.sold_weapons), ("armors", self.sold_armors)):
            if len(sold) > MAX_SOLD:
                raise FaultAt(("home", "sells"), f"has {len(sold)} {kind}; the limit is {MAX_SOLD}")
        for challenge, tools in self.tools_for.items():
            if len(tools) > TOOLS_A_CHALLENGE:
                cause = f"the heroes and the shop have {len(tools)} tools for {challenge}"
                raise FaultAt(("tools", tools[-1]), f"{cause}; the limit is {TOOLS_A_CHALLENGE}")

    def read(self, sheet: Any) -> Build:
        """A `Sheet` record as the character that it stands for."""
        return list(self.builds.values())[int(sheet["build"])].but(
            ranks=dict(zip(self.skills, sheet["ranks"].tolist(), strict=False)),
            points=dict(zip(self.skills, sheet["points"].tolist(), strict=False)),
            abilities=members_of(sheet["abilities"], self.abilities),
            weapon=self.weapons[sheet["weapon"]],
            armor=self.armors[sheet["suit"]],
            tools=[it for it, bit in self.tool_bits.items() if sheet["tools"] >> bit & 1],
        )

    def write(self, sheet: Any, build: str, hero: Build) -> None:
        """Fill a zeroed `Sheet`, unhurt. A style that cannot come up is left out."""
        sheet["build"] = list(self.builds).index(build)
        sheet["hp"], sheet["armor"] = self._spec.hp_of(hero), self._spec.armor_of(hero).hp
        sheet["weapon"] = self.weapons.index(hero.weapon)
        sheet["suit"] = self.armors.index(hero.armor)
        sheet["tools"] = sum(1 << self.tool_bits[it] for it in hero.tools)
        sheet["abilities"] = sum(
            1 << number for number, it in enumerate(self.abilities) if it in hero.abilities
        )
        for number, skill in enumerate(self.skills):
            sheet["ranks"][number] = hero.ranks.get(skill, 0)
            sheet["points"][number] = hero.points.get(skill, 0)
