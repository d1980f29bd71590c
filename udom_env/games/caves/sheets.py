"""Tables of all that a hero can become: the pool for every rank and outfit, and every bout."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from udom_env.dice.middie import Entry, Pool
from udom_env.games.caves.limits import MAX_POINTS, MAX_TOOLS, TOOL_SETS
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.state import ARMOR, FIGHT, NO_SKILL, TOOL, WEAPON
from udom_env.games.crossing.land import Checks
from udom_env.games.duel.fight.pairing import Pairing
from udom_env.games.duel.fight.tables import FightTables, action_bits
from udom_env.hero.character import Build
from udom_env.hero.system import PLAIN_SKILLS, Challenge


def fill_heroes(rules: Any, spec: CavesSpec, checks: Checks, fights: FightTables) -> None:
    stock, kits = spec.stock, dict[tuple[str, Pool, Pool], int]()
    for (name, build), record in zip(stock.builds.items(), rules.heroes, strict=False):
        stock.write(record["start"], name, build)
        pools = record["pools"]
        for armor in stock.armors_of(build):
            for skill, challenge in enumerate(PLAIN_SKILLS):
                for tools, ranks, hero in _growth(spec, build.but(armor=armor), challenge):
                    number = checks.number(hero, challenge)
                    pools[skill, stock.armors.index(armor), tools, ranks] = number
        for weapon in stock.weapons_of(build):
            for tools, ranks, hero in _growth(spec, build.but(weapon=weapon), "combat"):
                kit = weapon, spec.attack_pool(hero), spec.pool(hero, "combat")
                if kit not in kits:
                    _fill_bouts(rules.bouts[len(kits) * len(spec.atlas.foes) :], spec, hero, fights)
                number = kits.setdefault(kit, len(kits))
                pools[FIGHT, stock.weapons.index(weapon), tools, ranks] = number


def _growth(
    spec: CavesSpec, build: Build, challenge: Challenge
) -> Iterator[tuple[int, list[int], Build]]:
    """The build with each set of tools for a challenge, at each group of ranks with one die."""
    skill, tools = spec.skill_for(build, challenge), spec.stock.tools_for[challenge]
    groups: dict[Entry | None, list[int]] = defaultdict(list)
    for rank in range(spec.learning.max_rank + 1):
        die = spec.middie.die_of_rank(rank + spec.skills.head_start) if rank and skill else None
        groups[die].append(rank)
    for held in range(min(2 ** len(tools), TOOL_SETS)):
        hero = build.but(tools=[tool for slot, tool in enumerate(tools) if held >> slot & 1])
        for ranks in groups.values():
            yield held, ranks, hero.at_rank(skill, ranks[0]) if skill else hero


def _fill_bouts(bouts: Any, spec: CavesSpec, hero: Build, fights: FightTables) -> None:
    for foe, bout in zip(spec.atlas.foes, bouts, strict=False):
        pairing = Pairing(spec, hero, foe)
        fights.fill(bout, pairing)
        plain = {"attack", "defend", "parley", "run"}.difference(spec.forbid)
        bout["allowed"] = action_bits(pairing, [*plain, *pairing.abilities])


def fill_gear(rules: Any, spec: CavesSpec) -> None:
    stock = spec.stock
    for number, name in enumerate(stock.weapons):
        style = spec.weapons[name].style
        abilities = list(spec.styles[style].abilities) if style else []
        first = stock.abilities.index(abilities[0]) if abilities else 0
        skill = stock.skills.index(style) if style else NO_SKILL
        rules.weapons[number] = skill, first, len(abilities)
    for number, armor in enumerate(stock.armors):
        if armor:
            suit = spec.armors[armor]
            rules.suits[number] = suit.hp, suit.plate, suit.organic
    short = rules.short_of_an_ability
    short[:] = MAX_POINTS
    for number, name in enumerate(stock.abilities):
        style, ability = spec.abilities[name]
        skill = stock.skills.index(style)
        rules.abilities[number] = ability.cost, skill, ability.rank
        short[skill] = min(int(short[skill]), ability.cost - 1)
    for number, name in enumerate(stock.wares):
        if name in stock.sold_weapons:
            kind = WEAPON, stock.weapons.index(name)
        elif name in stock.sold_armors:
            kind = ARMOR, stock.armors.index(name)
        else:
            kind = TOOL, stock.tool_bits[name]
        rules.wares[number] = stock.price_of(name), *kind
    for place, bit in enumerate(stock.tool_bits.values()):
        rules.tools_in_order[:] |= (np.arange(2**MAX_TOOLS, dtype=np.int16) >> bit & 1) << place
    organic = (bit for name, bit in stock.tool_bits.items() if spec.tools[name].organic)
    rules.organic_tools = sum(1 << bit for bit in organic)
