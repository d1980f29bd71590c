"""From a checked file to the tables that compiled code reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from udom_env.api import DiceTables
from udom_env.dice.middie import Entry, Pool
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import (
    ARMOR,
    CHECKS,
    FAR,
    FIGHT,
    NO_FOE,
    NO_HARM,
    NO_SKILL,
    TOOL,
    WEAPON,
    Params,
)
from udom_env.games.udom.caves.world import MAX_POINTS, MAX_TOOLS, TOOL_SETS, WAYS
from udom_env.games.udom.crossing.land import Checks, fill_land, fill_route
from udom_env.games.udom.duel.fight.records import PLAIN_ACTIONS
from udom_env.games.udom.duel.fight.tables import FightTables, Pairing, action_bits
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.system import PLAIN_SKILLS, Challenge


def fill_params(spec: CavesSpec, params: Params, dice: DiceTables) -> None:
    checks, fights = Checks(spec, dice), FightTables(spec, params.combat, dice)
    stock, atlas = spec.stock, spec.atlas
    for name in params.time.dtype.names or ():
        params.time[name] = getattr(spec.time, name)
    counted = stock.abilities, stock.skills, stock.wares, atlas.caves, atlas.rooms, stock.builds
    params["count"] = tuple(map(len, (*counted, atlas.foes)))
    _fill_gear(params, spec)
    _fill_heroes(params, spec, checks, fights)
    fights.finish()
    fill_land(params.land, spec, spec.forbid, checks, dice)
    _fill_rooms(params, spec, checks, dice)
    _fill_caves(params, spec, dice)


def _set_of(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


def _fill_rooms(params: Any, spec: CavesSpec, checks: Checks, dice: DiceTables) -> None:
    atlas = spec.atlas
    for name, foe in zip(atlas.foes, params.foes, strict=False):
        parleys = checks.margins("social", spec.foes[name].first_impression)
        runs = checks.margins("chase", spec.foes[name].athletics)
        foe["parley"][: len(parleys)], foe["run"][: len(runs)] = parleys, runs
    for number, room in enumerate(atlas.rooms.values()):
        record, pools = params.rooms[number], spec.checks_in(room)
        ways = [FIGHT] if room.foe and "fight" not in spec.forbid else []
        for way, (name, challenge) in enumerate(WAYS.items()):
            if name in pools and CHECKS[way] not in spec.forbid:
                tables, chances = checks.against(challenge, pools[name])
                check = params.checks[number][way]
                check["dice"][: len(tables)], check["chance"][: len(tables)] = tables, chances
                ways.append(way)
        record["doors"], record["ways"] = _set_of(atlas.map.doors[number]), _set_of(ways)
        record["treasure"], record["safe"] = room.treasure, room.is_safe
        record["harm"] = dice.add(room.harm.distribution()) if room.harm else NO_HARM
        record["foe"] = atlas.foes.index(room.foe) if room.foe else NO_FOE
        record["guarded"] = bool(room.foe or pools)
    params.hoards = _set_of(n for n, room in enumerate(atlas.rooms.values()) if room.treasure)
    params.entrances = sum(map(_set_of, atlas.entrances))


def _fill_caves(params: Any, spec: CavesSpec, dice: DiceTables) -> None:
    from scipy.sparse.csgraph import shortest_path  # slow to import

    atlas, caves = spec.atlas, params.caves
    count = len(atlas.caves)
    lengths = np.zeros((count, count))
    for number, (ends, stretches) in enumerate(atlas.trails.items()):
        fill_route(params.routes[number], spec, stretches.values(), dice)
        caves["route_to"][ends], lengths[ends] = number, len(stretches)
        caves["overland"][ends[0]] |= 1 << ends[1]
    distances, last_but_one = shortest_path(lengths, return_predecessors=True)
    caves["stretches_to"][:count, :count] = np.minimum(distances, FAR)
    caves["next_to"][:count, :count] = np.maximum(last_but_one.T, 0)  # routes run both ways
    for cave, entrances in enumerate(atlas.entrances):
        caves["entrances"][cave] = _set_of(entrances)
        for room, path in atlas.paths_from(cave).items():
            caves["paths"][cave, room] = _set_of(path)
            caves["within"][cave] |= 1 << room


def _fill_heroes(params: Any, spec: CavesSpec, checks: Checks, fights: FightTables) -> None:
    stock, kits = spec.stock, dict[tuple[str, Pool, Pool], int]()
    for (name, build), record in zip(stock.builds.items(), params.heroes, strict=False):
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
                    _fill_bouts(
                        params.bouts[len(kits) * len(spec.atlas.foes) :], spec, hero, fights
                    )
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
        plain = set(PLAIN_ACTIONS).difference(spec.forbid)
        bout["allowed"] = action_bits(pairing, [*plain, *pairing.abilities])


def _fill_gear(params: Any, spec: CavesSpec) -> None:
    stock = spec.stock
    for number, name in enumerate(stock.weapons):
        style = spec.weapons[name].style
        abilities = list(spec.styles[style].abilities) if style else []
        first = stock.abilities.index(abilities[0]) if abilities else 0
        skill = stock.skills.index(style) if style else NO_SKILL
        params.weapons[number] = skill, first, len(abilities)
    for number, armor in enumerate(stock.armors):
        if armor:
            suit = spec.armors[armor]
            params.suits[number] = suit.hp, suit.plate, suit.organic
    short = params.short_of_an_ability
    short[:] = MAX_POINTS
    for number, name in enumerate(stock.abilities):
        style, ability = spec.abilities[name]
        skill = stock.skills.index(style)
        params.abilities[number] = ability.cost, skill, ability.rank
        short[skill] = min(int(short[skill]), ability.cost - 1)
    for number, name in enumerate(stock.wares):
        if name in stock.sold_weapons:
            kind = WEAPON, stock.weapons.index(name)
        elif name in stock.sold_armors:
            kind = ARMOR, stock.armors.index(name)
        else:
            kind = TOOL, stock.tool_bits[name]
        params.wares[number] = stock.price_of(name), *kind
    for place, bit in enumerate(stock.tool_bits.values()):
        params.tools_in_order[:] |= (np.arange(2**MAX_TOOLS, dtype=np.int16) >> bit & 1) << place
    organic = (bit for name, bit in stock.tool_bits.items() if spec.tools[name].organic)
    params.organic_tools = _set_of(organic)
