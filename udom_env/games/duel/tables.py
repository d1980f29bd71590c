"""From a checked file to the tables that compiled code reads."""

import numpy as np

from udom_env.dice.tables import DiceTables
from udom_env.engine.game import Tables, pay_row
from udom_env.games.duel.fight.tables import FightTables, action_bits
from udom_env.games.duel.schema import DuelSpec
from udom_env.games.duel.state import Rules, State, Tally

_PAID_FOR = {
    "win": "wins",
    "parley": "parleys",
    "escape": "escapes",
    "death": "deaths",
    "wound": "wounds",
    "skill_point": "skill_points",
    "step": "legal_actions",
    "illegal": "illegal_actions",
}


def build(spec: DuelSpec) -> Tables:
    dice, levels, largest = DiceTables(), np.zeros(1, Rules.dtype), np.zeros(1, State.dtype)
    rules, pairing = levels.view(np.recarray)[0], spec.pairing
    rules.max_steps, rules.action_count = spec.max_steps, len(pairing.actions)
    rules.hp, rules.armor = spec.full_hp - spec.wounds, spec.full_armor
    rules.has_style = pairing.weapon.style is not None
    rules.pay = pay_row(spec.reward, _PAID_FOR, Tally.dtype.names or ())
    fights = FightTables(spec, rules.combat, dice)
    fights.fill(rules.bout, pairing)
    rules.bout.allowed = action_bits(pairing, spec.options)
    features = fights.finish(largest["fight"][0], spec.full_hp, spec.full_armor)
    return Tables(levels, dice.faces(), largest, pairing.actions, features)
