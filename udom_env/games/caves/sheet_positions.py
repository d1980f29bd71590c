"""The hero's sheet as plain data, and back again with every field checked."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field

from udom_env.engine.positions import within
from udom_env.files.fields import ByName, FaultAt, Name, Names, Section, Whole
from udom_env.games.caves.schema import CavesSpec
from udom_env.hero.character import Build, NameList


class Skill(Section):
    rank: Whole | None = None
    remaining: Whole | None = None  # points
    used: Whole | None = None  # follows from the rank and the abilities; if given, it must agree


class SheetPosition(Section):
    """What is left out is as the build starts."""

    build: Name
    weapon: Name | None = None
    armor: Name | None = None
    tools: NameList | None = None
    abilities: NameList | None = None
    skills: Annotated[dict[str, Skill], ByName] = Field(default_factory=dict)


def describe_sheet(spec: CavesSpec, sheet: Any) -> dict[str, Any]:
    hero = spec.stock.read(sheet)
    return {
        "build": spec.heroes[sheet.build],
        **{key: getattr(hero, key) for key in ("weapon", "armor", "tools", "abilities")},
        "skills": {
            skill: {
                "rank": hero.ranks[skill],
                "remaining": hero.points[skill],
                "used": spec.points_used(hero, skill),
            }
            for skill in spec.stock.skills
        },
    }


def parse_sheet(spec: CavesSpec, given: SheetPosition, sheet: Any) -> Build:
    """Fill a zeroed sheet, unhurt. Raises FaultAt."""
    stock, name = spec.stock, _among("hero", spec.heroes, given.build, "build")
    build = stock.builds[name]
    armors = [it for it in stock.armors_of(build) if it]
    tools = build.tools if given.tools is None else given.tools
    known = [it for it in build.abilities if it in stock.abilities]
    abilities = known if given.abilities is None else given.abilities
    hero = build.but(
        weapon=_among("weapon", stock.weapons_of(build), given.weapon or build.weapon, "weapon"),
        armor=_among("armor", armors, given.armor, "armor") if given.armor else build.armor,
        tools=list({_among("tool", stock.tool_bits, it, "tools"): 0 for it in tools}),
        abilities=list(
            {_among("ability", stock.abilities, it, "abilities"): 0 for it in abilities}
        ),
        ranks=dict(build.ranks),
        points=dict(build.points),
    )
    for spelled, skill in given.skills.items():
        key, limits = _among("skill", stock.skills, spelled, "skills"), spec.learning
        path = ("hero", "skills", key)
        if skill.rank is not None:
            hero.ranks[key] = within(skill.rank, 0, limits.max_rank, *path, "rank")
        if skill.remaining is not None:
            hero.points[key] = within(skill.remaining, 0, limits.max_points, *path, "remaining")
        if skill.used not in (None, used := spec.points_used(hero, key)):
            cause = f"the rank and abilities have used {used}, not {skill.used}; or leave it out"
            raise FaultAt((*path, "used"), cause)
    for known_as in hero.abilities:
        style, ability = spec.abilities[known_as]
        if hero.ranks.get(style, 0) < ability.rank:
            cause = f"{known_as!r} needs rank {ability.rank} in the style {style!r}"
            raise FaultAt(("hero", "abilities"), cause)
    stock.write(sheet, name, hero)
    return hero


def _among(kind: str, names: Collection[str], name: str, key: str) -> str:
    return Names(f"{kind} here", names).resolve(name, ("hero", key))
