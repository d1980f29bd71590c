"""From a checked file to the tables that compiled code reads."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

import numpy as np

from udom_env.dice.exact import Distribution
from udom_env.dice.tables import DiceTables
from udom_env.engine.bits import bits_of
from udom_env.engine.game import Feature, Tables, pay_row
from udom_env.games.delve.mutants.tables import first_use
from udom_env.games.delve.state import NOBODY
from udom_env.games.delve.tables import build as build_delve
from udom_env.games.frontier.limits import MAX_POUCHES
from udom_env.games.frontier.parts import DEEDS
from udom_env.games.frontier.schema import FrontierSpec
from udom_env.games.frontier.state import ENDED, PHASES, RECKONING, REST, Rules, State, Tally

_PAID_FOR = {
    "pouch": "pouches",
    "enterprise": "enterprises",
    "castle": "castles",
    "glory": "glory",
    "death": "deaths",
    "illegal": "illegal_actions",
}


def build(spec: FrontierSpec) -> Tables:
    dice, levels, largest = DiceTables(), np.zeros(1, Rules.dtype), np.zeros(1, State.dtype)
    world, field = build_delve(spec.world, dice), build_delve(spec.field, dice)
    rules, state = levels.view(np.recarray)[0], largest.view(np.recarray)[0]
    levels["war"], largest["delve"] = field.rules, world.largest
    largest["battle"]["scene"] = field.largest["scene"]
    for span, dungeon in zip(spec.spans, levels["dungeons"][0, :, None], strict=False):
        dungeon[:] = world.rules
        for key in ("entrances", "keyed", "all_rooms"):
            dungeon[key] &= bits_of(span)
    _set_numbers(spec, rules)
    _set_factions(spec, rules)
    _set_creation(spec, rules, dice)
    _set_largest(spec, state)
    actions = list(world.actions)
    actions[REST] = "rest"
    for key, names in _own_actions(spec).items():
        rules[key] = first_action(spec, key)
        actions += names
    rules.first_feature = len(world.features)
    features = (*world.features, *_features(spec, rules.scale, state))
    return Tables(levels, dice.faces(), largest, tuple(actions), features)


def realm_rules(spec: FrontierSpec) -> Any:
    """A `Rules` record with only the campaign's numbers and factions, which are quick to fill."""
    rules = np.zeros(1, Rules.dtype).view(np.recarray)[0]
    _set_numbers(spec, rules)
    _set_factions(spec, rules)
    return rules


def first_action(spec: FrontierSpec, kind: str) -> int:
    earlier = takewhile(lambda entry: entry[0] != kind, _own_actions(spec).items())
    delves = first_use(spec.world) + len(spec.world.kit.tricks)
    return delves + sum(len(names) for _, names in earlier)


def _own_actions(spec: FrontierSpec) -> Mapping[str, list[str]]:
    """Those that follow Delve's, by the field of the rules that numbers the first of each kind."""
    plans = ["establish enterprise", "repair castle", "wage war", "recruit"]
    positive = spec.offered("positive") if spec.creation.given == "chosen" else []
    return {
        "first_action": plans + [f"delve {name}" for name in spec.dungeons],
        "first_deal": [f"deal with {name}" for name in spec.factions],
        "first_negative": [f"be {name}" for name in spec.offered("negative")],
        "first_positive": [f"be {name}" for name in positive],
        "first_mutation": [f"take {name}" for name in spec.offered("mutations")],
    }


def _set_numbers(spec: FrontierSpec, rules: Any) -> None:
    enterprise, castle, war = spec.enterprise, spec.castle, spec.war
    rules.max_steps, rules.seasons = spec.max_steps, spec.seasons
    rules.dungeon_count, rules.enemy_count = len(spec.dungeons), len(spec.enemies)
    rules.enterprise_cost, rules.income = enterprise.cost, enterprise.income
    rules.enterprise_limit = enterprise.limit * ("enterprise" not in spec.forbid)
    rules.castle_cost, rules.garrison, rules.muster = castle.cost, castle.army, castle.muster
    rules.castle_limit = castle.limit * ("castle" not in spec.forbid)
    rules.war_feat, rules.rout_kills, rules.rout_razes = war.feat, war.rout_kills, war.rout_razes
    rules.glory[: len(spec.enemies)] = [enemy.glory for enemy in spec.enemies.values()]
    for tactic in ("delve", "war", "deal", "recruit"):
        rules[f"can_{tactic}"] = tactic not in spec.forbid
    rules.pay = pay_row(spec.reward, _PAID_FOR, Tally.dtype.names or ())


def _set_factions(spec: FrontierSpec, rules: Any) -> None:
    rules.faction_count, host = len(spec.factions), len(spec.enemies)
    for faction, record in zip(spec.factions.values(), rules.factions, strict=False):
        clock, standing = faction.clock, faction.standing
        record["ticks"] = [getattr(clock, deed) for deed in DEEDS]
        record["regard"] = [getattr(standing, deed) for deed in DEEDS]
        record["clock"], record["neutral"] = clock.size, standing.limit
        record["favour"], record["raiders"] = standing.limit + standing.start, NOBODY
        for key in ("price", "gift", "troops"):
            record[key] = getattr(faction, key)
        if faction.raid:
            record["raiders"], host = host, host + 1
            for key in ("anger", "burns", "steals"):
                record[key] = getattr(faction.raid, key)


def _set_creation(spec: FrontierSpec, rules: Any, dice: DiceTables) -> None:
    negative, positive = (
        list(map(spec.traits.number, spec.offered(kind))) for kind in ("negative", "positive")
    )
    rules.traits[: len(negative + positive)] = negative + positive
    rules.deals_positive = spec.creation.given == "dealt"
    rules.positives = dice.add(Distribution.die(positive))
    rules.pouches = spec.creation.pouches
    rules.recruit_cost, rules.recruit_morale = spec.recruit.cost, spec.recruit.morale


def _set_largest(spec: FrontierSpec, state: Any) -> None:
    factions, size = spec.factions.values(), spec.party.size
    state.phase, state.resume, state.season = ENDED, RECKONING, spec.seasons
    state.pouches, state.victories = MAX_POUCHES, len(spec.enemies)
    state.enterprises, state.castles = spec.enterprise.limit, spec.castle.limit
    state.army = spec.most_army
    state.clocks[: len(factions)] = [faction.clock.size for faction in factions]
    state.favour[: len(factions)] = [2 * faction.standing.limit for faction in factions]
    state.dungeon, state.raider = len(spec.dungeons) - 1, max(len(factions) - 1, 0)
    state.pc, state.recruiting = size - 1, 1
    battle, members = state.battle.scene, state.delve.scene.party["members"][:size]
    battle.toughness = max([battle.toughness, *(faction.toughest_raid for faction in factions)])
    members["negative"] = members["positive"] = len(spec.traits.all)
    members["mutation"] = len(spec.offered("mutations"))
    pairs_of_traits = 2 * size * (size - 1)
    state.delve.scene.unpaid = pairs_of_traits * spec.traits.clash_cost


def _features(spec: FrontierSpec, scale: Any, largest: Any) -> Iterator[Feature]:
    """Also fills in the scales."""

    def count(name: str, key: str, most: int) -> Feature:
        scale[key] = 1 / max(most, 1)
        return Feature(name, max(most, 1))

    battle = largest.battle.scene
    yield from (Feature(f"phase: {phase}") for phase in PHASES)
    yield count("seasons left", "seasons", spec.seasons)
    yield count("pouches", "pouches", spec.castle.cost)._replace(most=MAX_POUCHES)
    yield count("enterprises", "enterprises", spec.enterprise.limit)
    yield count("castles", "castles", spec.castle.limit)
    yield count("army", "army", spec.most_in_battle)
    yield count("enemy power", "power", int(battle.power))
    yield count("enemy toughness", "toughness", int(battle.toughness))
    yield from map(Feature, ("facing enemy", "recruiting"))
    yield from (Feature(f"delving: {name}") for name in spec.dungeons)
    yield from (Feature(f"beaten: {name}") for name in spec.enemies)
    for number, (name, faction) in enumerate(spec.factions.items()):
        clock, favour = faction.clock.size, max(2 * faction.standing.limit, 1)
        scale.clocks[number], scale.favour[number] = 1 / clock, 1 / favour
        yield from (Feature(f"clock: {name}", clock), Feature(f"favour: {name}", favour))
        yield Feature(f"raiding: {name}")
    for pc in spec.world.pcs:
        yield Feature(f"making: {pc.name}")
        yield count(f"negative: {pc.name}", "trait", len(spec.traits.all))
        yield count(f"positive: {pc.name}", "trait", len(spec.traits.all))
        yield count(f"mutation: {pc.name}", "mutation", len(spec.offered("mutations")))
