"""From a checked file to the tables that compiled code reads."""

import numpy as np

from udom_env.dice.tables import DiceTables
from udom_env.engine.game import Feature, Tables, pay_row
from udom_env.games.crossing.land import (
    Checks,
    fill_land,
    fill_largest,
    fill_route,
    journey_features,
)
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.state import Rules, State, Tally
from udom_env.games.crossing.surface import ACTIONS

_PAID_FOR = {
    "arrival": "arrivals",
    "tin": "sold",
    "death": "deaths",
    "watch": "watches",
    "illegal": "illegal_actions",
}


def build(spec: CrossingSpec) -> Tables:
    dice, levels, largest = DiceTables(), np.zeros(1, Rules.dtype), np.zeros(1, State.dtype)
    rules, checks = levels.view(np.recarray)[0], Checks(spec, dice)
    hero, armor, stretches = rules.hero, spec.armor_of(spec.sheet), spec.route.values()
    hero.full_hp, hero.slate = spec.hp_of(spec.sheet), spec.slate
    hero.plate, hero.leather = armor.plate, armor.organic
    for challenge in ("stealth", "chase", "hardship"):
        hero[challenge] = checks.number(spec.sheet, challenge)
    fill_land(rules.land, spec, spec.forbid, checks, dice)
    fill_route(rules.route, spec, stretches, dice)
    rules.max_steps, rules.armor = spec.max_steps, armor.hp
    rules.pay = pay_row(spec.reward, _PAID_FOR, Tally.dtype.names or ())
    counts = (
        Feature("hp", int(hero.full_hp)),
        Feature("armor", max(armor.hp, 1)),
        Feature("gel", max(spec.journey.tins, 1)),
    )
    rules.hp_scale, rules.armor_scale, rules.gel_scale = (count.scale for count in counts)
    journey = largest.view(np.recarray)[0].journey
    fill_largest(journey, spec, stretches, len(stretches))
    journey.hp, journey.armor = hero.full_hp, armor.hp
    places = ["at the start", *(f"in: {name}" for name in spec.route)]
    return Tables(levels, dice.faces(), largest, ACTIONS, counts + journey_features(spec, places))
