"""A duel without luck, and the exact outcomes of one round of any duel."""

import json
from collections import Counter, defaultdict

import numpy as np

from udom_env import View, load_rules
from udom_env.core.game import DICE
from udom_env.games.udom.duel.positions import describe
from udom_env.runtime.snapshots import states_of
from udom_env.solver.listing import enumerate_outcomes

# Two dice in each of the hero's pools are d1, so the hero always rolls 1. Damage dice are d1.
# As written, each side hits by a margin of 1, and every other check is a tie.
LUCKLESS = {
    "game": "duel",
    "catalogue": False,
    "attribute_total": {"least": 8},
    "derived": {"hp": ["willpower"]},
    "fight": {"unarmed": {"damage": "d1"}},
    "hero": "pupil",
    "foe": "dummy",
    "builds": {
        "pupil": {
            "attributes": dict.fromkeys(
                ("strength", "agility", "endurance", "intuition", "cunning", "charisma"), 1
            )
            | {"willpower": 10},
            "ranks": {"fencing": 1},
            "weapon": "foil",
        }
    },
    "styles": {"fencing": {}},
    "weapons": {
        "foil": {"style": "fencing", "hit": 1, "critical": 3, "damage": "d1"},
        "stick": {"hit": 1, "critical": 3, "damage": "d1"},
    },
    "armors": {"vest": {"hp": 2}},
    "foes": {
        "dummy": {"hp": 10, "weapon": "stick"}
        | dict.fromkeys(("attack", "defense", "first_impression", "athletics", "toughness"), 1)
    },
}


def luckless(overrides=None, effect=None):
    """With an effect, the hero has one ability, which is named after it."""
    ability = {f"styles.fencing.abilities.{effect}.effect": effect}
    ability["builds.pupil.abilities"] = [effect]
    return load_rules(LUCKLESS, (ability if effect else {}) | (overrides or {}))


def legal_actions(rules, position):
    (mask,) = View(rules, states_of(rules, [{"position": position}])).masks
    return [name for name, legal in zip(rules.action_names, mask, strict=True) if legal]


def key_of(position, wounds=0, skill_points=0):
    return json.dumps(position | {"wounds": wounds, "skill_points": skill_points}, sort_keys=True)


def round_outcomes(rules, position, action):
    """The chance of each way in which the round can end, by `key_of`, as the engine lists them."""
    chosen = np.array([name == action for name in rules.action_names], float)
    (start,) = states_of(rules, [{"position": position}])
    pending, ends = {(start.tobytes(), 0, 0): 1.0}, Counter()
    while pending:
        sources, pending = list(pending.items()), defaultdict(float)
        states = np.frombuffer(b"".join(key[0] for key, _ in sources), start.dtype).copy()
        for listed in enumerate_outcomes(rules, states, np.tile(chosen, (len(states), 1))):
            afters = listed.afters.view(np.recarray)
            for outcome, after, counters in zip(
                listed.outcomes, afters, listed.counter_records, strict=True
            ):
                (_, wounds, points), chance = sources[outcome["source"]]
                counts = wounds + int(counters["wounds"]), points + int(counters["skill_points"])
                if outcome["turn"] & DICE:
                    pending[after.tobytes(), *counts] += chance * outcome["chance"]
                else:
                    ends[key_of(describe(rules.spec, after), *counts)] += chance * outcome["chance"]
    return ends


def changes(rules, action, **position):
    """All that differs after one round of a luckless duel."""
    assert action in legal_actions(rules, position)
    (state,) = states_of(rules, [{"position": position}]).view(np.recarray)
    before = json.loads(key_of(describe(rules.spec, state)))
    (after,) = round_outcomes(rules, position, action)
    return {key: value for key, value in json.loads(after).items() if value != before[key]}
