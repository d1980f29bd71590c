"""From a checked file to the tables that compiled code reads."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse.csgraph import shortest_path

from udom_env.dice.exact import Distribution
from udom_env.dice.tables import DiceTables
from udom_env.engine.game import Tables, pay_row
from udom_env.games.caves.actions import CHECKS, Actions
from udom_env.games.caves.features import lay_out
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.sheets import fill_gear, fill_heroes
from udom_env.games.caves.state import (
    ENDED,
    FAR,
    FIGHT,
    NO_FOE,
    NO_HARM,
    Rules,
    State,
    Tally,
)
from udom_env.games.caves.world import WAYS
from udom_env.games.crossing.land import Checks, fill_land, fill_largest, fill_route
from udom_env.games.duel.fight.tables import FightTables

_PAID_FOR = {
    "treasure": "treasure",
    "spent": "spent",
    "death": "deaths",
    "illegal": "illegal_actions",
}


def build(spec: CavesSpec) -> Tables:
    dice, levels, largest = DiceTables(), np.zeros(1, Rules.dtype), np.zeros(1, State.dtype)
    rules, most = levels.view(np.recarray)[0], largest.view(np.recarray)[0]
    checks, fights = Checks(spec, dice), FightTables(spec, rules.combat, dice)
    actions = Actions(spec)
    _fill_numbers(rules, spec, actions)
    fill_gear(rules, spec)
    fill_heroes(rules, spec, checks, fights)
    fill_land(rules.land, spec, spec.forbid, checks, dice)
    _fill_rooms(rules, spec, checks, dice)
    _fill_caves(rules, spec, dice)
    _fill_largest(most, spec)
    fight = fights.finish(most.fight, int(most.hero.hp), int(most.hero.armor))
    return Tables(levels, dice.faces(), largest, actions.names, lay_out(rules, spec, fight))


def _set_of(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


def _fill_numbers(rules: Any, spec: CavesSpec, actions: Actions) -> None:
    rules.max_steps, rules.watches, rules.home = spec.max_steps, spec.watches, spec.atlas.home
    rules.purse, rules.most_purse = min(spec.home.purse, spec.most_purse), spec.most_purse
    rules.gel_price, rules.slate = spec.home.gel_price, spec.slate
    rules.first_strike = spec.first_strike
    rules.max_ranks, rules.max_points = spec.learning.max_rank, spec.learning.max_points
    rules.reset_rooms, rules.safe_checks_teach = spec.exit.reset_rooms, spec.learning.safe_checks
    for tactic in ("train", "learn", "buy", "practice"):
        rules[f"may_{tactic}"] = tactic not in spec.forbid
    for key in rules.time.dtype.names:
        rules.time[key] = getattr(spec.time, key)
    rules.first = tuple(actions.first.values())[1:]
    counted = (*actions.objects.values(), spec.atlas.foes, spec.stock.tool_bits)
    rules["count"] = tuple(map(len, counted))[1:]
    rules.pay = pay_row(spec.reward, _PAID_FOR, Tally.dtype.names or ())


def _fill_rooms(rules: Any, spec: CavesSpec, checks: Checks, dice: DiceTables) -> None:
    atlas = spec.atlas
    for name, foe in zip(atlas.foes, rules.foes, strict=False):
        parleys = checks.margins("social", spec.foes[name].first_impression)
        runs = checks.margins("chase", spec.foes[name].athletics)
        foe["parley"][: len(parleys)], foe["run"][: len(runs)] = parleys, runs
    for number, room in enumerate(atlas.rooms.values()):
        record, pools = rules.rooms[number], spec.checks_in(room)
        ways = [FIGHT] * (room.foe is not None and "fight" not in spec.forbid)
        for way, (name, challenge) in enumerate(WAYS.items()):
            if name in pools and CHECKS[way] not in spec.forbid:
                tables, chances = checks.against(challenge, pools[name])
                check = rules.checks[number][way]
                check["dice"][: len(tables)], check["chance"][: len(tables)] = tables, chances
                ways.append(way)
        record["doors"], record["ways"] = _set_of(atlas.map.doors[number]), _set_of(ways)
        record["treasure"], record["safe"] = room.treasure, room.is_safe
        record["harm"] = dice.add(Distribution.die(room.harm.faces)) if room.harm else NO_HARM
        record["foe"] = atlas.foes.index(room.foe) if room.foe else NO_FOE
        record["guarded"] = bool(room.foe or pools)
    rules.hoards = _set_of(n for n, room in enumerate(atlas.rooms.values()) if room.treasure)
    rules.entrances = sum(map(_set_of, atlas.entrances))


def _fill_caves(rules: Any, spec: CavesSpec, dice: DiceTables) -> None:
    atlas, caves = spec.atlas, rules.caves
    count = len(atlas.caves)
    lengths = np.zeros((count, count))
    for number, (ends, stretches) in enumerate(atlas.trails.items()):
        fill_route(rules.routes[number], spec, stretches.values(), dice)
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


def _fill_largest(most: Any, spec: CavesSpec) -> None:
    stock, atlas, hero, skills = spec.stock, spec.atlas, most.hero, len(spec.stock.skills)
    hero.ranks[:skills], hero.points[:skills] = spec.learning.max_rank, spec.learning.max_points
    hero.abilities, hero.tools = 2 ** len(stock.abilities) - 1, _set_of(stock.tool_bits.values())
    hero.hp = max(map(spec.hp_of, stock.builds.values()))
    hero.armor = max(spec.armors[it].hp if it else 0 for it in stock.armors)
    hero.gel, hero.build = spec.journey.tins, len(stock.builds) - 1
    hero.weapon, hero.suit = len(stock.weapons) - 1, len(stock.armors) - 1
    most.explored = most.looted = 2 ** len(atlas.rooms) - 1
    most.carried, most.purse, most.clock = atlas.treasure, spec.most_purse, spec.watches
    most.cave = most.bound = len(atlas.caves) - 1
    most.phase, most.room = ENDED, max(len(atlas.rooms) - 1, 0)
    stretches = [it for trail in atlas.trails.values() for it in trail.values()]
    fill_largest(most.journey, spec, stretches, max(map(len, atlas.trails.values()), default=0))
    most.journey.hp, most.journey.armor = hero.hp, hero.armor
